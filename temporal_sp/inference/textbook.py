"""The ILP of Ning, Feng and Roth (2017), written out in full in PuLP: the readable reference for the fast solver.

    maximise    Σ f_r(ij) · I_r(ij)
    uniqueness  Σ_r I_r(ij) = 1
    symmetry    I_r(ij) = I_converse(r)(ji)
    transitivity  I_r1(ij) + I_r2(jk) − Σ_{r3 allowed} I_r3(ik) ≤ 1

Symmetry holds because (i, j) and (j, i) share their variables. The table is the same from every corner of a triangle,
so rows for i < j < k are enough. We add cycle cuts, which the paper lacks, and solve again until none is needed.
"""

from inspect import signature
from itertools import product
from math import ceil
from typing import Any

import numpy as np
import pulp

from temporal_sp.inference.cycles import cycle_rows
from temporal_sp.inference.greedy import best_effort
from temporal_sp.inference.problem import Budget, Decoded, Problem
from temporal_sp.runtime.arrays import Floats
from temporal_sp.runtime.errors import ContradictionError, UnavailableError

# A branch-and-bound node of the full model counts as this many simplex iterations.
_NODE_WORK = 100
_OPTIMAL, _INFEASIBLE = 1, -1
_WHOLE = 0.99


def solve_with_pulp(problem: Problem, scores: Floats, budget: Budget, backend: str, cycle_cuts: bool = True) -> Decoded:
    pairs, labels = range(len(scores)), range(scores.shape[1])
    program = pulp.LpProblem("temporal_relations", pulp.LpMaximize)
    chosen = [[program.add_variable(f"I_{p}_{r}", 0, 1, cat=pulp.LpInteger) for r in labels] for p in pairs]
    program += pulp.lpSum(
        float(scores[p, r]) * chosen[p][r] for p, r in product(pairs, labels) if np.isfinite(scores[p, r])
    )
    for p in pairs:
        program += pulp.lpSum(chosen[p]) == 1
    for p, r in np.argwhere(np.isinf(scores)):
        program += chosen[p][r] == 0
    cells = [(r1, r2, np.flatnonzero(problem.table[r1, r2]).tolist()) for r1, r2 in product(labels, labels)]
    for (ij, jk, ik), (r1, r2, allowed) in product(problem.triangles.T.tolist(), cells):
        if len(allowed) < len(labels):
            program += chosen[ij][r1] + chosen[jk][r2] - pulp.lpSum(chosen[ik][r3] for r3 in allowed) <= 1

    shares = None
    while not budget.spent:
        proven = _solve(program, _backend(backend, budget), budget)
        budget.work -= _NODE_WORK
        shares = np.array([[variable.value() or 0.0 for variable in row] for row in chosen])
        # Some of PuLP's solvers know no whole numbers.
        if not proven or shares.max(axis=1).min() < _WHOLE:
            break
        best = shares.argmax(axis=1)
        if problem.paper or not cycle_cuts or not (cuts := cycle_rows(problem, best)):
            return problem.answer(scores, best)
        for start, size in zip(cuts.starts.tolist(), cuts.sizes.tolist(), strict=True):
            entries = zip(cuts.pairs[start : start + size], cuts.sets[start : start + size], strict=True)
            program += pulp.lpSum(chosen[p][r] for p, mask in entries for r in labels if mask >> r & 1) <= size - 1
    return problem.answer(scores, best_effort(problem, scores, shares), float(scores.max(axis=1).sum()))


def _backend(name: str, budget: Budget) -> Any:
    """PuLP's solver of that name, with those of our options that it takes."""
    name = next((known for known in pulp.listSolvers() if known.lower() == name.lower()), name)
    nodes = min(max(budget.work // _NODE_WORK, 1), 2**31 - 1)
    seconds = None if budget.seconds is None else min(max(budget.seconds, 0.01), 1e6)
    if seconds and "GLPK" in name:
        seconds = ceil(seconds)
    if name in pulp.listSolvers():
        taken = signature(getattr(pulp, name)).parameters
        wanted = {"msg": False, "gapRel": 0, "timeLimit": seconds, "maxNodes": nodes}
        options = {key: value for key, value in wanted.items() if key in taken}
        solver = pulp.getSolver(name, **options, **({"mip_max_nodes": nodes} if name == "HiGHS" else {}))
        if solver.available():
            return solver
    raise UnavailableError(f"PuLP has no solver {name} here; it has {', '.join(pulp.listSolvers(onlyAvailable=True))}")


def _solve(program: Any, solver: Any, budget: Budget) -> bool:
    """Whether the solver proved its solution optimal."""
    try:
        outcome = program.solve(solver)
    except KeyError as error:
        # PuLP 3 has no name for the way HiGHS stops at a node limit. It has stored the solution by then.
        if "Limit" not in str(error):
            raise
        return False
    except pulp.PulpSolverError as error:
        raise UnavailableError(f"the solver {solver.name} failed ({error}); try --solver highs") from error
    # What a solver says once its time is up cannot be trusted: PuLP reports GLPK's best so far as optimal.
    if budget.seconds == 0:
        return False
    # PuLP 4 returns a record of the solve. PuLP 3 returns a code, which says "optimal" at a limit too.
    status = getattr(outcome, "status", outcome)
    if status == _INFEASIBLE:
        raise ContradictionError("no consistent labelling exists: too many labels are ruled out")
    return getattr(program, "sol_status", status) == _OPTIMAL
