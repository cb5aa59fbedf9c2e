import shutil
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.graph.points import satisfiable
from temporal_sp.graph.schemes import INTERVAL, START_POINT
from temporal_sp.inference import branching, greedy
from temporal_sp.inference.decoder import solve
from temporal_sp.inference.problem import Budget, Problem, Solver
from temporal_sp.inference.relaxation import Outcome, Relaxation
from temporal_sp.inference.rows import Boxes, Rows, members
from temporal_sp.runtime.errors import ContradictionError, InputError, UnavailableError
from tests.timelines import models

FOUR = list(combinations(range(4), 2))


def edges(pairs, labels, scheme=INTERVAL):
    return [(int(i), int(j), scheme.labels[label]) for (i, j), label in zip(pairs, labels, strict=True)]


def consistent(pairs, labels, scheme=INTERVAL):
    """By the definition: every triangle is in the table, and some time line satisfies the links."""
    label = dict(zip(map(tuple, pairs), labels, strict=True))
    triangles = ((label.get((i, j)), label.get((j, k)), label.get((i, k))) for i, j, k in combinations(range(4), 3))
    in_table = all(None in sides or scheme.table[sides] for sides in triangles)
    return in_table and bool(models(4, edges(pairs, labels, scheme)))


def brute_force(pairs, scores, scheme=INTERVAL):
    labellings = np.array(list(product(range(scores.shape[1]), repeat=len(pairs))))
    totals = scores[np.arange(len(pairs)), labellings].sum(axis=1)
    best = next(n for n in np.argsort(-totals) if consistent(pairs, labellings[n].tolist(), scheme))
    return totals[best]


@st.composite
def small_problems(draw, labels=6):
    pairs = sorted(draw(st.sets(st.sampled_from(FOUR), min_size=3)))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    scores = random.normal(size=(len(pairs), labels))
    scores[:, -1] -= draw(st.sampled_from([0, 3]))
    # Whole numbers bring ties.
    return pairs, scores.round() if draw(st.booleans()) else scores


def noisy(nodes, reach, seed, vague=0.0):
    pairs = np.array([(i, j) for i, j in combinations(range(nodes), 2) if j - i <= reach or j == nodes - 1])
    scores = np.random.default_rng(seed).normal(size=(len(pairs), 6))
    scores[:, -1] += vague
    return pairs, scores


def is_valid(pairs, labels):
    return satisfiable(edges(pairs, labels)) and not len(Problem(pairs).broken(labels))


@settings(max_examples=120)
@given(small_problems())
def test_agrees_with_brute_force(problem):
    pairs, scores = problem
    result = tsp.decode(pairs, scores)
    assert result.optimal
    assert consistent(pairs, result.labels.tolist())
    assert result.objective == pytest.approx(brute_force(pairs, scores))


@given(small_problems(labels=4))
def test_start_points_agree_with_brute_force(problem):
    pairs, scores = problem
    result = tsp.decode(pairs, scores, scheme="start-point")
    assert result.objective == pytest.approx(brute_force(pairs, scores, START_POINT))


@settings(max_examples=20)
@given(small_problems())
def test_pulp_agrees_with_brute_force(problem):
    pairs, scores = problem
    result = tsp.decode(pairs, scores, solver="pulp")
    assert result.optimal
    assert result.objective == pytest.approx(brute_force(pairs, scores))


@pytest.mark.parametrize("solver", ["highs", "pulp"])
def test_a_ring_with_no_triangle_is_cut_at_its_weakest_link(solver):
    pairs = [(n, (n + 1) % 9) for n in range(9)]
    scores = np.zeros((9, 6))
    scores[:, 0] = [5, 5, 5, 5, 2, 5, 5, 5, 5]
    result = tsp.decode(pairs, scores, solver=solver)
    assert (result.objective, np.flatnonzero(result.labels != 0).tolist()) == (40, [4])


@pytest.mark.parametrize("seed", range(4))
def test_branching_by_groups_finds_what_one_search_does(seed, monkeypatch):
    pairs, scores = noisy(7, 6, seed)
    whole = tsp.decode(pairs, scores)
    monkeypatch.setattr(branching, "_FEW_PAIRS", 0)
    twice = tsp.decode(np.concatenate([pairs, pairs + 100]), np.concatenate([scores, scores]))
    assert twice.optimal
    assert twice.objective == pytest.approx(2 * whole.objective)


