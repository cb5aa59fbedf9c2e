"""One order of many items from noisy comparisons of pairs: a fit of positions, then local moves."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import cg

from temporal_sp.runtime.arrays import Floats, Ints, probability

_NEWTON_STEPS, _GRADIENT_STEPS, _PRIOR = 6, 40, 0.02
_PASSES, _GOLDEN = 8, (5**0.5 - 1) / 2


def fit_positions(size: int, pairs: Ints, first: Floats, weights: Floats) -> Floats:
    """The positions s of a Bradley-Terry model, in which P(i is before j) = σ(s[j] − s[i]).

    They are the likeliest given `first`, each pair's own probability of that, under a weak pull to 0.
    """
    rows = np.repeat(np.arange(len(pairs)), 2)
    difference = csr_array((np.tile([-1.0, 1.0], len(pairs)), (rows, pairs.ravel())), (len(pairs), size))
    positions = np.zeros(size)
    for _ in range(_NEWTON_STEPS if len(pairs) else 0):
        expected = probability(difference @ positions)
        gradient = difference.T @ (weights * (first - expected)) - _PRIOR * positions
        # The floor keeps a step from overshooting where a pair is far on the wrong side.
        curvature = difference.T @ diags_array(weights * np.maximum(expected * (1 - expected), 0.02)) @ difference
        curvature += diags_array(np.full(size, _PRIOR))
        positions += cg(
            curvature, gradient, rtol=1e-3, maxiter=_GRADIENT_STEPS, M=diags_array(1 / curvature.diagonal())
        )[0]
    return positions


def improved_ranks(start: Floats, pairs: Ints, gains: Floats) -> Ints:
    """Each item's rank, after moving one at a time to where it gains most, until none can or the passes are spent.

    A pair (i, j) gains `gains` if i is before j, against being after. Items begin in the order of `start`. A pass takes
    time in proportion to the pairs, because an item has only to be placed among those that it is compared with.
    """
    ends, size = np.concatenate([pairs, pairs[:, ::-1]]), len(start)
    order = np.argsort(ends[:, 0], kind="stable")
    others, ahead = ends[order, 1], np.concatenate([gains, -gains])[order]
    offsets = np.searchsorted(ends[order, 0], np.arange(size + 1)).tolist()
    ranks = _ranks(start)
    for _ in range(_PASSES):
        places, moved = ranks.astype(np.float64), False
        for item in np.argsort(ranks).tolist():
            own = slice(offsets[item], offsets[item + 1])
            by_place = np.argsort(theirs := places[others[own]], kind="stable")
            theirs, loss = theirs[by_place], np.concatenate([[0], np.cumsum(ahead[own][by_place])])
            best = int(loss.argmin())
            if loss[best] < loss[np.searchsorted(theirs, places[item])] - 1e-9:
                low, high = (
                    theirs[n] if 0 <= n < len(theirs) else theirs[n - np.sign(n)] + np.sign(n) for n in (best - 1, best)
                )
                # Off the middle by an amount of its own, so that no two items land on one place.
                places[item], moved = low + (high - low) * (0.4 + 0.2 * (item * _GOLDEN + 0.3) % 0.2), True
        ranks = _ranks(places)
        if not moved:
            break
    return ranks


def _ranks(values: Floats) -> Ints:
    return np.argsort(np.argsort(values, kind="stable"))
