"""The averaged perceptron, local or structured, over documents whose features are already a sparse matrix.

For each document: score the pairs, take the margin off the gold labels, decode, and for each wrong pair add its
features to the gold label's weights and subtract them from the predicted label's. Decoding pair by pair gives the
paper's AP; decoding with the ILP gives its inference-based training.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from temporal_sp.graph.schemes import INTERVAL, Scheme
from temporal_sp.inference.decoder import solve
from temporal_sp.inference.problem import Problem, Solver
from temporal_sp.inference.vague import softmax
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.scorers.sparse.linear import turned


@dataclass(frozen=True)
class Recipe:
    """How to learn. `epochs` None picks 15 for a few documents, down to 6 for hundreds.

    `sharing` scales the steps of the weights that all heads share against those of each head's own. `far` is the
    number of distant pairs drawn for each node, and `implied` the weight of a pair that only the closure labels.
    With `paper`, training decodes softmax scores under the paper's
    constraints.
    """

    structured: bool = True
    epochs: int | None = None
    rate: float = 0.012
    margin: float = 1.0
    adagrad: bool = True
    paper: bool = False
    close: bool = True
    far: float = 1.0
    implied: float = 0.25
    sharing: float = 1.0
    learn_vague: bool = True
    groups: tuple[str, ...] | None = None
    min_count: int = 2
    max_events: int | None = None
    solver: Solver = Solver(work_limit=1000)


def weight_columns(schemes: Iterable[Scheme]) -> dict[Scheme, Ints]:
    """The column of the weights that each definite label uses: that of the first interval label that entails it.

    So "starts before" shares its weights with "before", and corpora of both schemes can teach each other. A label that
    no interval label entails gets a column of its own.
    """
    columns, fresh = {}, count(len(INTERVAL.definite))
    for scheme in dict.fromkeys(schemes):
        coarse = [scheme.number(label) for label in INTERVAL.definite]
        columns[scheme] = np.array([coarse.index(n) if n in coarse else next(fresh) for n in range(scheme.vague)])
    return columns


@dataclass(frozen=True)
class Example:
    """One document's pairs that have a definite gold label. `matrix` has only the `features` that occur in them.

    `prior` holds scores that the learnt ones are added to, which is the same as starting from the weights behind them.
    """

    head: int
    matrix: csr_array
    features: Ints
    flipped: Bools
    gold: Ints
    problem: Problem
    stated: Bools
    prior: Floats | float = 0.0

    @classmethod
    def of(cls, head: int, matrix: csr_array, flipped: Bools, gold: Ints, problem: Problem, stated: Bools) -> "Example":
        features, columns = np.unique(matrix.indices, return_inverse=True)
        narrow = csr_array((matrix.data, columns.astype(np.int32), matrix.indptr), (len(gold), len(features)))
        return cls(head, narrow, features, flipped, gold, problem, stated)


class _Averaged:
    """Weights with their running average, kept by a second accumulator: average = w − Σ t·Δ_t / T."""

    def __init__(self, features: int, width: int, rate: float, adagrad: bool) -> None:
        self.rate, self.adagrad = rate, adagrad
        self.now, self._timed, self._squares = np.zeros((3, features, width), dtype=np.float32)

    def step(self, features: Ints, direction: Floats, time: int) -> None:
        if self.adagrad:
            squares = self._squares[features] + direction**2
            self._squares[features] = squares
            direction = direction / np.sqrt(np.maximum(squares, 1))
        change = self.rate * direction
        self.now[features] += change
        self._timed[features] += time * change

    def average(self, time: int) -> Floats:
        return self.now - self._timed / max(time, 1)


class Perceptron:
    """A head's weights are its own plus, if there are several heads, a set that all share (Daumé 2007)."""

    def __init__(self, features: int, schemes: Sequence[Scheme], recipe: Recipe) -> None:
        """`schemes` has one for each head."""
        self.recipe, self._time, self._schemes, heads = recipe, 0, schemes, len(schemes)
        self._columns = weight_columns(schemes)
        self._width = width = max(len(INTERVAL.definite), *(int(own.max()) + 1 for own in self._columns.values()))
        shared = [_Averaged(features, width, recipe.rate * recipe.sharing, recipe.adagrad)] if heads > 1 else []
        self._parts = [[_Averaged(features, width, recipe.rate, recipe.adagrad), *shared] for _ in range(heads)]

    def learn(self, example: Example) -> int:
        """One update. Returns the number of pairs that were wrong."""
        scheme, parts = example.problem.scheme, self._parts[example.head]
        columns, pairs = self._columns[scheme], np.arange(len(example.gold))
        weights = sum(part.now[example.features] for part in parts)
        scores = turned((example.matrix @ weights)[:, columns], example.flipped, scheme).astype(np.float64)
        scores += example.prior
        scores[pairs, example.gold] -= self.recipe.margin
        predicted = self._decode(example.problem, scores)
        wrong = np.flatnonzero(predicted != example.gold)
        if len(wrong):
            one_hot = np.eye(len(scheme.labels), dtype=np.float32)[:, :-1]
            errors = np.zeros((len(pairs), self._width), dtype=np.float32)
            errors[:, columns] = turned(one_hot[example.gold] - one_hot[predicted], example.flipped, scheme)
            errors[~example.stated] *= self.recipe.implied
            direction = example.matrix.T @ errors
            moved = np.flatnonzero(np.abs(direction) @ np.ones(self._width, dtype=np.float32))
            for part in parts:
                part.step(example.features[moved], direction[moved], self._time)
        self._time += 1
        return len(wrong)

    def _decode(self, problem: Problem, scores: Floats) -> Ints:
        if not self.recipe.structured:
            return scores.argmax(axis=1)
        scores = softmax(scores) if self.recipe.paper else scores
        # Vague is only a way out, for when the solver reaches its limit.
        vague = np.zeros(len(scores)) if self.recipe.paper else scores.min(axis=1) - 1
        return solve(problem, np.column_stack([scores, vague]), self.recipe.solver).labels

    def weights(self, head: int) -> Floats:
        """[features, definite labels]: the head's weights, averaged over all updates so far."""
        return np.sum([part.average(self._time) for part in self._parts[head]], axis=0)[
            :, self._columns[self._schemes[head]]
        ]
