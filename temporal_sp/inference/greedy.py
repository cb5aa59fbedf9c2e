"""A consistent labelling without a proof of optimality, for when the solver reaches its limit."""

import numpy as np

from temporal_sp.arrays import Floats, Ints
from temporal_sp.errors import TspError
from temporal_sp.graph.closure import Closure
from temporal_sp.inference.problem import Problem

_BLOCK = 200
_ORDER_LABELS = 2


def best_effort(problem: Problem, scores: Floats, shares: Floats | None = None) -> Ints:
    """The best of the greedy passes, one led by the scores and one by the solver's last solution, `shares`."""
    allowed = np.isfinite(scores)
    size = np.abs(scores[allowed]).max() or 1.0
    guides = [scores] if shares is None else [shares + 0.001 * scores / size, scores]
    results = [problem.answer(scores, greedy_labels(problem, guide)) for guide in guides]
    if max(result.objective for result in results) == -np.inf:
        # With vague ruled out, a pass can leave two intervals overlapping, for which there is no label.
        # One that prefers before and after never does.
        ordered = scores / size + 3 * (np.arange(scores.shape[1]) < _ORDER_LABELS)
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
    closure, anchored = _given_closure(problem)
    labels = np.full(len(pairs), scheme.vague)
    preferences = np.argsort(-guide, axis=1, kind="stable")
    top = np.take_along_axis(guide, preferences[:, :2], axis=1)
    sureness = top[:, 0] - top[:, 1]
    for first in range(0, problem.nodes, _BLOCK):
        low, high = np.searchsorted(pairs[:, 0], [first, first + _BLOCK])
        block = low + np.argsort(-sureness[low:high], kind="stable")
        for pair, (i, j), choices in zip(
            block.tolist(), pairs[block].tolist(), preferences[block].tolist(), strict=True
        ):
            usable = (label for label in choices if guide[pair, label] > -np.inf)
            labels[pair] = next((label for label in usable if closure.add(i, j, scheme.labels[label])), scheme.vague)
        closure.forget(node for node in range(first, first + _BLOCK) if node not in anchored)
    return _fill_in(problem, labels)


def _given_closure(problem: Problem) -> tuple[Closure, set[int]]:
    """The closure of what is given, and the nodes that it mentions. Each anchor point is a node's start."""
    closure, nodes = Closure(), set()
    if given := problem.given:
        for early, late, strict in zip(given.early.tolist(), given.late.tolist(), given.strict.tolist(), strict=True):
            if early >> 1 != late >> 1:
                closure.order(closure.point(*divmod(early, 2)), closure.point(*divmod(late, 2)), strict)
                nodes |= {early >> 1, late >> 1}
    return closure, nodes


def _fill_in(problem: Problem, labels: Ints) -> Ints:
    """Replace vague wherever a triangle's other two sides entail a label, which is all that can still be broken."""
    while len(broken := problem.broken(labels)):
        triangles = problem.triangles[:, broken]
        sides = labels[triangles]
        for side in range(3):
            vague = sides[side] == problem.scheme.vague
            others = np.delete(sides[:, vague], side, axis=0)
            labels[triangles[side, vague]] = np.moveaxis(problem.scheme.table, side, 2)[tuple(others)].argmax(axis=1)
    return labels
