"""The LP relaxation in HiGHS, grown row by row and re-solved from its last basis."""

from enum import Enum, auto

import highspy
import numpy as np

from temporal_sp.inference.problem import Budget
from temporal_sp.inference.rows import TOLERANCE, Rows, members
from temporal_sp.runtime.arrays import Floats, Ints, distinct

# What starting a solve costs, in iterations, so that many tiny solves also reach the work limit. Past an article's
# size it grows with the LP, or a long document would be allowed more solves that each took longer.
_SOLVE_OVERHEAD, _SMALL_COLUMNS, _COLUMNS_AN_ITERATION = 10, 5000, 4
_OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_scale_strategy": 0,
    "simplex_dual_edge_weight_strategy": 1,
    "dual_feasibility_tolerance": 1e-9,
}
_NO_ENTRIES = np.zeros(0, dtype=np.int32)


class Outcome(Enum):
    SOLVED = auto()
    INFEASIBLE = auto()
    STOPPED = auto()


class Relaxation:
    """Minimise the score lost against `base`, each pair's best label, subject to the rows added so far.

    A pair enters only when a row touches it. It brings a column z in [0, 1] for each other label that it may take,
    at the cost `loss[pair, label]`, and the row Σ z ≤ 1.
    """

    def __init__(self, loss: Floats, base: Ints) -> None:
        self.loss, self.base = loss, base
        self.rows: list[Rows] = []
        self.values = np.zeros(0)
        self.cost = 0.0
        self._columns = np.full(loss.shape, -1, dtype=np.int32)
        self._entered = np.zeros(len(loss), dtype=bool)
        self._cells = np.zeros(0, dtype=np.int64)
        self._highs = highspy.Highs()
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)

    def add(self, rows: Rows) -> None:
        self.rows.append(rows)
        labels = self.loss.shape[1]
        fresh = distinct(rows.pairs[~self._entered[rows.pairs]])
        self._entered[fresh] = True
        usable = np.isfinite(self.loss[fresh])
        usable[np.arange(len(fresh)), self.base[fresh]] = False
        cells = (fresh[:, None] * labels + np.arange(labels))[usable]
        count = len(cells)
        columns = np.arange(len(self._cells), len(self._cells) + count, dtype=np.int32)
        self._columns.ravel()[cells] = columns
        self._cells = np.concatenate([self._cells, cells])
        costs = self.loss.ravel()[cells]
        self._highs.addCols(count, costs, np.zeros(count), np.ones(count), 0, _NO_ENTRIES, _NO_ENTRIES, _NO_ENTRIES)

        base, starts = self.base[rows.pairs], rows.starts
        # The coefficient of z[label] in x(set), once x[base] = 1 − Σ z is put in.
        holds_base = rows.sets >> base & 1
        values, indices = members(rows.sets, labels) - holds_base[:, None], self._columns[rows.pairs]
        present = (values != 0) & (indices >= 0)
        lengths = np.concatenate([usable.sum(axis=1), np.add.reduceat(present.sum(axis=1), starts)])
        upper = np.concatenate([np.ones(len(fresh)), rows.sizes - 1 - np.add.reduceat(holds_base, starts)])
        self._highs.addRows(
            len(upper),
            np.full(len(upper), -highspy.kHighsInf),
            upper,
            int(lengths.sum()),
            (np.cumsum(lengths) - lengths).astype(np.int32),
            np.concatenate([columns, indices[present]]),
            np.concatenate([np.ones(count), values[present]]),
        )

    def restrict(self, column: int, low: float, high: float) -> None:
        self._highs.changeColBounds(column, low, high)

    def solve(self, budget: Budget) -> Outcome:
        """On success, `values` and `cost` hold the solution."""
        if budget.spent:
            return Outcome.STOPPED
        if not len(self._cells):
            return Outcome.INFEASIBLE
        highs = self._highs
        highs.setOptionValue("simplex_iteration_limit", min(budget.work, highspy.kHighsIInf))
        if (seconds := budget.seconds) is not None:
            # HiGHS's clock runs on from one solve to the next.
            highs.setOptionValue("time_limit", highs.getRunTime() + seconds)
        highs.run()
        overhead = _SOLVE_OVERHEAD + max(len(self._cells) - _SMALL_COLUMNS, 0) // _COLUMNS_AN_ITERATION
        budget.work -= overhead + max(highs.getInfoValue("simplex_iteration_count")[1], 0)
        status = highs.getModelStatus()
        if status != highspy.HighsModelStatus.kOptimal:
            return Outcome.INFEASIBLE if status == highspy.HighsModelStatus.kInfeasible else Outcome.STOPPED
        self.values = np.array(highs.getSolution().col_value)
        self.cost = highs.getObjectiveValue()
        return Outcome.SOLVED

    def shares(self, values: Floats | None = None) -> Floats:
        """[pairs, labels]: the solution, or other column values, as each label's share of its pair."""
        values = self.values if values is None else values
        shares = np.zeros(self.loss.shape)
        shares.ravel()[self._cells[: len(values)]] = values
        left = np.ones(len(shares))
        left[self._entered] -= shares[self._entered].sum(axis=1)
        shares[np.arange(len(shares)), self.base] = left
        return shares

    def is_whole(self, shares: Floats) -> bool:
        return bool(shares[self._entered].max(axis=1).min() >= 1 - TOLERANCE)

    def labels(self, shares: Floats) -> Ints:
        """Each pair's label with the largest share. In a long document, few pairs have entered."""
        labels = self.base.copy()
        labels[self._entered] = shares[self._entered].argmax(axis=1)
        return labels

    def stakes(self) -> Floats:
        """How much hangs on each column: the number of rows on its pair. Branching there settles the most."""
        rows_on = np.bincount(np.concatenate([rows.pairs for rows in self.rows]), minlength=len(self.loss))
        return rows_on[self._cells // self.loss.shape[1]].astype(np.float64)
