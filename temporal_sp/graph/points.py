"""A set of links as a directed graph on end points. It is satisfiable unless a strict edge lies on a cycle."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from temporal_sp.graph.closure import Edge
from temporal_sp.runtime.arrays import Bools, Ints, distinct

GIVEN = -1
_GIVEN_LENGTH = 1e-6


@dataclass(frozen=True)
class PointGraph:
    """Edges `early[k] < late[k]` (`<=` unless `strict[k]`). Node n has the points 2n (start) and 2n + 1 (end).

    `owner[k]` numbers the link that an edge comes from, or is GIVEN for one that is not in question.
    """

    size: int
    early: Ints
    late: Ints
    strict: Bools
    owner: Ints

    @classmethod
    def of_rows(cls, size: int, rows: Iterable[tuple[int, int, bool, int]]) -> "PointGraph":
        early, late, strict, owner = np.array(list(rows), dtype=np.int64).reshape(-1, 4).T
        return cls(size, early, late, strict.astype(bool), owner)

    @classmethod
    def of_intervals(cls, nodes: int) -> "PointGraph":
        """Every node starts before it ends."""
        return cls.of_orders(2 * np.arange(nodes), 2 * np.arange(nodes) + 1)

    @classmethod
    def of_orders(cls, early: Ints, late: Ints) -> "PointGraph":
        """Strict edges that are GIVEN, each to a point with a higher number."""
        return cls(
            int(late.max(initial=-1)) + 1, early, late, np.ones(len(early), dtype=bool), np.full(len(early), GIVEN)
        )

    @classmethod
    def of_edges(cls, edges: Iterable[Edge], numbers: dict[Hashable, int] | None = None) -> "PointGraph":
        """The graph of some links, owned by their positions."""
        return cls.of_owned_edges(enumerate(edges), {} if numbers is None else numbers)

    @classmethod
    def of_owned_edges(cls, edges: Iterable[tuple[int, Edge]], numbers: dict[Hashable, int]) -> "PointGraph":
        """Nodes missing from `numbers` are added to it."""
        rows = []
        for position, (source, target, relation) in edges:
            first = 2 * numbers.setdefault(source, len(numbers))
            second = 2 * numbers.setdefault(target, len(numbers))
            points = (first, first + 1, second, second + 1)
            rows += [(points[early], points[late], strict, position) for early, late, strict in relation.orders]
        return cls.of_intervals(len(numbers)) + cls.of_rows(0, rows)

    def __add__(self, other: "PointGraph") -> "PointGraph":
        return PointGraph(
            max(self.size, other.size),
            np.concatenate([self.early, other.early]),
            np.concatenate([self.late, other.late]),
            np.concatenate([self.strict, other.strict]),
            np.concatenate([self.owner, other.owner]),
        )

    def subgraph(self, edges: Ints | Bools) -> "PointGraph":
        return PointGraph(self.size, self.early[edges], self.late[edges], self.strict[edges], self.owner[edges])

    def components(self) -> Ints:
        """A number for each point; points that can reach each other share one."""
        # SciPy's search for strong components needs each edge once.
        early, late = np.divmod(distinct(self.early * self.size + self.late), self.size)
        offsets = np.searchsorted(early, np.arange(self.size + 1))
        matrix = csr_array((np.ones(len(late)), late.astype(np.int32), offsets.astype(np.int32)), (self.size,) * 2)
        return connected_components(matrix, connection="strong")[1]

    def tangled(self) -> Ints:
        """The edges inside the strong components that hold a contradiction. Empty if the graph is satisfiable."""
        if not len(self.early):
            return self.early
        if self.size > 4 * len(self.early):
            # A small part of a large graph should cost only its own size.
            points, ends = np.unique(np.stack([self.early, self.late]), return_inverse=True)
            early, late = ends.reshape(2, -1)
            return PointGraph(len(points), early, late, self.strict, self.owner).tangled()
        component = self.components()
        of_edge = component[self.early]
        inside = of_edge == component[self.late]
        contradictory = np.zeros(self.size, dtype=bool)
        contradictory[of_edge[inside & self.strict]] = True
        return np.flatnonzero(inside & contradictory[of_edge])

    def cycles(self, tries: int | None = None) -> list[list[int]]:
        """Contradictions, as lists of edge numbers that begin with a strict edge, those with fewest links first.

        Each is the shortest cycle through one strict edge. With `tries`, only that many edges are tried, spread
        evenly; without, all are, so the first cycle is a shortest one.
        """
        return self.cycles_among(self.tangled(), tries)

    def cycles_among(self, edges: Ints, tries: int | None) -> list[list[int]]:
        """As `cycles`, for a caller that knows the tangled edges."""
        if not len(edges):
            return []
        points, ends = np.unique(np.stack([self.early[edges], self.late[edges]]), return_inverse=True)
        early, late = ends.reshape(2, -1)
        length = np.where(self.owner[edges] == GIVEN, _GIVEN_LENGTH, 1.0)
        longest_first = np.argsort(-length, kind="stable").tolist()
        steps = list(zip(early.tolist(), late.tolist(), strict=True))
        shortest = {steps[edge]: edge for edge in longest_first}
        used = np.fromiter(shortest.values(), dtype=np.int64)
        used = used[np.lexsort((late[used], early[used]))]
        offsets = early[used].searchsorted(np.arange(len(points) + 1)).astype(np.int32)
        matrix = csr_array((length[used], late[used].astype(np.int32), offsets), (len(points),) * 2)
        seeds = np.flatnonzero(self.strict[edges])
        if tries is not None and len(seeds) > tries:
            seeds = seeds[np.linspace(0, len(seeds) - 1, tries).astype(int)]
        found: dict[frozenset[int], tuple[float, list[int]]] = {}
        for batch in (seeds[start : start + 256] for start in range(0, len(seeds), 256)):
            distances, predecessors = dijkstra(matrix, indices=late[batch], return_predecessors=True)
            for seed, distance, predecessor in zip(batch.tolist(), distances, predecessors, strict=True):
                point, origin = steps[seed]
                total, path = distance[point] + length[seed], []
                while point != origin:
                    previous = predecessor.item(point)
                    path.append(shortest[previous, point])
                    point = previous
                cycle = edges[[seed, *reversed(path)]].tolist()
                found.setdefault(frozenset(cycle), (total, cycle))
        return [cycle for _, cycle in sorted(found.values())]


def satisfiable(edges: Iterable[Edge]) -> bool:
    """Whether some time line satisfies all the links. Takes linear time."""
    return not len(PointGraph.of_edges(edges).tangled())
