"""The sentence and the page that a span of a document stands in, found without a parser."""

import re
from bisect import bisect_left, bisect_right

from temporal_sp.document.records import Document
from temporal_sp.reasoning.wording import one_line

_ABBREVIATIONS = (
    "Mr Mrs Ms Dr Prof St Mt No Nos Gen Col Lt Sgt Capt Rev Sen Rep Gov Jr Sr Inc Ltd Co vs v Fig approx Op Vol Art"
)
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{word})" for word in (*_ABBREVIATIONS.split(), "[A-Z]"))
    + r"""[.!?]["'”’)\]*]*(?=\s+["'“‘(\[*`]*[A-Z])|\n[ \t\r]*\n"""
)
_WHOLE_BLOCKS = {"heading", "item", "row", "message", "note"}
_REACH = 260


class Quotes:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        edges = (at for block in document.blocks if block.kind in _WHOLE_BLOCKS for at in (block.start, block.end))
        self.cuts = sorted({0, len(self._text), *edges, *(match.end() for match in _SENTENCE_END.finditer(self._text))})
        self._skips = sorted((block.start, block.end) for block in document.blocks if block.kind == "skip")
        self._pages = sorted((block.start, block.level) for block in document.blocks if block.kind == "page")
        self._known: dict[tuple[int, int], str] = {}

    def page(self, start: int) -> int | None:
        place = bisect_right(self._pages, start, key=lambda page: page[0])
        return self._pages[place - 1][1] if place else None

    def span(self, start: int, end: int) -> tuple[int, int]:
        last = self.cuts[min(bisect_left(self.cuts, end), len(self.cuts) - 1)]
        return self.cuts[bisect_right(self.cuts, start) - 1], last

    def sentence(self, start: int, end: int) -> str:
        """On one line and without markup. A very long one is cut around the span."""
        first, last = self.span(start, end)
        low, high = (
            (first, last) if last - first <= 2 * _REACH else (max(first, start - _REACH), min(last, end + _REACH))
        )
        if (low, high) not in self._known:
            quote = one_line(self._without_markup(low, high), 4 * _REACH).strip("| ")
            quote = "… " + quote.partition(" ")[2] if low > first else quote
            self._known[low, high] = quote.rpartition(" ")[0] + " …" if high < last else quote
        return self._known[low, high]

    def _without_markup(self, done: int, end: int) -> str:
        """A table's bars stay, since they part its cells."""
        parts = []
        for skip, after in self._skips[
            max(bisect_left(self._skips, (done, 0)) - 1, 0) : bisect_left(self._skips, (end, 0))
        ]:
            if after > done and self._text[skip:after] != "|":
                parts.append(self._text[done:skip])
                done = after
        return "".join([*parts, self._text[done:end]]).replace("\u00ad", "")
