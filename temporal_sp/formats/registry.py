"""Reading and writing one document, in the format that its file name says."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import islice
from pathlib import Path

from temporal_sp.document import Document, require_document
from temporal_sp.errors import InputError
from temporal_sp.files import write_atomically
from temporal_sp.formats.sources import Reading, sources

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Format:
    """An output format. Several documents can follow each other in one file if it `joins`."""

    suffixes: tuple[str, ...]
    writer: str
    joins: bool = False

    @property
    def write(self) -> Callable[[Document], bytes]:
        module, _, name = self.writer.partition(":")
        return getattr(import_module(f"temporal_sp.formats.{module}"), name)


FORMATS = {
    "tml": Format((".tml", ".xml", ".timeml"), "timeml.writer:write_timeml"),
    "json": Format((".json", ".jsonl", ".ndjson"), "json_document:write_json", joins=True),
    "table": Format((".txt",), "table:write_table", joins=True),
    "csv": Format((".csv",), "csv_rows:write_csv", joins=True),
    "pairs": Format((".tsv",), "pair_list:write_pair_list", joins=True),
    "dot": Format((".dot", ".gv"), "dot:write_dot"),
    "html": Format((".html", ".htm"), "page.render:write_page"),
}


def format_of(path: Path) -> str | None:
    return next((name for name, known in FORMATS.items() if path.suffix.lower() in known.suffixes), None)


def implied_format(path: Path, default: str) -> str:
    if path.suffix and not format_of(path):
        log.warning("%s: no format has the suffix %s, so it is written as %s", path, path.suffix, default)
    return format_of(path) or default


def read(path: str | os.PathLike[str], *, encoding: str | None = None, date_order: str | None = None) -> Document:
    """The one document in a file of TimeML, plain text or JSON."""
    found = list(islice(sources(Path(path), Reading(encoding, date_order)), 2))
    if len(found) != 1 or Path(path).is_dir():
        raise InputError(f"{path}: holds {'several documents; use corpus()' if found else 'no document'}")
    return replace(found[0].load(), date_order=date_order)


def write(document: Document, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Write a document, whole or not at all. The format is that of the suffix unless given, and else TimeML."""
    require_document(document, "write")
    name = format or implied_format(Path(path), "tml")
    if name not in FORMATS:
        raise InputError(f"no format is called {name!r}; choose from {', '.join(FORMATS)}")
    document.require_ids(link.edge[:2] for link in document.links)
    write_atomically(Path(path), FORMATS[name].write(document))
