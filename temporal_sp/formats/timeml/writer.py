"""`Document` to TimeML, as an edit of the markup that it was read from."""

import json
import logging
from bisect import bisect_right
from collections import Counter
from dataclasses import asdict
from functools import lru_cache
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from temporal_sp.document.records import Document, Entity, Event, Link, Timex, fresh_ids
from temporal_sp.document.zones import in_utc
from temporal_sp.formats.markup import clean
from temporal_sp.formats.timeml.conformance import departures, recurrence
from temporal_sp.formats.timeml.reader import Annotation
from temporal_sp.formats.timeml.tree import PREDICTION_TARGET, Element, Run, attributes, parse_xml
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import INTERVAL, START_POINT, Scheme, scheme_of
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

_TIMEX_FIELDS = {"tid": "id", "type": "type", "value": "value", "mod": "mod"}
_EVENT_ENDS, _TIMEX_ENDS = ("eventInstanceID", "relatedToEventInstance"), ("timeID", "relatedToTime")
_INSTANCE_FIELDS = {key: key for key in ("tense", "aspect", "polarity", "modality", "pos")}


def write_timeml(document: Document) -> bytes:
    """UTF-8 TimeML. Each confidence becomes a CONFIDENCE element.

    A vague link is written only if the markup had it: TempEval-3's scorer would count it as an error. A character
    that XML cannot hold becomes a space, so offsets do not move.
    """
    relations = {link.relation for link in document.links if isinstance(link.relation, Relation)}
    if not holds_scheme(document.scheme) or relations & {*START_POINT.definite}:
        raise InputError(
            f"{document.id}: start-point labels are not TimeML relations; write them with --format json or pairs"
        )
    source = _source(document)
    _write_creation_time(document, source)
    _write_entities(document, source)
    _write_links(document, source)
    _write_prediction(document, source.root)
    if faults := "; ".join(departures(document, source.root)):
        log.warning("%s: the output does not pass TimeML's schema, though tsp reads it: %s", document.id, faults)
    return etree.tostring(source.root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"


def holds_scheme(scheme: str | Scheme) -> bool:
    """A user's labels go into `relType` as they are, and are read back with `--scheme`."""
    return isinstance(scheme, Scheme) or scheme == INTERVAL.name


def _source(document: Document) -> Annotation:
    """The document's own markup if its text and tags still stand, else a bare frame around the text."""
    if document.markup:
        source = Annotation(parse_xml(document.markup, document.id), document.id, scheme_of(document.scheme))
        entities: list[Entity] = [*source.events, *source.timexes]
        if source.text == document.text and {*map(_place, entities)} <= {*map(_place, document.nodes)}:
            if document.id != document.markup_id:
                _write_id(document, source)
            return source
    name, text = (escape(clean(part), {"\r": "&#13;"}) for part in (document.id, document.text))
    frame = f"<TimeML>\n<DOCID>{name}</DOCID>\n<TEXT>{text}</TEXT>\n</TimeML>"
    return Annotation(etree.fromstring(frame.encode(), etree.XMLParser(huge_tree=True)), document.id)


def _place(node: Entity) -> tuple[str, str, int, int]:
    return node.id, getattr(node, "eid", ""), node.start, node.end


def _write_id(document: Document, source: Annotation) -> None:
    if not source.all("DOCID"):
        source.elements["DOCID"] = [_element(source.root, "DOCID", {})]
        source.root.insert(0, source.elements["DOCID"][0])
    source.all("DOCID")[0][:] = []
    source.all("DOCID")[0].text = clean(document.id)


def _element(root: Element, name: str, values: dict[str, str]) -> Element:
    """A new element in the root's namespace, with those attributes that have a value."""
    namespace = root.tag[: root.tag.rfind("}") + 1]
    return root.makeelement(namespace + name, {key: clean(value) for key, value in values.items() if value})


def _append(source: Annotation, tags: list[str]) -> None:
    """Add elements, given as markup, at the end. Parsing them all at once is far quicker than building each."""
    namespace = etree.QName(source.root).namespace
    # Where the root holds the text itself, a line end here would become part of that text.
    end = "\n" if "TEXT" in source.elements else ""
    markup = f"<x xmlns={_quoted(namespace or '')}>{''.join([tag + end for tag in tags])}</x>"
    source.root.extend(etree.fromstring(markup.encode(), etree.XMLParser(huge_tree=True)))


@lru_cache(maxsize=4096)
def _quoted(value: str) -> str:
    return f'"{value}"' if value.replace("_", "").isalnum() else quoteattr(clean(value))


def _remove(source: Annotation, element: Element) -> None:
    parent, previous = element.getparent(), element.getprevious()
    if element.tail and (parent in source.text_map.spans or element.tail.strip()):
        if previous is None:
            parent.text = (parent.text or "") + element.tail
        else:
            previous.tail = (previous.tail or "") + element.tail
    parent.remove(element)


def _update(element: Element, old: Entity, new: Entity, fields: dict[str, str]) -> None:
    for key, name in fields.items():
        if getattr(old, name) != getattr(new, name):
            for spelling in [spelling for spelling in element.attrib if spelling.lower() == key]:
                del element.attrib[spelling]
            if getattr(new, name):
                element.set(key, clean(in_utc(getattr(new, name))))


def _tag(document: Document, root: Element, entity: Entity) -> Element:
    if isinstance(entity, Event):
        return _element(root, "EVENT", {"eid": entity.eid, "class": entity.event_class or "OCCURRENCE"})
    # The schema allows no offset but Z.
    values = {key: getattr(entity, name) for key, name in _TIMEX_FIELDS.items()} | {"value": in_utc(entity.value)}
    values |= recurrence(entity)
    return _element(root, "TIMEX3", values | {"functionInDocument": "CREATION_TIME" if entity is document.dct else ""})


def _write_creation_time(document: Document, source: Annotation) -> None:
    dct = document.dct
    if dct is None or dct.end:
        return
    if source.dct_element is not None:
        if attributes(source.dct_element).get("value", "").upper() != dct.value:
            source.dct_element.text = clean(dct.text)
        return
    header = next(iter(source.all("DCT")), None)
    if header is None:
        header = _element(source.root, "DCT", {})
        header.tail = "\n" if "TEXT" in source.elements else None
        names = [name for name in source.all("DOCID") if name.getparent() is source.root]
        source.root.insert(source.root.index(names[0]) + 1 if names else 0, header)
    timex = _tag(document, source.root, dct)
    timex.text = clean(dct.text)
    if (header.text or "").strip() == dct.text:
        header.text = None
    header.append(timex)


def _write_entities(document: Document, source: Annotation) -> None:
    for timex, element in source.timexes.items():
        _update(element, timex, document[timex.id], _TIMEX_FIELDS)
        if "tid" not in attributes(element):
            element.set("tid", timex.id)
    old = {link for link, _ in source.links}
    linked = {end for link in document.links if not old or link not in old for end in (link.source, link.target)}
    settled = set()
    for event, (element, instance) in source.events.items():
        new = document[event.id]
        _update(element, event, new, {"class": "event_class"})
        if "eid" not in attributes(element):
            element.set("eid", event.eid)
        if instance is not None:
            _update(instance, event, new, _INSTANCE_FIELDS)
        if instance is not None or (new == event and event.id not in linked):
            settled.add(event.id)
    tagged = {event.eid for event in source.events} | {timex.id for timex in source.timexes}
    tags = {node.eid if isinstance(node, Event) else node.id: node for node in document.nodes}
    untagged = [node for key, node in tags.items() if key not in tagged and (node.end or node is not document.dct)]
    _insert_tags(document, source, sorted(untagged, key=lambda node: node.start))
    _append(source, [_instance(event) for event in document.events if event.id not in settled])


def _instance(event: Event) -> str:
    values = {"eiid": event.id, "eventID": event.eid, "tense": "NONE", "aspect": "NONE", "pos": "UNKNOWN"}
    values |= {key: getattr(event, name) for key, name in _INSTANCE_FIELDS.items() if getattr(event, name)}
    return f"<MAKEINSTANCE {' '.join([f'{key}={_quoted(value)}' for key, value in values.items()])}/>"


def _insert_tags(document: Document, source: Annotation, entities: list[Entity]) -> None:
    """Wrap each entity's text in a tag. One that crosses other markup is cut short there."""
    runs = source.text_map.runs
    starts = [run.start for run in runs]
    by_run: dict[Run, list[Entity]] = {}
    for entity in entities:
        if not runs:
            raise InputError(f"{document.id}: {entity.id} cannot be tagged in an empty text")
        by_run.setdefault(runs[max(bisect_right(starts, entity.start) - 1, 0)], []).append(entity)
    for run, inside in by_run.items():
        setattr(run.element, "tail" if run.tail else "text", source.text[run.start : inside[0].start])
        previous = run.element if run.tail else None
        for entity, limit in zip(inside, [*(entity.start for entity in inside[1:]), run.end], strict=True):
            if entity.end > limit != run.end:
                raise InputError(f"{document.id}: {entity.id} overlaps the next tag, which TimeML cannot hold")
            element = _tag(document, source.root, entity)
            end = min(entity.end, limit)
            element.text, element.tail = source.text[entity.start : end], source.text[end:limit]
            if previous is None:
                run.element.insert(0, element)
            else:
                previous.addnext(element)
            previous = element


def _write_links(document: Document, source: Annotation) -> None:
    wanted = Counter([*document.links, *(link for _, link in document.dangling)] if source.links else ())
    present: Counter[Link] = Counter()
    removed = set()
    for link, element in source.links:
        if present[link] < wanted[link]:
            present[link] += 1
        else:
            removed.add(link.id)
            _remove(source, element)
    for element in source.all("CONFIDENCE"):
        if attributes(element).get("tagid") in removed:
            _remove(source, element)
    used = {attributes(link).get("lid") for name in ("TLINK", "SLINK", "ALINK") for link in source.all(name)}
    fresh = fresh_ids("l", used - removed)
    sources, targets, links, confidences = {}, {}, [], []
    for node in document.nodes:
        first, second = _TIMEX_ENDS if isinstance(node, Timex) else _EVENT_ENDS
        sources[node.id], targets[node.id] = f"{first}={_quoted(node.id)}", f"{second}={_quoted(node.id)}"
    for link in document.links:
        if present and present[link]:
            present[link] -= 1
        elif link.relation.orders:
            lid = next(fresh)
            links.append(
                f'<TLINK lid="{lid}" relType={_quoted(link.relation)} {sources[link.source]} {targets[link.target]}/>'
            )
            if link.confidence is not None:
                confidences.append(
                    f'<CONFIDENCE tagType="TLINK" tagID="{lid}" confidenceValue="{link.confidence:.4f}"/>'
                )
    _append(source, links + confidences)


def _write_prediction(document: Document, root: Element) -> None:
    text = json.dumps(asdict(document.prediction)).replace("?>", "?\\u003e") if document.prediction else None
    notes = [note for note in root.iterchildren(etree.PI) if note.target == PREDICTION_TARGET]
    for note in notes:
        if text:
            note.text = text
        else:
            root.remove(note)
    if text and not notes:
        note = etree.PI(PREDICTION_TARGET, text)
        note.tail = root[-1].tail if len(root) and root[-1].tail == "\n" and root.find("{*}TEXT") is not None else None
        root.append(note)
