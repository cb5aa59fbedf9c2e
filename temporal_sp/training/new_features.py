"""CoDL's update made safe: learn from sure links, and only weights for features that the model lacks.

    Δ = argmin  −Σ log softmax(s + X·Δ)[y]  +  λ/2·|Δ|²

s holds the model's scores, X the new features and y the labels that passed the filter. No old weight moves, so a pair
with no new feature scores as it did. A feature that a model never met in its own genre seldom fires there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, vstack
from scipy.special import log_softmax

from temporal_sp.inference.profile import Profile
from temporal_sp.inference.vague import definiteness, divergence, softmax
from temporal_sp.language.blas import one_thread
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.scorers.sparse.linear import SparseScorer, rounded, turned
from temporal_sp.scorers.sparse.matrix import Features, Index, vocabulary_of
from temporal_sp.training.sparse_training import widened

_PENALTY, _ITERATIONS = 3.0, 15
# Text is held out in stretches of so many pairs, so that a single book can be tested too.
_STRETCH, _ONE_HELD_IN = 500, 4
# A gain counts from this many points, and this many standard errors.
_LEAST_GAIN, _LEAST_ERRORS = 0.5, 2


@dataclass(frozen=True)
class Lesson:
    """One document's pairs: their features, the whole model's scores, and the labels to learn, vague where unsure."""

    features: Features
    scores: Floats
    labels: Ints


class Agreement(NamedTuple):
    """The percentage of held-out pairs that get their lesson's label, and whether its rise counts as a gain."""

    before: float
    after: float
    gained: bool


class NewFeatures:
    """`share` is the weight that the sparse scores have in the whole model's."""

    def __init__(self, scorer: SparseScorer, profile: Profile, lessons: Sequence[Lesson], share: float = 1.0) -> None:
        self._old, self._profile, self._share = scorer, profile, share
        self._scheme = scorer.heads[profile.head].scheme
        common = vocabulary_of((lesson.features for lesson in lessons), 3 + len(lessons) // 500)
        self._vocabulary = np.setdiff1d(common, scorer.vocabulary)
        index = Index(self._vocabulary)
        self._matrix = vstack([lesson.features.matrix(index) for lesson in lessons]).tocsr()
        self._flipped = np.concatenate([lesson.features.flipped for lesson in lessons])
        self._scores = np.concatenate([lesson.scores for lesson in lessons])
        self._labels = np.concatenate([lesson.labels for lesson in lessons])
        starts = np.concatenate([np.arange(len(lesson.labels)) % _STRETCH == 0 for lesson in lessons])
        self._stretches = np.cumsum(starts) - 1

    def agreement(self, seed: int) -> Agreement:
        """Learn from three quarters of the text, and label the rest pair by pair, with the vague filter."""
        order = np.random.default_rng(seed).permutation(self._stretches[-1] + 1)
        held = np.isin(self._stretches, order[::_ONE_HELD_IN])
        added = turned(self._matrix[np.flatnonzero(held)] @ self._learnt(~held), self._flipped[held], self._scheme)
        before, after = (self._agrees(held, change) for change in (0 * added, added))
        gains = np.bincount(self._stretches[held], after.astype(float) - before)
        # If the signs of the stretches' gains were chance, their sum would have this standard error.
        clear = gains.sum() > _LEAST_ERRORS * np.sqrt((gains**2).sum())
        old, new = 100 * float(before.mean()), 100 * float(after.mean())
        return Agreement(old, new, bool(clear) and new - old >= _LEAST_GAIN)

    def scorer(self) -> SparseScorer:
        """The old scorer with what all the text teaches."""
        learnt = rounded(self._learnt(np.ones(len(self._labels), dtype=bool)) * self._profile.temperature / self._share)
        used = learnt.any(axis=1)
        vocabulary = np.union1d(self._old.vocabulary, self._vocabulary[used])
        heads = {name: widened(head, self._old.vocabulary, vocabulary) for name, head in self._old.heads.items()}
        heads[self._profile.head].weights[np.searchsorted(vocabulary, self._vocabulary[used]), :-1] = learnt[used]
        return SparseScorer(self._old.extractor, vocabulary, heads)

    def _agrees(self, pairs: Bools, added: Floats) -> Bools:
        profile, scores = self._profile, self._scores[pairs]
        probabilities = softmax(scores[:, :-1] / profile.temperature + added)
        sure = divergence(probabilities, definiteness(scores[:, -1], profile.vague_weight)) >= profile.vague_threshold
        return np.where(sure, probabilities.argmax(axis=1), self._scheme.vague) == self._labels[pairs]

    def _learnt(self, pairs: Bools) -> Floats:
        """Δ, on the scale of the softmax."""
        rows, scheme = np.flatnonzero(pairs & (self._labels != self._scheme.vague)), self._scheme
        prior, wanted = self._scores[rows, :-1] / self._profile.temperature, np.eye(scheme.vague)[self._labels[rows]]
        return _fitted(self._matrix[rows], *(turned(part, self._flipped[rows], scheme) for part in (prior, wanted)))


def _fitted(matrix: csr_array, prior: Floats, wanted: Floats) -> Floats:
    """[features, labels], by L-BFGS. `prior` and `wanted` are [pairs, labels]."""
    shape = matrix.shape[1], wanted.shape[1]
    if not matrix.nnz:
        return np.zeros(shape)
    # Scaling each feature by its rough curvature lets the common and the rare converge in the same few steps.
    scale = 1 / np.sqrt(_PENALTY + 0.05 * matrix.sum(axis=0))[:, None]

    def loss(point: Floats) -> tuple[float, Floats]:
        weights = point.reshape(shape) * scale
        logs = log_softmax(prior + matrix @ weights, axis=1)
        gradient = matrix.T @ (np.exp(logs) - wanted) + _PENALTY * weights
        return _PENALTY / 2 * (weights**2).sum() - (wanted * logs).sum(), (gradient * scale).ravel()

    with one_thread():
        options = {"maxiter": _ITERATIONS, "maxcor": 4}
        found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(shape) * scale
