"""The parts that a document is made of: headings, list items, table rows, pages, messages."""

from dataclasses import dataclass

from temporal_sp.runtime.errors import InputError

BLOCK_KINDS = ("heading", "item", "row", "cell", "page", "message", "note", "code", "skip")


@dataclass(frozen=True, slots=True)
class Block:
    """`text[start:end]` is one part of a document. Blocks may nest, as cells do in a row and anything in a page.

    `level` is a heading's rank or an item's depth, from 1, or a page's number. `date` is the TIMEX3 value of the time
    at which a message was written. A `note` is a footnote. `code` stands in a sentence, as a command or an address
    does, but yields no events or times. A `skip` block is read as if it were not there: markup, a listing, a link's
    target, a running head, text quoted from an earlier message.
    """

    kind: str
    start: int
    end: int
    level: int = 0
    date: str = ""

    def __post_init__(self) -> None:
        if self.kind not in BLOCK_KINDS:
            raise InputError(f"{self.kind!r} is no kind of block; choose from {', '.join(BLOCK_KINDS)}")
