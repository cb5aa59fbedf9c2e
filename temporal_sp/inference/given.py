"""What the labels must agree with: a satisfiable graph on the nodes' end points and on a chain of dates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from temporal_sp.arrays import Ints
from temporal_sp.graph.points import PointGraph


def spread(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, joined."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0)


@dataclass(frozen=True)
class Given:
    """Points from 2 × `nodes` on are dates, each strictly before every later one. `graph` leaves that order out.

    So any part of a long document can be taken with just the dates that it mentions.
    """

    graph: PointGraph
    nodes: int

    @cached_property
    def _by_node(self) -> tuple[Ints, Ints]:
        """The edges sorted by the lower of their two nodes, and where each node's edges begin."""
        lower = np.minimum(self.graph.early, self.graph.late) >> 1
        order = np.argsort(lower, kind="stable")
        return order, np.searchsorted(lower[order], np.arange(self.nodes + 1))

    def edges_of(self, nodes: Ints) -> PointGraph:
        """The edges that join these nodes to dates or to later nodes."""
        order, starts = self._by_node
        return self.graph.subgraph(order[spread(starts[nodes], starts[nodes + 1] - starts[nodes])])

    def with_dates(self, graph: PointGraph) -> PointGraph:
        """The graph plus the order of the dates that it mentions."""
        points = np.concatenate([graph.early, graph.late])
        dates = np.unique(points[points >= 2 * self.nodes])
        return graph + PointGraph.of_orders(dates[:-1], dates[1:])