def test_fractional_problems_agree_with_pulp():
    for seed in range(3):
        pairs, scores = noisy(6, 5, seed)
        assert tsp.decode(pairs, scores).objective == pytest.approx(tsp.decode(pairs, scores, solver="pulp").objective)


def test_direction_order_and_numbering_of_pairs_do_not_matter():
    pairs, scores = noisy(8, 3, 1)
    random = np.random.default_rng(0)
    flip, order = random.random(len(pairs)) < 0.5, random.permutation(len(pairs))
    other_pairs = np.where(flip[:, None], pairs[:, ::-1], pairs)[order] * 10**9 - 5
    other_scores = np.where(flip[:, None], scores[:, INTERVAL.converse], scores)[order]
    labels = tsp.decode(pairs, scores).labels
    assert (
        tsp.decode(other_pairs, other_scores).labels == np.where(flip, INTERVAL.converse[labels], labels)[order]
    ).all()


@pytest.mark.parametrize("scale", [1e-9, 1e12])
def test_the_scale_of_scores_does_not_matter(scale):
    pairs, scores = noisy(8, 3, 2)
    assert (tsp.decode(pairs, scores * scale).labels == tsp.decode(pairs, scores).labels).all()


@pytest.mark.parametrize("solver", ["highs", "pulp"])
def test_ruled_out_labels(solver):
    only = np.where(np.eye(6), 0.0, -np.inf)
    free = np.array([-9.0, 5, 5, 5, 5, 5])
    assert tsp.decode([(0, 1), (1, 2), (0, 2)], [only[0], only[0], free], solver=solver).labels.tolist() == [0, 0, 0]
    with pytest.raises(ContradictionError):
        tsp.decode([(0, 1), (1, 2), (0, 2)], [only[0], only[0], only[1]], solver=solver)


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from([0, 30, 300]), st.sampled_from([0.0, -np.inf]))
def test_at_the_limit_the_answer_is_consistent_and_says_so(seed, limit, vague):
    pairs, scores = noisy(25, 6, seed, vague)
    result = tsp.decode(pairs, scores, work_limit=limit)
    assert not result.optimal
    assert is_valid(pairs, result.labels)
    assert -np.inf < result.objective <= result.bound
    assert (tsp.decode(pairs, scores, work_limit=limit).labels == result.labels).all()


@settings(max_examples=40)
@given(small_problems(), st.integers(0, 40))
def test_the_bound_holds(problem, limit):
    pairs, scores = problem
    assert tsp.decode(pairs, scores, work_limit=limit).bound >= brute_force(pairs, scores) - 1e-6


@pytest.mark.parametrize("seed", range(5))
def test_the_fallback_stays_consistent_across_its_blocks(seed, monkeypatch):
    monkeypatch.setattr(greedy, "_BLOCK", 3)
    pairs, scores = noisy(40, 2, seed, vague=-3)
    assert is_valid(pairs, greedy.greedy_labels(Problem(pairs), scores))


@pytest.mark.parametrize("solver", ["highs", "pulp"])
def test_time_limit(solver):
    pairs, scores = noisy(10, 4, 0)
    result = tsp.decode(pairs, scores, time_limit=0, solver=solver)
    assert not result.optimal
    assert is_valid(pairs, result.labels)


MANY_LABELS = tsp.Scheme({f"L{n}": f"x.{a} < y.{b}" for n, (a, b) in enumerate(product(("start", "end"), repeat=2))})


@pytest.mark.parametrize(("scheme", "count"), [(INTERVAL, 201), (START_POINT, None), (MANY_LABELS, None)])
def test_boxes_cover_exactly_the_forbidden_triangles(scheme, count):
    inside = members(Boxes(scheme.table).sets, len(scheme.labels))
    assert (np.einsum("nx,ny,nz->xyz", *inside.transpose(1, 0, 2)) == ~scheme.table).all()
    assert count in (None, len(inside))


def test_no_pairs():
    result = tsp.decode([], [])
    assert (result.labels.tolist(), result.objective, result.optimal) == ([], 0, True)


