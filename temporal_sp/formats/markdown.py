"""Markdown as a document. The text is the file's own, and its markup is passed over."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from temporal_sp.document.records import Document
from temporal_sp.document.structure import Block
from temporal_sp.formats.composing import dated_document
from temporal_sp.formats.plain_structure import blanked, with_typed_blocks
from temporal_sp.formats.source import File

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\r?\n(?=\s*(?:#.*\s+)?[\w-]+ *[:=])(?:.*\n){1,200}?(?:\1|\.\.\.)(?!\S)"
)
_FIELD = r"""(?im)^{}[ \t]*[:=][ \t]*["']?([^\s"'].*?)["']?(?:[ \t]+\#.*)?[ \t\r]*$"""
_DATE_KEYS = ("date", "published", "pub_?date", "publish_?date", "created")
_HIDDEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<(script|style|pre|nav)\b(?:(?!<\1).)*?</\1>", re.DOTALL | re.IGNORECASE)
_MARKER = re.compile(r"(?:[ \t>]*(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$))+(?:\[[ xX]\][ \t]+)?")
_HEADING = re.compile(r"[ \t>]*(?:#+(?:[ \t]+|$))?")
_NOTE = re.compile(r"^ {0,3}\[\^[^\]\s]{1,40}\]:[ \t]*(.*(?:\n(?!\[\^)[ \t]*\S.*)*)", re.MULTILINE)
_INLINE = re.compile(
    r"""(?<!`)(?P<ticks>`+)(?!`)[ ]?(?P<code>(?:(?!\n\s*\n).){1,500}?)[ ]?(?<!`)(?P=ticks)(?!`)
    | <(?:code|kbd|tt)>(?P<tagged>[^<]{1,500})</\w+>
    | <(?P<address>\w+[:@][^\s<>]{1,2000})>
    | \\(?=[!-/:-@\[-`{-~\n]) | </?[a-z][a-z0-9]*(?:\s[^<>]{0,2000})?/?> | \[\^[^\]\s]{1,40}\] | \{\#[\w-]+\}
    | ~~(?=\S)[^~\n]{1,500}~~ | (?<=&)amp; | ^[ \t]*(?:>[ \t]?)+ | !\[[^\]\n]{0,300}\]\[[^\]\n]{0,100}\]
    | \[(?P<text>[^\[\]]{1,300})\]\[[^\[\]\n]{0,100}\]
    | (?<![\w*/=])(?P<marks>\*{1,3}|_{1,3})(?P<stressed>[^\s*_](?:(?!\n\s*\n).){0,500}?)(?<![\s*_])(?P=marks)(?![\w*])
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def read_markdown(file: File) -> Document:
    own = file.text()
    text = re.sub(r"\r(?!\n)", "\n", own)
    front = _FRONT_MATTER.match(text)
    fields = front[0] if front else ""
    dates = [match[1] for key in _DATE_KEYS if (match := re.search(_FIELD.format(key), fields))]
    document = dated_document(file, own, dates)
    title = re.search(_FIELD.format("title"), fields)
    start, end = title.span(1) if title else (0, 0)
    blocks = [Block("skip", 0, start), Block("heading", start, end, 1), Block("skip", end, len(fields))]
    for note in _NOTE.finditer(text, len(fields)):
        blocks += [Block("skip", note.start(), note.start(1)), Block("note", *note.span(1))]
    blocks += _line_blocks(blanked(text, blocks))
    blocks += [Block("skip", *match.span()) for match in _HIDDEN.finditer(_without(text, blocks, "skip"))]
    blocks += _inline_blocks(_without(text, blocks, "skip"), 0, len(text))
    return replace(document, blocks=with_typed_blocks(text, blocks))


def _without(text: str, blocks: list[Block], kind: str) -> str:
    return blanked(text, (block for block in blocks if block.kind == kind))


def _line_blocks(text: str) -> Iterator[Block]:
    """The parser tells which lines each part has; where it lies within them is found here."""
    starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text)]

    def span(first: int, last: int) -> tuple[int, int]:
        return starts[first], starts[first] + len(text[starts[first] : starts[last]].rstrip())

    parser = MarkdownIt("commonmark", {"inline_definitions": True, "maxNesting": 100}).enable("table").disable("inline")
    tokens = parser.parse(text)
    depth = 0
    for place, token in enumerate(tokens):
        depth += token.nesting * token.type.startswith("list_item")
        if not token.map:
            continue
        start, end = span(*token.map)
        if token.type in ("fence", "code_block", "definition", "hr"):
            yield Block("skip", start, end)
        elif token.type == "heading_open" and (token.markup[0] == "#" or token.map[1] - token.map[0] == 2):
            line = text[slice(*span(token.map[0], token.map[0] + 1))]
            first = start + len(marks[0] if (marks := _HEADING.match(line)) else "")
            bare = line.rstrip("#")
            last = max(first, start + len(bare.rstrip() if bare[-1:].isspace() else line))
            yield from (Block("skip", start, first), Block("skip", last, end))
            yield Block("heading", first, last, int(token.tag[1]))
        elif token.type == "list_item_open" and (marker := _MARKER.match(text, start, end)):
            yield Block("skip", *marker.span())
            yield Block("item", marker.end(), span(token.map[0], _own_end(tokens, place) or token.map[1])[1], depth)
        elif token.type == "table_open":
            yield Block("skip", *span(token.map[0] + 1, token.map[0] + 2))
        elif token.type == "tr_open":
            bars = [start + match.start() for match in re.finditer(r"(?<!\\)\|", text[start:end])]
            yield Block("row", start, end)
            yield from (Block("skip", bar, bar + 1) for bar in bars)
            yield from (Block("cell", left + 1, right) for left, right in pairwise([start - 1, *bars, end]))


def _own_end(tokens: Sequence[Token], place: int) -> int | None:
    """The line at which a list inside this item starts."""
    place += 1
    while not tokens[place].type.startswith("list_item"):
        place += 1
    return lines[0] if (lines := tokens[place].map) else None


def _inline_blocks(text: str, start: int, end: int) -> Iterator[Block]:
    """What plain text would not take for markup."""
    for match in _INLINE.finditer(text, start, end):
        first, last = match.span(match.lastgroup) if match.lastgroup else (match.end(), match.end())
        yield from (Block("skip", match.start(), first), Block("skip", last, match.end()))
        if match.lastgroup in ("text", "stressed"):
            yield from _inline_blocks(text, first, last)
        elif match.lastgroup:
            yield Block("code", first, last)
