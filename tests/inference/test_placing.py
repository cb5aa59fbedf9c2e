from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.graph.meanings import ALLEN, arrangement
from temporal_sp.graph.points import satisfiable
from temporal_sp.inference import placing
from temporal_sp.inference.problem import Problem
from tests.inference.test_decoder import edges, is_valid


def relation(x, y):
    return ALLEN.index(arrangement((*x, *y)))


def votes(events, flipped, seed=0):
    random = np.random.default_rng(seed)
    pairs = np.column_stack(np.triu_indices(events, 1))
    after = np.greater(*random.permutation(events)[pairs.T])
    return pairs, after, (after ^ (random.random(len(pairs)) < flipped)).astype(int)


@given(st.lists(st.sampled_from(list(combinations(range(5), 2))), min_size=2, max_size=6), st.integers(0, 10**6))
def test_a_move_finds_what_brute_force_does(spans, seed):
    span, theirs = np.array(spans[0], dtype=float), np.array(spans[1:], dtype=float)
    gains = np.random.default_rng(seed).normal(size=(len(theirs), 13))

    def total(x):
        return sum(row[relation(x, y)] for y, row in zip(theirs, gains, strict=True))

    best = max(map(total, combinations(np.arange(-2, 15) / 3, 2)))
    assert total(placing._best_span(span, theirs, gains)) == pytest.approx(best)


@pytest.mark.parametrize("scheme", ["interval", "start-point", "e3c", "timeline"])
@pytest.mark.parametrize("slots", [400, 16])
def test_placed_labels_are_consistent_under_any_scheme(scheme, slots, monkeypatch):
    monkeypatch.setattr(placing, "_SLOTS", slots)
    problem = Problem(votes(20, 0)[0][::2], tsp.Scheme.load(scheme))
    labels = placing.placed_labels(problem, np.random.default_rng(0).normal(size=(95, len(problem.table))))
    assert satisfiable(edges(problem.pairs, labels, problem.scheme))
    assert not len(problem.broken(labels))


@pytest.mark.parametrize("flipped", [0.2, 0.33])
def test_noisy_votes_are_decoded_better_than_by_counting_wins(flipped):
    pairs, after, given = votes(100, flipped)
    result = tsp.decode(pairs, np.eye(6)[given], work_limit=1000)
    wins = np.bincount(pairs[np.arange(len(pairs)), given])
    assert (result.labels == after).mean() > (np.less(*wins[pairs.T]) == after).mean()
    assert not result.optimal
    assert is_valid(pairs, result.labels)


def test_few_votes_stay_exact():
    pairs, _, given = votes(15, 0.33)
    assert tsp.decode(pairs, np.eye(6)[given]).optimal


def test_noisy_votes_on_intervals_are_corrected():
    random, pairs = np.random.default_rng(0), votes(50, 0)[0]
    spans = np.cumsum(random.random((50, 2)) * [1, 0.3], axis=1)
    scheme = tsp.Scheme.load("interval")
    truth = np.array([scheme.allen[:, relation(*spans[pair])].argmax() for pair in pairs])
    given = np.where(random.random(len(pairs)) < 0.3, random.integers(6, size=len(pairs)), truth)
    result = tsp.decode(pairs, np.eye(6)[given], work_limit=0)
    assert (result.labels == truth).mean() > (given == truth).mean() + 0.1
    assert is_valid(pairs, result.labels)


@pytest.mark.parametrize("seed", range(3))
def test_fixed_links_hold_at_the_limit(seed):
    pairs, after, given = votes(80, 0.25, seed)
    rows = np.random.default_rng(seed).choice(len(pairs), 150, replace=False)
    # All against the true order, and so against most votes.
    fixed = [(*pairs[row], int(not after[row])) for row in rows]
    result = tsp.decode(pairs, {"before": 1 - given, "after": given}, fixed=fixed, work_limit=0)
    assert (result.labels[rows] != after[rows]).all()
    assert is_valid(pairs, result.labels)
