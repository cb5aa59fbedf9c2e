"""What a reader is given, and a document that has been found but not yet read."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import NoReturn

from temporal_sp.document.records import Document
from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import decode_text, read_bytes


@dataclass(frozen=True)
class ReadOptions:
    """The text encoding (UTF-8 if None), the order of ambiguous numeric dates, and the scheme of the links' labels.

    `include` names the optional formats to read in folders, by name or by suffix, or holds `all`. With a
    `format`, every file is read as that, and a folder's other files are passed over. With `texts_first`, a folder's
    `.ann` and `.xmi` files are optional too, so that the texts beside them are read as texts.
    """

    encoding: str | None = None
    date_order: str | None = None
    scheme: Scheme | None = None
    include: tuple[str, ...] = ()
    format: str | None = None
    texts_first: bool = False


@dataclass(frozen=True)
class Source:
    """One document, not yet read. `name` is for messages; `stem` is where its output goes in an output folder.

    A document of a named corpus is `annotated`: if it has no times, that is because there are none.
    """

    name: str
    stem: PurePath
    load: Callable[[], Document]
    path: Path | None = None
    annotated: bool = False

    def then(self, change: Callable[[Document], Document]) -> "Source":
        return replace(self, load=lambda: change(self.load()))


@dataclass(frozen=True)
class File:
    """An input: the file at `path`, or some `content` such as standard input. `name` and `stem` are as in `Source`."""

    name: str
    stem: PurePath
    options: ReadOptions
    path: Path | None = None
    content: bytes | None = None

    def data(self) -> bytes:
        return read_bytes(self.path or Path(self.name)) if self.content is None else self.content

    def text(self) -> str:
        return decode_text(self.data(), self.name, self.options.encoding)

    def source(self, load: Callable[[], Document]) -> Source:
        return Source(self.name, self.stem, load, self.path)

    def failing(self, error: InputError) -> Source:
        """A source that raises this when it is loaded, so that it costs only itself."""
        return self.source(partial(_fail, error))


def _fail(error: InputError) -> NoReturn:
    raise error
