"""The closure of a long document's links, which is searched for each question instead of being stored.

`Closure` knows every pair of points, so its work grows with the square of the nodes. Here a question costs the smaller
of two searches, one from each end, among the points that lie between them in time. The nodes with most links, such as
the creation time, would make that far too many. So each point knows how it stands to these *hubs*, and searches stop
at them.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from heapq import heappop, heappush

from temporal_sp.graph.closure import Closure, Edge, Orders
from temporal_sp.graph.points import PointGraph

# Up to this many nodes, storing the closure is quicker.
_FEW_NODES = 1000
_MOST_HUBS, _LINKS_OF_A_HUB = 16, 100
# A point's marks have a bit for each point of a hub that it reaches, then one for each that it reaches strictly.
_STRICT = 2 * _MOST_HUBS
_WEAK = (1 << _STRICT) - 1


def empty_closure(edges: Sequence[Edge]) -> Orders:
    """One to which any of these links, and no others, may be added."""
    return Closure() if len({node for edge in edges for node in edge[:2]}) <= _FEW_NODES else SearchedClosure(edges)


def closure_of(edges: Sequence[Edge]) -> Orders:
    """As `Closure(edges)`, for a document of any length."""
    closure = empty_closure(edges)
    for edge in edges:
        closure.add(*edge)
    return closure


class _Direction:
    """The graph seen forwards or backwards in time. `places` never fall along its `steps`."""

    def __init__(self, places: list[int], hubs: list[int]) -> None:
        self.places, self.hubs = places, set(hubs)
        self.steps: list[list[tuple[int, bool]]] = [[] for _ in places]
        # For each point, the hubs from which steps lead to it.
        self.marks = [0] * len(places)
        for bit, hub in enumerate(hubs):
            self.marks[hub] = 1 << bit

    def add(self, source: int, target: int, strict: bool) -> None:
        self.steps[source].append((target, strict))
        marks, waiting = self.marks, [(source, target, strict)]
        for source, target, strict in waiting:
            known = marks[source] | (marks[source] & _WEAK) << _STRICT * strict
            if known & ~marks[target]:
                marks[target] |= known
                waiting += [(target, *step) for step in self.steps[target]]

    def search(self, found: dict[int, bool], goal: int, theirs: dict[int, bool]) -> Iterator[bool]:
        """Fill `found` a point at a time, saying whether it has met `theirs`. Each says if the way there is strict."""
        places, limit, waiting = self.places, self.places[goal], [*found]
        for point in waiting:
            so_far = found[point]
            for target, strict in self.steps[point]:
                if places[target] <= limit and target not in self.hubs:
                    strict |= so_far
                    if target in theirs and (strict or theirs[target]):
                        yield True
                    if found.get(target, -1) < strict:
                        found[target] = strict
                        waiting.append(target)
            yield False


class SearchedClosure(Orders):
    """It starts empty. `edges` are the links that may be added, which need not be consistent."""

    def __init__(self, edges: Sequence[Edge]) -> None:
        self._numbers: dict[Hashable, int] = {}
        places = _places(PointGraph.of_edges(edges, self._numbers))
        busiest = Counter(self._numbers[node] for edge in edges for node in edge[:2]).most_common(_MOST_HUBS)
        hubs = [2 * node + end for node, links in busiest if links >= _LINKS_OF_A_HUB for end in (0, 1)]
        self._forwards, self._backwards = _Direction(places, hubs), _Direction([-place for place in places], hubs)
        for start in range(0, len(places), 2):
            self.order(start, start + 1, True)

    def point(self, node: Hashable, end: int) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self._numbers)
            for direction in (self._forwards, self._backwards):
                direction.places += (0, 0)
                direction.marks += (0, 0)
                direction.steps += ([], [])
            self.order(2 * self._numbers[node], 2 * self._numbers[node] + 1, True)
        return 2 * self._numbers[node] + end

    def order(self, early: int, late: int, strict: bool) -> None:
        self._forwards.add(early, late, strict)
        self._backwards.add(late, early, strict)

    def precedes(self, early: int, late: int, strict: bool) -> bool:
        forwards, backwards = self._forwards, self._backwards
        if early == late:
            return not strict
        if forwards.places[early] > forwards.places[late]:
            return False
        above, below = backwards.marks[early], forwards.marks[late]
        if (above >> _STRICT & below or below >> _STRICT & above) if strict else above & below:
            return True
        if early in forwards.hubs or late in forwards.hubs:
            return False
        # Where any way will do, it counts as strict from the start.
        ours, theirs = {early: not strict}, {late: not strict}
        for met in zip(forwards.search(ours, late, theirs), backwards.search(theirs, early, ours), strict=False):
            if True in met:
                return True
        return False


def _places(graph: PointGraph) -> list[int]:
    """For each point, a number that falls along no edge. Points keep their own order as far as the edges allow."""
    components = graph.components()
    firsts = {component: point for point, component in reversed(list(enumerate(components.tolist())))}
    onward: dict[int, list[int]] = {component: [] for component in firsts}
    entering = dict.fromkeys(firsts, 0)
    for early, late in zip(components[graph.early].tolist(), components[graph.late].tolist(), strict=True):
        if early != late:
            onward[early].append(late)
            entering[late] += 1
    ready, places = sorted((firsts[c], c) for c, count in entering.items() if not count), dict[int, int]()
    while ready:
        component = heappop(ready)[1]
        places[component] = len(places)
        for following in onward[component]:
            entering[following] -= 1
            if not entering[following]:
                heappush(ready, (firsts[following], following))
    return [places[component] for component in components.tolist()]
