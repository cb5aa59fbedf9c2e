"""A satisfiable graph with its equal points merged, which leaves no cycles, and passes over it in linear time."""

from collections.abc import Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush

import numpy as np

from temporal_sp.graph.points import PointGraph


class Ordering:
    """`moment[p]` numbers the class of points that must coincide with p. `later[m]` maps successors to strictness."""

    def __init__(self, graph: PointGraph) -> None:
        moment = graph.components() if graph.size else np.zeros(0, dtype=int)
        self.moment: list[int] = moment.tolist()
        self.later: list[dict[int, bool]] = [{} for _ in range(max(self.moment, default=-1) + 1)]
        edges = zip(moment[graph.early].tolist(), moment[graph.late].tolist(), graph.strict.tolist(), strict=True)
        for early, late, strict in edges:
            if early != late and (strict or late not in self.later[early]):
                self.later[early][late] = strict

    def sorted_by(self, priority: Sequence[float]) -> list[int]:
        """The moments in an order of time. Where the graph leaves a choice, the lowest priority comes first."""
        waiting = [0] * len(self.later)
        for successors in self.later:
            for late in successors:
                waiting[late] += 1
        ready = [(priority[moment], moment) for moment, count in enumerate(waiting) if not count]
        heapify(ready)
        order = []
        while ready:
            order.append(heappop(ready)[1])
            for late in self.later[order[-1]]:
                waiting[late] -= 1
                if not waiting[late]:
                    heappush(ready, (priority[late], late))
        return order

    @cached_property
    def order(self) -> list[int]:
        """An order of time that follows the numbers of the points where it can."""
        return self.sorted_by(np.unique(self.moment, return_index=True)[1].tolist())

    def last_before(self, points: Sequence[int], ties: bool = True) -> list[tuple[int, bool]]:
        """For each point, the last place in `points` that is at or before it, or -1, and whether strictly before.

        Without `ties`, those that must coincide with the point do not count.
        """
        own, earlier = [-2] * len(self.later), [-2] * len(self.later)
        for place, point in enumerate(points):
            own[self.moment[point]] = 2 * place
        for early in self.order:
            known = own[early] = max(own[early], earlier[early])
            if known >= 0:
                for late, strict in self.later[early].items():
                    if known | strict > earlier[late]:
                        earlier[late] = known | strict
        found = own if ties else earlier
        return [(found[moment] >> 1, bool(found[moment] & 1)) for moment in self.moment]

    def first_after(self, points: Sequence[int]) -> list[int]:
        """For each point, the first place in `points` that is at or after it, or `len(points)`."""
        found = [len(points)] * len(self.later)
        for place, point in reversed(list(enumerate(points))):
            found[self.moment[point]] = place
        for early in reversed(self.order):
            found[early] = min([found[early], *(found[late] for late in self.later[early])])
        return [found[moment] for moment in self.moment]
