"""A reader's corrections. They name events by document and span, so they outlive new documents and new models."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from temporal_sp.document.records import Document, Event, fresh_ids
from temporal_sp.document.values import period
from temporal_sp.graph.relations import Relation
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

FORMAT, VERSION = "temporal_sp.edits", 1
# The fewest events that each kind names.
_KINDS = {"order": 2, "date": 1, "merge": 2, "split": 1, "reword": 1, "drop": 1}


class Spot(NamedTuple):
    document: str
    start: int
    end: int
    text: str

    def __str__(self) -> str:
        return f"“{self.text}” ({self.document}, at {self.start})"


@dataclass(frozen=True)
class Edit:
    """`value` is an order's relation, from each event to the next; a date; or the new summary."""

    number: int
    kind: str
    spots: tuple[Spot, ...]
    value: str
    written: Mapping[str, Any]


def parsed_edits(value: Any, name: str) -> tuple[Edit, ...]:
    """From the JSON of an edits file."""
    if (
        not isinstance(value, Mapping)
        or value.get("format", FORMAT) != FORMAT
        or not isinstance(value.get("edits"), list)
    ):
        raise InputError(f'{name}: not an edits file; expected {{"format": "{FORMAT}", "version": 1, "edits": [...]}}')
    if value.get("version", VERSION) != VERSION:
        raise InputError(f"{name}: edits format {value['version']} is newer than this release; upgrade temporal_sp")
    edits = []
    for number, given in enumerate(value["edits"], 1):
        try:
            edits.append(_edit(number, given))
        except KeyError as error:
            raise InputError(f"{name}: edit {number} lacks the key {error}") from error
        except (TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{name}: edit {number}: {error}") from error
    return tuple(edits)


def _edit(number: int, given: Mapping[str, Any]) -> Edit:
    if (kind := str(given["kind"]).lower()) not in _KINDS:
        raise ValueError(f"{kind!r} is no kind of edit; choose from {', '.join(_KINDS)}")
    spots = tuple(Spot(str(e["document"]), int(e["start"]), int(e["end"]), str(e["text"])) for e in given["events"])
    if len(spots) < _KINDS[kind]:
        raise ValueError(f"{kind} needs at least {_KINDS[kind]} events")
    value = ""
    if kind == "order" and (value := str(given["relation"]).upper()) not in Relation.__members__:
        raise ValueError(f"{value!r} is not a relation; give one such as BEFORE, AFTER or STARTS_BEFORE")
    if kind == "date" and not period(value := str(given["value"]).strip().replace(" ", "T")):
        raise ValueError(f"{value!r} is not a date; write one such as 2024-03, 2024-03-04 or 2024-03-04T14:30")
    if kind == "reword" and not (value := str(given["value" if "value" in given else "summary"]).strip()):
        raise ValueError("the new summary is empty; to remove an event, drop it")
    return Edit(number, kind, spots, value, given)


def applicable(edits: Iterable[Edit], documents: Mapping[str, Document]) -> list[Edit]:
    """Those whose words are still there. The others are skipped with a warning."""
    usable = []
    for edit in edits:
        gone = [
            s
            for s in edit.spots
            if s.document not in documents or not s.text or documents[s.document].text[s.start : s.end] != s.text
        ]
        if gone:
            log.warning("edit %d (%s) is skipped: %s is no longer there", edit.number, edit.kind, gone[0])
        else:
            usable.append(edit)
    return usable


def prepared(document: Document, edits: Iterable[Edit]) -> Document:
    """With an event at every spot that is edited, even if the model found none there."""
    events, fresh = list(document.events), fresh_ids("ei", document.numbers)
    for edit in edits:
        for spot in (spot for spot in edit.spots if spot.document == document.id):
            if edit.kind != "drop" and not any(e.start < spot.end and spot.start < e.end for e in events):
                near = min(events, key=lambda event: abs(event.start - spot.start), default=None)
                name, position = next(fresh), near.position if near else None
                events.append(Event(name, *spot[1:], status="happened", cluster=name, position=position))
    return document if len(events) == len(document.events) else replace(document, events=tuple(events))
