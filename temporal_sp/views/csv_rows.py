"""A document as CSV: a row for each event and time, in an order of time, then a row for each link."""

import csv
import io
from dataclasses import fields

from temporal_sp.document.records import Document, Event
from temporal_sp.formats.cells import inert
from temporal_sp.reasoning.arrangement import arranged
from temporal_sp.reasoning.bounds import Bounds
from temporal_sp.reasoning.wording import is_denied

_BOUNDS = tuple(field.name for field in fields(Bounds))
COLUMNS = (
    *("document", "kind", "id", "text", "start", "end", "value"),
    *_BOUNDS,
    *("relation", "target", "target_text", "confidence", "note"),
    *("when", "when_basis", "offset", "status"),
)


def write_csv(document: Document) -> bytes:
    """UTF-8. In a link's row, `id` and `text` are those of its source. `note` marks the links of a contradiction."""
    line, name = arranged(document), inert(document.id)
    output = io.StringIO()
    writer = csv.DictWriter(output, COLUMNS)
    writer.writeheader()
    cells = {node.id: {"document": name, "id": inert(node.id), "text": inert(node.text)} for node in document.nodes}
    for number in line.rows:
        node = document.nodes[number]
        if isinstance(node, Event):
            bounds = line.limits[number].bounds
            details = {"kind": "event"} | {key: getattr(bounds, key) for key in _BOUNDS}
            details |= {key: inert(getattr(node, key)) for key in ("when", "when_basis", "offset")}
            details["status"] = "denied" if is_denied(node) else node.status
        else:
            details = {"kind": "dct" if node is document.dct else "timex", "value": inert(node.value)}
        writer.writerow(cells[node.id] | details | ({"start": node.start, "end": node.end} if node.end else {}))
    cycle = {step.link for step in line.report.cycle}
    for link in document.links:
        writer.writerow(
            {
                **cells[link.source],
                "kind": "link",
                "relation": inert(link.relation),
                "target": cells[link.target]["id"],
                "target_text": cells[link.target]["text"],
                "confidence": "" if link.confidence is None else f"{link.confidence:.4f}",
                "note": "contradiction" if cycle and link in cycle else "",
            }
        )
    return output.getvalue().encode(errors="replace")
