"""For every event at once, the chain of sure links that leads to the nearest date on each side of its start."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

from temporal_sp.document.network import link_graph, network, sure_part
from temporal_sp.document.records import Document
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.reasoning.bounds import limits
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.timeline.next_steps import Edges, lengths_of
from temporal_sp.reasoning.timeline.reasons import END, Chains, Reason


class Side(NamedTuple):
    """A mark of the calendar, by its place in the order of time, and the chain that leads to it."""

    mark: int
    chain: int


Sides = tuple[Side | None, Side | None]


class Trails:
    """The document's links must be satisfiable. Chains are made as they are asked for, each cell once.

    `link` gives the reason for the link at a position. `tie` gives the chain that dates a point, from below (0) or from
    above (1).
    """

    def __init__(
        self, document: Document, chains: Chains, link: Callable[[int], Reason], tie: Callable[[int, int], int]
    ) -> None:
        self._chains, self._link, self._tie, self._links = chains, link, tie, len(document.links)
        dated = network(document, link_graph(document))
        graph, self._first = sure_part(document, dated.graph), 2 * len(document.nodes)
        ordering, marks = Ordering(graph), range(self._first, self._first + len(dated.marks))
        self.limits = limits(ordering, dated.marks)
        high = [place if place < len(marks) else -1 for place in ordering.first_after(marks)]
        self._nearest = [place for place, _ in ordering.last_before(marks)], high
        graphs = graph, replace(graph, early=graph.late, late=graph.early)
        self._back = [self._tree(document, *each, marks) for each in zip(graphs, self._nearest, strict=True)]
        self._made: tuple[dict[int, int], ...] = {}, {}
        self._own = [
            dict(zip(each.late[tied].tolist(), (each.early[tied] - self._first).tolist(), strict=True))
            for each in graphs
            for tied in [(each.early >= self._first) & (each.late < self._first)]
        ]

    def own(self, node: int) -> Sides:
        """The two marks of the node's own date, if it has one."""
        low, high = (
            Side(marks[2 * node], self._tie(2 * node, side)) if 2 * node in marks else None
            for side, marks in enumerate(self._own)
        )
        return low, high

    def nearest(self, node: int) -> Sides:
        low, high = (
            Side(marks[2 * node], self._chain(2 * node, side)) if marks[2 * node] >= 0 else None
            for side, marks in enumerate(self._nearest)
        )
        return low, high

    @staticmethod
    def _tree(document: Document, graph: PointGraph, nearest: list[int], marks: range) -> dict[int, tuple[int, int]]:
        """For each point, the one before it on the way from its mark, and the owner of that edge.

        All points on that way have the same nearest mark, so one search from all the marks finds every way.
        """
        if not marks:
            return {}
        graph = graph.subgraph(np.array(nearest)[graph.early] == np.array(nearest)[graph.late])
        edges = Edges(graph, lengths_of(document, graph))
        before = dijkstra(edges.matrix, indices=list(marks), min_only=True, return_predecessors=True)[1]
        points = np.flatnonzero(before >= 0)
        owners = graph.owner[edges.between(before[points], points)]
        return dict(zip(points.tolist(), zip(before[points].tolist(), owners.tolist(), strict=True), strict=True))

    def _chain(self, point: int, side: int) -> int:
        made, back, way = self._made[side], self._back[side], []
        while point not in made and point < self._first:
            way.append(point)
            point = back[point][0]
        chain = made.get(point, END)
        for point in reversed(way):
            if (owner := back[point][1]) >= self._links:
                chain = self._tie(point, side)
            elif owner != GIVEN:
                chain = self._chains.add(self._link(owner), chain)
            made[point] = chain
        return chain
