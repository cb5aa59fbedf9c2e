"""What the page shows: the text with its marks, and the graph that its script reasons over."""

import re
from html import escape
from typing import Any

import numpy as np

from temporal_sp.document.network import sure_part
from temporal_sp.document.records import Document, Event
from temporal_sp.reasoning.arrangement import Arrangement
from temporal_sp.reasoning.bounds import limits
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.wording import context, one_line, period_name, phrase, within, words

SLIDER_STEP = 5
# Above any position of the slider: for what no model scored.
_CERTAIN = 101
_LONG_MONTH = re.compile("([A-Z][a-z]{2})[a-z]+")
_NOT_IN_HTML = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\ud800-\udfff]")


def as_text(text: str) -> str:
    return escape(_NOT_IN_HTML.sub(" ", text))


def marked_text(document: Document) -> str:
    """The text as HTML. Of entities that overlap, the first has the mark; the others are in the timeline only."""
    parts, done = [], len(document.text) - len(document.text.lstrip())
    for number, node in enumerate(document.nodes):
        if done <= node.start < node.end:
            kind = "event" if isinstance(node, Event) else "time"
            inside = as_text(document.text[node.start : node.end])
            parts += [as_text(document.text[done : node.start]), f'<mark class="{kind}" data-node="{number}">']
            parts += [inside, "</mark>"]
            done = node.end
    return "".join([*parts, as_text(document.text[done:].rstrip())])


def page_data(document: Document, line: Arrangement) -> dict[str, Any]:
    """Edges are `[early, late, strict, percent]`, sorted so that one pass nearly always settles a search."""
    graph, ordering = line.graph, line.ordering
    percents = [_CERTAIN if link.confidence is None else round(100 * link.confidence) for link in document.links]
    by_owner, sure = np.array(percents + [_CERTAIN] * (len(document.nodes) + 1)), sure_part(document, graph)
    percent = by_owner[graph.owner]
    rank = np.argsort(ordering.order)[ordering.moment] if graph.size else graph.early
    edges = np.stack([graph.early, graph.late, graph.strict, percent], axis=1)
    dates: list[list[tuple[int, str]]] = [[] for _ in document.nodes]
    # A date rests on links too, so it is worked out again for each position of the slider that hides one.
    hiding = {(weight // SLIDER_STEP + 1) * SLIDER_STEP for weight in by_owner[sure.owner].tolist() if weight < 100}
    for threshold in sorted({0} | hiding):
        found = limits(Ordering(sure.subgraph(by_owner[sure.owner] >= threshold)), line.marks)
        for history, when in zip(dates, (_short(limit.words) for limit in found), strict=True):
            if not history or history[-1][1] != when:
                history.append((threshold, when))
    return {
        "nodes": [_node(document, line, number, history) for number, history in enumerate(dates)],
        "rows": line.rows,
        "instants": [mark.instant for mark in line.marks],
        "rank": rank.tolist(),
        "edges": edges[np.lexsort((rank[graph.late], rank[graph.early]))].tolist(),
        "links": [
            (document.numbers[link.source], document.numbers[link.target], link.relation, weight)
            for link, weight in zip(document.links, percents, strict=True)
            if link.relation.orders and link.source != link.target
        ],
        "phrases": {label: (phrase(label), phrase(label.converse)) for _, _, label in document.edges},
        "consistent": line.report.consistent,
    }


def _short(date: str) -> str:
    return _LONG_MONTH.sub(r"\1", date)


def _node(document: Document, line: Arrangement, number: int, dates: list[tuple[int, str]]) -> dict[str, Any]:
    node = document.nodes[number]
    shown = {"id": one_line(node.id), "words": words(document, node) or one_line(node.id)}
    if isinstance(node, Event):
        return shown | {"kind": "event", "context": context(document, node), "dates": dates}
    period = None if node.id in line.unused_values else document.periods.get(node.id)
    if period:
        name = period_name(period) if period.exact else within(period)
        dates = [(0, "" if name == shown["words"] else _short(name))]
    return shown | {
        "kind": "time",
        "context": context(document, node),
        "dates": dates,
        "axis": _short(period_name(period)) if period and period.exact else None,
        "created": node is document.dct,
    }
