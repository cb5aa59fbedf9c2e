"""The structure that people type into plain text: headings, bullets, stamped lines, tables, and Markdown's marks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from temporal_sp.document.structure import Block

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?=[\w-]+:)(?:.*\n){1,40}?(?:---|\.\.\.)[ \t]*(?=\r?\n|$)")
_TITLE = re.compile(r"^title:[ \t]*[\"']?(.*?)[\"']?[ \t\r]*$", re.MULTILINE | re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|[\r\n]|$)")
_FENCE = re.compile(r"[ \t]*(```+(?=[^`]*$)|~~~+)")
_RULE = re.compile(r"[ \t]*(?:[-=*_][ \t]*){3,}|[ \t|:]*-{3,}[-\s|:]*")
_HASHES = re.compile(r"[ ]{0,3}(#{1,6})(?:[ \t]+|(?<=##)(?=\w))")
_BULLET = re.compile(r"([ \t]*)(?:[-*+•◦▪‣]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?")
_QUOTE = re.compile(r"[ \t]*(?:>[ \t]?)+")
_STAMP = re.compile(
    r"""[\s*\[(~]*(?:
        \d{4}-\d\d-\d\d(?:[T ]+\d\d?:\d\d\S*)? | \d\d?[:.]\d\d(?::\d\d)?\ ?[ap]\.?m\.? | \d\d?:\d\d(?::\d\d)?Z?
      | \d\d?[/.]\d\d?[/.]\d{2,4}(?:\ \d\d?:\d\d)? | (?:\d\d?\ [a-z]{3,9}|[a-z]{3,9}\.?\ \d\d?,?)\ \d{4}
    )(?:\ (?-i:[A-Z]{2,4}T|UTC))?[*\])]*(?:\ *[:|\t]\s|\ +[-–—]+\ |\]\ |\ {2,}|\t|\ (?-i:[A-Z]))""",
    re.VERBOSE | re.IGNORECASE,
)
_INLINE = re.compile(
    r"""(?<!`)`(?P<code>[^`\s'](?:[^`\n]{0,300}[^`\s])?)`(?!`)
    | !\[[^\]\n]{0,300}\]\([^)\n]{0,2000}\)
    | \[(?P<text>[^\[\]]{1,300})\]\((?:[^()\s]|\([^()\s]*\)){1,2000}(?:\ "[^"\n]*")?\)
    | (?P<address>(?:https?://|www\.)[^\s<>]{0,2000}[^\s<>.,;:)\]])
    | (?<![\w*])\*\*(?=\S) | (?<=\S)\*\*(?![\w*]) | <!--.{0,2000}?-->""",
    re.VERBOSE | re.DOTALL,
)
_LONGEST_LISTING, _WIDEST_WRAP = 2000, 120
_LONGEST_HEADING, _MOST_HEADING_WORDS = 70, 9


def plain_blocks(text: str) -> tuple[Block, ...]:
    """In the order of their starts."""
    blocks: list[Block] = []
    done = 0
    if front := _FRONT_MATTER.match(text):
        done = front.end()
        start, end = title.span(1) if (title := _TITLE.search(front[0])) else (done, done)
        blocks += [Block("skip", 0, start), Block("heading", start, end, 1), Block("skip", end, done)]
    listings = [Block("skip", 0, done)]
    for block in _line_blocks(text, done):
        (listings if block.kind == "code" else blocks).append(block)
    for listing, following in zip(listings, [*(block.start for block in listings[1:]), len(text)], strict=True):
        blocks += _inline_blocks(text, listing.end, following)
    blocks += [Block("skip", listing.start, listing.end) for listing in listings[1:]]
    return _in_order(blocks)


def with_typed_blocks(text: str, marked: list[Block]) -> tuple[Block, ...]:
    """The blocks that a format marks, and the structure that was typed into the rest of its text.

    A line that only looks like a heading ranks below the marked ones, so that it ends none of their sections.
    """
    taken = bytearray(len(text))
    for block in marked:
        if block.kind in ("heading", "item", "row", "note"):
            taken[block.start : block.end] = b"\1" * (block.end - block.start)
    rest = blanked(text, (block for block in marked if block.kind == "skip"))
    lowest = max((block.level for block in marked if block.kind == "heading" and block.start < block.end), default=0)
    typed = [
        replace(block, level=lowest + 1) if block.kind == "heading" and lowest else block
        for block in _line_blocks(rest, 0)
        if taken.find(1, block.start, block.end + 1) < 0
    ]
    inline = _inline_blocks(blanked(rest, (block for block in marked if block.kind == "code")), 0, len(text))
    return _in_order([*marked, *typed, *inline])


def blanked(text: str, blocks: Iterable[Block]) -> str:
    """The text with spaces for these blocks, and its lines where they were."""
    parts, done = [], 0
    for block in _in_order(blocks):
        start, end = max(done, block.start), max(done, block.end)
        parts += [text[done:start], re.sub(r"[^\r\n]", " ", text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


def is_stamped(line: str) -> bool:
    return bool(_STAMP.match(line))


def _in_order(blocks: Iterable[Block]) -> tuple[Block, ...]:
    return tuple(sorted((block for block in blocks if block.start < block.end), key=lambda b: (b.start, -b.end)))


def _line_blocks(text: str, done: int) -> Iterator[Block]:
    """A fenced listing comes as `code`."""
    lines = [(match.start(), match[0].rstrip()) for match in _LINE.finditer(text, done)]
    item: Block | None = None
    place = 0
    while place < len(lines):
        start, line = lines[place]
        closing = _closing_fence(lines, place)
        found = list(_blocks_of_line(lines, place)) if closing is None else []
        if item and (found or closing or not line):
            yield item
            item = None
        if closing:
            place = closing
            yield Block("code", start, lines[place][0] + len(lines[place][1]))
        # An item runs on over its wrapped lines.
        item = item and Block("item", item.start, start + len(line), item.level)
        item = next((block for block in found if block.kind == "item"), item)
        yield from (block for block in found if block.kind != "item")
        place += 1
    yield from [item] if item else []


def _closing_fence(lines: list[tuple[int, str]], place: int) -> int | None:
    if not (fence := _FENCE.match(lines[place][1])):
        return None
    closing = re.compile(rf"\s*{fence[1]}{fence[1][0]}*")
    return next(
        (n for n in range(place + 1, min(place + _LONGEST_LISTING, len(lines))) if closing.fullmatch(lines[n][1])), None
    )


def _blocks_of_line(lines: list[tuple[int, str]], place: int) -> Iterator[Block]:
    start, line = lines[place]
    end = start + len(line)
    above, below = (lines[n][1] if 0 <= n < len(lines) else "" for n in (place - 1, place + 1))
    if not line:
        return
    if _RULE.fullmatch(line):
        yield Block("skip", start, end)
    elif marks := _HASHES.match(line):
        last = start + max(len(line.rstrip("# \t")), marks.end())
        yield Block("skip", start, start + marks.end())
        yield from (Block("heading", start + marks.end(), last, len(marks[1])), Block("skip", last, end))
    elif line.lstrip().startswith("|") and line.count("|") > 1:
        bars = [start + match.start() for match in re.finditer(r"(?<!\\)\|", line)]
        yield Block("row", start, end)
        yield from (Block("skip", bar, bar + 1) for bar in bars)
        yield from (Block("cell", left + 1, right) for left, right in zip(bars, [*bars[1:], end], strict=True))
    elif (marks := _BULLET.match(line)) and (not line.lstrip()[0].isdigit() or _may_open_a_list(above)):
        yield Block("skip", start, start + marks.end())
        yield Block("item", start + marks.end(), end, len(marks[1].expandtabs(4)) // 2 + 1)
    elif _STAMP.match(line) and (_may_open_a_list(above) or _STAMP.match(above)):
        yield Block("item", start, end, 1)
    elif marks := _QUOTE.match(line):
        yield Block("skip", start, start + marks.end())
    elif not above and (underlined := re.fullmatch(r"\s*(={3,}|-{3,})", below)):
        yield Block("heading", start, end, 1 if "=" in underlined[1] else 2)
    elif _stands_alone(above, line, [rest for _, rest in lines[place + 1 : place + 4]] or [""]) and _reads_as_heading(
        line
    ):
        yield Block("heading", start, end, 2 if place else 1)


def _stands_alone(above: str, line: str, following: list[str]) -> bool:
    """Between blank lines, or between the paragraphs of a text that has a line for each."""
    if not (below := following[0]):
        return not above and any(following)
    return above[-1:] in ("", ".") and len(below) > _WIDEST_WRAP and below[0].isupper() and ":" not in line


def _may_open_a_list(above: str) -> bool:
    """A wrapped sentence can put a number or a time at the start of a line."""
    return len(above) < 50 or above[-1] in '.:!?)*"”' or above[0] in " \t" or bool(_BULLET.match(above))


def _reads_as_heading(line: str) -> bool:
    short = len(line) <= _LONGEST_HEADING and len(line.split()) <= _MOST_HEADING_WORDS
    return short and line[-1] not in ".!?,;\"'”’" and not line.lstrip(" *")[:1].islower()


def _inline_blocks(text: str, start: int, end: int) -> Iterator[Block]:
    for match in _INLINE.finditer(text, start, end):
        first, last = match.span(match.lastgroup) if match.lastgroup else (match.end(), match.end())
        yield from (Block("skip", match.start(), first), Block("skip", last, match.end()))
        if match.lastgroup == "text":
            yield from _inline_blocks(text, first, last)
        elif match.lastgroup:
            yield Block("code", first, last)
