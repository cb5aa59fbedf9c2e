"""A document's links and dates as one graph on end points, and the dates that have to yield to the links.

Node n of the document has the points 2n and 2n + 1, and the calendar's marks follow. An edge is owned by its link's
position or, if it ties a node to the calendar, by the number of links plus the node's number.
"""

from dataclasses import dataclass, replace

import numpy as np

from temporal_sp.document.calendar import Calendar
from temporal_sp.document.records import Document, Timex
from temporal_sp.document.values import Mark
from temporal_sp.graph.paths import shortest_cycle
from temporal_sp.graph.points import GIVEN, PointGraph

# In edges, summed over the rounds that each explain one clash.
_CLASH_WORK = 1_000_000
# The confidence from which a model's link may carry a date from one event to another.
SURE = 0.9


@dataclass(frozen=True)
class Clash:
    """The ids of the nodes whose dates yield, and the cycle that shows why, which is empty past the work limit."""

    ids: tuple[str, ...]
    cycle: PointGraph


@dataclass(frozen=True)
class Network:
    """A satisfiable graph of links and dates, whose last points are `marks`."""

    graph: PointGraph
    marks: list[Mark]
    clashes: list[Clash]

    @property
    def unused(self) -> list[str]:
        return [node for clash in self.clashes for node in clash.ids]


def link_graph(document: Document) -> PointGraph:
    """The links between two different entities. A self-link orders nothing, so it has no edges."""
    numbers = document.numbers
    edges = (
        (position, link.edge)
        for position, link in enumerate(document.links)
        if link.source != link.target and link.source in numbers and link.target in numbers
    )
    return PointGraph.of_owned_edges(edges, {node.id: number for number, node in enumerate(document.nodes)})


def network(document: Document, links: PointGraph) -> Network:
    """A satisfiable `link_graph` joined to the calendar, without the dates that go against it.

    Nothing tells which of two clashing dates is wrong, so both yield, unless one is the creation time. Clashes with the
    user's links are settled first, as they were before a model added its own.
    """
    calendar = Calendar.of(document)
    graph = links + calendar.order() + replace(calendar.ties, owner=calendar.ties.owner + len(document.links))
    by_model = [position for position, link in enumerate(document.links) if link.origin != "user"]
    clashes = []
    for left_out in (by_model, []) if 0 < len(by_model) < len(document.links) else ([],):
        clashes += _clashes(document, _without(graph, left_out))
        graph = _without(graph, _owners(document, [node for clash in clashes for node in clash.ids]))
    return Network(graph, calendar.marks, clashes)


def sure_part(document: Document, graph: PointGraph) -> PointGraph:
    """What dates may rest on: a network without the model's unsure links, and with its links to times loosened.

    A model says "after March" of what follows an event of March, and "before the day of writing" of that morning. So
    its links put an event only after a time's start, or before its end.
    """
    others = [False] * (len(document.nodes) + 1)
    guesses = [link.origin == "model" for link in document.links]
    unsure = [link.origin == "model" and (link.confidence or 0) < SURE for link in document.links]
    graph = graph.subgraph(~np.array(unsure + others)[graph.owner])
    guessed = np.array(guesses + others)[graph.owner]
    of_time = np.zeros(graph.size, dtype=bool)
    of_time[: 2 * len(document.nodes)] = np.repeat([isinstance(node, Timex) for node in document.nodes], 2)
    early = np.where(guessed & of_time[graph.early], graph.early & ~1, graph.early)
    return replace(graph, early=early, late=np.where(guessed & of_time[graph.late], graph.late | 1, graph.late))


def _owners(document: Document, ids: list[str]) -> list[int]:
    return [len(document.links) + document.numbers[node] for node in ids]


def _without(graph: PointGraph, owners: list[int]) -> PointGraph:
    return graph.subgraph(~np.isin(graph.owner, owners)) if owners else graph


def _clashes(document: Document, graph: PointGraph) -> list[Clash]:
    def dated(part: PointGraph) -> list[str]:
        owners = (owner - len(document.links) for owner in dict.fromkeys(part.owner.tolist()) if owner != GIVEN)
        return [document.nodes[number].id for number in owners if number >= 0]

    clashes: list[Clash] = []
    for _ in range(max(_CLASH_WORK // (len(graph.owner) + 1000), 1)):
        edges, _ = shortest_cycle(graph, work=len(graph.owner))
        if not edges:
            return clashes
        cycle = graph.subgraph(np.array(edges))
        ids = [node for node in dated(cycle) if document[node] is not document.dct] or dated(cycle)
        clashes.append(Clash(tuple(ids), cycle))
        graph = _without(graph, _owners(document, ids))
    tangled = graph.tangled()
    return clashes + [Clash(tuple(dated(graph.subgraph(tangled))), graph.subgraph(tangled[:0]))] * bool(len(tangled))
