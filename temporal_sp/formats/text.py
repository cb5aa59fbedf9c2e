"""Plain text as a document."""

from datetime import date

from temporal_sp.document import Document
from temporal_sp.errors import InputError
from temporal_sp.formats.dates import creation_time
from temporal_sp.formats.validation import validated
from temporal_sp.values import require_date_order


def from_text(text: str, dct: str | date | None = None, *, id: str = "text", date_order: str | None = None) -> Document:
    """A document with no events or times yet; `Model.predict` finds them.

    `dct` is the day the text was written. Without it, "yesterday" stays unanchored: the clock is never read.
    """
    if not isinstance(text, str):
        raise InputError(f"{id}: the text must be a string, not {type(text).__name__}")
    require_date_order(date_order)
    created = creation_time(dct, (), date_order) if dct else None
    return validated(Document(id, text, dct=created, date_order=date_order), id)
