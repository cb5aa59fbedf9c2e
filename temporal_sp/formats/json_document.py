"""Documents as JSON: our own complete records, and bare `{"id", "text", "dct"}` objects."""

import json
import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, fields, replace
from operator import methodcaller
from typing import Any, TypeVar

from temporal_sp.document.records import Document, Event, Link, Prediction, Timex
from temporal_sp.document.structure import Block
from temporal_sp.formats.dates import creation_time, date_value
from temporal_sp.formats.plain_structure import plain_blocks
from temporal_sp.formats.source import ReadOptions
from temporal_sp.formats.validation import validated
from temporal_sp.graph.schemes import INTERVAL, Scheme, scheme_json, scheme_of
from temporal_sp.reasoning.bounds import date_bounds
from temporal_sp.runtime.errors import ContradictionError, InputError

log = logging.getLogger(__name__)

FORMAT, VERSION = "temporal_sp.document", 1
Record = TypeVar("Record", Event, Timex)
_FIELDS = {kind: fields(kind) for kind in (Event, Timex)}
_LIST_KEYS = ("events", "timexes", "pairs", "blocks")
_JSON_NAMES = {"event_class": "class"}
_KEYS = {kind: frozenset(_JSON_NAMES.get(field.name, field.name) for field in own) for kind, own in _FIELDS.items()}
_KEYS[Event] |= {"bounds"}
_LINK_KEYS = frozenset("source target relation confidence origin id".split())
_DOCUMENT_KEYS = frozenset("format version id text dct events timexes scheme links pairs prediction blocks".split())
_CONVERSIONS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("eid", "modality", "timex", "offset", "cluster", "summary", "lemma"), str),
    **dict.fromkeys(("status", "when_basis"), str.lower),
    **dict.fromkeys(("salience", "position"), float),
}


def to_json(document: Document) -> dict[str, Any]:
    """Each event's `bounds` follow from the rest, so reading ignores them. They are null if the links contradict."""
    try:
        bounds = {event: asdict(found) for event, found in date_bounds(document).items()}
    except ContradictionError:
        bounds = {}
    extra = document.extra
    record = {
        "format": FORMAT,
        "version": VERSION,
        "id": document.id,
        "text": document.text,
        "dct": _entity_json(document.dct, extra) if document.dct else None,
        "events": [_entity_json(event, extra) | {"bounds": bounds.get(event.id)} for event in document.events],
        "timexes": [_entity_json(timex, extra) for timex in document.timexes],
        "scheme": scheme_json(document.scheme),
        "links": [_link_json(link) for link in (*document.links, *(link for _, link in document.dangling))],
        "pairs": document.pairs,
        "prediction": asdict(document.prediction) if document.prediction else None,
    } | ({"blocks": list(map(asdict, document.blocks))} if document.blocks else {})
    return {**record, **extra.get(None, {})}


def write_json(document: Document) -> bytes:
    return json_line(to_json(document))


def json_line(record: dict[str, Any]) -> bytes:
    """One line of UTF-8, so that several documents in a row are JSON Lines."""
    # Records made in Python may hold NumPy's numbers.
    line = json.dumps(record, ensure_ascii=False, default=methodcaller("item"))
    return line.encode(errors="backslashreplace") + b"\n"


def _link_json(link: Link) -> dict[str, Any]:
    record = {"source": link.source, "target": link.target, "relation": link.relation, "confidence": link.confidence}
    return {**record, "origin": link.origin, **({"id": link.id} if link.id else {}), **(link.extra or {})}


def _entity_json(entity: Event | Timex, extra: Mapping[str | None, Mapping[str, object]]) -> dict[str, Any]:
    """What only some models say of an event is left out where it is not known."""
    values = ((field, getattr(entity, field.name)) for field in _FIELDS[type(entity)])
    record = {_JSON_NAMES.get(f.name, f.name): value for f, value in values if not f.kw_only or value != f.default}
    return {**record, **extra.get(entity.id, {})}


