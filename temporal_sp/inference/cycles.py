"""Cycle cuts: rows against the contradictions that no single triangle shows."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from temporal_sp.graph.closure import Closure
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.graph.schemes import Scheme
from temporal_sp.inference.problem import Problem
from temporal_sp.inference.rows import Rows
from temporal_sp.runtime.arrays import Ints, distinct

_TRIES = 40
_WINDOW = 600


@cache
def _orders(scheme: Scheme) -> Ints:
    """[labels, conditions, 3]: each label's (early, late, strict) conditions, padded with -1."""
    orders = np.full((len(scheme.labels), max(len(label.orders) for label in scheme.labels), 3), -1)
    for number, label in enumerate(scheme.definite):
        orders[number, : len(label.orders)] = label.orders
    return orders


@cache
def _implying(scheme: Scheme, early: int, late: int, strict: bool) -> int:
    """The set of labels that imply an order of two of a pair's four points."""
    closures = (Closure([(0, 1, label)]) for label in scheme.definite)
    return sum(closure.precedes(early, late, strict) << number for number, closure in enumerate(closures))


def _label_edges(problem: Problem, labels: Ints) -> PointGraph:
    """The labels on end points, in the order of their pairs, which own them."""
    orders = _orders(problem.scheme)
    width = orders.shape[1]
    owner, slot = np.divmod((orders[:, :, 0] >= 0).take(labels, axis=0).ravel().nonzero()[0], width)
    early, late, strict = orders.reshape(-1, 3).T.take(width * labels.take(owner) + slot, axis=1)
    early, late = (2 * problem.pairs.take(2 * owner + (point >> 1)) + (point & 1) for point in (early, late))
    return PointGraph(2 * problem.nodes, early, late, strict == 1, owner)


def _in_context(problem: Problem, edges: PointGraph, whole: bool) -> PointGraph:
    """Some label edges, first, with what is given: all of it, or what concerns their nodes."""
    given = problem.given
    nodes = np.arange(problem.nodes) if whole else distinct(np.concatenate([edges.early, edges.late]) >> 1)
    graph = edges + PointGraph.of_orders(2 * nodes, 2 * nodes + 1)
    return given.with_dates(graph + (given.graph if whole else given.edges_of(nodes))) if given else graph


def cycle_rows(problem: Problem, labels: Ints) -> Rows:
    """Rows that these labels break, each ruling out one cycle. There are none if the labels are satisfiable."""
    graph = _in_context(problem, _label_edges(problem, labels), whole=True)
    tangled = graph.tangled()
    found = _cycles(problem, graph.subgraph(tangled)) if len(tangled) else ()
    cuts = dict.fromkeys(_cut(problem, part, cycle) for part, cycle in found)
    entries = np.array([entry for cut in cuts for entry in cut], dtype=np.int64).reshape(-1, 2)
    return Rows(np.array([len(cut) for cut in cuts], dtype=np.int64), entries[:, 0], entries[:, 1])


def _cycles(problem: Problem, graph: PointGraph) -> Iterator[tuple[PointGraph, list[int]]]:
    """Cycles of a graph whose edges are all tangled, within overlapping windows that widen until some are found.

    In a long document the dates tie all contradictions into one component. Windows find cuts all along it in one
    round, at a cost that grows linearly.
    """
    owned, window, found = int((graph.owner != GIVEN).sum()), _WINDOW, False
    while window < owned and not found:
        for start in range(0, owned - window // 2, window // 2):
            part = _in_context(problem, graph.subgraph(np.arange(start, min(start + window, owned))), whole=False)
            for cycle in part.cycles(_TRIES):
                found = True
                yield part, cycle
        window *= 4
    if not found:
        yield from ((graph, cycle) for cycle in graph.cycles_among(np.arange(len(graph.early)), _TRIES))


def _cut(problem: Problem, graph: PointGraph, cycle: list[int]) -> tuple[tuple[int, int], ...]:
    """Each pair on the cycle, with the labels that would keep it there. One strict edge is all that it needs."""
    needs_strict = not any(graph.strict.item(edge) and graph.owner.item(edge) == GIVEN for edge in cycle)
    sets: dict[int, int] = {}
    for edge in cycle:
        if (pair := graph.owner.item(edge)) != GIVEN:
            second, ends = problem.pairs.item(pair, 1), (graph.early.item(edge), graph.late.item(edge))
            early, late = [2 * (point >> 1 == second) + (point & 1) for point in ends]
            sets[pair] = sets.get(pair, -1) & _implying(problem.scheme, early, late, needs_strict and edge == cycle[0])
    return tuple(sorted(sets.items()))
