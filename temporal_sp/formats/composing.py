"""Putting together the text and the blocks of a document whose file is not itself its text."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from temporal_sp.document.records import Document
from temporal_sp.document.structure import Block
from temporal_sp.formats.dates import creation_time
from temporal_sp.formats.plain_structure import with_typed_blocks
from temporal_sp.formats.source import File
from temporal_sp.formats.validation import validated
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

_GAPS = ("", " ", "\n", "\n\n")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_DATE_LINE = re.compile(r"[*_]*(?:date|dated|published)(?:[*_]*:[*_]*\s*|\t)(?=.*\d{4})(.{6,40}?)\.?", re.IGNORECASE)
_HEADER_LINES = 8


@dataclass(eq=False)
class Opened:
    """A block that is being written. It starts at its first word."""

    kind: str
    level: int
    start: int | None = None


class Composer:
    """White space is written only between words, so that blocks cover their words and nothing else."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.length = 0
        self._parts: list[str] = []
        self._open: list[Opened] = []
        self._gap = ""

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def gap(self, gap: str = "\n\n") -> None:
        """Ask for at least a space, a new line or a new paragraph."""
        if self._gap != "\t":
            self._gap = max(self._gap, gap, key=_GAPS.index)

    def new_line(self) -> None:
        """Two in a row make a paragraph."""
        self.gap("\n\n" if self._gap == "\n" else "\n")

    def write(self, text: str, verbatim: bool = False) -> None:
        text = text if verbatim else _SPACES.sub(" ", text).replace("\u00ad", "")
        if text[:1].isspace():
            self.gap(" ")
        if words := text.strip():
            gap = self._gap if self.length else ""
            for block in reversed(self._open):
                if block.start is not None:
                    break
                block.start = self.length + len(gap)
            self._parts += [gap, words]
            self.length += len(gap) + len(words)
            self._gap = " " if text[-1].isspace() else ""

    def open(self, kind: str, level: int = 0) -> Opened:
        """As in plain text, an item ends where one below it starts."""
        if kind == "item" and self._open and self._open[-1].kind == "item":
            self.close(self._open[-1])
        if kind == "cell" and self._open and self._open[-1].kind == "row" and self._open[-1].start is not None:
            self._gap = "\t"
        elif kind in ("heading", "item", "row", "note"):
            self.gap()
        self._open.append(opened := Opened(kind, level))
        return opened

    def close(self, opened: Opened) -> None:
        if opened not in self._open[-1:]:
            return
        self._open.pop()
        if opened.start is not None:
            self.blocks.append(Block(opened.kind, opened.start, self.length, opened.level))
        if opened.kind in ("heading", "item", "row", "note"):
            self._gap = "\n\n"

    @contextmanager
    def block(self, kind: str | None, level: int = 0) -> Iterator[None]:
        opened = self.open(kind, level) if kind else None
        yield
        if opened:
            self.close(opened)

    def document(self, file: File, dates: Iterable[str] = ()) -> Document:
        text = self.text
        document = dated_document(file, text, dates)
        return replace(document, blocks=with_typed_blocks(text, self.blocks))


def dated_document(file: File, text: str, dates: Iterable[str] = ()) -> Document:
    """Its creation time is the first of `dates` that can be read, or else that of a line "Date: ..." at its top."""
    document = validated(Document(file.stem.name, text), file.name)
    lines = [line.rstrip() for line in text[:2000].splitlines() if line.strip()][:_HEADER_LINES]
    labelled = [match[1] for line in lines if (match := _DATE_LINE.fullmatch(line))]
    # Several such lines date the entries of a log, not the log.
    for written in (*dates, *(labelled if len(labelled) == 1 else ())):
        try:
            return replace(document, dct=creation_time(written, (), file.options.date_order))
        except InputError as error:
            log.warning("%s: its own date is ignored: %s", file.name, error)
    return document
