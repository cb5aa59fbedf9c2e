"""A consistent labelling without a proof of optimality, for when the solver reaches its limit."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from temporal_sp.graph.closure import Closure
from temporal_sp.inference.cycles import cycle_rows
from temporal_sp.inference.given import Given
from temporal_sp.inference.problem import Problem
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import TspError

_BLOCK = 60


def best_effort(problem: Problem, scores: Floats, shares: Floats | None = None) -> Ints:
    """The best of the greedy passes, one led by the scores and one by the solver's last solution, `shares`."""
    allowed = np.isfinite(scores)
    size = np.abs(scores[allowed]).max() or 1.0
    guides = [scores] if shares is None else [shares + 0.001 * scores / size, scores]
    results = [problem.answer(scores, greedy_labels(problem, guide)) for guide in guides]
    if max(result.objective for result in results) == -np.inf:
        # With vague ruled out, a pass can leave two intervals overlapping, for which there is no label.
        # One that prefers before and after never does.
        ordered = scores / size + 3 * (problem.scheme.allen[:, 0] | problem.scheme.allen[:, -1])
        results.append(problem.answer(scores, greedy_labels(problem, ordered)))
    best = max(results, key=lambda result: result.objective)
    if best.objective == -np.inf:
        raise TspError("the solver found no labelling within its limit that avoids the ruled-out labels; raise it")
    return best.labels


def greedy_labels(problem: Problem, guide: Floats) -> Ints:
    """Give each pair, surest first, its best label that agrees with those before it.

    The pairs go in blocks of nodes, and the closure forgets a node once its pairs are done, so the cost is linear
    where pairs join nearby nodes.
    """
    scheme, pairs = problem.scheme, problem.pairs
    frontier = _Frontier(problem.given)
    closure = frontier.closure
    labels = np.full(len(pairs), scheme.vague)
    preferences = np.argsort(-guide, axis=1, kind="stable")
    top = np.take_along_axis(guide, preferences[:, :2], axis=1)
    sureness = top[:, 0] - top[:, 1]
    for first in range(0, problem.nodes, _BLOCK):
        low, high = np.searchsorted(pairs[:, 0], [first, first + _BLOCK])
        frontier.enter({*range(first, min(first + _BLOCK, problem.nodes)), *pairs[low:high].ravel().tolist()})
        block = low + np.argsort(-sureness[low:high], kind="stable")
        for pair, (i, j), choices in zip(
            block.tolist(), pairs[block].tolist(), preferences[block].tolist(), strict=True
        ):
            usable = (label for label in choices if guide[pair, label] > -np.inf)
            labels[pair] = next((label for label in usable if closure.add(i, j, scheme.labels[label])), scheme.vague)
        frontier.leave(range(first, first + _BLOCK))
    return filled_in(problem, _withdrawn(problem, labels, guide) if problem.given else labels)


def _withdrawn(problem: Problem, labels: Ints, guide: Floats) -> Ints:
    """Make vague the labels that go against a chain of kept links which ran too far ahead for the frontier to see."""
    settled = np.isfinite(guide).sum(axis=1) == 1
    labels[settled] = guide[settled].argmax(axis=1)
    while len(pairs := cycle_rows(problem, labels).pairs):
        labels[pairs if settled[pairs].all() else pairs[~settled[pairs]]] = problem.scheme.vague
    return labels


class _Frontier:
    """The closure over the nodes that are in play, and over just those dates that bound them."""

    def __init__(self, given: Given | None) -> None:
        self.closure, self._given = Closure(), given
        self._nodes: set[int] = set()
        self._entered: set[int] = set()
        self._dates: list[int] = []

    def enter(self, nodes: set[int]) -> None:
        """A node brings its dates, and its kept links to later nodes, which are in play from then on."""
        new = sorted(nodes - self._entered)
        self._entered.update(new)
        self._nodes.update(new)
        if not self._given:
            return
        edges = self._given.edges_of(np.array(new, dtype=np.int64))
        points = np.concatenate([edges.early, edges.late])
        is_date = points >= 2 * self._given.nodes
        self._nodes.update((points[~is_date] >> 1).tolist())
        for date in sorted(set(points[is_date].tolist()).difference(self._dates)):
            insort(self._dates, date)
            place = self._dates.index(date)
            marks, first = self._given.calendar.marks, self._given.calendar.first
            for early, late in pairwise(self._dates[max(place - 1, 0) : place + 2]):
                strict = marks[early - first].instant < marks[late - first].instant
                self.closure.order(self._point(early), self._point(late), strict)
        for early, late, strict in zip(edges.early.tolist(), edges.late.tolist(), edges.strict.tolist(), strict=True):
            # Labels chosen before a kept link came into play may go against it. They are withdrawn at the end.
            if not self.closure.precedes(self._point(late), self._point(early), not strict):
                self.closure.order(self._point(early), self._point(late), strict)

    def leave(self, nodes: Iterable[int]) -> None:
        """A date may go once it is no point's nearest bound: if it comes back, the chain restores all that it meant."""
        done = self._nodes.intersection(nodes)
        self._nodes -= done
        dates, bounds = list(map(self._point, self._dates)), set[int]()
        for point in (self.closure.point(node, end) for node in self._nodes for end in (0, 1)):
            bounds.update(self._nearest(dates, point))
        self.closure.forget([*done, *(date for place, date in enumerate(self._dates) if place not in bounds)])
        self._dates = [date for place, date in enumerate(self._dates) if place in bounds]

    def _nearest(self, dates: list[int], point: int) -> tuple[int, int]:
        """The places of the last date known to be at or before a point, and of the first at or after it."""
        below = bisect_left(dates, True, key=lambda date: not self.closure.precedes(date, point, False))
        return below - 1, bisect_left(dates, True, key=lambda date: self.closure.precedes(point, date, False))

    def _point(self, point: int) -> int:
        """To the closure, a date is the start of a node of its own."""
        is_date = self._given and point >= self._given.calendar.first
        return self.closure.point(point, 0) if is_date else self.closure.point(point >> 1, point & 1)


def filled_in(problem: Problem, labels: Ints) -> Ints:
    """Replace vague wherever a triangle's other two sides entail a label, which is all that can still be broken."""
    while len(broken := problem.broken(labels)):
        triangles = problem.triangles[:, broken]
        sides = labels[triangles]
        for side in range(3):
            vague = sides[side] == problem.scheme.vague
            others = np.delete(sides[:, vague], side, axis=0)
            labels[triangles[side, vague]] = problem.scheme.third_side[side][tuple(others)]
    return labels
