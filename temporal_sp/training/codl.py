"""Constraint-driven learning (Chang, Ratinov and Roth 2007), as Ning et al. apply it.

    repeat:  label each unlabelled document with w, under the constraints; filter; close the graphs
             learn w′ on those labels;  w ← γ·w + (1 − γ)·w′

We depart in one way: w′ is first scaled so that its scores spread as widely as w's. Then γ means the same whatever
the amount of text, and the profile's temperature and threshold still fit.

This is `tsp codl --recipe paper`. It can make a good model worse, so the command's default is `new_features`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from temporal_sp.graph.closure import Closure
from temporal_sp.graph.schemes import scheme_of
from temporal_sp.inference.linking import Task
from temporal_sp.inference.profile import Profile
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.candidates import candidate_pairs
from temporal_sp.scorers.sparse.extraction import Extractor
from temporal_sp.scorers.sparse.linear import SparseScorer, rounded
from temporal_sp.scorers.sparse.matrix import Features
from temporal_sp.training.calibration import SOLVER
from temporal_sp.training.examples import Gold
from temporal_sp.training.perceptron import Recipe
from temporal_sp.training.sparse_training import Labelled, train_sparse, widened

SETTLED = 0.01
_DOCUMENTS_FOR_SCALE = 200
_STRETCH, _MARGIN = 400, 100


@dataclass(frozen=True)
class Unlabelled:
    """A document's candidate pairs and their features, kept from round to round in place of its parse."""

    task: Task
    features: Features

    @classmethod
    def of(cls, parsed: Parsed, profile: Profile, extractor: Extractor) -> "Unlabelled":
        pairs = candidate_pairs(parsed, profile)
        bare = replace(parsed.document, text="", links=(), markup=None)
        return cls(Task.of(bare, pairs, scheme_of(profile.scheme)), extractor.extract(parsed, pairs))

    def fresh_task(self) -> Task:
        """With a problem of its own, so that the triangles of thousands of documents are not all held at once."""
        return replace(self.task, problem=replace(self.task.problem))


@dataclass(frozen=True)
class Round:
    """`changed` is the share of pairs whose label differs from the round before; `labelled`, that with a label."""

    number: int
    scorer: SparseScorer
    labelled: float
    changed: float | None


def student_recipe(documents: int) -> Recipe:
    """How w′ is learnt. The more text, the fewer passes it needs, and the more often a feature must occur to count.

    It learns pair by pair, as in the paper: its labels already carry the constraints.
    """
    epochs = max(2, min(10, 2000 // documents))
    return Recipe(structured=False, learn_vague=False, epochs=epochs, min_count=2 + documents // 300)


def closed_labels(task: Task, scores: Floats, profile: Profile) -> Ints:
    """Decode, filter, and give back to the filtered pairs the labels that the surviving ones entail."""
    labels, scheme = task.decide(scores, profile, SOLVER).filtered(profile.vague_threshold), task.problem.scheme
    pairs, decided = task.pairs.tolist(), [scheme.labels[label] for label in labels.tolist()]
    # A book is closed a stretch at a time, with a margin on each side, which keeps the cost linear.
    for first in range(0, task.problem.nodes, _STRETCH):
        bounds = np.array([-_MARGIN, 0, _STRETCH, _STRETCH + _MARGIN]) + first
        low, start, end, high = np.searchsorted(task.pairs[:, 0], bounds).tolist()
        closure = Closure((i, j, label) for (i, j), label in zip(pairs[low:high], decided[low:high], strict=True))
        for pair in (start + np.flatnonzero(labels[start:end] == scheme.vague)).tolist():
            i, j = pairs[pair]
            labels[pair] = scheme.entailed(closure, i, j)
    return labels


@dataclass(frozen=True)
class _Labeller:
    scorer: SparseScorer
    profile: Profile

    def __call__(self, document: Unlabelled) -> Ints:
        scores = self.scorer.score_features(document.features, self.profile.head)
        return closed_labels(document.fresh_task(), scores, self.profile)


def codl_rounds(
    scorer: SparseScorer,
    profile: Profile,
    documents: Sequence[Unlabelled],
    recipe: Recipe,
    *,
    gamma: float,
    rounds: int,
    seed: int = 0,
    workers: Workers = Workers(),
    first: Sequence[Ints] | None = None,
) -> Iterator[Round]:
    """Yields after each round, and stops early once fewer than 1% of the labels change.

    `first` holds the labels of the first round, if they are known already or are a teacher's.
    """
    scheme, previous = scheme_of(profile.scheme), None
    for number in range(1, rounds + 1):
        labels = first if first and number == 1 else list(workers.map(_Labeller(scorer, profile), documents))
        joined = np.concatenate(labels)
        changed = None if previous is None else float((joined != previous).mean())
        if (changed is not None and changed < SETTLED) or (joined == scheme.vague).all():
            return
        examples = []
        for document, given in zip(documents, labels, strict=True):
            nothing = np.zeros(len(given), dtype=bool)
            examples.append(
                Labelled(profile.head, scheme, Gold(document.task.pairs, given, ~nothing, nothing), document.features)
            )
        fresh = train_sparse(examples, recipe, seed + number, extractor=scorer.extractor)
        scorer, previous = mixed(scorer, fresh, profile.head, gamma, [d.features for d in documents]), joined
        yield Round(number, scorer, float((joined != scheme.vague).mean()), changed)


def mixed(old: SparseScorer, new: SparseScorer, head: str, gamma: float, documents: Sequence[Features]) -> SparseScorer:
    """γ·old + (1 − γ)·new for the definite labels of one head. Its vague score and the other heads stay."""
    sample = documents[:: max(len(documents) // _DOCUMENTS_FOR_SCALE, 1)]
    old_spread, new_spread = (
        np.concatenate([scorer.score_features(d, head)[:, :-1].std(axis=1) for d in sample]).mean()
        for scorer in (old, new)
    )
    vocabulary = np.union1d(old.vocabulary, new.vocabulary)
    heads = {name: widened(part, old.vocabulary, vocabulary) for name, part in old.heads.items()}
    weights, learnt = heads[head].weights, widened(new.heads[head], new.vocabulary, vocabulary).weights
    scale = old_spread / new_spread if new_spread else 0.0
    weights[:, :-1] = rounded(gamma * weights[:, :-1] + (1 - gamma) * scale * learnt[:, :-1])
    return SparseScorer(old.extractor, vocabulary, heads)
