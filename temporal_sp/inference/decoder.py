"""The decoder: scores in, one consistent label for each pair out."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from temporal_sp.document.calendar import Calendar
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.points import PointGraph, satisfiable
from temporal_sp.graph.schemes import Scheme, chosen_scheme
from temporal_sp.inference.cutting_planes import solve_by_cutting_planes
from temporal_sp.inference.cycles import cycle_rows
from temporal_sp.inference.given import Given
from temporal_sp.inference.greedy import best_effort
from temporal_sp.inference.placing import placed_labels
from temporal_sp.inference.problem import DEFAULT_WORK_LIMIT, Budget, Decoded, Problem, Solver
from temporal_sp.inference.tables import fixed_links, numbered_pairs, score_array
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import ContradictionError, InputError, TspError

# Up to this many pairs, which is every pair of 25 nodes, the solver has all its work however noisy the scores.
_SMALL = 300


def solve(problem: Problem, scores: Floats, solver: Solver) -> Decoded:
    budget = Budget(solver, len(scores))
    if not len(scores):
        return problem.answer(scores, np.zeros(0, dtype=np.int64))
    if solver.name == "highs":
        return solve_by_cutting_planes(problem, scores, budget)
    from temporal_sp.inference.textbook import solve_with_pulp

    return solve_with_pulp(problem, scores, budget, solver.name.partition(":")[2] or "HiGHS")


def solve_any_scores(problem: Problem, scores: Floats, solver: Solver) -> Decoded:
    """As `solve`, for scores that may be far noisier than a model of ours gives.

    The more triangles each pair breaks, the dearer an iteration is and the less likely a proof, so the fewer are spent.
    """
    if solver.name != "highs" or not len(scores):
        return solve(problem, scores, solver)
    budget = Budget(solver, len(scores))
    if len(scores) > _SMALL:
        budget.work = int(budget.work / max(len(problem.broken(scores.argmax(axis=1))) / len(scores), 1) ** 2)
    return solve_by_cutting_planes(problem, scores, budget, _placed_or_greedy)


def _placed_or_greedy(problem: Problem, scores: Floats, shares: Floats) -> Ints:
    placed = placed_labels(problem, scores)
    if problem.answer(scores, placed).objective == -np.inf or cycle_rows(problem, placed):
        return best_effort(problem, scores, np.eye(scores.shape[1])[placed])
    try:
        greedy = best_effort(problem, scores, shares)
    except TspError:
        return placed
    return max(placed, greedy, key=lambda labels: problem.answer(scores, labels).objective)


@checked
def decode(
    pairs: ArrayLike | Iterable[tuple[Hashable, Hashable]],
    scores: ArrayLike | Mapping[str, ArrayLike],
    *,
    scheme: str | os.PathLike[str] | Scheme = "interval",
    fixed: Iterable[Any] | None = None,
    solver: str = "highs",
    work_limit: int = DEFAULT_WORK_LIMIT,
    time_limit: float | None = None,
) -> Decoded:
    """The labelling with the highest total score among those that a real time line can satisfy.

    `pairs` holds P pairs of hashable ids, in any order and either direction, each pair once. `scores` is
    float [P, labels], in the order of `scheme.labels`: for `interval`, before, after, includes, is_included,
    simultaneous and vague. A data frame or a mapping is read by its columns' names, and rules out the labels that it
    lacks, as a score of -inf does. A pair stays vague only if no triangle of pairs entails a label for it.

    `fixed` links must hold, whether or not they are among the pairs: each is a `Link` or (source, target, label).
    """
    labelling, method = chosen_scheme(scheme), Solver(solver, work_limit, time_limit)
    settled, given = fixed_links(fixed, labelling)
    ids, ends = numbered_pairs(pairs, settled)
    count = len(ends) - len(settled)
    values = score_array(scores, count, labelling)
    if len(bad := np.flatnonzero(ends[:, 0] == ends[:, 1])):
        row = f"row {bad[0]} of pairs" if bad[0] < count else "a fixed link"
        raise InputError(f"{row} joins node {ids[ends[bad[0], 0]]} to itself")

    flipped = ends[:, 0] > ends[:, 1]
    keys, rows = np.unique(np.sort(ends, axis=1) @ [len(ids), 1], return_inverse=True)
    if len(bad := np.flatnonzero(np.bincount(rows[:count])[rows[:count]] > 1)):
        pair = [ids[end] for end in ends[bad[-1]]]
        raise InputError(f"the pair {pair} is listed twice; add up its scores for one direction")
    worth = np.zeros((len(keys), len(labelling.labels)))
    worth[rows[:count]] = np.where(flipped[:count, None], values[:, labelling.converse], values)
    problem = Problem(np.column_stack(np.divmod(keys, max(len(ids), 1))), labelling)
    if settled:
        labels = np.where(flipped[count:], labelling.converse[given], given)
        result = _solve_around(problem, worth, method, ids, rows[count:], labels)
    else:
        result = solve_any_scores(problem, worth, method)
    labels = np.where(flipped, labelling.converse[result.labels[rows]], result.labels[rows])[:count]
    return replace(result, labels=labels, relations=tuple(map(labelling.labels.__getitem__, labels.tolist())))


def _solve_around(
    problem: Problem, scores: Floats, solver: Solver, ids: list[Hashable], rows: Ints, labels: Ints
) -> Decoded:
    """With those rows' labels fixed, even where their scores rule them out. A pair fixed as vague takes no part."""
    scheme, closure = problem.scheme, Closure()
    edges = [(i, j, scheme.labels[n]) for (i, j), n in zip(problem.pairs[rows].tolist(), labels.tolist(), strict=True)]
    answer = np.full(len(scores), scheme.vague)
    answer[rows] = labels
    clashes = [edges[n] for n in np.flatnonzero(answer[rows] != labels)]
    if clash := next(iter(clashes if satisfiable(edges) else (e for e in edges if not closure.add(*e))), None):
        raise ContradictionError(f"the fixed link between {ids[clash[0]]} and {ids[clash[1]]} goes against others")
    own, scores = np.nan_to_num(scores[rows, labels], neginf=0.0), scores.copy()
    scores[rows] = -np.inf
    scores[rows, labels] = own
    inside = np.ones(len(scores), dtype=bool)
    inside[rows[labels == scheme.vague]] = False
    # As given, they are also seen by the greedy pass, which takes the pairs a block at a time.
    graph = PointGraph.of_edges(edges, {node: node for node in range(len(ids))})
    given = Given.of(graph, Calendar(2 * len(ids), [], PointGraph.of_rows(2 * len(ids), [])))
    result = solve_any_scores(Problem(problem.pairs[inside], scheme, given), scores[inside], solver)
    answer[inside], rest = result.labels, float(scores[~inside, scheme.vague].sum())
    return Decoded(answer, result.objective + rest, result.optimal, result.bound + rest)
