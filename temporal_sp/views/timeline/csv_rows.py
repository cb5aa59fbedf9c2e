"""A timeline as CSV: a row for each event, then one for each side of a conflict, then one for each skipped file."""

import csv
import io
from collections.abc import Iterator

from temporal_sp.formats.cells import inert
from temporal_sp.reasoning.timeline.records import Timeline
from temporal_sp.views.timeline.rows import Quotation, disputes, plain, rows

_OWN = ("id", "when", "until", "when_text", "when_basis", "summary", "status", "order_basis", "salience")
COLUMNS = ("kind", *_OWN, "file", "page", "quote", "also_in", "conflicts")


def write_csv(timeline: Timeline) -> bytes:
    output = io.StringIO()
    writer = csv.DictWriter(output, COLUMNS)
    writer.writeheader()
    for record in _records(timeline):
        writer.writerow({key: inert(plain(cell)) if isinstance(cell, str) else cell for key, cell in record.items()})
    return output.getvalue().encode()


def _records(timeline: Timeline) -> Iterator[dict[str, object]]:
    for row in rows(timeline):
        (first,), others = row.cited(1)
        more = {"kind": "event", "also_in": others, "conflicts": " ".join(map(str, row.conflicts))}
        yield {key: getattr(row.entry, key) for key in _OWN} | _source(first) | more
    for dispute in disputes(timeline):
        shared = {"kind": "conflict", "id": " ".join(dispute.conflict.entries), "summary": dispute.finding}
        for source in list(map(_source, dispute.sides)) or [{}]:
            yield {**shared, **source, "conflicts": dispute.number}
    for each in timeline.skipped:
        yield {"kind": "skipped", "file": each.file, "summary": each.cause}


def _source(quotation: Quotation) -> dict[str, object]:
    return {"file": quotation.file, "page": quotation.page, "quote": quotation.text}
