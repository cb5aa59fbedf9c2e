"""From a document's pair scores to its links: constrain, decode, filter."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from temporal_sp.arrays import Floats, Ints
from temporal_sp.document import Document, Link
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import Scheme
from temporal_sp.inference.anchors import anchors
from temporal_sp.inference.decoder import solve
from temporal_sp.inference.problem import Problem, Solver
from temporal_sp.inference.profile import Profile
from temporal_sp.inference.vague import definiteness, divergence, softmax
from temporal_sp.values import Period, compare

FREE = -1


@dataclass(frozen=True)
class Task:
    """The pairs of one document that are to be labelled, and what is already settled about them.

    `settled[p]` is the label that kept links or timex values give pair p, or FREE. A pair settled as vague has no
    label in the scheme, and stays out of the ILP. With `definite`, no other pair may come out vague.
    """

    document: Document
    pairs: Ints
    settled: Ints
    problem: Problem
    kept: tuple[Link, ...]
    definite: bool

    @classmethod
    def of(
        cls,
        document: Document,
        pairs: Ints,
        scheme: Scheme,
        *,
        kept: tuple[Link, ...] = (),
        definite: bool = False,
        paper: bool = False,
    ) -> "Task":
        periods = {document.numbers[timex]: period for timex, period in document.periods.items()}
        if definite:
            for _, (_, later), relation in _dated_pairs(pairs, periods):
                if relation == Relation.VAGUE:
                    periods.pop(later, None)
        given, dated = anchors(document, kept, periods)
        settled = np.full(len(pairs), FREE)
        for pair, _, relation in _dated_pairs(pairs, dict(dated)):
            settled[pair] = scheme.number[relation]
        if kept:
            stated = _stated(document, kept)
            for pair, ends in enumerate(map(tuple, pairs.tolist())):
                if ends in stated:
                    settled[pair] = scheme.labels.index(Closure(stated[ends]).relation(*ends, scheme.definite))
        problem = Problem(pairs[settled != scheme.vague], scheme, None if paper else given, paper=paper)
        return cls(document, pairs, settled, problem, kept, definite)

    def decide(self, scores: Floats, profile: Profile, solver: Solver | None) -> "Decision":
        """Maximise the summed probability of the labels, as the paper does; vague is worth nothing.

        With no solver, each pair takes its own best label.
        """
        vague = self.problem.scheme.vague
        probabilities = softmax(scores[:, :-1] / profile.temperature)
        definite = definiteness(scores[:, -1], 0.0 if self.definite else profile.vague_weight)
        worth = np.column_stack([probabilities * definite[:, None], np.zeros(len(scores))])
        fixed = self.settled != FREE
        worth[fixed] = np.eye(vague + 1)[self.settled[fixed]]
        labels, optimal = worth.argmax(axis=1), None
        if solver:
            allowed = np.where(fixed[:, None] & (worth == 0), -np.inf, worth)
            if self.definite:
                allowed[:, vague] = -np.inf
            problem, inside = self.problem, self.settled != vague
            if profile.vague_weight and profile.vague_threshold and not self.definite:
                # The filter will drop these whatever label they get. Their scores are close to noise, which is what
                # makes an ILP slow, and leaving them out costs no accuracy.
                inside &= fixed | (divergence(probabilities, definite) >= profile.vague_threshold)
                problem, labels[~inside] = replace(problem, pairs=self.pairs[inside]), vague
            decoded = solve(problem, allowed[inside], solver)
            labels[inside], optimal = decoded.labels, decoded.optimal
        confidence = worth[np.arange(len(labels)), labels]
        if profile.vague_weight:
            # A label that the constraints forced on a pair is less sure than the pair's own favourite.
            definite = np.minimum(confidence / probabilities.max(axis=1), 1.0)
        certainty = np.where(fixed | self.definite, np.inf, divergence(probabilities, definite))
        return Decision(self, labels, confidence, certainty, optimal)


@dataclass(frozen=True)
class Decision:
    """A label for each pair of a task, with its probability, and the divergence that the vague filter tests."""

    task: Task
    labels: Ints
    confidence: Floats
    certainty: Floats
    optimal: bool | None

    def filtered(self, threshold: float) -> Ints:
        """Dropping links cannot make a satisfiable graph unsatisfiable."""
        return np.where(self.certainty < threshold, self.task.problem.scheme.vague, self.labels)

    def links(self, threshold: float, with_vague: bool = False) -> tuple[Link, ...]:
        """The kept links as they were, then the new ones in text order, from the earlier mention to the later."""
        ids, scheme = [node.id for node in self.task.document.nodes], self.task.problem.scheme
        labels = self.filtered(threshold)
        rows = zip(self.task.pairs.tolist(), labels.tolist(), self.confidence.round(4).tolist(), strict=True)
        new = (
            Link(ids[i], ids[j], scheme.labels[label], None if label == scheme.vague else confidence)
            for (i, j), label, confidence in rows
            if (with_vague or label != scheme.vague) and (i, j) not in self._stated
        )
        return (*self.task.kept, *new)

    @cached_property
    def _stated(self) -> set[tuple[int, int]]:
        return set(_stated(self.task.document, self.task.kept))


def _stated(document: Document, links: tuple[Link, ...]) -> dict[tuple[int, int], list[tuple[int, int, Relation]]]:
    stated: dict[tuple[int, int], list[tuple[int, int, Relation]]] = {}
    for link in links:
        source, target = document.numbers[link.source], document.numbers[link.target]
        stated.setdefault((min(source, target), max(source, target)), []).append((source, target, link.relation))
    return stated


def _dated_pairs(pairs: Ints, periods: dict[int, Period]) -> list[tuple[int, tuple[int, int], Relation]]:
    """Each pair whose values tell its relation: its number, its nodes and that relation."""
    both = np.flatnonzero(np.isin(pairs, list(periods)).all(axis=1))
    ends = zip(both.tolist(), pairs[both].tolist(), strict=True)
    return [(pair, (i, j), relation) for pair, (i, j) in ends if (relation := compare(periods[i], periods[j]))]
