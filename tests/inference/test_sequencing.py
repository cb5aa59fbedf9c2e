from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from temporal_sp.document.values import Period, period
from temporal_sp.inference.clustering import clusters_of
from temporal_sp.inference.ranking import fit_positions, improved_ranks
from temporal_sp.inference.sequencing import against_dates, by_dates, essential_pairs, sequenced

PAIRS = np.array(list(combinations(range(6), 2)))
SEEDS = st.integers(0, 10**6)


def test_positions_recover_the_model_that_made_the_probabilities():
    truth = np.array([0.0, 2.0, -1.0, 0.5, -2.0, 0.5])
    first = 1 / (1 + np.exp(truth[PAIRS[:, 0]] - truth[PAIRS[:, 1]]))
    assert fit_positions(6, PAIRS, first, np.full(len(PAIRS), 50.0)) == pytest.approx(truth, abs=0.02)


@given(SEEDS)
def test_no_single_move_improves_the_ranks(seed):
    random = np.random.default_rng(seed)
    pairs = PAIRS[random.random(len(PAIRS)) < 0.8]
    gains = random.normal(size=len(pairs))

    def worth(order):
        ranks = np.argsort(order)
        return gains[ranks[pairs[:, 0]] < ranks[pairs[:, 1]]].sum()

    order = np.argsort(improved_ranks(random.random(6), pairs, gains)).tolist()
    for old, new in permutations(range(6), 2):
        moved = order.copy()
        moved.insert(new, moved.pop(old))
        assert worth(moved) <= worth(order) + 1e-9


@given(SEEDS, st.lists(st.sampled_from(["", "", "1990", "1991-03", "1991", "1995"]), min_size=6, max_size=6))
def test_dates_outrank_the_model_and_the_odds_agree_with_the_order(seed, values):
    settled = by_dates(PAIRS, [period(value) for value in values])
    order = sequenced(6, PAIRS, 4 * np.random.default_rng(seed).normal(size=len(PAIRS)), np.ones(len(PAIRS)), settled)
    gaps = order.positions[PAIRS[:, 1]] - order.positions[PAIRS[:, 0]]
    assert (gaps != 0).all()
    assert (gaps * order.odds >= 0).all()
    assert (np.sign(gaps) == settled)[settled != 0].all()


def surest_chains(pairs, odds):
    """Floyd and Warshall's, for the weakest step of the best chain."""
    best = np.zeros((6, 6))
    for (i, j), value in zip(pairs, odds, strict=True):
        best[(i, j) if value > 0 else (j, i)] = abs(value)
    for middle in range(6):
        best = np.maximum(best, np.minimum(best[:, middle, None], best[None, middle]))
    return best


@given(SEEDS)
def test_the_essential_pairs_keep_every_chain_as_sure(seed):
    random = np.random.default_rng(seed)
    ranks, wanted = random.permutation(6), random.random(len(PAIRS)) < 0.7
    odds = random.integers(1, 5, len(PAIRS)) * np.sign(ranks[PAIRS[:, 1]] - ranks[PAIRS[:, 0]]) * 1.0
    kept = essential_pairs(PAIRS, odds, wanted, np.zeros(len(PAIRS), dtype=bool))
    assert wanted[kept].all()
    assert (surest_chains(PAIRS[kept], odds[kept]) == surest_chains(PAIRS[wanted], odds[wanted])).all()


def test_one_likely_pair_does_not_join_two_clusters_that_otherwise_differ():
    pairs = np.array(list(combinations(range(4), 2)))
    same = np.array([0.9, 0.0, 0.0, 0.6, 0.0, 0.9])
    assert clusters_of(4, pairs, same, 0.5, lambda a, b: True).tolist() == [0, 0, 2, 2]
    assert clusters_of(4, pairs, np.full(6, 0.9), 0.5, lambda a, b: {a, b} != {0, 3}).tolist() == [0, 0, 0, 3]


@given(st.lists(st.integers(0, 5), max_size=8))
def test_the_fewest_events_are_found_to_go_against_the_dates(days):
    against = against_dates(np.arange(len(days), dtype=float), [Period(day, day + 1) for day in days])
    runs = (run for size in range(len(days) + 1) for run in combinations(days, size) if list(run) == sorted(run))
    kept = [day for day, gone in zip(days, against, strict=True) if not gone]
    assert (kept, len(kept)) == (sorted(kept), max(map(len, runs)))
