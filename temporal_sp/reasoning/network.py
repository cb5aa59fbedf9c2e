"""A document's links and timex values as one graph on end points.

Node n of the document has the points 2n and 2n + 1, and the calendar's marks follow. An edge is owned by its link's
position or, if it ties a timex to the calendar, by the number of links plus the timex's node number.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from temporal_sp.document import Document, Link
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.reasoning.wording import mention, period_name, sentence, within
from temporal_sp.values import Mark


@dataclass(frozen=True, slots=True)
class Step:
    """One fact of a proof or of a contradiction: a `link` of the document, or the value of the timex `timex`."""

    text: str
    link: Link | None = None
    timex: str | None = None

    def __str__(self) -> str:
        if self.link is None:
            return f"{self.text}  [its value]"
        confidence = "" if self.link.confidence is None else f"{self.link.confidence:.0%}"
        return f"{self.text}  [{' '.join(filter(None, (self.link.id, self.link.relation, confidence)))}]"


def link_graph(document: Document) -> PointGraph:
    """The links between two different entities. A self-link orders nothing, so it has no edges."""
    numbers = document.numbers
    edges = (
        (position, link.edge)
        for position, link in enumerate(document.links)
        if link.source != link.target and link.source in numbers and link.target in numbers
    )
    return PointGraph.of_owned_edges(edges, {node.id: number for number, node in enumerate(document.nodes)})


def calendar_graph(document: Document) -> tuple[PointGraph, list[Mark]]:
    """The marks of all timex values as one chain, with each timex tied to its own two.

    Marks of one instant are ordered by `<=` alone. So Monday may be BEFORE or IBEFORE Tuesday, and March may INCLUDE or
    be BEGUN_BY its first day: annotators use both readings, and what follows from the marks holds under either.
    """
    marks = sorted({mark for period in document.periods.values() for mark in period.marks})
    point = {mark: number for number, mark in enumerate(marks, 2 * len(document.nodes))}
    rows = [(point[early], point[late], early.instant < late.instant, GIVEN) for early, late in pairwise(marks)]
    for timex, period in document.periods.items():
        node = document.numbers[timex]
        opening, closing = (point[mark] for mark in period.marks)
        ties = [(opening, 2 * node), (2 * node + 1, closing)]
        ties += [(late, early) for early, late in ties if period.exact]
        rows += [(early, late, False, len(document.links) + node) for early, late in ties]
    return PointGraph.of_rows(2 * len(document.nodes) + len(marks), rows), marks


def steps(document: Document, graph: PointGraph, path: list[int], backwards: bool = False) -> Iterator[Step]:
    """The facts along a path of edges, each worded so that it goes on from the one before."""
    seen = {GIVEN}
    for edge in reversed(path) if backwards else path:
        owner = int(graph.owner[edge])
        if owner in seen:
            continue
        seen.add(owner)
        if owner >= len(document.links):
            timex = document.nodes[owner - len(document.links)].id
            period = document.periods[timex]
            when = period_name(period) if period.exact else f"some time {within(period)}"
            yield Step(f"{mention(document, timex)} is {when}", timex=timex)
        else:
            link = document.links[owner]
            origin = document.nodes[(graph.late if backwards else graph.early)[edge] // 2].id
            yield link_step(document, link, turned=origin != link.source)


def link_step(document: Document, link: Link, turned: bool = False) -> Step:
    edge = (link.target, link.source, link.relation.converse) if turned else link.edge
    return Step(sentence(document, *edge), link)
