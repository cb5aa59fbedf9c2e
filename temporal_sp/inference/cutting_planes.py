"""The fast exact solver: start from each pair's best label, and add only the rows that get broken."""

from collections.abc import Callable

import numpy as np

from temporal_sp.inference.branching import Branching
from temporal_sp.inference.cycles import cycle_rows
from temporal_sp.inference.greedy import best_effort
from temporal_sp.inference.problem import Budget, Decoded, Problem
from temporal_sp.inference.relaxation import Outcome, Relaxation
from temporal_sp.inference.rows import Rows, triangle_rows
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.errors import ContradictionError


def solve_by_cutting_planes(
    problem: Problem, scores: Floats, budget: Budget, fallback: Callable[[Problem, Floats, Floats], Ints] = best_effort
) -> Decoded:
    """Maximise Σ scores[pair, label] over the consistent labellings.

    A labelling that is best under some of the rows and breaks none of the others is best under all of them. At the
    limit, `fallback` makes a consistent one from the scores and the last solution.
    """
    base = scores.argmax(axis=1)
    rows = _broken_rows(problem, base)
    if not rows:
        return problem.answer(scores, base)
    best = scores.max(axis=1, keepdims=True)
    loss = best - scores
    # The LP's tolerances are absolute, so it works on losses of about 1 whatever the scale of the scores.
    finite = loss[np.isfinite(loss) & (loss > 0)]
    scale = float(np.median(finite)) if len(finite) else 1.0
    relaxation = Relaxation(np.minimum(loss / scale, np.where(np.isfinite(loss), 1e12, np.inf)), base)
    branching = Branching(relaxation, budget)
    shares, least_cost = relaxation.shares(), 0.0
    while True:
        # A dense graph breaks far more triangles than it takes to mend it.
        relaxation.add(rows.thinned(max(len(scores), 100)))
        if (outcome := relaxation.solve(budget)) is not Outcome.SOLVED:
            break
        shares, least_cost = relaxation.shares(), relaxation.cost
        if not relaxation.is_whole(shares):
            if rows := triangle_rows(problem, relaxation.labels(shares), shares):
                continue
            if (outcome := branching.round(shares)) is not Outcome.SOLVED:
                break
        labels = relaxation.labels(shares)
        if not (rows := _broken_rows(problem, labels)):
            return problem.answer(scores, labels)
    if outcome is Outcome.INFEASIBLE:
        raise ContradictionError("no consistent labelling exists: too many labels are ruled out")
    return problem.answer(scores, fallback(problem, scores, shares), float(best.sum()) - least_cost * scale)


def _broken_rows(problem: Problem, labels: Ints) -> Rows:
    rows = triangle_rows(problem, labels)
    return rows if rows or problem.paper else cycle_rows(problem, labels)