def parse_json(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in text.strip() else f"column {error.colno}"
        raise InputError(f"{name}: malformed JSON at {place}: {error.msg.removesuffix(' at')}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{name}: the JSON is nested too deeply, or holds a number that is too long") from error


def from_json(value: Any, name: str, default_id: str, options: ReadOptions = ReadOptions()) -> Document:
    """The document that one JSON object describes. Only `text` is required; keys may be in any letter case."""
    given, date_order = _object(value, name), options.date_order
    if given.get("format") == FORMAT and given.get("version", VERSION) != VERSION:
        raise InputError(f"{name}: document format {given['version']} is newer than this release; upgrade temporal_sp")
    text = given.get("text")
    if not isinstance(text, str):
        found = f"its text is {json.dumps(text)[:40]}" if "text" in given else f"it has {', '.join(given) or 'no keys'}"
        raise InputError(f'{name}: a document needs a "text" string; {found}')
    created = given["dct"] if "dct" in given else _date(given.get("date"), name, date_order)
    try:
        scheme = _scheme(given.get("scheme"), options.scheme)
        events = [_entity(Event, item, text) for item in given.get("events") or ()]
        timexes = tuple(_entity(Timex, item, text) for item in given.get("timexes") or ())
        document = Document(
            id=default_id if given.get("id") in (None, "") else str(given["id"]),
            text=text,
            events=tuple(events),
            timexes=timexes,
            links=tuple(_link(item, scheme) for item in given.get("links") or ()),
            dct=_creation_time(created, text, {timex.id for timex in timexes}, date_order),
            scheme=scheme,
            pairs=None if given.get("pairs") is None else tuple((str(a), str(b)) for a, b in given["pairs"]),
            prediction=Prediction(**given["prediction"]) if given.get("prediction") else None,
            blocks=tuple(_block(item, text) for item in given.get("blocks") or ()),
            extra=_extra(value, given),
        )
    except KeyError as error:
        raise InputError(f"{name}: an event, time or link lacks the key {error}") from error
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from error
    document = validated(document, name)
    if document.nodes and not document.links and not document.dangling:
        _warn_of_other_links(given, name)
    bare = "blocks" not in given and not document.events and not document.timexes and not document.prediction
    return replace(document, blocks=plain_blocks(text)) if bare else document


def _warn_of_other_links(given: dict[str, Any], name: str, within: str = "") -> None:
    for key, value in given.items():
        named = re.search("link|relation|edge|temprel", key)
        listed = isinstance(value, list) and value and isinstance(value[0], dict | list)
        if value and key not in _LIST_KEYS and (named or listed):
            count = f"{len(value):,} " if isinstance(value, list) else ""
            log.warning('%s: it has no "links", and the %sentries under "%s" are not read', name, count, within + key)
        elif isinstance(value, dict) and not within and key not in _DOCUMENT_KEYS:
            _warn_of_other_links(value, name, f"{key}.")


def _object(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{name}: expected a JSON object, found {json.dumps(value)[:40]}")
    return {key.strip().lower(): item for key, item in value.items()}


def _foreign(value: dict[str, Any], ours: frozenset[str]) -> dict[str, Any]:
    return {key: item for key, item in value.items() if key.strip().lower() not in ours}


def _extra(value: dict[str, Any], given: dict[str, Any]) -> dict[str | None, dict[str, Any]]:
    """The user's own keys, which are written back as they came."""
    found: dict[str | None, dict[str, Any]] = {None: _foreign(value, _DOCUMENT_KEYS)}
    created = [{"id": "t0"} | given["dct"]] if isinstance(given.get("dct"), dict) else []
    for kind, items in ((Event, given.get("events")), (Timex, given.get("timexes")), (Timex, created)):
        found |= {str(_object(item, "")["id"]): _foreign(item, _KEYS[kind]) for item in items or ()}
    return {owner: keys for owner, keys in found.items() if keys}


def _entity(kind: type[Record], value: Any, text: str, in_text: bool = True) -> Record:
    given = _object(value, "an event or time")
    start, end = (given["start"], given["end"]) if in_text else (given.get("start", 0), given.get("end", 0))
    if type(start) is not int or type(end) is not int:
        raise InputError(f"the offsets of {given['id']} must be whole numbers, not {start!r} and {end!r}")
    if not 0 <= start <= end <= len(text):
        raise InputError(f"the offsets {start} and {end} of {given['id']} do not lie in the text")
    written = text[start:end] if given.get("text", "") == "" else str(given["text"])
    if (in_text or end) and written != text[start:end]:
        raise InputError(
            f"{given['id']} is {written!r}, but its offsets give {text[start:end]!r}; they count characters from 0"
        )
    details = {
        field.name: _CONVERSIONS.get(field.name, str.upper)(str(item))
        for field in _FIELDS[kind][4:]
        if (item := given.get(_JSON_NAMES.get(field.name, field.name))) not in (None, "")
    }
    return kind(str(given["id"]), start, end, written, **details)


def _date(value: Any, name: str, date_order: str | None) -> str | None:
    """The key `date` stands in for `dct`. It is not our own, so a record that uses it otherwise is still read."""
    try:
        return date_value(str(value), date_order) if value else None
    except InputError as error:
        log.warning("%s: the key date is ignored: %s", name, error)
        return None


def _creation_time(value: Any, text: str, taken: set[str], date_order: str | None) -> Timex | None:
    if isinstance(value, dict):
        return _entity(Timex, {"id": "t0"} | value, text, in_text=False)
    return creation_time(str(value), taken, date_order) if value else None


def _block(value: Any, text: str) -> Block:
    block = Block(**_object(value, "a block"))
    if not (type(block.start) is type(block.end) is int and 0 <= block.start <= block.end <= len(text)):
        raise InputError(f"the offsets {block.start!r} and {block.end!r} of a {block.kind} do not lie in the text")
    return block


def _scheme(written: Any, asked: Scheme | None) -> Scheme:
    """The scheme that the user asks for, else the document's own, which then need not be one that we know."""
    return asked or (scheme_of(written) if written else INTERVAL)


def _link(value: Any, scheme: Scheme) -> Link:
    given = _object(value, "a link")
    confidence = given.get("confidence")
    if confidence is not None and not (isinstance(confidence, int | float) and 0 <= confidence <= 1):
        raise InputError(f"the confidence {confidence!r} is not a number from 0 to 1")
    relation = scheme[given["relation"]] if isinstance(scheme.reference, Scheme) else given["relation"]
    details = (str(given.get(key) or "") for key in ("id", "origin"))
    extra = _foreign(value, _LINK_KEYS) or None
    return Link(str(given["source"]), str(given["target"]), relation, confidence, *details, extra=extra)
