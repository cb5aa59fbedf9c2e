"""Temporal awareness to the digit of the official TempEval-3 scorer, for comparing with published figures.

That scorer reasons with a Timegraph whose faults miss some inferences and make some false
ones. They are imitated here on purpose, so nothing else should reason with this graph: `graph.closure` is exact.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count

from temporal_sp.evaluation.timegraph_search import Chains, Place
from temporal_sp.graph.closure import Edge
from temporal_sp.graph.relations import Label, Relation

# A node, and 0 for its start or 1 for its end.
_Name = tuple[Hashable, int]

_ORIGIN, _STEP = 100_000, 1000
_DURING = {Relation.DURING, Relation.DURING_INV}
_NOT_TIMEML = {Relation.VAGUE, Relation.STARTS_BEFORE, Relation.STARTS_AFTER, Relation.STARTS_WITH}


class _Outcome(Enum):
    IMPLIED = auto()
    NEW = auto()
    CONFLICT = auto()


@dataclass(slots=True)
class _Point:
    """`below` and `above` name its neighbours. None is *open*, which an empty set is not. Names may share a point."""

    place: Place
    below: frozenset[_Name] | None
    above: frozenset[_Name] | None


def _names(*names: _Name) -> frozenset[_Name]:
    return frozenset(names)


def _with(names: frozenset[_Name] | None, name: _Name) -> frozenset[_Name]:
    return _names(name, *(names or ()))


class Timegraph:
    """One side's links. `counted` holds those that the earlier ones did not imply."""

    def __init__(self, edges: Sequence[Edge]) -> None:
        self.points: dict[_Name, _Point] = {}
        self.chains = Chains()
        self.chain_numbers = count()
        links = dict.fromkeys((x, y, Relation.SIMULTANEOUS if label in _DURING else label) for x, y, label in edges)
        self._stated = {*links, *((y, x, label.converse) for x, y, label in links)}
        self.counted = [link for link in links if self._add(*link) is not _Outcome.IMPLIED]

    def verifies(self, edge: Edge) -> bool:
        known = (edge[0], 0) in self.points and (edge[1], 0) in self.points
        return edge in self._stated or (known and self._test(*edge) is _Outcome.IMPLIED)

    def _add(self, x: Hashable, y: Hashable, label: Label) -> _Outcome:
        if label in _NOT_TIMEML or (x == y and label not in (Relation.SIMULTANEOUS, Relation.IDENTITY)):
            return _Outcome.CONFLICT
        match (x, 0) in self.points, (y, 0) in self.points:
            case False, False:
                self._place_both(x, y, label)
            case False, True:
                _Placement(self, x, y).make(label)
            case True, False:
                _Placement(self, y, x).make(label.converse)
            case _:
                outcome = self._test(x, y, label)
                if outcome is _Outcome.NEW:
                    places = self._places(x, y)
                    for early, late, _ in label.orders:
                        self.chains.add_edge(places[early], places[late])
                return outcome
        return _Outcome.NEW

    def _places(self, x: Hashable, y: Hashable) -> list[Place]:
        return [self.points[node, end].place for node in (x, y) for end in (0, 1)]

    def _test(self, x: Hashable, y: Hashable, label: Label) -> _Outcome:
        # Fault: BEGINS is never inferred, nor added between known nodes.
        if label is Relation.BEGINS or label in _NOT_TIMEML:
            return _Outcome.CONFLICT
        places, outcome = self._places(x, y), _Outcome.IMPLIED
        for early, late, strict in label.orders:
            if not strict and early > late:
                continue  # The second half of an equality.
            ways = self._reaches(places[early], places[late]), self._reaches(places[late], places[early])
            if not any(ways):
                outcome = _Outcome.NEW
            elif ways != (True, not strict):
                return _Outcome.CONFLICT
        return outcome

    def _reaches(self, source: Place, target: Place) -> bool:
        if source.chain == target.chain:
            return source.position <= target.position
        return self.chains.reaches(source, target)

    def _place_both(self, x: Hashable, y: Hashable, label: Label) -> None:
        """All four points go on a new chain, a step apart unless they are equal."""
        ranks = [0, 1, 0, 1]
        for _ in ranks:
            for early, late, strict in ((0, 1, True), (2, 3, True), *label.orders):
                ranks[late] = max(ranks[late], ranks[early] + strict)
        chain = next(self.chain_numbers)
        ranked = list(zip([(x, 0), (x, 1), (y, 0), (y, 1)], ranks, strict=True))
        for name, rank in ranked:
            below, above = (frozenset(other for other, at in ranked if at == rank + step) for step in (-1, 1))
            self.points[name] = _Point(Place(chain, _ORIGIN + rank * _STEP), below or None, above or None)


