"""`Document` to a MAVEN-ERE record."""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import Any

from temporal_sp.document.records import Document, Entity, Link
from temporal_sp.formats.json_document import json_line
from temporal_sp.formats.maven.reader import MAVEN
from temporal_sp.reasoning.timeline.quotes import Quotes

_TOKEN = re.compile(r"\w+(?:[-'’.,]\w+)*|\S")


def files(document: Document, name: str) -> dict[str, bytes]:
    return {f"{name}.jsonl": _record(document)}


def _record(document: Document) -> bytes:
    """A link gets the tightest of MAVEN-ERE's labels that follows from its own, or is left out if none does."""
    tokens = _Tokens(document)
    chains: dict[str, list[dict[str, Any]]] = {}
    names = {timex.id: timex.id for timex in document.timexes if timex.text.strip()}
    timexes = [
        {"id": t.id, "mention": t.text, "type": t.type, **tokens.place(t)} for t in document.timexes if t.id in names
    ]
    for event in (event for event in document.events if event.text.strip()):
        names[event.id] = f"EVENT_{(event.cluster or event.id).removeprefix('EVENT_')}"
        mention = {"id": event.id, "trigger_word": event.text, **tokens.place(event)}
        chains.setdefault(names[event.id], []).append(mention)
    relations: dict[str, dict[tuple[str, str], None]] = {label: {} for label in MAVEN.definite if not label.backwards}
    for link in document.links:
        label, source, target = (
            MAVEN.labels[MAVEN.covering(link.relation)],
            names.get(link.source),
            names.get(link.target),
        )
        if label.orders and source and target and source != target:
            turned = Link(source, target, label).under(MAVEN)
            relations[turned.relation][turned.source, turned.target] = None
    return json_line(
        {
            "id": document.id,
            "title": document.id,
            "tokens": [[document.text[start:end] for start, end in row] for row in tokens.rows],
            "sentences": [document.text[row[0][0] : row[-1][1]] for row in tokens.rows],
            "events": [{"id": name, "type": "Event", "type_id": 0, "mention": found} for name, found in chains.items()],
            "TIMEX": timexes,
            "temporal_relations": {label: list(pairs) for label, pairs in relations.items()},
            "causal_relations": {"CAUSE": [], "PRECONDITION": []},
            "subevent_relations": [],
        }
    )


class _Tokens:
    """The spans of tokens, by sentence. No token crosses an entity's edge, and no entity a sentence's."""

    def __init__(self, document: Document) -> None:
        edges = {edge for node in document.nodes for edge in (node.start, node.end)}
        inside = {at for node in document.nodes for at in range(node.start + 1, node.end)}
        cuts = {cut for cut in Quotes(document).cuts if cut not in inside}
        self.rows: list[list[tuple[int, int]]] = [[]]
        for start, end in pairwise(sorted(edges | cuts)):
            if start in cuts and self.rows[-1]:
                self.rows.append([])
            self.rows[-1] += [token.span() for token in _TOKEN.finditer(document.text, start, end)]
        self.rows = [row for row in self.rows if row]

    def place(self, entity: Entity) -> dict[str, Any]:
        sentence = bisect_right(self.rows, entity.start, key=lambda row: row[-1][1])
        offset = [bisect_left(self.rows[sentence], (edge, edge)) for edge in (entity.start, entity.end)]
        return {"sent_id": sentence, "offset": offset}
