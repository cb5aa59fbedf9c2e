"""A Label Studio task to `Document`."""

import logging
from typing import Any

from temporal_sp.document.records import Document
from temporal_sp.formats.notes import from_note
from temporal_sp.formats.source import File
from temporal_sp.formats.standoff import Arc, Span, Standoff, to_document
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)


def from_task(task: Any, file: File, name: str) -> Document:
    try:
        data, (results, origin) = task["data"], _results(task, file.name)
        found = Standoff(name, _text(data, results, file.name), date=str(data.get("dct") or ""))
        _regions([item for item in results if item["type"] != "relation"], found)
        for relation in (item for item in results if item["type"] == "relation"):
            ends = str(relation["from_id"]), str(relation["to_id"])
            source, target = reversed(ends) if relation.get("direction") == "left" else ends
            labels, features = relation.get("labels") or [""], {"confidence": str(relation.get("score"))}
            found.arcs += [Arc(source, target, str(label), features | {"origin": origin}) for label in labels]
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"it lacks the key {error}" if isinstance(error, KeyError) else "a value is of the wrong kind"
        raise InputError(f"{file.name}: not a Label Studio task: {cause}; export it as JSON, not JSON-MIN") from error
    return to_document(found, file, all_temporal=False)


def _results(task: dict[str, Any], name: str) -> tuple[list[dict[str, Any]], str]:
    """Those of the ground truth, or else of the last annotation, or else of the last prediction, and their origin."""
    done = [item for item in task.get("annotations") or task.get("completions") or () if not item.get("was_cancelled")]
    if len(done) > 1:
        log.warning("%s: has %d annotations; only the ground truth, or else the last, is read", name, len(done))
    # An export may list predictions by their numbers alone.
    predicted = [item for item in task.get("predictions") or () if isinstance(item, dict)]
    chosen = [item for item in done if item.get("ground_truth")] or done or predicted
    return (chosen[-1].get("result") or [] if chosen else []), "" if done else "model"


def _text(data: dict[str, Any], results: list[dict[str, Any]], name: str) -> str:
    """Only the project's configuration says which field was shown, so the regions' own words are the check."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    regions = [item["value"] for item in results if item["type"] == "labels"]
    if any(type(region["start"]) is not int or type(region["end"]) is not int for region in regions):
        raise InputError(f"{name}: its regions have no character offsets; only those of a <Text> tag can be read")
    quoted = [region for region in regions if isinstance(region.get("text"), str)]
    for key in sorted(texts, key=lambda key: (key.lower() != "text", -len(texts[key]))):
        if all(_letters(texts[key][region["start"] : region["end"]]) == _letters(region["text"]) for region in quoted):
            return texts[key]
    raise InputError(f"{name}: no field of its data has its regions' words at their offsets; put the text in data.text")


def _letters(text: str) -> str:
    """Label Studio writes a line end in a region's text as a backslash and n."""
    return "".join(text.replace("\\n", "").replace("\\r", "").split())


def _regions(results: list[dict[str, Any]], found: Standoff) -> None:
    """What is said of one region comes as several results with its id."""
    features: dict[str, dict[str, str]] = {}
    for number, item in enumerate(results):
        value, key = item["value"], str(item.get("id", f"region {number}"))
        known = features.setdefault(key, {})
        known |= from_note(";".join((item.get("meta") or {}).get("text") or ()))
        if item["type"] == "labels":
            found.spans.append(Span(key, str((value.get("labels") or [""])[0]), value["start"], value["end"], known))
        elif "start" in value and item["type"] in ("choices", "textarea"):
            said = value["choices" if item["type"] == "choices" else "text"]
            known[str(item["from_name"])] = said if isinstance(said, str) else " ".join(said)
        else:
            found.unread[f"results of the type {item['type']}"] += 1
