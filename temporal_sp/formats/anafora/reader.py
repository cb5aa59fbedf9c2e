"""Anafora to `Document`: THYME's schema, and the one that anaforatools makes of TimeML."""

import logging
import re
from dataclasses import replace
from pathlib import PurePath

from lxml import etree

from temporal_sp.document.records import Document
from temporal_sp.formats.companions import anafora_name, annotated_text, versions
from temporal_sp.formats.labels import label_named
from temporal_sp.formats.source import File
from temporal_sp.formats.standoff import Arc, Span, Standoff, to_document
from temporal_sp.formats.timeml.reader import SOURCES, TARGETS
from temporal_sp.formats.timeml.tree import Element, parse_xml
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

_SPAN = re.compile(r"\s*\d{1,12}\s*,\s*\d{1,12}\s*")


def read_anafora(file: File) -> Document:
    root = parse_xml(file.data(), file.name, file.options.encoding)
    if root.tag != "data":
        raise InputError(f"{file.name}: not Anafora's XML: the root is <{root.tag}>, not <data>")
    name = root.findtext("info/document") or anafora_name(PurePath(file.name).name) or PurePath(file.name).stem
    entities = {entity: _fragments(entity, file.name) for entity in root.iterfind("annotations/entity")}
    text = annotated_text(file, "NAME, the part of its name before the schema's")
    found = Standoff(name, _as_annotated(text, [fragments[0] for fragments in entities.values()], file.name))
    spans = [
        Span(_field(entity, "id"), _field(entity, "type"), *found.extent(fragments), _properties(entity))
        for entity, fragments in entities.items()
    ]
    places = {span.key: place for place, span in enumerate(spans)}
    relations = [(_field(element, "type"), element) for element in root.iterfind("annotations/relation")]
    instances = {}
    for kind, element in relations:
        given = _properties(element)
        if kind.upper() == "MAKEINSTANCE" and (event := given.pop("eventID", None)) in places:
            instances[_field(element, "id")], span = event, spans[places[event]]
            spans[places[event]] = replace(span, features=given | dict(span.features))
    for kind, element in relations:
        if kind.upper() == "TLINK" or (kind and label_named(kind, file.options.scheme)):
            found.arcs.append(_arc(kind, element, instances))
        elif kind.upper() != "MAKEINSTANCE":
            found.unread[f"relations of the type {kind}"] += 1
    found.unread["annotations under adjudication"] = len(root.findall("adjudication/*"))
    return to_document(replace(found, spans=spans), file)


def _field(element: Element, name: str) -> str:
    return (element.findtext(name) or "").strip()


def _properties(element: Element) -> dict[str, str]:
    given = (
        (item.tag, (item.text or "").strip())
        for properties in element.iterfind("properties")
        for item in properties.iterchildren(etree.Element)
    )
    return {name: value for name, value in given if value not in ("", "undefined")}


def _fragments(entity: Element, name: str) -> list[tuple[int, int]]:
    parts = _field(entity, "span").split(";")
    if not all(map(_SPAN.fullmatch, parts)):
        raise InputError(f"{name}:{entity.sourceline}: an entity needs a span such as <span>10,16</span>")
    return [(int(start), int(end)) for start, end in (part.split(",") for part in parts)]


def _as_annotated(text: str, spans: list[tuple[int, int]], name: str) -> str:
    """The file does not quote its spans, so the only check is that they start and end where words do."""
    misfits = {version: sum(not _is_whole(version, *span) for span in spans) for version in versions(text)}
    text = min(misfits, key=misfits.__getitem__)
    if misfits[text] > len(spans) / 4:
        log.warning("%s: %d of %d spans cut through words; has its text changed?", name, misfits[text], len(spans))
    return text


def _is_whole(text: str, start: int, end: int) -> bool:
    splits_a_word = any(0 < edge < len(text) and text[edge - 1 : edge + 1].isalpha() for edge in (start, end))
    return end <= len(text) and not splits_a_word and text[start:end] == text[start:end].strip()


def _arc(kind: str, relation: Element, instances: dict[str, str]) -> Arc:
    given = {name.lower(): value for name, value in _properties(relation).items()}
    source, target = (
        next((instances.get(given[key], given[key]) for key in keys if key in given), "?")
        for keys in (("source", *SOURCES), ("target", *TARGETS))
    )
    label = given.get("type", given.get("reltype", "")) if kind.upper() == "TLINK" else kind
    return Arc(source, target, label, {name: given[name] for name in ("confidence", "origin") if name in given})
