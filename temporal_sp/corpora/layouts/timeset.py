"""TimeSET: brat files whose links order the starts of an article's main events."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from temporal_sp.corpora.layouts.building import coarse, event
from temporal_sp.document.records import Document
from temporal_sp.formats.brat.lines import parse_lines
from temporal_sp.formats.source import File, Source
from temporal_sp.runtime.files import read_text


def timeset_sources(file: File) -> Iterator[Source]:
    # The two splits use some of the same names for other articles.
    name = f"timeset-{Path(file.name).parent.name}-{file.stem}"

    def load() -> Document:
        """`AFTER Arg1:A Arg2:B` says that B comes after A. Events joined by COEX share their order with the rest."""
        text, lines = read_text(Path(file.name).with_suffix(".txt")), parse_lines(file.text(), file.name)
        spans, triggers = {key: bound.fragments[0] for key, bound in lines.bounds.items()}, lines.triggers.items()
        links = [(link.label, link.source, link.target) for link in lines.relations]
        groups = {name: {name} for name, _ in triggers}
        for _, a, b in (link for link in links if link[0] == "COEX"):
            groups |= dict.fromkeys(merged := groups[a] | groups[b], merged)
        ordered = ((groups[a], groups[b]) for label, a, b in links if label == "AFTER" and b not in groups[a])
        events = tuple(event(text, name, spans[trigger]) for name, trigger in triggers)
        pairs = sorted({(a, "STARTS_BEFORE", b) for earlier, later in ordered for a in earlier for b in later})
        return coarse(Document(name, text, events), pairs)

    yield replace(file.source(load), stem=PurePath(name))
