"""Sound and complete reasoning over `<` and `<=` on end points, one link at a time."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator

from temporal_sp.graph.meanings import Order, allen_set
from temporal_sp.graph.relations import Label, Relation

Edge = tuple[Hashable, Hashable, Label]
_ACROSS = [(a, b) for a in range(4) for b in range(4) if a >> 1 != b >> 1]


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class Orders(ABC):
    """Reasoning about links, for any way of knowing the order of their end points."""

    @abstractmethod
    def point(self, node: Hashable, end: int) -> int:
        """The number of a node's start (`end` 0) or end (1)."""

    @abstractmethod
    def precedes(self, early: int, late: int, strict: bool) -> bool:
        """Whether `early < late` (or `<=`) follows, for two point numbers."""

    @abstractmethod
    def order(self, early: int, late: int, strict: bool) -> None:
        """Record `early < late` (or `<=`). The caller knows that it contradicts nothing."""

    def _points(self, source: Hashable, target: Hashable) -> tuple[int, int, int, int]:
        first, second = self.point(source, 0), self.point(target, 0)
        return first, first + 1, second, second + 1

    def entails(self, source: Hashable, target: Hashable, relation: Label) -> bool:
        """Whether the link holds on every time line that satisfies the graph."""
        points = self._points(source, target)
        return all(self.precedes(points[early], points[late], strict) for early, late, strict in relation.orders)

    def allows(self, source: Hashable, target: Hashable, relation: Label) -> bool:
        """Whether the link holds on some time line that satisfies the graph.

        Testing its conditions one by one is enough: a cycle through two of them would pass from an end to a start
        of the same interval, or contain a shorter cycle through one.
        """
        points = self._points(source, target)
        return not any(
            self.precedes(points[late], points[early], not strict) for early, late, strict in relation.orders
        )

    def add(self, source: Hashable, target: Hashable, relation: Label) -> bool:
        """Add the link and return True or, if it contradicts the graph, change nothing and return False."""
        if not self.allows(source, target, relation):
            return False
        points = self._points(source, target)
        for early, late, strict in relation.orders:
            self.order(points[early], points[late], strict)
        return True

    def possible(self, source: Hashable, target: Hashable) -> int:
        """The set of Allen's relations that the pair may still have."""
        points = self._points(source, target)
        known = (
            Order(a, b, self.precedes(points[a], points[b], True))
            for a, b in _ACROSS
            if self.precedes(points[a], points[b], False)
        )
        return allen_set(tuple(known))

    def relation(self, source: Hashable, target: Hashable, among: Iterable[Label]) -> Label:
        """The first of `among` that follows, else VAGUE."""
        return next((relation for relation in among if self.entails(source, target, relation)), Relation.VAGUE)


class Closure(Orders):
    """Everything that follows from the links added so far, which are always satisfiable.

    Each end point keeps four bit sets: the points at or after it, strictly after it, at or before it and strictly
    before it. A query is a few bit tests; a new link touches only the points that learn something from it.
    """

    def __init__(self, edges: Iterable[Edge] = ()) -> None:
        """Start from `edges`, leaving out each that contradicts earlier ones."""
        self._starts: dict[Hashable, int] = {}
        self._free: list[int] = []
        self._from: list[int] = []
        self._after: list[int] = []
        self._until: list[int] = []
        self._before: list[int] = []
        for source, target, relation in edges:
            self.add(source, target, relation)

    def point(self, node: Hashable, end: int) -> int:
        start = self._starts.get(node)
        if start is None:
            if self._free:
                start = self._free.pop()
            else:
                start = len(self._from)
                for table in (self._from, self._after, self._until, self._before):
                    table += (0, 0)
            self._starts[node] = start
            first, second = 1 << start, 2 << start
            self._from[start : start + 2] = first | second, second
            self._after[start : start + 2] = second, 0
            self._until[start : start + 2] = first, first | second
            self._before[start : start + 2] = 0, first
        return start + end

    def precedes(self, early: int, late: int, strict: bool) -> bool:
        return bool((self._after if strict else self._from)[early] >> late & 1)

    def order(self, early: int, late: int, strict: bool) -> None:
        if self.precedes(early, late, strict):
            return
        earlier, strictly_earlier = self._until[early], self._before[early]
        later, strictly_later = self._from[late], self._after[late]
        learn_later = earlier & ~self._before[late]
        learn_earlier = later & ~self._after[early]
        for point in _bits(learn_later):
            self._from[point] |= later
            self._after[point] |= later if strict or strictly_earlier >> point & 1 else strictly_later
        for point in _bits(learn_earlier):
            self._until[point] |= earlier
            self._before[point] |= earlier if strict or strictly_later >> point & 1 else strictly_earlier

    def forget(self, nodes: Iterable[Hashable]) -> None:
        """Drop nodes that will not be asked about again. What they implied for the others stays."""
        dropped = [self._starts.pop(node) for node in nodes if node in self._starts]
        self._free += dropped
        keep = ~sum(3 << start for start in dropped)
        for table in (self._from, self._after, self._until, self._before):
            table[:] = [mask & keep for mask in table]


def reduction(edges: Iterable[Edge], closure: Orders) -> list[Edge]:
    """The links that earlier ones do not imply, which go into `closure`. One that contradicts earlier ones stays.

    This is the greedy pass of temporal awareness: it depends on the order of the links and need not be minimal.
    """
    kept = []
    for edge in edges:
        if not closure.entails(*edge):
            closure.add(*edge)
            kept.append(edge)
    return kept
