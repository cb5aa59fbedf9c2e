"""The part that each time plays in its sentence: "in 1921", "until 1921", "from 1921 to 1958"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from temporal_sp.document.records import Timex
from temporal_sp.language.parsing import Parsed

AT, FROM, UNTIL, BY, BEFORE, AFTER, FOR = "at", "from", "until", "by", "before", "after", "for"
_ROLES = {
    FROM: "from, since, between, starting, beginning, starting in, beginning in, starting on, beginning on",
    UNTIL: "until, till, til, through, to, into, up to",
    BY: "by, as of, as early as, as late as, no later than",
    BEFORE: "before, prior to, ahead of",
    AFTER: "after, following",
    FOR: "for, than, like, unlike",
}
_ROLE_OF = {tuple(words.split()): role for role, phrases in _ROLES.items() for words in phrases.split(",")}
_HEDGES = frozenset("about around approximately roughly circa ~ at least the".split())
_TO = re.compile(r"\s*(?:[-–—]+|to|through|thru|until|till|up to|(and))\s*(?:the\s+)?", re.IGNORECASE)


class Phrase(NamedTuple):
    """A time with its tokens, `first` to `last`, of which `head` stands highest. A range has its other end too."""

    timex: Timex
    first: int
    last: int
    head: int
    role: str
    other_end: Timex | None = None


def phrases(parsed: Parsed) -> Iterator[Phrase]:
    """In text order. The second end of a range is not a phrase of its own."""
    document, spans = parsed.document, parsed.spans.tolist()
    times = [(n, node) for n, node in enumerate(document.nodes) if isinstance(node, Timex) and node is not document.dct]
    closed = None
    for (number, timex), following in zip(times, [*(timex for _, timex in times[1:]), None], strict=False):
        if timex is closed:
            continue
        first, after = spans[number]
        role, closed = _role(parsed.words.lowers, first), None
        joint = following and _TO.fullmatch(document.text, timex.end, max(following.start, timex.end))
        ranged = joint and (not joint[1] or "between" in parsed.words.lowers[max(first - 2, 0) : first])
        if following and ranged and role in (AT, FROM) and "DURATION" not in (timex.type, following.type):
            closed, role, after = following, FROM, spans[document.numbers[following.id]][1]
        yield Phrase(timex, first, after - 1, int(parsed.main_tokens[number]), role, closed)


def _role(lowers: list[str], first: int) -> str:
    before = lowers[max(first - 6, 0) : first]
    while before and before[-1] in _HEDGES:
        before.pop()
    return next((_ROLE_OF[words] for length in (3, 2, 1) if (words := tuple(before[-length:])) in _ROLE_OF), AT)
