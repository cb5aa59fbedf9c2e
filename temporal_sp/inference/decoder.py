"""The decoder: scores in, one consistent label for each pair out."""

import os

import numpy as np
from numpy.typing import ArrayLike

from temporal_sp.graph.schemes import Scheme, chosen_scheme
from temporal_sp.inference.cutting_planes import solve_by_cutting_planes
from temporal_sp.inference.problem import DEFAULT_WORK_LIMIT, Budget, Decoded, Problem, Solver
from temporal_sp.runtime.arrays import Floats
from temporal_sp.runtime.errors import InputError


def solve(problem: Problem, scores: Floats, solver: Solver) -> Decoded:
    budget = Budget(solver, len(scores))
    if not len(scores):
        return problem.answer(scores, np.zeros(0, dtype=np.int64))
    if solver.name == "highs":
        return solve_by_cutting_planes(problem, scores, budget)
    from temporal_sp.inference.textbook import solve_with_pulp

    return solve_with_pulp(problem, scores, budget, solver.name.partition(":")[2] or "HiGHS")


def decode(
    pairs: ArrayLike,
    scores: ArrayLike,
    *,
    scheme: str | os.PathLike[str] | Scheme = "interval",
    solver: str = "highs",
    work_limit: int = DEFAULT_WORK_LIMIT,
    time_limit: float | None = None,
) -> Decoded:
    """The labelling with the highest total score among those that a real time line can satisfy.

    `pairs` is int [P, 2], node numbers in any order and either direction, each pair once. `scores` is
    float [P, labels], in the order of `scheme.labels`: for `interval`, before, after, includes, is_included,
    simultaneous and vague.
    A score of -inf rules a label out. A pair stays vague only if no triangle of pairs entails a label for it.
    """
    labelling = chosen_scheme(scheme)
    width = len(labelling.labels)
    try:
        ends, values = np.asarray(pairs), np.asarray(scores, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"pairs and scores must be arrays of numbers: {error}") from error
    if not ends.size and not values.size:
        ends, values = np.zeros((0, 2), dtype=np.int64), np.zeros((0, width))
    if ends.ndim != 2 or ends.shape[1] != 2 or ends.dtype.kind not in "iu":
        raise InputError(f"pairs must be integers of shape [P, 2], not {ends.dtype} of shape {list(ends.shape)}")
    if values.shape != (len(ends), width):
        names = ", ".join(label.lower() for label in labelling.labels)
        raise InputError(f"scores must have shape [{len(ends)}, {width}] ({names}), not {list(values.shape)}")
    if len(bad := np.flatnonzero(~np.isfinite(values.max(axis=1, initial=-np.inf)))):
        raise InputError(f"row {bad[0]} of scores holds NaN or +inf, or rules out every label")
    if len(bad := np.flatnonzero(ends[:, 0] == ends[:, 1])):
        raise InputError(f"row {bad[0]} of pairs joins node {ends[bad[0], 0]} to itself")

    flipped = ends[:, 0] > ends[:, 1]
    nodes, numbers = np.unique(np.sort(ends, axis=1), return_inverse=True)
    numbers = numbers.reshape(-1, 2)
    keys = numbers[:, 0] * len(nodes) + numbers[:, 1]
    order = np.argsort(keys, kind="stable")
    if len(bad := order[1:][np.diff(keys[order]) == 0]):
        raise InputError(f"the pair {ends[bad[0]].tolist()} is listed twice; add up its scores for one direction")
    values = np.where(flipped[:, None], values[:, labelling.converse], values)
    result = solve(Problem(numbers[order], labelling), values[order], Solver(solver, work_limit, time_limit))
    labels = np.empty_like(result.labels)
    labels[order] = result.labels
    return Decoded(
        np.where(flipped, labelling.converse[labels], labels), result.objective, result.optimal, result.bound
    )
