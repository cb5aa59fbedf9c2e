"""OmniTemp: tokens, and the order of the starts of every pair of main events."""

import json
from collections.abc import Iterator

from temporal_sp.corpora.layouts.building import event, joined
from temporal_sp.document.records import Document, Link
from temporal_sp.formats.source import File, Source
from temporal_sp.graph.schemes import START_POINT

_LABELS = dict(zip(("before", "after", "equal", "uncertain"), START_POINT.labels, strict=True))


def omnitemp_sources(file: File) -> Iterator[Source]:
    def load() -> Document:
        record = json.loads(file.text())
        text, [spans] = joined([record["tokens"]])
        main = {f"ei{m['m_id']}": m["tokens_ids"] for m in record["allMentions"] if m["axisType"] == "main"}
        events = (event(text, name, (spans[tokens[0]][0], spans[tokens[-1]][1])) for name, tokens in main.items())
        links = [Link(f"ei{p['_firstId']}", f"ei{p['_secondId']}", _LABELS[p["_relation"]]) for p in record["allPairs"]]
        pairs = tuple(link.edge[:2] for link in links)
        return Document(f"omnitemp-{file.stem}", text, tuple(events), (), tuple(links), None, START_POINT.name, pairs)

    yield file.source(load)
