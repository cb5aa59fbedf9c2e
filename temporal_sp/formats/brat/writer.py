"""`Document` to brat, and the files that configure a collection."""

import re
from collections.abc import Iterator
from itertools import count

from temporal_sp.document.records import Document
from temporal_sp.formats.inventory import MARK, Inventory, is_choice
from temporal_sp.formats.notes import as_note
from temporal_sp.formats.standoff import COLOURS, CREATION_TIME, EVENT, TIMEX, Standoff, from_document

_ANY = "|".join(COLOURS)
# A line of an .ann file cannot hold a line end, so a span that does is written in fragments.
_FRAGMENT = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def files(document: Document, name: str) -> dict[str, bytes]:
    found = from_document(document)
    lines = "".join(f"{line}\n" for line in _lines(found))
    return {f"{name}.ann": lines.encode(errors="replace"), f"{name}.txt": found.text.encode(errors="replace")}


def _lines(found: Standoff) -> Iterator[str]:
    keys = {span.key: f"T{number}" for number, span in enumerate(found.spans, 1)}
    attributes, notes = count(1), count(1)
    for span in found.spans:
        key, fragments = keys[span.key], list(_FRAGMENT.finditer(found.text, span.start, span.end))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in fragments) or f"{span.start} {span.start}"
        yield f"{key}\t{span.type} {offsets}\t{' '.join(part[0] for part in fragments)}"
        chosen = {name: value for name, value in span.features.items() if is_choice(name, value)}
        yield from (f"A{next(attributes)}\t{name} {key} {value}" for name, value in chosen.items())
        free = {name: value for name, value in span.features.items() if name not in chosen}
        yield f"#{next(notes)}\tAnnotatorNotes {key}\t{as_note(free)}"
    for number, arc in enumerate(found.arcs, 1):
        yield f"R{number}\t{_word(arc.label)} Arg1:{keys[arc.source]} Arg2:{keys[arc.target]}"
        if arc.features:
            yield f"#{next(notes)}\tAnnotatorNotes R{number}\t{as_note(arc.features)}"


def _word(label: str) -> str:
    return "_".join(label.split())


def configuration(inventory: Inventory) -> dict[str, bytes]:
    relations = [f"{_word(label)}\tArg1:{_ANY}, Arg2:{_ANY}" for label in inventory.labels]
    attributes = [
        f"{name}\tArg:{owners}, Value:{'|'.join(values)}"
        for kind, owners in ((EVENT, EVENT), (TIMEX, f"{TIMEX}|{CREATION_TIME}"))
        for name, values in inventory.features(kind)
        if values
    ]
    sections = {
        "annotation.conf": {
            "entities": list(COLOURS),
            "relations": [*relations, "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"],
            "events": [],
            "attributes": attributes,
        },
        "visual.conf": {
            "labels": [f"{TIMEX} | Time", f"{EVENT} | Event", f"{CREATION_TIME} | Document time"],
            "drawing": [f"{kind}\tbgColor:#{colour}" for kind, colour in COLOURS.items()],
        },
    }
    return {name: _conf(parts) for name, parts in sections.items()}


def _conf(sections: dict[str, list[str]]) -> bytes:
    parts = ("\n".join([f"[{name}]", *lines]) for name, lines in sections.items())
    return "\n\n".join([f"# {MARK}", *parts]).encode(errors="replace") + b"\n"
