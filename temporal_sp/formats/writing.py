"""Writing one document or timeline, in the format or view that its file name says."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path

from temporal_sp.document.records import Document
from temporal_sp.document.soundness import require_document, require_probabilities, require_spans
from temporal_sp.formats.registry import FORMATS, TIMELINE_VIEWS, Format, output_format, read_as, writable
from temporal_sp.formats.validation import warn_unless_readable
from temporal_sp.reasoning.timeline.records import Timeline
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import write_atomically
from temporal_sp.runtime.registry import imported

log = logging.getLogger(__name__)

# Whoever names such a file expects its program to open it, so another format under that name is of no use.
_WELL_KNOWN = frozenset(
    """.pdf .ps .eps .epub .tex .rst .rtf .doc .docx .docm .odt .pages .xls .xlsx .xlsm .ods .numbers .ppt .pptx .odp
    .png .jpg .jpeg .gif .svg .webp .bmp .tif .tiff .md .markdown .html .htm .xhtml .ics .ical .eml .msg .mbox
    .csv .tsv .xml .tml .timeml .jsonl .ndjson .dot .gv .yaml .yml .toml .graphml .gexf .conll .conllu
    .parquet .feather .pkl .pickle .db .sqlite .zip .tar .tgz .gz .bz2 .xz .zst .7z""".split()
)


def is_well_known(path: Path) -> bool:
    return path.suffix.lower() in _WELL_KNOWN


def implied_format(path: Path, default: str) -> str:
    return _implied(path, {name: output_format(name) for name in writable()}, default, "a document")


def implied_view(path: Path) -> str:
    """The view of a timeline."""
    return _implied(path, TIMELINE_VIEWS, "table", "a timeline")


def _implied(path: Path, formats: Mapping[str, Format], default: str, what: str) -> str:
    suffix = path.suffix.lower()
    if name := next((name for name, known in formats.items() if suffix in known.suffixes), None):
        return name
    if is_well_known(path):
        choices = ", ".join(known.suffixes[0] for known in formats.values() if known.suffixes)
        is_view = any(suffix in view.suffixes for view in TIMELINE_VIEWS.values())
        hint = f", or make a timeline, which can be written as {suffix}" * is_view
        raise InputError(f"{path}: {what} cannot be written as {path.suffix}; choose from {choices}{hint}")
    if suffix:
        log.warning("%s: no format has the suffix %s, so it is written as %s", path, path.suffix, default)
    return default


def rendered(document: Document, format: str) -> bytes:
    known = output_format(format)
    data = imported(known.writer or "")(document)
    if known.reader:
        warn_unless_readable(document, data)
    return data


@checked
def write(document: Document | Timeline, path: str | os.PathLike[str], *, format: str | None = None) -> None:
    """Write a document or a timeline, whole or not at all.

    The format is that of the suffix unless given. With an unknown suffix it is TimeML, or for a timeline the table.
    """
    if isinstance(document, Timeline):
        data = imported(TIMELINE_VIEWS.named(format or implied_view(Path(path))).writer or "")(document)
    else:
        require_document(document, "write")
        document.require_ids(link.edge[:2] for link in document.links)
        tool = _tool(Path(path), format)
        name = tool or format or implied_format(Path(path), "tml")
        # A graph that has no text can still be shown.
        if (to_read := name in FORMATS and FORMATS[name].reader) or document.text:
            require_spans(document)
        if to_read:
            require_probabilities(document)
        if tool:
            imported("temporal_sp.formats.exporting:export_one")(document, Path(path), tool)
            return
        data = rendered(document, name)
    write_atomically(Path(path), data)


def _tool(path: Path, format: str | None) -> str | None:
    """The annotation tool that is named, or whose own suffix this is."""
    name = format or read_as(path)
    return name if name and name in FORMATS and FORMATS[name].files else None
