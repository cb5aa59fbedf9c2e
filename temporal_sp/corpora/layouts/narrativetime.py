"""NarrativeTime's timelines, laid over the TimeBank documents that they were made on."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from temporal_sp.corpora.layouts.building import coarse, one_of_several
from temporal_sp.corpora.storage import data_folder
from temporal_sp.document.records import Document, first_instances
from temporal_sp.formats.reading import read
from temporal_sp.formats.source import File, Source
from temporal_sp.runtime.files import read_text

_STATUSES = {"": "happened", "-": "denied"}
_OPEN_BOTH, _OPEN_END, _OPEN_START = 2, 3, 4


class _Place(NamedTuple):
    """The first and last position that an event covers on its branch. One that is `open` may reach further."""

    first: float
    last: float
    branch: str
    open_start: bool
    open_end: bool


def narrativetime_sources(file: File) -> Iterator[Source]:
    metadata = map(json.loads, read_text(Path(file.name).with_name("tbd_tml_metadata.jsonl")).splitlines())
    references = {record["id"]: record["event_refs"] for record in metadata}
    for record in map(json.loads, file.text().splitlines()):
        yield one_of_several(file, record["id"], _document, record, references[record["id"]])


def _document(name: str, record: dict[str, Any], references: dict[str, Any]) -> Document:
    """Events that this release of TimeBank lacks are left out."""
    document = read(data_folder("te3/timebank") / f"{name}.tml")
    instances, places, statuses = first_instances(document.events), {}, {}
    for key, (token, _) in record["events"].items():
        around = [entry for entry in record["event_order"].values() if entry["span"][0] <= token <= entry["span"][1]]
        if around and (instance := instances.get(references.get(key, {}).get("eid", ""))):
            entry = min(around, key=lambda entry: entry["span"][1] - entry["span"][0])
            statuses[instance] = _STATUSES.get(entry["factuality"], "possible")
            places[instance] = _place(entry)
    pairs = combinations(places.items(), 2)
    links = [(a, label, b) for (a, x), (b, y) in pairs if (label := _relation(x, y))]
    events = tuple(replace(event, status=statuses.get(event.id, "")) for event in document.events)
    return coarse(replace(document, events=events, links=(), markup=None), links)


def _place(entry: dict[str, Any]) -> _Place:
    first, colon, last = str(entry["time"]).partition(":")
    kind, ends = entry["type"], (float(first or -inf), float((last if colon else first) or inf))
    return _Place(
        min(ends), max(ends), entry["branch"], kind in (_OPEN_BOTH, _OPEN_START), kind in (_OPEN_BOTH, _OPEN_END)
    )


def _relation(x: _Place, y: _Place) -> str | None:
    if x.branch != y.branch:
        x, y = _on_main_line(x), _on_main_line(y)
    for early, late, suffix in ((x, y, ""), (y, x, "_INV")):
        if early.last < late.first and not late.open_start:
            return ("STARTS_BEFORE" if early.open_end else "BEFORE") + suffix
    if x.branch or y.branch or x.last < y.first or y.last < x.first:
        return None
    if any(place.open_start or place.open_end for place in (x, y)):
        return "OVERLAP"
    holds, lies_within = x.first <= y.first and y.last <= x.last, y.first <= x.first and x.last <= y.last
    return "CONTAINS" if holds and not lies_within else "CONTAINS_INV" if lies_within and not holds else "OVERLAP"


def _on_main_line(place: _Place) -> _Place:
    """All that is known of an event on the branch `<6` is that it lies somewhere before 6."""
    if not place.branch:
        return place
    at = float(place.branch.lstrip("<").rstrip(">!@#$%^&*"))
    first, last = (-inf, at - 1e-6) if place.branch.startswith("<") else (at + 1e-6, inf)
    return place._replace(first=first, last=last)
