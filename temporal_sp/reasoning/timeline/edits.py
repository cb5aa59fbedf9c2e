"""A reader's corrections. They name events by document and span, so they outlive new documents and new models."""

import logging
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, NamedTuple

from temporal_sp.document.records import Document, Event, fresh_ids
from temporal_sp.document.values import period
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.timeline.records import Mention
from temporal_sp.reasoning.wording import counted, one_line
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
        return f"“{one_line(self.text, 60)}” ({one_line(self.document)}, at {self.start})"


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
        raise InputError(f"{name}: this release reads edits of version {VERSION}, not {value['version']!r}")
    edits = []
    for number, given in enumerate(value["edits"], 1):
        try:
            edits.append(_edit(number, given))
        except KeyError as error:
            raise InputError(f"{name}: edit {number} lacks the key {error}") from error
        except ValueError as error:
            raise InputError(f"{name}: edit {number}: {error}") from error
    return tuple(edits)


def _edit(number: int, given: Any) -> Edit:
    if not isinstance(given, Mapping):
        raise ValueError('expected {"kind": ..., "events": [...]}')
    if (kind := _text(given, "kind").lower()) not in _KINDS:
        raise ValueError(f"{kind!r} is no kind of edit; choose from {', '.join(_KINDS)}")
    if not isinstance(given["events"], list | tuple) or len(given["events"]) < _KINDS[kind]:
        raise ValueError(f"{kind} needs a list of at least {counted(_KINDS[kind], 'event')}")
    value = ""
    if kind == "order":
        value = _text(given, "relation").upper()
        if value not in Relation.__members__ or not Relation(value).orders:
            raise ValueError(f"{value!r} is not an order; give one such as BEFORE, AFTER or STARTS_BEFORE")
    if kind == "date" and not period(value := _text(given, "value").replace(" ", "T").upper()):
        raise ValueError(f"{value!r} is not a date; write one such as 2024-03, 2024-03-04 or 2024-03-04T14:30")
    if kind == "reword" and not (value := one_line(_text(given, "summary" if "summary" in given else "value"), 2000)):
        raise ValueError("the new summary is empty; to remove an event, drop it")
    return Edit(number, kind, tuple(map(_spot, given["events"])), value, given)


def _text(given: Mapping[str, Any], key: str) -> str:
    """A year may be written as a number."""
    if type(given[key]) not in (str, int):
        raise ValueError(f"its {key} must be text")
    return str(given[key]).strip()


def _spot(given: Any) -> Spot:
    if not isinstance(given, Mapping):
        raise ValueError('an event is {"document": ..., "start": ..., "end": ..., "text": ...}')
    start, end = given["start"], given["end"]
    if type(start) is not int or type(end) is not int or not 0 <= start < end:
        raise ValueError(f"from {start!r} to {end!r} is no span of a text")
    return Spot(str(given["document"]), start, end, str(given["text"]))


def located(edit: Edit, documents: Mapping[str, Document]) -> tuple[Edit, list[Spot]]:
    """The edit with the ids that its documents have now, and its spots whose words are gone."""
    found = [_located(spot, documents) for spot in edit.spots]
    spots = tuple(new or old for new, old in zip(found, edit.spots, strict=True))
    gone = [old for new, old in zip(found, edit.spots, strict=True) if not new]
    if spots != edit.spots:
        edit = replace(edit, spots=spots, written={**edit.written, "events": [spot._asdict() for spot in spots]})
    return edit, gone


def _located(spot: Spot, documents: Mapping[str, Document]) -> Spot | None:
    """A document goes by its file's name while another shares its id, so adding or removing that one renames it."""
    names = [spot.document]
    if spot.document not in documents:
        stem = PurePath(spot.document).stem
        names = [name for name in documents if PurePath(name).stem == spot.document or name == stem]
    texts = ((name, documents[name].text) for name in names)
    there = [name for name, text in texts if spot.end <= len(text) and text[spot.start : spot.end] == spot.text]
    return spot._replace(document=there[0]) if there else None


def applicable(edits: Iterable[Edit], documents: Mapping[str, Document]) -> list[Edit]:
    """Those whose words are still there. The others are skipped with a warning."""
    usable = []
    for edit, gone in (located(edit, documents) for edit in edits):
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


class Places:
    """The number of the account or entry that has a mention at a spot."""

    def __init__(self, groups: Iterable[Iterable[Mention]]) -> None:
        self._rows = sorted((m.document, m.start, m.end, n) for n, mentions in enumerate(groups) for m in mentions)
        self._exact = {row[:3]: row[3] for row in self._rows}

    def get(self, spot: Spot | Mention) -> int | None:
        if (exact := self._exact.get((spot.document, spot.start, spot.end))) is not None:
            return exact
        place = bisect_right(self._rows, (spot.document, spot.end - 1), key=lambda row: row[:2])
        rows = self._rows[max(place - 8, 0) : place]
        return next(
            (n for document, _, end, n in reversed(rows) if document == spot.document and end > spot.start), None
        )

    def __getitem__(self, spot: Spot | Mention) -> int:
        number = self.get(spot)
        assert number is not None
        return number
