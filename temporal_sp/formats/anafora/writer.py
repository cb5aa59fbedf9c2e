"""`Document` to Anafora's pre-annotations, and the schema and settings of a project."""

import re

from lxml import etree

from temporal_sp.document.records import Document
from temporal_sp.formats.inventory import MARK, Inventory
from temporal_sp.formats.markup import child, serialised
from temporal_sp.formats.standoff import COLOURS, from_document
from temporal_sp.formats.timeml.tree import Element

_SCHEMA, _MODE, _SCHEMA_FILE = "Temporal", "Relation", "temporal_sp.xml"
_ENTITIES, _RELATIONS = "TemporalEntities", "TemporalRelations"


def files(document: Document, name: str) -> dict[str, bytes]:
    """Anafora parts a file's name at its dots and an id at its @, so the document's name can hold neither."""
    found, name = from_document(document), re.sub(r"[^\w-]", "_", name)
    root = etree.Element("data")
    info = child(root, "info")
    child(info, "progress", "completed")
    if document.id != name:
        child(info, "document", document.id)
    child(root, "schema", _SCHEMA_FILE, path="./", protocol="file")
    annotations = child(root, "annotations")
    keys = {span.key: f"{number}@e@{name}@preannotation" for number, span in enumerate(found.spans, 1)}
    for span in found.spans:
        fields = {"id": keys[span.key], "span": f"{span.start},{span.end}", "type": span.type, "parentsType": _ENTITIES}
        _annotation(child(annotations, "entity"), fields, dict(span.features))
    for number, arc in enumerate(found.arcs, 1):
        fields = {"id": f"{number}@r@{name}@preannotation", "type": "TLINK", "parentsType": _RELATIONS}
        properties = {"Source": keys[arc.source], "Type": arc.label, "Target": keys[arc.target]}
        properties |= {name.title(): value for name, value in arc.features.items()}
        _annotation(child(annotations, "relation"), fields, properties)
    return {
        f"{name}/{name}.{_SCHEMA}-{_MODE}.preannotation.completed.xml": serialised(root),
        f"{name}/{name}": found.text.encode(errors="replace"),
    }


def _annotation(element: Element, fields: dict[str, str], properties: dict[str, str]) -> None:
    for name, value in fields.items():
        child(element, name, value)
    holder = child(element, "properties")
    for name, value in properties.items():
        child(holder, name, value)


def configuration(inventory: Inventory) -> dict[str, bytes]:
    return {f".schema/{_SCHEMA_FILE}": _schema(inventory), ".setting.xml": _setting()}


def _schema(inventory: Inventory) -> bytes:
    root = etree.Element("schema")
    definition = child(root, "definition")
    entities = child(definition, "entities", type=_ENTITIES, color="336699")
    for kind, colour in COLOURS.items():
        properties = child(child(entities, "entity", type=kind, color=colour, hotkey=kind[0].lower()), "properties")
        for name, values in inventory.features(kind):
            # A first choice that is empty leaves the feature unset.
            child(properties, "property", ",".join(["", *values]), type=name, input="choice" if values else "text")
    relations = child(definition, "relations", type=_RELATIONS, color="339966")
    properties = child(child(relations, "relation", type="TLINK", color="8fd6a8", hotkey="l"), "properties")
    end = {"input": "list", "maxlink": "1", "instanceOf": ",".join(COLOURS)}
    child(properties, "property", type="Source", **end)
    child(properties, "property", ",".join(inventory.labels), type="Type", input="choice")
    child(properties, "property", type="Target", **end)
    for name in ("Confidence", "Origin"):
        child(properties, "property", type=name, input="text")
    return serialised(root, MARK)


def _setting() -> bytes:
    root = etree.Element("setting")
    project = child(child(root, "projects"), "project", name=_SCHEMA, numOfAnnotator="2")
    for name, value in (("admin", "anaforaadmin"), ("annotator", "annotatorGroup"), ("schema", _SCHEMA)):
        child(project, name, value)
    schema = child(child(root, "schemas"), "schema", name=_SCHEMA)
    # Only a mode that follows another starts from pre-annotations.
    for mode in ({"name": "Entity"}, {"name": _MODE, "preannotation": "true", "preannotationFrom": "Entity"}):
        child(child(schema, "mode", **mode), "file", _SCHEMA_FILE)
    return serialised(root, MARK)
