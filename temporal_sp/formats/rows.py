"""A list of findings as a table, or as JSON."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from temporal_sp.formats.cells import inert
from temporal_sp.formats.json_document import json_line


def write_rows(rows: Sequence[dict[str, Any]], columns: Sequence[str], suffix: str = ".csv") -> bytes:
    """JSON, JSON Lines or tab-separated if the suffix says so, and else CSV."""
    if suffix.lower() == ".json":
        return json_list([json_line(row) for row in rows])
    if suffix.lower() in (".jsonl", ".ndjson"):
        return b"".join(map(json_line, rows))
    output = io.StringIO()
    writer = csv.writer(output, delimiter="\t" if suffix.lower() == ".tsv" else ",", lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(_cells(row, columns) for row in rows)
    return output.getvalue().encode(errors="replace")


def _cells(row: Mapping[str, Any], columns: Sequence[str]) -> list[Any]:
    return [inert(cell) if isinstance(cell := row[column], str) else cell for column in columns]


def json_list(lines: Sequence[bytes]) -> bytes:
    return b"[\n" + b",\n".join(line.rstrip() for line in lines) + b"\n]\n"
