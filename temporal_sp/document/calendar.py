"""The one calendar: the constraints between dates that decoding, bounds, questions and checking all use.

The start and the end of each period is a mark, and each mark is a point of the graph, after the nodes' own. Marks of
one instant are ordered by `<=` alone. So Monday may be BEFORE or IBEFORE Tuesday, and March may INCLUDE or be BEGUN_BY
its first day: annotators use both readings, and what follows from the marks holds under either.
"""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from temporal_sp.document.records import Document
from temporal_sp.document.values import Mark
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.runtime.arrays import Ints


@dataclass(frozen=True)
class Calendar:
    """Mark m is the point `first + m`. `ties` joins each dated node to its two marks, by edges that the node owns.

    That orders dates however far apart they stand, with a number of edges that grows linearly.
    """

    first: int
    marks: list[Mark]
    ties: PointGraph

    @classmethod
    def of(cls, document: Document, unused: Container[str] = ()) -> "Calendar":
        """The nodes whose ids are `unused` are not tied."""
        periods = {document.numbers[node]: period for node, period in document.periods.items() if node not in unused}
        first, marks = 2 * len(document.nodes), sorted({mark for period in periods.values() for mark in period.marks})
        point, rows = {mark: number for number, mark in enumerate(marks, first)}, []
        for node, period in periods.items():
            opening, closing = (point[mark] for mark in period.marks)
            ties = [(opening, 2 * node), (2 * node + 1, closing)]
            ties += [(late, early) for early, late in ties if period.exact]
            rows += [(early, late, False, node) for early, late in ties]
        return cls(first, marks, PointGraph.of_rows(first + len(marks), rows))

    @cached_property
    def _instants(self) -> Ints:
        return np.array([mark.instant for mark in self.marks], dtype=np.int64)

    def order(self, points: Ints | None = None) -> PointGraph:
        """The chain through all the marks, or through these rising points of marks."""
        points = self.first + np.arange(len(self.marks)) if points is None else points
        strict = np.diff(self._instants[points - self.first]) > 0
        return PointGraph(self.ties.size, points[:-1], points[1:], strict, np.full(len(strict), GIVEN))
