"""Tables from which the best chain of links between two events is read off, a step at a time, with no search."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from temporal_sp.document.network import SURE, link_graph
from temporal_sp.document.records import Document, Link
from temporal_sp.graph.points import PointGraph
from temporal_sp.runtime.arrays import Bools, Floats, Ints

# Chains are sought between events that stand so many slots apart: the first of these that keeps within the runs.
REACHES = (512, 128, 32, 8)
MAX_RUNS = 300_000
NO_STEP = -1
_BLOCK = 128


def _length(link: Link) -> float:
    """A short chain reads best, but any chain of sure links beats one with a guess in it."""
    if link.origin != "model":
        return 0.9
    doubt = 1 - (link.confidence or 0)
    return 1 + 20 * doubt if (link.confidence or 0) >= SURE else 1e5 * (10 * doubt) ** 3


def lengths_of(document: Document, graph: PointGraph) -> Floats:
    """For each edge of the document's network."""
    return np.array([*map(_length, document.links), *[1.0] * len(document.nodes), 1e-3])[graph.owner]


class Edges:
    """A graph as a matrix, which has the shortest of the edges between two points."""

    def __init__(self, graph: PointGraph, lengths: Floats) -> None:
        self._size, shortest_first = graph.size, np.argsort(lengths, kind="stable")
        self._keys, first = np.unique((graph.early * graph.size + graph.late)[shortest_first], return_index=True)
        self._used = shortest_first[first]
        ends = graph.early[self._used].astype(np.int32), graph.late[self._used].astype(np.int32)
        self.matrix = csr_array((lengths[self._used], ends), (graph.size, graph.size))

    def between(self, early: Ints, late: Ints) -> Ints:
        return self._used[np.searchsorted(self._keys, early.astype(np.int64) * self._size + late)]


@dataclass(frozen=True)
class NextSteps:
    """Events that links connect have consecutive `slots`, and the same `groups` number.

    `runs[point]` is `[slot, edge, slot, edge, ...]`: from each of those slots on, the edge of `graph` to take from that
    point towards the start of the event in the slot, or NO_STEP. It holds for slots at most `reach` beyond the point's.
    """

    graph: PointGraph
    slots: list[int]
    groups: list[int]
    runs: dict[int, list[int]]
    reach: int


def next_steps(document: Document, wanted: Bools) -> NextSteps:
    """Towards the `wanted` events of a document that has only events, in an order of their starts."""
    graph, count = link_graph(document), len(document.nodes)
    ends = (graph.early // 2).astype(np.int32), (graph.late // 2).astype(np.int32)
    groups = connected_components(csr_array((np.ones(len(graph.owner)), ends), (count, count)), False)[1]
    events = np.argsort(groups, kind="stable")
    backwards = Edges(
        PointGraph(graph.size, graph.late, graph.early, graph.strict, graph.owner), lengths_of(document, graph)
    )
    targets = (wanted & (np.bincount(groups, wanted)[groups] > 1))[events] if count else wanted
    for reach in REACHES:
        runs = _runs(backwards, events, groups[events], targets, reach)
        if sum(map(len, runs.values())) <= 2 * MAX_RUNS:
            break
    return NextSteps(graph, np.argsort(events).tolist(), groups.tolist(), runs, reach)


def _runs(backwards: Edges, events: Ints, groups: Ints, targets: Bools, reach: int) -> dict[int, list[int]]:
    """One search back from each target, among the slots around it. All but `backwards` goes by slot."""
    runs: dict[int, list[int]] = {}
    last = np.full(2 * len(events), NO_STEP)
    for first in range(0, len(events), _BLOCK):
        if not len(slots := first + np.flatnonzero(targets[first : first + _BLOCK])):
            continue
        # An event that starts together with a target may stand after it.
        low = max(slots[0] - reach, int(np.searchsorted(groups, groups[slots[0]])))
        points = (2 * events[low : slots[-1] + 1 + reach, None] + np.arange(2)).ravel().astype(np.int64)
        onward = dijkstra(backwards.matrix[points][:, points], indices=2 * (slots - low), return_predecessors=True)[1]
        steps, (rows, columns) = np.full(onward.shape, NO_STEP), np.nonzero(onward >= 0)
        steps[rows, columns] = backwards.between(points[onward[rows, columns]], points[columns])
        columns, rows = np.nonzero((steps != np.vstack([last[points], steps[:-1]])).T)
        for point, *run in np.stack([points[columns], slots[rows], steps[rows, columns]], axis=1).tolist():
            runs.setdefault(point, []).extend(run)
        last[points] = steps[-1]
    return runs
