"""TimeML to `Document`."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from lxml import etree

from temporal_sp.document.records import Document, Event, Link, Prediction, Timex, first_instances, fresh_ids
from temporal_sp.formats.dates import creation_time
from temporal_sp.formats.labels import require_known
from temporal_sp.formats.source import File
from temporal_sp.formats.timeml.tree import PREDICTION_TARGET, Element, TextMap, attributes, by_tag, parse_xml, tag
from temporal_sp.formats.validation import validated
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import INTERVAL, START_POINT, Scheme
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

SOURCES = ("eventinstanceid", "timeid", "eventid", "fromid", "from", "event1")
TARGETS = ("relatedtoeventinstance", "relatedtotime", "relatedtoevent", "toid", "to", "event2")
_RELATIONS = {str(relation): relation for relation in Relation if relation not in START_POINT.definite}
_CAEVO = "{http://chambers.com/corpusinfo}"
_COMPACT_DAY = re.compile(r"(\d{4})(0[1-9]|1[0-2])([0-3]\d(?:T\d\d:.*)?)")
_SAYS_NOTHING = {"NONE", "UNKNOWN"}


def read_timeml_file(file: File) -> Document:
    return read_timeml(file.data(), file.name, file.options.encoding, file.options.date_order, file.options.scheme)


def read_timeml(
    data: bytes, name: str, encoding: str | None = None, date_order: str | None = None, scheme: Scheme | None = None
) -> Document:
    """Read one document. `name` appears in messages, and its stem is the id of a document that has no DOCID."""
    annotation = Annotation(parse_xml(data, name, encoding), name, scheme)
    require_known(name, annotation.known, annotation.unknown, annotation.scheme)
    document = validated(annotation.document(date_order), name)
    for warning in annotation.warnings:
        log.warning("%s", warning)
    return document


class Annotation:
    """What a TimeML tree says, each record with the elements that say it."""

    def __init__(self, root: Element, name: str, scheme: Scheme | None = None) -> None:
        """Without a scheme, `relType` is one of TimeML's own relations."""
        self.root, self.name, self.scheme = root, name, None if scheme == INTERVAL else scheme
        self.warnings: list[str] = []
        self.known, self.unknown = Counter[str](), Counter[str]()
        self.elements = by_tag(root)
        self._require_one_document()
        if tag(root) != "TIMEML" and not self.elements.keys() & {"TEXT", "EVENT", "TIMEX3"}:
            raise InputError(f"{name}: not TimeML: the root is <{tag(root)}>, and there is no TEXT, EVENT or TIMEX3")
        self.dct_element = self._creation_element()
        self.text_map = TextMap.of(root, self.dct_element)
        self.text = self.text_map.text
        self.timexes = dict(self._timexes())
        self.events = {event: (element, instance) for event, element, instance in self._events()}
        self.links = list(self._links())

    def _require_one_document(self) -> None:
        if str(self.root.tag).startswith(_CAEVO):
            raise InputError(f"{self.name}: this is CAEVO's own format, not TimeML; give one TimeML file a document")
        if (count := max(len(self.all(name)) for name in ("TIMEML", "DOC"))) > 1:
            raise InputError(f"{self.name}: holds {count} documents; give each a file of its own")

    def all(self, name: str) -> list[Element]:
        return self.elements.get(name, [])

    def document(self, date_order: str | None) -> Document:
        dct = next((timex for timex, element in self.timexes.items() if element is self.dct_element), None)
        names = ("".join(element.itertext()).strip() for element in self.all("DOCID") + self.all("DOCNO"))
        name = next(filter(None, names), PurePath(self.name).stem)
        timexes = tuple(timex for timex in self.timexes if timex is not dct)
        return Document(
            id=name,
            text=self.text,
            events=tuple(self.events),
            timexes=timexes,
            links=tuple(link for link, _ in self.links),
            dct=dct or self._untagged_creation_time({timex.id for timex in timexes}, date_order),
            scheme=self.scheme or INTERVAL.name,
            prediction=self._prediction(),
            markup=etree.tostring(self.root.getroottree(), encoding="utf-8"),
            markup_id=name,
            reserved=tuple(
                self.text_map.spans[signal] for signal in self.all("SIGNAL") if signal in self.text_map.spans
            ),
        )

    def _creation_element(self) -> Element | None:
        functions = [(attributes(timex).get("functionindocument", "").upper(), timex) for timex in self.all("TIMEX3")]
        in_header = [timex for header in self.all("DCT") for timex in header.iter() if tag(timex) == "TIMEX3"]
        created = [timex for function, timex in functions if function == "CREATION_TIME"]
        published = [timex for function, timex in functions if function == "PUBLICATION_TIME"]
        return next(iter([timex for timex in created if timex in in_header] + created + in_header + published), None)

    def _untagged_creation_time(self, taken: set[str], date_order: str | None) -> Timex | None:
        written = next(filter(None, ("".join(header.itertext()).strip() for header in self.all("DCT"))), None)
        try:
            return creation_time(written, taken, date_order) if written else None
        except InputError as error:
            self.warnings.append(f"{self.name}: the DCT element is ignored: {error}")
            return None

    def _span(self, element: Element) -> tuple[int, int, str]:
        if element not in self.text_map.spans:
            return 0, 0, "".join(element.itertext()).strip() if element == self.dct_element else ""
        start, end = self.text_map.spans[element]
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        return start, start + len(text.strip()), text.strip()

    def _identified(self, name: str, key: str, prefix: str) -> Iterator[tuple[str, dict[str, str], Element]]:
        """Each element of one kind with its id, made up if it has none, and its attributes."""
        found = [(attributes(element), element) for element in self.all(name)]
        fresh = fresh_ids(prefix, {given.get(key) or given.get("id") for given, _ in found})
        seen = set()
        for given, element in found:
            identifier = given.get(key) or given.get("id") or next(fresh)
            if identifier in seen:
                raise InputError(f"{self.name}:{element.sourceline}: the id {identifier} is used twice; rename one")
            seen.add(identifier)
            yield identifier, given, element

    def _timexes(self) -> Iterator[tuple[Timex, Element]]:
        for identifier, given, element in self._identified("TIMEX3", "tid", "t"):
            kind, value, mod = (given.get(key, "").upper() for key in ("type", "value", "mod"))
            if day := _COMPACT_DAY.fullmatch(value):
                value = "-".join(day.groups())
            yield Timex(identifier, *self._span(element), kind or "DATE", value, mod), element

    def _events(self) -> Iterator[tuple[Event, Element, Element | None]]:
        """Each instance with its EVENT and its MAKEINSTANCE. An event that has no instance is given one."""
        instances: dict[str, list[tuple[str, dict[str, str], Element | None]]] = {}
        for eiid, given, element in self._identified("MAKEINSTANCE", "eiid", "ei"):
            instances.setdefault(given.get("eventid", "").lstrip("#"), []).append((eiid, given, element))
        taken = {eiid for group in instances.values() for eiid, _, _ in group}
        fresh = fresh_ids("ei", taken)
        for eid, on_event, element in self._identified("EVENT", "eid", "e"):
            group = instances.pop(eid, None)
            if group is None:
                eiid = on_event.get("eiid") or f"ei{eid.removeprefix('e')}"
                group = [(next(fresh) if eiid in taken else eiid, {}, None)]
                taken.add(group[0][0])
            for eiid, on_instance, instance in group:
                given = on_event | on_instance
                kind, tense, aspect, polarity, pos = (
                    given.get(key, "").upper() for key in ("class", "tense", "aspect", "polarity", "pos")
                )
                details = kind, tense, aspect, polarity, given.get("modality", ""), pos.replace("PREPOSITION", "PREP")
                yield Event(eiid, *self._span(element), eid, *details), element, instance
        for eid, group in instances.items():
            self.warnings.append(f"{self.name}: instance {group[0][0]} is skipped: there is no event {eid}")

    def _links(self) -> Iterator[tuple[Link, Element]]:
        instance_of = first_instances(self.events)
        known = {event.id: event.id for event in self.events} | {timex.id: timex.id for timex in self.timexes}
        resolve = {key.lower(): value for key, value in (instance_of | known).items()} | instance_of | known
        confidences = {
            given.get("tagid"): _probability(given.get("confidencevalue", ""))
            for given in map(attributes, self.all("CONFIDENCE"))
            if "attributename" not in given or given["attributename"] == "relType"
        }
        for element in self.all("TLINK"):
            given = attributes(element)
            ends = (
                next((given[key].lstrip("#") for key in keys if given.get(key)), "?") for keys in (SOURCES, TARGETS)
            )
            source, target = (resolve.get(end) or resolve.get(end.lower(), end) for end in ends)
            label = given.get("reltype", given.get("relation", "")).upper().replace(" ", "_")
            lid = given.get("lid", "")
            relation = self.scheme.get(label) if self.scheme else _RELATIONS.get(label)
            understood = relation is not None or label in _SAYS_NOTHING
            (self.known if understood else self.unknown)[label] += 1
            if not understood:
                what = f"label of the scheme {self.scheme}" if self.scheme else "TimeML relation"
                self.warnings.append(
                    f"{self.name}:{element.sourceline}: relType {label!r} is no {what}, and is read as VAGUE"
                )
            vague = (self.scheme or INTERVAL).labels[-1]
            yield Link(source, target, relation or vague, confidences.get(lid), lid), element

    def _prediction(self) -> Prediction | None:
        for instruction in self.root.iterchildren(etree.PI):
            if instruction.target == PREDICTION_TARGET:
                try:
                    return Prediction(**json.loads(instruction.text or ""))
                except (ValueError, TypeError, RecursionError):
                    self.warnings.append(f"{self.name}:{instruction.sourceline}: the note of the model is unreadable")
        return None


def _probability(text: str) -> float | None:
    try:
        return float(text) if 0 <= float(text) <= 1 else None
    except ValueError:
        return None
