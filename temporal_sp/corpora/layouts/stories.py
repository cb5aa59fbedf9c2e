"""Short stories with sparse links: CaTeRS in brat's standoff files, and Aesop's fables in one XML file."""

import re
from collections.abc import Iterator
from pathlib import Path

from temporal_sp.corpora.layouts.building import coarse, event, one_of_several
from temporal_sp.document.records import Document
from temporal_sp.formats.brat.lines import parse_lines
from temporal_sp.formats.source import File, Source
from temporal_sp.formats.timeml.tree import Element, parse_xml
from temporal_sp.runtime.files import read_text

# By the end of a label, which causal ones share. OVERLAPS also joins a verb to its complement: only its order is kept.
_CATERS = {"BEFORE": "BEFORE", "OVERLAPS": "STARTS_BEFORE", "DURING": "CONTAINS_INV", "IDENTITY": "SIMULTANEOUS"}
_FABLES = {
    "before": "BEFORE",
    "after": "BEFORE_INV",
    "overlap": "OVERLAP",
    "same_as": "SIMULTANEOUS",
    **dict.fromkeys(("includes", "contains"), "CONTAINS"),
    **dict.fromkeys(("is_included", "is_contained_in"), "CONTAINS_INV"),
}


def caters_sources(file: File) -> Iterator[Source]:
    """A file holds many stories, parted by `***`."""
    text = read_text(Path(file.name).with_suffix(".txt"))
    lines = parse_lines(file.text(), file.name)
    spans = {key: bound.fragments[0] for key, bound in lines.bounds.items()}
    links = [(link.label, link.source, link.target) for link in lines.relations]

    def load(name: str, start: int, end: int) -> Document:
        story = text[start:end]
        events = (event(story, key, (a - start, b - start)) for key, (a, b) in spans.items() if start <= a < b <= end)
        labelled = ((a, _CATERS.get(label.rpartition("_")[2]), b) for label, a, b in links if "PREVENT" not in label)
        return coarse(Document(name, story, tuple(events)), ((a, label, b) for a, label, b in labelled if label))

    for number, story in enumerate(re.finditer(r"[^*\s][^*]*", text), 1):
        yield one_of_several(file, f"caters-{file.stem}-{number}", load, *story.span())


def fable_sources(file: File) -> Iterator[Source]:
    """The first annotator's, who did them all."""
    for fable in parse_xml(file.data(), file.name).iter("file"):
        path = Path(file.name).with_name("texts") / fable.get("name")
        yield one_of_several(file, f"fable-{path.stem}", _fable, path, next(fable.iter("annotator")))


def _fable(name: str, path: Path, annotator: Element) -> Document:
    text = read_text(path, "latin-1")
    spans = {f"e{e.get('begin')}": (int(e.get("begin")), int(e.get("end"))) for e in annotator.iter("event")}
    links = (
        (f"e{link.find('source').get('begin')}", _FABLES[label], f"e{link.find('target').get('begin')}")
        for link in annotator.iter("tlink")
        if (label := link.find("relation").get("type")) in _FABLES
    )
    return coarse(Document(name, text, tuple(event(text, key, span) for key, span in spans.items())), links)
