"""From a fractional LP solution to the best whole one, by branch and bound on each independent group of rows."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from temporal_sp.inference.problem import Budget
from temporal_sp.inference.relaxation import Outcome, Relaxation
from temporal_sp.inference.rows import TOLERANCE, Rows
from temporal_sp.runtime.arrays import Floats, Ints

_GAP = 1e-9
# A search this small is over before its rows could be sorted into groups.
_FEW_PAIRS, _FEW_SPLIT = 1000, 30


class Branching:
    """Solves the rows of a relaxation as an integer program, remembering the groups that it has solved.

    Rows that share no pair do not affect each other. Searching each group alone adds up their search trees where one
    search would multiply them, which keeps long documents linear.
    """

    def __init__(self, relaxation: Relaxation, budget: Budget) -> None:
        self._whole, self._budget = relaxation, budget
        self._solved: dict[bytes, Ints] = {}

    def round(self, shares: Floats) -> Outcome:
        """Make `shares`, the relaxation's solution, whole in place."""
        if len(shares) <= _FEW_PAIRS and (shares.max(axis=1) < 1 - TOLERANCE).sum() <= _FEW_SPLIT:
            outcome, values = _search(self._whole, self._budget)
            if values is not None:
                shares[:] = self._whole.shares(values)
            return outcome
        rows = Rows.join(self._whole.rows)
        starts = rows.starts
        links = (np.ones(len(rows.pairs)), (np.repeat(rows.pairs[starts], rows.sizes), rows.pairs))
        group_of_pair = connected_components(coo_array(links, (len(shares),) * 2), directed=False)[1]
        group_of_row = group_of_pair[rows.pairs[starts]]
        by_group = np.argsort(group_of_row, kind="stable")
        groups = np.unique(group_of_pair[shares.max(axis=1) < 1 - TOLERANCE])
        for low, high in np.searchsorted(group_of_row[by_group], np.stack([groups, groups + 1], axis=1)):
            numbers = by_group[low:high]
            group = rows.take(numbers, starts)
            pairs, renumbered = np.unique(group.pairs, return_inverse=True)
            if (key := numbers.tobytes()) not in self._solved:
                if len(groups) == 1 and 2 * len(group) > len(rows):
                    part, own = self._whole, pairs
                else:
                    part, own = Relaxation(self._whole.loss[pairs], self._whole.base[pairs]), np.arange(len(pairs))
                    part.add(Rows(group.sizes, renumbered, group.sets))
                outcome, values = _search(part, self._budget)
                if values is not None:
                    self._solved[key] = part.shares(values)[own].argmax(axis=1)
                if outcome is not Outcome.SOLVED:
                    self._place(shares, pairs, key)
                    return outcome
            self._place(shares, pairs, key)
        return Outcome.SOLVED

    def _place(self, shares: Floats, pairs: Ints, key: bytes) -> None:
        if key in self._solved:
            shares[pairs] = np.eye(shares.shape[1])[self._solved[key]]


def _search(relaxation: Relaxation, budget: Budget) -> tuple[Outcome, Floats | None]:
    """Depth-first branch and bound. Returns the best whole column values found, with the bounds left as they were."""
    best, best_cost, stakes = None, np.inf, relaxation.stakes()
    path: list[tuple[int, int, float]] = []  # column, the value it is fixed to, the cost before it was fixed
    while (outcome := relaxation.solve(budget)) is not Outcome.STOPPED:
        if outcome is Outcome.SOLVED and relaxation.cost < best_cost - _GAP:
            doubt = np.minimum(relaxation.values, 1 - relaxation.values)
            if doubt.max() > TOLERANCE:
                column = int((np.where(doubt > TOLERANCE, doubt, 0) * stakes).argmax())
                path.append((column, 1, relaxation.cost))
                relaxation.restrict(column, 1, 1)
                continue
            best, best_cost = relaxation.values, relaxation.cost
        while path and (path[-1][1] == 0 or path[-1][2] >= best_cost - _GAP):
            relaxation.restrict(path.pop()[0], 0, 1)
        if not path:
            return Outcome.INFEASIBLE if best is None else Outcome.SOLVED, best
        column, _, cost = path.pop()
        path.append((column, 0, cost))
        relaxation.restrict(column, 0, 0)
    return Outcome.STOPPED, best
