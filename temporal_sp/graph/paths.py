"""Shortest chains of edges: the proofs that one point precedes another, or itself."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.runtime.arrays import Floats

_GIVEN_LENGTH = 1e-7
_BATCH = 32
# In edges visited: about two seconds.
CYCLE_WORK = 100_000_000


class Paths:
    """The graph in two layers. A path moves up at its first strict edge, so one that ends up there proves `<`."""

    def __init__(self, graph: PointGraph, lengths: Floats | None = None) -> None:
        size = self.size = graph.size
        lengths = np.where(graph.owner == GIVEN, _GIVEN_LENGTH, 1.0 if lengths is None else lengths)
        early = np.concatenate([graph.early, graph.early + size])
        late = np.concatenate([graph.late + size * graph.strict, graph.late + size])
        shortest_first = np.argsort(np.tile(lengths, 2), kind="stable")
        self._keys, first = np.unique((early * 2 * size + late)[shortest_first], return_index=True)
        used = shortest_first[first]
        self._edges = used % max(len(lengths), 1)
        ends = early[used].astype(np.int32), late[used].astype(np.int32)
        self.matrix = csr_array((lengths[self._edges], ends), (2 * size, 2 * size))

    def between(self, early: int, late: int) -> tuple[list[int], bool] | None:
        """The edges of a shortest proof of `early < late` and True, else of `early <= late` and False, else None."""
        distances, predecessors = dijkstra(self.matrix, indices=early, return_predecessors=True)
        for point in (late + self.size, late):
            if np.isfinite(distances[point]):
                strict, keys = point >= self.size, []
                while point != early:
                    keys.append(int(predecessors[point]) * 2 * self.size + point)
                    point = int(predecessors[point])
                return self._edges[np.searchsorted(self._keys, keys[::-1])].tolist(), strict
        return None


def shortest_cycle(graph: PointGraph, work: int = CYCLE_WORK) -> tuple[list[int], bool]:
    """The edges of a contradiction, if any, and whether the search for one with fewer links ended within `work`."""
    tangled = graph.tangled()
    if not len(tangled):
        return [], True
    points, ends = np.unique(np.stack([graph.early[tangled], graph.late[tangled]]), return_inverse=True)
    early, late = ends.reshape(2, -1)
    paths = Paths(PointGraph(len(points), early, late, graph.strict[tangled], graph.owner[tangled]))
    origins = np.unique(early[graph.strict[tangled]])
    degree = paths.matrix.nnz / paths.size
    best, origin, done = np.inf, 0, 0
    # No contradiction has fewer than two facts.
    while done < len(origins) and best > 2.5 and (work > 0 or not done):
        batch = origins[done : done + _BATCH]
        distances = dijkstra(paths.matrix, indices=batch, limit=best - 0.5)
        around = distances[np.arange(len(batch)), batch + paths.size]
        if around.min() < best:
            best, origin = around.min(), int(batch[around.argmin()])
        work -= int(np.isfinite(distances).sum() * (degree + 4)) + distances.size // 8
        done += len(batch)
    cycle, _ = paths.between(origin, origin) or ([], True)
    return tangled[cycle].tolist(), bool(done == len(origins) or best < 2.5)
