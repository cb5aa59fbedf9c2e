"""How sure a score is, by resampling documents. Seeded, so the same counts always give the same figures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from temporal_sp.evaluation.counts import Counts
from temporal_sp.runtime.arrays import Floats, Ints

RESAMPLES = 10_000
_AT_ONCE = 500


class Difference(NamedTuple):
    """F1 of one system minus another's, its 95% interval, and the two-sided p-value of there being none."""

    difference: float
    interval: tuple[float, float]
    p_value: float


def _f1(totals: Floats | Ints) -> Floats:
    """F1 for each row of summed counts."""
    precision, recall = (totals[..., k] / np.maximum(totals[..., k + 1], 1) for k in (0, 2))
    return 200 * precision * recall / np.maximum(precision + recall, 1e-12)


def _resampled(*systems: Sequence[Counts]) -> list[Floats]:
    """Each system's F1 on the same bootstrap samples of the documents."""
    random, size = np.random.default_rng(0), len(systems[0])
    tables = [np.array(system, dtype=np.float64) for system in systems]
    draws = (random.multinomial(size, np.full(size, 1 / size), _AT_ONCE) for _ in range(RESAMPLES // _AT_ONCE))
    return list(np.concatenate([[_f1(draw @ table) for table in tables] for draw in draws], axis=1))


def _middle(values: Floats) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5]).tolist()
    return low, high


def f1_interval(documents: Sequence[Counts]) -> tuple[float, float]:
    """The 95% percentile bootstrap interval."""
    return _middle(_resampled(documents)[0])


def paired_test(first: Sequence[Counts], second: Sequence[Counts]) -> Difference:
    """A permutation test that swaps the two systems' answers document by document.

    It is exact where there are few enough documents to try every swap.
    """
    ours, theirs = np.array(first, dtype=np.float64), np.array(second, dtype=np.float64)
    observed = float(_f1(ours.sum(axis=0)) - _f1(theirs.sum(axis=0)))
    if 2 ** len(ours) <= RESAMPLES:
        swaps = (np.arange(2 ** len(ours))[:, None] >> np.arange(len(ours)) & 1).astype(bool)
    else:
        swaps = np.random.default_rng(0).integers(2, size=(RESAMPLES, len(ours)), dtype=bool)
        # The arrangement that was observed is one of those possible, so p is never 0.
        swaps[0] = False
    moved = np.concatenate([part @ (theirs - ours) for part in np.array_split(swaps, RESAMPLES // _AT_ONCE)])
    differences = _f1(ours.sum(axis=0) + moved) - _f1(theirs.sum(axis=0) - moved)
    resampled = _resampled(first, second)
    p_value = float((np.abs(differences) >= abs(observed) - 1e-9).mean())
    return Difference(observed, _middle(resampled[0] - resampled[1]), p_value)
