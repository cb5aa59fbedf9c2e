"""From comparisons of a document's events to one likeliest order, and to the few links that say all that is sure of it.

Pairs are judged one by one, and far ones badly. So each pair's own log-odds are blended with those that follow from
one position for each event, fitted to all the pairs and to the dates. Local moves then make one order of the blend.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from temporal_sp.document.values import Period
from temporal_sp.graph.closure import Closure
from temporal_sp.inference.ranking import fit_positions, improved_ranks
from temporal_sp.runtime.arrays import Bools, Floats, Ints, distinct, probability

# The weights of a pair's own log-odds and of the positions', chosen on dev documents.
_OWN, _POSITIONS = 0.6, 0.4
# Training stresses the pairs that run against the text. These log-odds give the order of the text its due again.
_TEXT_ORDER = 0.9
# What is settled counts as these log-odds, with this weight against a pair of neighbours.
_SETTLED, _SETTLED_WEIGHT = 8.0, 2.0
_STRETCH = 400


@dataclass(frozen=True)
class Sequenced:
    """`positions` rise strictly with the order, and their differences are about log-odds.

    `odds` has, for each pair, the log-odds that its first event starts first, or 0 where that goes against the order.
    """

    positions: Floats
    odds: Floats


def by_dates(pairs: Ints, periods: Sequence[Period | None]) -> Ints:
    """For each pair: 1 if the periods in which they start put its first event first, -1 if second, else 0."""
    bounds = np.array([(p.start, p.end) if p else (-np.inf, np.inf) for p in periods]).reshape(-1, 2)
    first, second = bounds[pairs[:, 0]], bounds[pairs[:, 1]]
    return (first[:, 1] <= second[:, 0]).astype(np.int64) - (second[:, 1] <= first[:, 0])


def sequenced(size: int, pairs: Ints, own: Floats, weights: Floats, settled: Ints) -> Sequenced:
    """`own` has the log-odds of pairs in text order, and `weights` how far to trust them. `settled` is `by_dates`'."""
    known = settled != 0
    own, weights = np.where(known, _SETTLED * settled, own + _TEXT_ORDER), np.where(known, _SETTLED_WEIGHT, weights)
    positions = fit_positions(size, pairs, probability(own), weights)
    blend = _OWN * own + _POSITIONS * (positions[pairs[:, 1]] - positions[pairs[:, 0]])
    blend = np.where(known, own, blend)
    ranks = improved_ranks(positions, pairs, np.where(known, 1000.0 * settled, weights * np.tanh(blend / 2)))
    agrees = (ranks[pairs[:, 0]] < ranks[pairs[:, 1]]) == (blend > 0)
    return Sequenced(np.sort(positions)[ranks].round(3) + 0.001 * ranks, blend * agrees)


def against_dates(positions: Floats, periods: Sequence[Period | None]) -> Bools:
    """The events whose place goes against the dates of the others, as can happen where not every two were compared.

    The others are the longest run whose starts never fall.
    """
    dated = [(n, period) for n in np.argsort(positions).tolist() if (period := periods[n])]
    lowest, lengths = list[int](), []
    for _, period in dated:
        lengths.append(length := bisect_right(lowest, period.start))
        lowest[length : length + 1] = [period.start]
    in_run, wanted = np.zeros(len(dated), dtype=bool), len(lowest) - 1
    for place in reversed(range(len(dated))):
        in_run[place] = lengths[place] == wanted
        wanted -= int(in_run[place])
    starts, ends = np.array([(period.start, period.end) for _, period in dated], dtype=np.float64).reshape(-1, 2).T
    reached = np.maximum.accumulate(np.where(in_run, starts, -np.inf))
    due = np.minimum.accumulate(np.where(in_run, ends, np.inf)[::-1])[::-1]
    against = np.zeros(len(positions), dtype=bool)
    against[[n for n, _ in dated]] = (ends <= reached) | (due <= starts)
    return against


def essential_pairs(pairs: Ints, odds: Floats, wanted: Bools, free: Bools) -> Ints:
    """The numbers of the `wanted` pairs that do not follow from surer ones. Those that are `free` need no link.

    So the weakest step of the best chain between two events is as sure as with all the pairs. A long document goes a
    stretch at a time, which keeps the cost linear: events further apart than that are ordered by chains and dates.
    """
    chosen, kept = np.flatnonzero((wanted | free) & (np.diff(pairs)[:, 0] <= _STRETCH)), []
    stretches = pairs[chosen, 0] // _STRETCH
    order = np.lexsort((pairs[chosen, 1] - pairs[chosen, 0], -np.abs(odds[chosen]), ~free[chosen], stretches))
    for part in np.split(chosen[order], np.flatnonzero(np.diff(stretches[order])) + 1):
        closure, ends = Closure(), np.where((odds[part] > 0)[:, None], pairs[part], pairs[part, ::-1])
        starts = {event: closure.point(event, 0) for event in distinct(ends).tolist()}
        for number, (i, j) in zip(part.tolist(), ends.tolist(), strict=True):
            early, late = starts[i], starts[j]
            if not closure.precedes(early, late, True) and not closure.precedes(late, early, False):
                closure.order(early, late, True)
                if not free[number]:
                    kept.append(number)
    return np.array(sorted(kept), dtype=np.int64)
