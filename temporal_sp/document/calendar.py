"""The one calendar: the constraints between dates that decoding, bounds, questions and checking all use.

The start and the end of each period is a mark, and each mark is a point of the graph, after the nodes' own. Marks of
one instant are ordered by `<=` alone. So Monday may be BEFORE or IBEFORE Tuesday, and March may INCLUDE or be BEGUN_BY
its first day: annotators use both readings, and what follows from the marks holds under either.

A timex lies between its two marks. So does the start of an event whose `when` is stated or inferred, and the end of one
that has an `until`. A date that is only likely constrains nothing.
"""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from temporal_sp.document.records import Document, Event
from temporal_sp.document.values import Mark, Period
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.runtime.arrays import Ints


def event_periods(document: Document, event: Event) -> tuple[Period | None, Period | None]:
    """The periods in which it is known to start and to end. An end that lies before the start is left out."""
    start = document.period_of(event.when) if event.when_basis in ("stated", "inferred") else None
    end = document.period_of(event.until) if event.until else None
    return start, None if start and end and end.end <= start.start else end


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
        within = {
            2 * document.numbers[event.id] + side: period
            for event in document.events
            if (event.when or event.until) and event.id not in unused
            for side, period in enumerate(event_periods(document, event))
            if period
        }
        first = 2 * len(document.nodes)
        marks = sorted({mark for period in (*periods.values(), *within.values()) for mark in period.marks})
        point, rows = {mark: number for number, mark in enumerate(marks, first)}, []
        for node, period in periods.items():
            opening, closing = (point[mark] for mark in period.marks)
            ties = [(opening, 2 * node), (2 * node + 1, closing)]
            ties += [(late, early) for early, late in ties if period.exact]
            rows += [(early, late, False, node) for early, late in ties]
        for end_point, period in within.items():
            # Nothing starts as its period closes, or ends as it opens.
            opening, closing = (point[mark] for mark in period.marks)
            node, is_end = divmod(end_point, 2)
            rows += [(opening, end_point, bool(is_end), node), (end_point, closing, not is_end, node)]
        return cls(first, marks, PointGraph.of_rows(first + len(marks), rows))

    @cached_property
    def _instants(self) -> Ints:
        return np.array([mark.instant for mark in self.marks], dtype=np.int64)

    def order(self, points: Ints | None = None) -> PointGraph:
        """The chain through all the marks, or through these rising points of marks."""
        points = self.first + np.arange(len(self.marks)) if points is None else points
        strict = np.diff(self._instants[points - self.first]) > 0
        return PointGraph(self.ties.size, points[:-1], points[1:], strict, np.full(len(strict), GIVEN))
