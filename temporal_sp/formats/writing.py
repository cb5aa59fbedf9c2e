"""Writing one document, in the format or view that its file name says."""

import logging
import os
from pathlib import Path

from temporal_sp.document.records import Document, require_document
from temporal_sp.formats.registry import output_format, written_as
from temporal_sp.runtime.files import write_atomically
from temporal_sp.runtime.registry import imported

log = logging.getLogger(__name__)


def implied_format(path: Path, default: str) -> str:
    if path.suffix and not written_as(path):
        log.warning("%s: no format has the suffix %s, so it is written as %s", path, path.suffix, default)
    return written_as(path) or default


def rendered(document: Document, format: str) -> bytes:
    return imported(output_format(format).writer or "")(document)


def write(document: Document, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Write a document, whole or not at all. The format is that of the suffix unless given, and else TimeML."""
    require_document(document, "write")
    document.require_ids(link.edge[:2] for link in document.links)
    write_atomically(Path(path), rendered(document, format or implied_format(Path(path), "tml")))
