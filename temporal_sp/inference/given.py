"""What the labels must agree with: a satisfiable graph on the nodes' end points and on a chain of dates."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from temporal_sp.document.calendar import Calendar
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.runtime.arrays import Ints, distinct


def spread(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, joined."""
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0)


@dataclass(frozen=True)
class Given:
    """`graph` holds the kept links and the calendar's ties, but not the order of its marks.

    So any part of a long document can be taken with just the dates that it mentions.
    """

    graph: PointGraph
    calendar: Calendar

    @classmethod
    def of(cls, links: PointGraph, calendar: Calendar) -> "Given":
        graph = links + calendar.ties
        return cls(replace(graph, owner=np.full(len(graph.owner), GIVEN)), calendar)

    @property
    def nodes(self) -> int:
        return self.calendar.first // 2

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
        return graph + self.calendar.order(distinct(points[points >= self.calendar.first]))
