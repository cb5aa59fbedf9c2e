"""Where a time stands in a document's structure: in which message, and whether it is the stamp of a block."""

import re
from bisect import bisect_right

from temporal_sp.document.records import Document
from temporal_sp.document.structure import Block

# What may stand before a stamp in its item or cell, and what follows one that opens an item.
_LEAD = re.compile(r"[\W_]*(?:(?:about|around|approx\.?|from|between)\s+)?", re.IGNORECASE)
_SET_OFF = re.compile(r"[*_\])]*(?:\s*(?:[:|\t(]|[-–—]|$)|\s+[A-Z]|\s{2})|[*\]]")
_LONGEST_CELL_REST = 25


class Layout:
    """A stamp is a time in a heading, at the head of a list item, or that all but fills a table's cell."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        kinds = ("heading", "item", "row", "cell", "message")
        blocks = sorted(document.blocks, key=lambda block: (block.start, -block.end))
        self._blocks = {kind: [block for block in blocks if block.kind == kind] for kind in kinds}
        self._starts = {kind: [block.start for block in found] for kind, found in self._blocks.items()}
        self._ends = self._section_ends("heading") | self._section_ends("item")

    def block_at(self, kind: str, offset: int) -> Block | None:
        place = bisect_right(self._starts[kind], offset) - 1
        return block if place >= 0 and offset < (block := self._blocks[kind][place]).end else None

    def message_at(self, offset: int) -> Block | None:
        return self.block_at("message", offset)

    def stamp_at(self, start: int, end: int) -> Block | None:
        """The heading, item or row of which this span is the stamp."""
        if heading := self.block_at("heading", start):
            return heading
        if (cell := self.block_at("cell", start)) and cell.end - end <= _LONGEST_CELL_REST and self._opens(cell, start):
            return self.block_at("row", start)
        item = self.block_at("item", start)
        return item if item and self._opens(item, start) and _SET_OFF.match(self._text, end, item.end) else None

    def section_end(self, block: Block) -> int:
        """A heading governs up to the next of its rank or above, and an item the deeper items under it."""
        message = self.message_at(block.start)
        return min(self._ends.get(block, block.end), message.end if message else len(self._text))

    def reach(self, block: Block) -> int:
        """How far a stamp lends its day to clock times: to the end of its section, or of the one that it stands in."""
        if block.kind == "heading":
            return self.section_end(block)
        following = bisect_right(self._starts["heading"], block.start)
        return self._starts["heading"][following] if following < len(self._starts["heading"]) else len(self._text)

    def _opens(self, block: Block, start: int) -> bool:
        return start - block.start < 20 and bool(_LEAD.fullmatch(self._text, block.start, start))

    def _section_ends(self, kind: str) -> dict[Block, int]:
        ends: dict[Block, int] = {}
        unclosed: list[Block] = []
        last = 0
        for block in self._blocks[kind]:
            broken = kind == "item" and any(map(str.isalpha, self._text[last : block.start]))
            while unclosed and (broken or unclosed[-1].level >= block.level):
                ends[unclosed.pop()] = block.start if kind == "heading" else last
            unclosed.append(block)
            last = max(last, block.end)
        return ends | dict.fromkeys(unclosed, len(self._text) if kind == "heading" else last)
