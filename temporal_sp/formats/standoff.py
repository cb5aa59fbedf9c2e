"""What annotation tools share: typed spans with features, labelled arcs between them, and the document they make."""

import logging
import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from temporal_sp.document.kinds import ORIGINS, STATUSES
from temporal_sp.document.records import Document, Entity, Event, Link, Timex, fresh_ids
from temporal_sp.formats.dates import creation_time
from temporal_sp.formats.labels import implied_scheme, label_named, listed, require_known
from temporal_sp.formats.source import File
from temporal_sp.formats.validation import validated
from temporal_sp.graph.schemes import INTERVAL, SCHEMES
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

EVENT, TIMEX, CREATION_TIME = "EVENT", "TIMEX3", "DOCTIME"
# Each field that the tools hold, with the names of its feature. We write the first, and read all in any letter case.
EVENT_FEATURES = {
    "id": ("eiid",),
    "eid": ("eid",),
    "event_class": ("eventClass", "class"),
    **{name: (name,) for name in ("tense", "aspect", "polarity", "modality", "pos", "status")},
}
TIMEX_FEATURES = {
    "id": ("tid",),
    "type": ("timex3Class", "timexClass", "timexType", "type", "class"),
    "value": ("value", "val"),
    "mod": ("mod",),
}
TIMEX_TYPES = ("DATE", "TIME", "DURATION", "SET")
_KINDS = {
    **dict.fromkeys(("EVENT", "EVENTMENTION"), EVENT),
    **dict.fromkeys(("TIMEX3", "TIMEX", "TIMEMENTION", "TEMPORALEXPRESSION", "SECTIONTIME", *TIMEX_TYPES), TIMEX),
    **dict.fromkeys(("DOCTIME", "DCT"), CREATION_TIME),
}
COLOURS = {EVENT: "a6d8ff", TIMEX: "ffd98a", CREATION_TIME: "ffb36b"}
STRAY_LINKS = "links to what is no event or time"
_UNSET = ("", "N/A", "NO_VALUE")
_DATE_LINE = "\n\nDocument time: "


@dataclass(frozen=True, slots=True)
class Span:
    """`key` is the tool's own id, by which arcs name it."""

    key: str
    type: str
    start: int
    end: int
    features: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Arc:
    source: str
    target: str
    label: str
    features: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Standoff:
    """One document as a tool has it. `unread` counts, by kind, what the file holds and a `Document` does not."""

    id: str
    text: str
    spans: list[Span] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)
    date: str = ""
    unread: Counter[str] = field(default_factory=Counter)

    def extent(self, fragments: Sequence[tuple[int, int]]) -> tuple[int, int]:
        """A span in several fragments is read as its first, with those that only white space parts from it."""
        (start, end), *rest = sorted(fragments)
        for after, last in rest:
            if self.text[end:after].strip():
                self.unread["later fragments of spans"] += 1
                break
            end = max(end, last)
        return start, end


def kind_of(span_type: str) -> str | None:
    """EVENT, TIMEX or CREATION_TIME, if the name of a span's type says so."""
    return _KINDS.get(re.sub(r"[\W_]", "", span_type).upper())


def _probability(written: object) -> float | None:
    try:
        return number if 0 <= (number := float(str(written))) <= 1 else None
    except ValueError:
        return None


