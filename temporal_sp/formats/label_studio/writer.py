"""`Document` to a Label Studio task, and the labelling interface that shows it."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from temporal_sp.document.records import Document
from temporal_sp.formats.inventory import MARK, Inventory, is_choice
from temporal_sp.formats.json_document import json_line
from temporal_sp.formats.markup import child, serialised
from temporal_sp.formats.notes import as_note
from temporal_sp.formats.standoff import COLOURS, CREATION_TIME, EVENT, TIMEX, Standoff, from_document

_TYPED = "value"


def files(document: Document, name: str) -> dict[str, bytes]:
    """A model's work goes in as a prediction, which annotators start from, and a person's as an annotation."""
    found = from_document(document)
    task: dict[str, Any] = {"data": {"id": document.id, "text": found.text}}
    results = {"result": list(_results(found))}
    if document.prediction:
        task["predictions"] = [{"model_version": f"temporal_sp {document.prediction.model}"} | results]
    elif found.spans:
        task["annotations"] = [results]
    return {f"{name}.json": json_line(task)}


def _results(found: Standoff) -> Iterator[dict[str, Any]]:
    keys = {span.key: f"r{number}" for number, span in enumerate(found.spans, 1)}
    for span in found.spans:
        place = {"start": span.start, "end": span.end, "text": found.text[span.start : span.end]}
        shown = {name: value for name, value in span.features.items() if name == _TYPED or is_choice(name, value)}
        note = as_note({name: value for name, value in span.features.items() if name not in shown})
        region = {"id": keys[span.key], "to_name": "text", "meta": {"text": [note]}}
        yield region | {"from_name": "label", "type": "labels", "value": place | {"labels": [span.type]}}
        for name, value in shown.items():
            kind, key = ("textarea", "text") if name == _TYPED else ("choices", "choices")
            yield region | {"from_name": name, "type": kind, "value": place | {key: [value]}}
    for arc in found.arcs:
        ends = {"from_id": keys[arc.source], "to_id": keys[arc.target]}
        score = {"score": float(arc.features["confidence"])} if "confidence" in arc.features else {}
        yield {"type": "relation", **ends, "direction": "right", "labels": [arc.label], **score}


def configuration(inventory: Inventory) -> dict[str, bytes]:
    root = etree.Element("View")
    relations, labels = child(root, "Relations"), child(root, "Labels", name="label", toName="text")
    for label in inventory.labels:
        child(relations, "Relation", value=label)
    for kind, colour in COLOURS.items():
        child(labels, "Label", value=kind, background=f"#{colour}")
    child(root, "Text", name="text", value="$text")
    for kind, owners in ((EVENT, EVENT), (TIMEX, f"{TIMEX},{CREATION_TIME}")):
        when = {"toName": "text", "perRegion": "true", "whenTagName": "label", "whenLabelValue": owners}
        for name, values in inventory.features(kind):
            if name == _TYPED:
                child(
                    root, "TextArea", name=name, placeholder="2024-03-05", maxSubmissions="1", editable="true", **when
                )
            elif values:
                choices = child(root, "Choices", name=name, showInline="true", **when)
                for value in values:
                    child(choices, "Choice", value=value)
    return {"label-studio.xml": serialised(root, MARK, declaration=False)}
