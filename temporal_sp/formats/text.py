"""Plain text as a document."""

from dataclasses import replace
from datetime import date
from pathlib import PurePath

from temporal_sp.document.records import Document
from temporal_sp.document.values import require_date_order
from temporal_sp.document.zones import require_timezone
from temporal_sp.formats.dates import creation_time
from temporal_sp.formats.plain_structure import plain_blocks
from temporal_sp.formats.reading import file_sources, format_by_opening
from temporal_sp.formats.source import File
from temporal_sp.formats.unread import require_readable
from temporal_sp.formats.validation import validated
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError


@checked
def from_text(
    text: str,
    dct: str | date | None = None,
    *,
    id: str = "text",
    date_order: str | None = None,
    timezone: str | None = None,
) -> Document:
    """A document with no events or times yet; `Model.predict` finds them.

    `dct` is the day the text was written. Without it, "yesterday" stays unanchored: the clock is never read.
    `timezone` is the zone of the clock times that name none.
    """
    if not isinstance(text, str):
        raise InputError(f"{id}: the text must be a string, not {type(text).__name__}")
    require_date_order(date_order)
    require_timezone(timezone)
    created = creation_time(dct, (), date_order) if dct else None
    return replace(
        validated(Document(id, text, dct=created, date_order=date_order, timezone=timezone), id),
        blocks=plain_blocks(text),
    )


def read_plain_text(file: File) -> Document:
    """TimeML, PDF or Word that was saved under the name of a text file is still read as what it is."""
    file = replace(file, content=file.data())
    if (name := format_by_opening(file)) in ("tml", "pdf", "word"):
        return next(file_sources(file, name)).load()
    require_readable(file.data(), file.name, "text")
    if PurePath(file.name).suffix.lower() in (".csv", ".tsv"):
        raise InputError(
            f"{file.name}: a table is not a document; give texts as JSON Lines, and a pair list with --pairs"
        )
    return from_text(file.text(), id=PurePath(file.name).stem)