def to_document(found: Standoff, file: File, all_temporal: bool = True) -> Document:
    """A span is an event or a time if its type says so, and an event if a temporal link joins a span of its type.

    Where the arcs are `all_temporal`, one with an unknown label is vague. Elsewhere it may be coreference or a cause.
    """
    scheme, unread = file.options.scheme, found.unread.copy()
    spans = _by_key(found, file.name)
    kinds = _kinds(spans, [arc for arc in found.arcs if _is_temporal(arc.label, file)], all_temporal)
    unread.update(f"spans of the type {span.type}" for key, span in spans.items() if key not in kinds)
    entities = {key: _entity(spans[key], kind, found.text, unread) for key, kind in kinds.items()}
    entities = _with_distinct_ids(entities)
    if spans and not kinds:
        types = listed(Counter(span.type for span in spans.values()))
        log.warning("%s: no span is an EVENT or a TIMEX3, or has a temporal link: %s; see --scheme", file.name, types)

    links = _links(found.arcs, spans, {key: entity.id for key, entity in entities.items()}, file, all_temporal, unread)
    times = {key: entity for key, entity in entities.items() if isinstance(entity, Timex)}
    dct = next((timex for key, timex in times.items() if kinds[key] == CREATION_TIME), None)
    document = Document(
        found.id,
        found.text,
        tuple(entity for entity in entities.values() if isinstance(entity, Event)),
        tuple(timex for timex in times.values() if timex is not dct),
        tuple(links),
        dct or _dated(found.date, {entity.id for entity in entities.values()}, file),
        scheme if scheme and scheme != INTERVAL else implied_scheme(link.relation for link in links),
        unread=tuple((+unread).items()),
    )
    return validated(_without_date_line(document), file.name)


def _links(
    arcs: Iterable[Arc], spans: Container[str], ids: Mapping[str, str], file: File, typed: bool, unread: Counter[str]
) -> list[Link]:
    """One that names a missing span keeps that name, so that it is reported as in any other format."""
    links, known, unknown, scheme = [], Counter[str](), Counter[str](), file.options.scheme
    for arc in arcs:
        if any(end in spans and end not in ids for end in (arc.source, arc.target)):
            unread[STRAY_LINKS] += 1
            continue
        label = label_named(arc.label, scheme)
        (known if label else unknown)[arc.label] += 1
        if label or typed:
            given = {name.lower(): value for name, value in arc.features.items()}
            confidence, origin = _probability(given.pop("confidence", None)), given.pop("origin", "").lower()
            unread["notes on links"] += len(given)
            source, target = (ids.get(end, end) for end in (arc.source, arc.target))
            relation = label or (scheme or INTERVAL).labels[-1]
            links.append(Link(source, target, relation, confidence, origin=origin if origin in ORIGINS else ""))
    if typed or not scheme:
        require_known(file.name, known, unknown, scheme)
    if unknown:
        fate = "read as vague" if typed else "left out"
        log.warning("%s: links with unknown labels are %s: %s; see --scheme", file.name, fate, listed(unknown))
        unread["unknown labels of links"] += unknown.total()
    return links


def _by_key(found: Standoff, name: str) -> dict[str, Span]:
    spans: dict[str, Span] = {}
    for span in found.spans:
        if not 0 <= span.start <= span.end <= len(found.text):
            raise InputError(
                f"{name}: the offsets {span.start} and {span.end} of {span.key} do not lie in the text, "
                f"which has {len(found.text):,} characters; give the text that was annotated"
            )
        if spans.setdefault(span.key, span) != span:
            raise InputError(f"{name}: the id {span.key} is used twice; rename one")
    return spans


def _is_temporal(label: str, file: File) -> bool:
    """Without a scheme, a label of any named one counts, so that it leads to the stop and is not passed over."""
    schemes = [file.options.scheme] if file.options.scheme else [SCHEMES[name] for name in SCHEMES]
    return bool(label) and any(label_named(label, scheme) for scheme in schemes)


def _kinds(spans: Mapping[str, Span], temporal: Sequence[Arc], typed: bool) -> dict[str, str]:
    kinds = {span_type: kind_of(span_type) for span_type in {span.type for span in spans.values()}}
    if not (typed and EVENT in kinds.values()):
        linked = {spans[end].type for arc in temporal for end in (arc.source, arc.target) if end in spans}
        kinds |= {span_type: kinds[span_type] or EVENT for span_type in linked}
    return {key: kind for key, span in spans.items() if (kind := kinds[span.type])}


