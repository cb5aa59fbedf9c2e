"""Labels from one placing of all the nodes on a line: a ranking, then local moves. It proves nothing.

Where scores are dense and noisy, as a language model's votes are, no single pair can be trusted. A greedy pass builds
on its first mistakes, while a node's place here rests on all its pairs at once.
"""

from itertools import combinations_with_replacement

import numpy as np

from temporal_sp.graph.meanings import ALLEN, arrangement
from temporal_sp.inference.greedy import filled_in
from temporal_sp.inference.problem import Problem
from temporal_sp.inference.ranking import fit_positions, improved_ranks
from temporal_sp.runtime.arrays import Floats, Ints

# A node is tried in at most so many slots, and a large problem gets fewer passes than a small one.
_SLOTS, _PASSES, _MOVES = 400, 12, 3000
_GAIN = 1e-6


def _zone_relations() -> Ints:
    """[5, 5]: x's relation to y, by where x starts and ends: before y, at its start, inside, at its end, after it."""
    relations = np.zeros((5, 5), dtype=np.int64)
    for start, end in combinations_with_replacement(range(5), 2):
        if start < end or start % 2 == 0:
            relations[start, end] = ALLEN.index(arrangement((2 * start, 2 * end + (start == end), 2, 6)))
    return relations


_RELATIONS = _zone_relations()


def placed_labels(problem: Problem, scores: Floats) -> Ints:
    """Labels that one time line satisfies. They may break what is given, or be ruled out."""
    scheme, allowed = problem.scheme, np.isfinite(scores)
    loss = scores.max(axis=1, keepdims=True) - scores
    # Between -1 and 0, and a label that is ruled out costs more than all of a node's other pairs can give.
    worth = np.where(allowed, -loss / (loss[allowed].max() or 1.0), -float(problem.nodes))
    covers = np.where(scheme.allen, 0, -np.inf)
    # Vague fits any relation, but only until a triangle entails a label. So it is tried both ways.
    strict = np.vstack([covers[:-1], np.where(scheme.allen[:-1].any(axis=0), -np.inf, 0)])
    found = []
    for fits in (strict, covers) if (worth[:, -1] > worth[:, :-1].min(axis=1)).any() else (strict,):
        gains = np.column_stack([(worth + column).max(axis=1) for column in fits.T])
        x, y = _improved(_ranked(problem, gains), problem.pairs, gains)[problem.pairs.T]
        zones = 2 + np.sign(x - y[:, :1]) + np.sign(x - y[:, 1:])
        found.append(filled_in(problem, (worth + covers.T[_RELATIONS[tuple(zones.T)]]).argmax(axis=1)))
    return max(found, key=lambda labels: worth[np.arange(len(labels)), labels].sum())


def _ranked(problem: Problem, gains: Floats) -> Floats:
    """[nodes, 2]: intervals one after another. Allen's relations run from "before" to "after"."""
    lead = gains[:, 0] - gains[:, -1]
    weights = np.abs(lead).clip(max=2)
    positions = fit_positions(problem.nodes, problem.pairs, (lead > 0) * 1.0, weights / (weights.mean() or 1.0))
    return 2.0 * improved_ranks(positions, problem.pairs, lead)[:, None] + [0, 1]


def _improved(spans: Floats, pairs: Ints, gains: Floats) -> Ints:
    """Move one interval at a time to where it gains most. `gains` is [pairs, 13]. Returns the end points' ranks."""
    ends = np.concatenate([pairs, pairs[:, ::-1]])
    order = np.argsort(ends[:, 0], kind="stable")
    others, gains = ends[order, 1], np.concatenate([gains, gains[:, ::-1]])[order]
    offsets = np.searchsorted(ends[order, 0], np.arange(len(spans) + 1)).tolist()
    for _ in range(int(np.clip(_MOVES // len(spans), 2, _PASSES))):
        before = spans.copy()
        for node in np.flatnonzero(np.diff(offsets)).tolist():
            own = slice(offsets[node], offsets[node + 1])
            spans[node] = _best_span(spans[node], spans[others[own]], gains[own])
        settled = (spans == before).all()
        spans = np.unique(spans, return_inverse=True)[1].reshape(-1, 2).astype(np.float64)
        if settled:
            break
    return spans.astype(np.int64)


def _best_span(span: Floats, theirs: Floats, gains: Floats) -> Floats:
    """Odd slots are the others' end points, and even ones the gaps around them.

    Over (start slot, end slot), each other node's gain is constant on 5 × 5 blocks. So all spans are scored at once, by
    adding up the steps between blocks.
    """
    points = np.unique(theirs)
    now = np.searchsorted(points, span) + np.searchsorted(points, span, side="right")
    slots = np.arange(2 * len(points) + 1)
    if len(slots) > _SLOTS:
        near = np.abs(slots[:, None] - now).min(axis=1) < _SLOTS // 8
        slots = slots[near | (slots % (2 * (len(slots) // _SLOTS + 1)) == 0)]
    first, last = 2 * np.searchsorted(points, theirs.T) + 1
    edges, size = np.searchsorted(slots, np.column_stack([0 * first, first, first + 1, last, last + 1])), len(slots) + 1
    steps = np.diff(np.diff(gains[:, _RELATIONS], axis=1, prepend=0), axis=2, prepend=0)
    totals = np.bincount((edges[:, :, None] * size + edges[:, None, :]).ravel(), steps.ravel(), size * size)
    totals = totals.reshape(size, size).cumsum(axis=0).cumsum(axis=1)[:-1, :-1]
    totals[slots[:, None] + slots[:, None] % 2 > slots] = -np.inf
    best = np.unravel_index(totals.argmax(), totals.shape)
    if totals[best] < totals[tuple(np.searchsorted(slots, now))] + _GAIN:
        return span
    chosen, fence = slots[list(best)], np.concatenate([points[:1] - 1, points, points[-1:] + 1])
    low, high = fence[chosen // 2], fence[chosen // 2 + 1]
    moved = np.where(chosen % 2, high, low + (high - low) * [1 / 3, 2 / 3])
    # A gap that was split very often in one pass has no room left.
    return moved if moved[0] < moved[1] else span
