"""brat to `Document`."""

from pathlib import PurePath

from temporal_sp.document.records import Document
from temporal_sp.formats.brat.lines import Lines, TextBound, parse_lines
from temporal_sp.formats.companions import annotated_text, versions
from temporal_sp.formats.notes import from_note
from temporal_sp.formats.source import File
from temporal_sp.formats.standoff import EVENT, Arc, Span, Standoff, kind_of, to_document
from temporal_sp.runtime.errors import InputError


def read_brat(file: File) -> Document:
    lines = parse_lines(file.text(), file.name)
    text = _as_annotated(annotated_text(file, "NAME.txt"), lines, file.name)
    found = Standoff(PurePath(file.name).stem, text, unread=lines.others)
    # An E line stands for its trigger, which several may share.
    first = {trigger: key for key, trigger in reversed(lines.triggers.items())}
    places = {key: key for key in lines.bounds if key not in first} | lines.triggers
    for key, place in places.items():
        if place not in lines.bounds:
            raise InputError(f"{file.name}: the trigger {place} of {key} has no line; add it, or remove {key}")
        bound = lines.bounds[place]
        features = _features(lines, place) | _features(lines, key)
        kind = bound.type if key == place or kind_of(bound.type) else EVENT
        found.unread["types of events"] += kind != bound.type
        found.spans.append(Span(key, kind, *found.extent(bound.fragments), features))
    for key, label, source, target in lines.relations:
        found.arcs.append(Arc(first.get(source, source), first.get(target, target), label, _features(lines, key)))
    return to_document(found, file, all_temporal=False)


def _features(lines: Lines, key: str) -> dict[str, str]:
    return from_note(lines.notes.get(key, "")) | lines.attributes.get(key, {})


def _as_annotated(text: str, lines: Lines, name: str) -> str:
    """Each line's own words show which version was seen."""
    for version in versions(text):
        if all(_fits(version, bound) for bound in lines.bounds.values()):
            return version
    key, bound = next((key, bound) for key, bound in lines.bounds.items() if not _fits(text, bound))
    raise InputError(
        f"{name}:{bound.line}: {key} is {bound.text[:60]!r}, but its offsets give {_covered(text, bound)[:60]!r}; "
        "put the text that was annotated beside it"
    )


def _covered(text: str, bound: TextBound) -> str:
    return " ".join(text[start:end] for start, end in bound.fragments)


def _fits(text: str, bound: TextBound) -> bool:
    return not bound.text or _covered(text, bound).split() == bound.text.split()
