"""The heading, stamp or date cell that governs each part of a text."""

from collections.abc import Iterable
from typing import NamedTuple

from temporal_sp.document.records import Document
from temporal_sp.document.structure import Block
from temporal_sp.document.values import period
from temporal_sp.document.zones import split_offset
from temporal_sp.language.placing.phrases import AT, FROM, Phrase
from temporal_sp.language.times.layout import Layout


class Scope(NamedTuple):
    """`phrase` governs the text from `start` to `end`. The block that it stands in ends at `own_end`."""

    phrase: Phrase
    start: int
    own_end: int
    end: int
    kind: str
    is_title: bool


def enclosing(first: str, last: str) -> str:
    """The hour, day, month or year that holds both ends of a range; empty if there is none."""
    (first, zone), last = split_offset(first), split_offset(last)[0]
    shared = (first[:length] for length in (13, 10, 7, 4) if len(first) >= length and first[:length] == last[:length])
    value = next((value for value in shared if period(value)), "")
    return value + zone * ("T" in value)


class Scopes:
    """To be asked in text order."""

    def __init__(self, document: Document, phrases: Iterable[Phrase]) -> None:
        layout, found = Layout(document), dict[Block, Scope]()
        headings = [block for block in document.blocks if block.kind == "heading"]
        # The date in a title is that of the whole affair, or of the report. One of several of its rank is no title.
        title = headings[0] if headings and all(other.level > headings[0].level for other in headings[1:]) else None
        title = title if title and title.level == 1 else None
        for phrase in phrases:
            timex = phrase.timex
            placed = period(timex.value) or timex.type == "TIME" or timex.value.startswith("XXXX-")
            if (
                placed
                and phrase.role in (AT, FROM)
                and (block := layout.stamp_at(timex.start, (phrase.other_end or timex).end))
            ):
                # One row may have a cell for its day and one for its time.
                finer = block not in found or (timex.type == "TIME" and found[block].phrase.timex.type != "TIME")
                if finer:
                    found[block] = Scope(
                        phrase, block.start, block.end, layout.section_end(block), block.kind, block is title
                    )
        if len(found) == 1 and document.dct:
            # A news item's dateline.
            found = {
                b: s._replace(
                    is_title=s.is_title or (b.kind == "heading" and s.phrase.timex.value == document.dct.value[:10])
                )
                for b, s in found.items()
            }
        self.stamps = {scope.phrase.timex.id for scope in found.values()}
        self._waiting = sorted(found.values(), key=lambda scope: -scope.start)
        self._open: list[Scope] = []

    def at(self, offset: int) -> Scope | None:
        """The innermost."""
        while self._waiting and self._waiting[-1].start <= offset:
            self._open.append(self._waiting.pop())
        while self._open and self._open[-1].end <= offset:
            self._open.pop()
        return self._open[-1] if self._open else None