class _Placement:
    """Puts a new node X beside a known node Y, whose points are `start` and `end`."""

    def __init__(self, graph: Timegraph, x: Hashable, y: Hashable) -> None:
        self.graph = graph
        self.xs, self.xe, self.ys, self.ye = (x, 0), (x, 1), (y, 0), (y, 1)
        self.start, self.end = graph.points[self.ys], graph.points[self.ye]
        (self.start_chain, self.low), (self.end_chain, self.high) = self.start.place, self.end.place
        self.new_chain = next(graph.chain_numbers)
        self.middle = self.low + (self.high - self.low) // 2
        self.one_chain = self.start_chain == self.end_chain
        self.tight = self.one_chain and self.ye in (self.start.above or ()) and self.ys in (self.end.below or ())

    def make(self, label: Label) -> None:
        {
            Relation.BEFORE: self._before,
            Relation.AFTER: self._after,
            Relation.INCLUDES: self._includes,
            Relation.IS_INCLUDED: self._is_included,
            Relation.SIMULTANEOUS: self._simultaneous,
            Relation.IDENTITY: self._simultaneous,
            Relation.IBEFORE: self._ibefore,
            Relation.IAFTER: self._iafter,
            Relation.BEGINS: self._begins,
            Relation.BEGUN_BY: self._begun_by,
            Relation.ENDS: self._ends,
            Relation.ENDED_BY: self._ended_by,
        }[Relation(label)]()

    def _put(
        self, name: _Name, chain: int, position: int, below: frozenset[_Name] | None, above: frozenset[_Name] | None
    ) -> None:
        self.graph.points[name] = _Point(Place(chain, position), below, above)

    def _share(self, name: _Name, point: _Point) -> None:
        self.graph.points[name] = point

    def _join(self, source: _Name, target: _Name) -> None:
        """An edge. One within a chain has no effect."""
        self.graph.chains.add_edge(self.graph.points[source].place, self.graph.points[target].place)

    def _before(self) -> None:
        chain = self.start_chain if self.start.below is None else self.new_chain
        # The main fault: the position is -1000, wherever Y lies.
        self._put(self.xs, chain, -_STEP, None, _names(self.xe))
        self._put(self.xe, chain, self.low - _STEP, _names(self.xs), _names(self.ys))
        self._join(self.xe, self.ys)
        self.start.below = _with(self.start.below, self.xe)

    def _after(self) -> None:
        chain = self.end_chain if self.end.above is None else self.new_chain
        self._put(self.xs, chain, self.high + _STEP, _names(self.ye), _names(self.xe))
        self._put(self.xe, chain, self.high + 2 * _STEP, _names(self.xs), None)
        self._join(self.ye, self.xs)
        self.end.above = _with(self.end.above, self.xs)

    def _includes(self) -> None:
        if self.start.below is None and self.end.above is None:
            self._start_earlier()
            self._end_later()
            return
        self._put(self.xs, self.new_chain, self.low - _STEP, None, _names())
        self._put(self.xe, self.new_chain, self.high + _STEP, _names(self.xs), None)
        self._join(self.xs, self.ys)
        self._join(self.ye, self.xe)

    def _is_included(self) -> None:
        first, second = (self.low + thirds * (self.high - self.low) // 3 for thirds in (1, 2))
        if self.tight:
            self._put(self.xs, self.start_chain, first, _names(self.ys), _names(self.xe))
            self._put(self.xe, self.start_chain, second, _names(self.xs), _names(self.ye))
            self.start.above = _names(self.xs)
            return
        self._put(self.xs, self.new_chain, first, None, _names(self.xe))
        self._put(self.xe, self.new_chain, second, _names(self.xs), None)
        self._join(self.ys, self.xs)
        self._join(self.xe, self.ye)

    def _simultaneous(self) -> None:
        self._share(self.xs, self.start)
        self._share(self.xe, self.end)

    def _ibefore(self) -> None:
        chain = self.start_chain if self.start.below is None else self.new_chain
        self.start.below = _with(self.start.below, self.xs)
        self.end.below = _with(self.end.below, self.xe)
        self._put(self.xs, chain, self.low - _STEP, None, _names(self.xe, self.ys))
        self._put(self.xe, self.start_chain, self.low, self.start.below, self.start.above)
        self._join(self.xs, self.xe)

    def _iafter(self) -> None:
        is_open = self.end.above is None
        self.start.above = _with(self.start.above, self.xs)
        self.end.above = _with(self.end.above, self.xe)
        chain = self.end_chain if is_open else self.new_chain
        self._put(self.xe, chain, self.high + _STEP, _names(self.xs, self.ye), None)
        if is_open:
            self._put(self.xs, chain, self.high, self.end.below, _names(self.xe))
        else:
            self._share(self.xs, self.end)
            self._join(self.ye, self.xe)

    def _begins(self) -> None:
        self._share(self.xs, self.start)
        if self.tight:
            self._put(self.xe, self.start_chain, self.middle, _names(self.xs, self.ys), _names(self.ye))
            self.start.above = _with(self.start.above, self.xe) - {self.ye}
            self.end.below = _with(self.end.below, self.xe) - {self.ys}
        else:
            self._inside(self.xe)

    def _begun_by(self) -> None:
        self._share(self.xs, self.start)
        if self.end.above is None and self.one_chain:
            self.end.below = _with(self.end.below, self.xs)
        self._end_later()

    def _ends(self) -> None:
        if self.tight:
            self._put(self.xs, self.start_chain, self.middle, _names(self.ys), _names(self.xe))
            self._put(self.xe, self.start_chain, self.high, _names(self.xs), self.end.above)
            self.start.above = self.end.below = _names(self.xs)
        else:
            self._share(self.xe, self.end)
            self._inside(self.xs)

    def _ended_by(self) -> None:
        if self.start.below is None and self.one_chain:
            self._put(self.xe, self.end_chain, self.high, self.end.below, self.end.above)
            self.start.above = _with(self.start.above, self.xe)
        else:
            self._share(self.xe, self.end)
        self._start_earlier()

    def _start_earlier(self) -> None:
        if self.start.below is None:
            self._put(self.xs, self.start_chain, self.low - _STEP, None, _names(self.ys))
            self.start.below = _names(self.xs)
        else:
            self._put(self.xs, self.new_chain, self.low - _STEP, None, None)
            self._join(self.xs, self.ys)

    def _end_later(self) -> None:
        if self.end.above is None:
            self._put(self.xe, self.end_chain, self.high + _STEP, _names(self.ye), None)
            self.end.above = _names(self.xe)
        else:
            self._put(self.xe, self.new_chain, self.high + _STEP, None, None)
            self._join(self.ye, self.xe)

    def _inside(self, name: _Name) -> None:
        if self.start.above is None:
            self._put(name, self.start_chain, self.low + _STEP, _names(self.ys), None)
            self.start.above = _names(name)
            self._join(name, self.ye)
        elif self.end.below is None:
            self._put(name, self.end_chain, self.high - _STEP, _names(), _names(self.ye))
            self.end.below = _names(name)
            self._join(self.ys, name)
        else:
            self._put(name, self.new_chain, self.middle, _names(), _names())
            self._join(self.ys, name)
            self._join(name, self.ye)
