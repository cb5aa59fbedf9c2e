"""A decoding problem, the limits on solving it, and its answer."""

import time
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from temporal_sp.graph.relations import Label
from temporal_sp.graph.schemes import INTERVAL, Scheme, paper_table
from temporal_sp.inference.given import Given, spread
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.runtime.errors import InputError

MAX_PATHS = 40_000_000
DEFAULT_WORK_LIMIT = 100_000


@dataclass(frozen=True)
class Solver:
    """How to solve. `name` is `highs` (cutting planes), `pulp`, or `pulp:NAME` for any solver that PuLP drives.

    `work_limit` counts simplex iterations for each thousand pairs or part of one, so a busy machine gives the same
    answer. `time_limit`, in seconds a problem, gives that up.
    """

    name: str = "highs"
    work_limit: int = DEFAULT_WORK_LIMIT
    time_limit: float | None = None

    def __post_init__(self) -> None:
        if self.name != "highs" and self.name.partition(":")[0] != "pulp":
            raise InputError(f"no solver is called {self.name!r}; choose highs, pulp or pulp:NAME, such as pulp:GUROBI")
        if self.work_limit < 0 or not (self.time_limit is None or self.time_limit >= 0):
            raise InputError("the work limit and the time limit cannot be negative or nan")


class Budget:
    """What is left of a solver's limits on one problem."""

    def __init__(self, solver: Solver, pairs: int) -> None:
        self.work = solver.work_limit * -(-pairs // 1000)
        self._deadline = None if solver.time_limit is None else time.monotonic() + solver.time_limit

    @property
    def seconds(self) -> float | None:
        return None if self._deadline is None else max(self._deadline - time.monotonic(), 0.0)

    @property
    def spent(self) -> bool:
        return self.work <= 0 or self.seconds == 0


@dataclass(frozen=True)
class Decoded:
    """One label number for each pair, and their total score.

    `optimal` is False if the solver reached its limit. The labels are consistent even then, and no consistent
    labelling scores more than `bound`. `decode` also gives the labels themselves, as `relations`.
    """

    labels: Ints
    objective: float
    optimal: bool
    bound: float
    relations: tuple[Label, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Problem:
    """The constraints on one document's pairs, whatever their scores.

    `pairs` is [P, 2] with i < j, sorted and distinct. With `paper`, the constraints are those of
    Ning et al.: their looser table and no cycle cuts, which does not guarantee a satisfiable graph.
    """

    pairs: Ints
    scheme: Scheme = INTERVAL
    given: Given | None = None
    paper: bool = field(default=False, kw_only=True)

    @cached_property
    def nodes(self) -> int:
        return int(self.pairs.max()) + 1 if len(self.pairs) else 0

    @cached_property
    def table(self) -> Bools:
        return paper_table() if self.paper and self.scheme == INTERVAL else self.scheme.table

    @cached_property
    def triangles(self) -> Ints:
        """[3, T]: the numbers of the pairs (i, j), (j, k) and (i, k), for each i < j < k that has all three."""
        first, second = self.pairs.T
        offsets = np.searchsorted(first, np.arange(self.nodes + 1))
        onward = offsets[second + 1] - offsets[second]
        if onward.sum() > MAX_PATHS:
            raise InputError(
                f"{len(first):,} pairs make {onward.sum():,} two-step paths, past the limit of {MAX_PATHS:,}; "
                "label fewer pairs, or split the document"
            )
        ij = np.repeat(np.arange(len(first)), onward)
        jk = spread(offsets[second], onward)
        keys = first * self.nodes + second
        wanted = first[ij] * self.nodes + second[jk]
        # (i, k) sorts before (j, k), so the search never runs off the end.
        ik = np.searchsorted(keys, wanted)
        return np.stack([ij, jk, ik]).compress(keys[ik] == wanted, axis=1)

    def broken(self, labels: Ints) -> Ints:
        """The triangles whose labels the table forbids."""
        return np.flatnonzero(~self.table[tuple(labels[self.triangles])])

    def answer(self, scores: Floats, labels: Ints, bound: float | None = None) -> Decoded:
        """The answer for these labels; `bound` is given only if they are not proven optimal."""
        objective = float(scores[np.arange(len(labels)), labels].sum())
        return Decoded(labels, objective, bound is None, objective if bound is None else max(bound, objective))
