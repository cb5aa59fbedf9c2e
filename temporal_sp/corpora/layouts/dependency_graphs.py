"""Temporal dependency graphs: tokenised sentences, then each event's link to one time and to one other event."""

import re
from collections.abc import Iterator

from temporal_sp.corpora.layouts.building import coarse, event, joined, one_of_several
from temporal_sp.document.records import Document, Event, Timex
from temporal_sp.formats.dates import creation_time
from temporal_sp.formats.source import File, Source
from temporal_sp.runtime.errors import InputError

_LABELS = {"before": "BEFORE", "after": "BEFORE_INV", "included": "CONTAINS_INV", "overlap": "OVERLAP"}


def graph_sources(file: File) -> Iterator[Source]:
    for part in re.split(r"^filename:", file.text(), flags=re.MULTILINE)[1:]:
        yield one_of_several(file, f"tdg-{part.split(chr(34))[1]}", _document, part)


def _document(name: str, part: str) -> Document:
    """Sentence 0 is the date line, which becomes the creation time. The other times have no values."""
    sentences, edges = (half.strip().splitlines() for half in part.split("EDGE_LIST"))
    text, spans = joined(sentence.split() for sentence in sentences[2:])
    rows = [line.split("\t") for line in edges]
    nodes: dict[str, Event | Timex] = {}
    for child, kind, _, _ in rows:
        sentence, first, last = map(int, child.split("_"))
        if sentence:
            start, end = spans[sentence - 1][first][0], spans[sentence - 1][last][1]
            nodes[child] = (
                event(text, child, (start, end)) if kind == "Event" else Timex(child, start, end, text[start:end])
            )
    try:
        dct = creation_time(sentences[1])
    except InputError:
        dct = None
    events = tuple(node for node in nodes.values() if isinstance(node, Event))
    timexes = tuple(node for node in nodes.values() if isinstance(node, Timex))
    links = ((a, _LABELS[label], "t0" if b.startswith("0_") else b) for a, _, b, label in rows if label in _LABELS)
    return coarse(Document(name, text, events, timexes, dct=dct), links)
