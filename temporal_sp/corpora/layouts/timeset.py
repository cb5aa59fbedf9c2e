"""TimeSET: brat files whose links order the starts of an article's main events."""

import re
from collections.abc import Iterator
from pathlib import Path

from temporal_sp.corpora.layouts.building import coarse, event
from temporal_sp.document.records import Document
from temporal_sp.formats.source import File, Source
from temporal_sp.runtime.files import read_text


def timeset_sources(file: File) -> Iterator[Source]:
    def load() -> Document:
        """`AFTER Arg1:A Arg2:B` says that B comes after A. Events joined by COEX share their order with the rest."""
        text, standoff = read_text(Path(file.name).with_suffix(".txt")), file.text()
        spans = {key: (int(a), int(b)) for key, a, b in re.findall(r"^(T\d+)\t\S+ (\d+) (\d+)", standoff, re.MULTILINE)}
        triggers = re.findall(r"^(E\d+)\t\w+:(T\d+)", standoff, re.MULTILINE)
        links = re.findall(r"^R\d+\t(\w+) Arg1:(E\d+) Arg2:(E\d+)", standoff, re.MULTILINE)
        groups = {name: {name} for name, _ in triggers}
        for _, a, b in (link for link in links if link[0] == "COEX"):
            groups |= dict.fromkeys(merged := groups[a] | groups[b], merged)
        ordered = ((groups[a], groups[b]) for label, a, b in links if label == "AFTER" and b not in groups[a])
        events = tuple(event(text, name, spans[trigger]) for name, trigger in triggers)
        pairs = sorted({(a, "STARTS_BEFORE", b) for earlier, later in ordered for a in earlier for b in later})
        return coarse(Document(f"timeset-{file.stem}", text, events), pairs)

    yield file.source(load)