@pytest.mark.parametrize(
    ("pairs", "scores", "options", "message"),
    [
        ([(0, 1)], np.zeros((1, 5)), {}, r"shape \[1, 6\]"),
        ([(0, 1, 2)], np.zeros((1, 6)), {}, "source, target"),
        ([(1, 1)], np.zeros((1, 6)), {}, "itself"),
        ([(0, 1), (1, 0)], np.zeros((2, 6)), {}, "twice"),
        ([(0, 1)], [[0, np.nan, 0, 0, 0, 0]], {}, "NaN"),
        ([(0, 1)], np.full((1, 6), -np.inf), {}, "every label"),
        ([(0, 1)], np.zeros((1, 6)), {"solver": "gurobi"}, "pulp:GUROBI"),
        ([(0, 1)], np.zeros((1, 6)), {"scheme": "allen"}, "start-point"),
    ],
)
def test_bad_input(pairs, scores, options, message):
    with pytest.raises(InputError, match=message):
        tsp.decode(pairs, scores, **options)


def test_pulp_at_its_node_limit_falls_back(monkeypatch):
    import pulp

    def without_shortcuts(name, **options):
        """So that a small problem needs more than one node."""
        return pulp.HiGHS(**options | {"mip_max_nodes": options["mip_max_nodes"] - 1, "presolve": "off"})

    monkeypatch.setattr(pulp, "getSolver", without_shortcuts)
    pairs, scores = noisy(5, 4, 1)
    result = tsp.decode(pairs, scores, solver="pulp", work_limit=100)
    assert not result.optimal
    assert is_valid(pairs, result.labels)


@pytest.mark.skipif(not shutil.which("glpsol"), reason="needs GLPK")
@pytest.mark.parametrize("time_limit", [None, 600.5])
def test_glpk_gets_only_the_options_that_it_takes(time_limit):
    pairs, scores = noisy(4, 3, 1)
    result = tsp.decode(pairs, scores, solver="pulp:GLPK_CMD", time_limit=time_limit)
    assert result.optimal
    assert result.objective == pytest.approx(tsp.decode(pairs, scores).objective)


def test_an_unknown_pulp_solver_lists_those_at_hand():
    with pytest.raises(UnavailableError, match="HiGHS"):
        tsp.decode([(0, 1)], np.zeros((1, 6)), solver="pulp:nothing")


def test_too_many_triangles_are_refused():
    pairs = np.column_stack(np.triu_indices(700, 1))
    with pytest.raises(InputError, match="past the limit"):
        tsp.decode(pairs, np.zeros((len(pairs), 6)))


def test_realistic_instances(data):
    paths = sorted((data / "ilp").glob("vague_*.npz"))
    assert len(paths) == 10
    for instance in map(np.load, paths):
        pairs, scores = instance["pairs"].astype(int), instance["scores"]
        result = tsp.decode(pairs, scores)
        assert result.optimal
        assert is_valid(pairs, result.labels)
        assert result.objective == pytest.approx(instance["optimum_satisfiable"], abs=1e-6)
        paper = solve(Problem(pairs, paper=True), scores, Solver())
        assert paper.objective == pytest.approx(instance["optimum_authors"], abs=1e-6)


def test_noisy_instances_at_a_small_limit(data):
    paths = sorted((data / "ilp").glob("noisy_*.npz"))
    assert len(paths) == 2
    for instance in map(np.load, paths):
        result = tsp.decode(instance["pairs"], instance["scores"], work_limit=500)
        assert not result.optimal
        assert is_valid(instance["pairs"].astype(int), result.labels)
        assert result.objective > 0.7 * result.bound


def test_a_longer_document_is_not_allowed_more_solves_since_each_takes_longer():
    def solves(pairs):
        relaxation = Relaxation(np.ones((pairs, 6)), np.zeros(pairs, dtype=int))
        relaxation.add(Rows(np.full(pairs // 3, 3), np.arange(pairs), np.full(pairs, 0b10)))
        budget = Budget(Solver(work_limit=3000), pairs)
        return sum(1 for _ in iter(lambda: relaxation.solve(budget), Outcome.STOPPED))

    assert 1 < solves(12_000) <= solves(3000)
