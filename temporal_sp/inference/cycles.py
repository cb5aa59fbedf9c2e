"""Cycle cuts: rows against the contradictions that no single triangle shows."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from temporal_sp.arrays import Ints
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.graph.schemes import Scheme
from temporal_sp.inference.problem import Problem
from temporal_sp.inference.rows import Rows

_TRIES = 40
_WINDOW = 600


@cache
def _orders(scheme: Scheme) -> Ints:
    """[labels, 4, 3]: each label's (early, late, strict) conditions, padded with -1."""
    orders = np.full((len(scheme.labels), 4, 3), -1)
    for number, label in enumerate(scheme.definite):
        orders[number, : len(label.orders)] = label.orders
    return orders


@cache
def _implying(scheme: Scheme, early: int, late: int, strict: bool) -> int:
    """The set of labels that imply an order of two of a pair's four points."""
    closures = (Closure([(0, 1, label)]) for label in scheme.definite)
    return sum(closure.precedes(early, late, strict) << number for number, closure in enumerate(closures))


def point_graph(problem: Problem, labels: Ints) -> PointGraph:
    """The labels and what is given, on end points. A label's edges are owned by its pair, and come first."""
    orders = _orders(problem.scheme)[labels]
    owner, slot = np.nonzero(orders[:, :, 0] >= 0)
    early, late, strict = orders[owner, slot].T
    early, late = (2 * problem.pairs[owner, point >> 1] + (point & 1) for point in (early, late))
    graph = PointGraph(0, early, late, strict == 1, owner) + PointGraph.of_intervals(problem.nodes)
    return graph + problem.given if problem.given else graph


def cycle_rows(problem: Problem, labels: Ints) -> Rows:
    """Rows that these labels break, each ruling out one cycle. There are none if the labels are satisfiable."""
    graph = point_graph(problem, labels)
    graph = graph.subgraph(graph.tangled())
    cuts = dict.fromkeys(_cut(problem, part, cycle) for part, cycle in _cycles(graph)) if len(graph.owner) else {}
    entries = np.array([entry for cut in cuts for entry in cut], dtype=np.int64).reshape(-1, 2)
    return Rows(np.array([len(cut) for cut in cuts], dtype=np.int64), entries[:, 0], entries[:, 1])


def _cycles(graph: PointGraph) -> Iterator[tuple[PointGraph, list[int]]]:
    """Cycles within overlapping windows of the pairs, widened until some are found.

    In a long document the creation time ties all contradictions into one component. Windows find cuts all along it
    in one round, at a cost that grows linearly.
    """
    owned = int((graph.owner != GIVEN).sum())
    given = np.arange(owned, len(graph.owner))
    window = _WINDOW
    while True:
        found = False
        for start in range(0, max(owned - window // 2, 1), window // 2):
            part = graph.subgraph(np.concatenate([np.arange(start, min(start + window, owned)), given]))
            for cycle in part.cycles(_TRIES):
                found = True
                yield part, cycle
        if found or window >= owned:
            return
        window *= 4


def _cut(problem: Problem, graph: PointGraph, cycle: list[int]) -> tuple[tuple[int, int], ...]:
    """Each pair on the cycle, with the labels that would keep it there. One strict edge is all that it needs."""
    needs_strict = not (graph.strict[cycle] & (graph.owner[cycle] == GIVEN)).any()
    sets: dict[int, int] = {}
    for edge in cycle:
        if (pair := int(graph.owner[edge])) != GIVEN:
            second = problem.pairs[pair, 1]
            early, late = (int(2 * (p >> 1 == second) + (p & 1)) for p in (graph.early[edge], graph.late[edge]))
            sets[pair] = sets.get(pair, -1) & _implying(problem.scheme, early, late, needs_strict and edge == cycle[0])
    return tuple(sorted(sets.items()))