def _entity(span: Span, kind: str, text: str, unread: Counter[str]) -> Entity:
    given = {name.lower(): value.strip() for name, value in span.features.items() if value.strip() not in _UNSET}
    values = {}
    for attribute, names in (EVENT_FEATURES if kind == EVENT else TIMEX_FEATURES).items():
        name = next((name.lower() for name in names if name.lower() in given), None)
        if name and (attribute != "status" or given[name].lower() in STATUSES):
            value = given.pop(name)
            values[attribute] = value if attribute in ("id", "eid", "modality") else value.upper()
    unread.update(f"values of the feature {name}" for name in span.features if name.lower() in given)
    place = values.pop("id", ""), span.start, span.end, text[span.start : span.end]
    if kind == EVENT:
        return Event(*place, **values | {"status": values.get("status", "").lower()})  # type: ignore[arg-type]
    named_type = span.type.upper() if span.type.upper() in TIMEX_TYPES else "DATE"
    value = values.get("value", "")
    return Timex(*place, values.get("type", named_type), "" if value == "NONE" else value, values.get("mod", ""))


def _with_distinct_ids(entities: Mapping[str, Entity]) -> dict[str, Entity]:
    """In text order. A span that is new, or that an annotator copied with its features, gets a TimeML id of its own."""
    given = {entity.id for entity in entities.values()}
    given |= {f"ei{entity.eid[1:]}" for entity in entities.values() if isinstance(entity, Event)}
    events, times = fresh_ids("ei", given), fresh_ids("t", given)
    seen, places, distinct = {""}, dict[str, tuple[int, int]](), {}
    for key, entity in sorted(entities.items(), key=lambda item: (item[1].start, item[1].end)):
        place = entity.start, entity.end
        if isinstance(entity, Timex):
            entity = replace(entity, id=next(times)) if entity.id in seen else entity
        elif entity.id in seen or places.setdefault(entity.eid, place) != place:
            entity = replace(entity, id=next(events), eid="")
        seen.add(entity.id)
        distinct[key] = entity
    return distinct


def _dated(written: str, taken: set[str], file: File) -> Timex | None:
    try:
        return creation_time(written, taken, file.options.date_order) if written else None
    except InputError as error:
        log.warning("%s: the document's date is ignored: %s", file.name, error)
        return None


def _without_date_line(document: Document) -> Document:
    dct = document.dct
    if (
        not dct
        or not document.text[: dct.start].replace("\r", "\n").endswith(_DATE_LINE)
        or document.text[dct.end :].strip()
    ):
        return document
    end = dct.start - len(_DATE_LINE)
    if any(node.end > end for node in document.nodes if node is not dct):
        return document
    return replace(document, text=document.text[:end], dct=replace(dct, start=0, end=0))


def from_document(document: Document, date_line: bool = True) -> Standoff:
    """Spans are keyed by the entities' ids. A tool links only what it shows, so a creation time gets a last line."""
    text, dct = document.text, document.dct
    spans = [_span(node, EVENT if isinstance(node, Event) else TIMEX) for node in document.nodes if node is not dct]
    if dct and dct.start == dct.end and date_line:
        shown = " ".join(dct.text.split()) or dct.value or "unknown"
        start = len(text) + len(_DATE_LINE)
        text, dct = f"{text}{_DATE_LINE}{shown}\n", replace(dct, start=start, end=start + len(shown))
    spans += [_span(dct, CREATION_TIME)] if dct else []
    arcs = [Arc(link.source, link.target, str(link.relation), _provenance(link)) for link in document.links]
    return Standoff(document.id, text, spans, arcs)


def _provenance(link: Link) -> dict[str, str]:
    """The origin is left out where the confidence tells it."""
    features = {} if link.confidence is None else {"confidence": str(link.confidence)}
    return features if link.origin == ("model" if features else "user") else features | {"origin": link.origin}


def _span(entity: Entity, kind: str) -> Span:
    table = EVENT_FEATURES if kind == EVENT else TIMEX_FEATURES
    features = {names[0]: value for attribute, names in table.items() if (value := getattr(entity, attribute))}
    return Span(entity.id, kind, entity.start, entity.end, features)


def feature_names(kind: str) -> Iterable[str]:
    return [names[0] for names in (EVENT_FEATURES if kind == EVENT else TIMEX_FEATURES).values()]
