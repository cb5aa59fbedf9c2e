"""Choosing a profile's temperature and vague filter on held-out documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from temporal_sp.evaluation.awareness import Side, compare
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.labels import accuracy, definite_f1, paired_labels
from temporal_sp.graph.schemes import scheme_of
from temporal_sp.inference.linking import Decision, Task
from temporal_sp.inference.problem import Solver
from temporal_sp.inference.profile import Profile
from temporal_sp.inference.vague import softmax
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.candidates import candidate_pairs
from temporal_sp.scorers.scorer import NEVER_VAGUE, Scorer

TEMPERATURES = np.geomspace(0.01, 300, 80)
THRESHOLDS = (0, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0, 1.2)
SOLVER = Solver(work_limit=5000)


@dataclass(frozen=True)
class HeldOut:
    """A gold document with the scores of a model that was not trained on it."""

    task: Task
    scores: Floats

    @classmethod
    def of(cls, scorer: Scorer, parsed: Parsed, profile: Profile) -> "HeldOut":
        pairs = candidate_pairs(parsed, profile)
        return cls(
            Task.of(parsed.document, pairs, scheme_of(profile.scheme)), scorer.scores(parsed, pairs, profile.head)
        )

    @cached_property
    def gold(self) -> Side:
        return Side(self.task.document.edges)

    def counts(self, decision: Decision, metric: str, threshold: float) -> Counts:
        links, scheme = decision.links(threshold), self.task.problem.scheme
        if metric == "awareness":
            return compare(self.gold, Side([link.edge for link in links]))
        _, gold, system = paired_labels(self.task.document.links, links, scheme)
        return (accuracy if metric == "accuracy" else definite_f1)(gold, system, scheme)

    def labels(self) -> Ints:
        """The label that the gold graph entails for each pair."""
        nodes, scheme = self.task.document.nodes, self.task.problem.scheme
        found = [scheme.entailed(self.gold.closure, nodes[i].id, nodes[j].id) for i, j in self.task.pairs.tolist()]
        return np.array(found, dtype=np.int64)


def fit_temperature(documents: Sequence[HeldOut]) -> float:
    """The softmax temperature under which the definite gold labels are likeliest."""
    scores = np.concatenate([document.scores[:, :-1] for document in documents])
    labels = np.concatenate([document.labels() for document in documents])
    definite = labels < scores.shape[1]
    if not definite.any():
        return 1.0
    scores, cells = scores[definite], (np.arange(definite.sum()), labels[definite])
    # The floor keeps a few hopeless pairs from deciding it.
    likelihoods = [np.log(softmax(scores / temperature)[cells] + 1e-4).sum() for temperature in TEMPERATURES]
    return float(f"{TEMPERATURES[np.argmax(likelihoods)]:.3g}")


def sweep(
    documents: Sequence[HeldOut], profile: Profile, thresholds: Sequence[float], solver: Solver | None = SOLVER
) -> list[Counts]:
    """The profile's metric at each vague threshold."""
    profile = replace(profile, vague_threshold=min(thresholds))
    decisions = [(document, document.task.decide(document.scores, profile, solver)) for document in documents]
    return [
        Counts.total(document.counts(decision, profile.metric, threshold) for document, decision in decisions)
        for threshold in thresholds
    ]


def calibrate(documents: Sequence[HeldOut], profile: Profile, solver: Solver | None = SOLVER) -> tuple[Profile, Counts]:
    """The profile with its temperature and filter set, and its score on these documents.

    The scores of neighbouring thresholds are averaged first, because on a few documents the curve is ragged.
    """
    learnt_vague = any((document.scores[:, -1] > NEVER_VAGUE / 2).any() for document in documents)
    profile = replace(profile, temperature=fit_temperature(documents), vague_weight=float(learnt_vague))
    counts = sweep(documents, profile, THRESHOLDS, solver)
    smooth = np.convolve(np.pad([part.f1 for part in counts], 1, mode="edge"), [0.25, 0.5, 0.25], mode="valid")
    best = int(smooth.argmax())
    return replace(profile, vague_threshold=float(THRESHOLDS[best])), counts[best]
