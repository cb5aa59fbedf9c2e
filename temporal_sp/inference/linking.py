"""From a document's pair scores to its links: constrain, decode, filter."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from temporal_sp.document.calendar import Calendar, event_periods
from temporal_sp.document.network import link_graph, network
from temporal_sp.document.records import Document, Link
from temporal_sp.document.values import Period, compare
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.graph.relations import Label, Relation
from temporal_sp.graph.schemes import Scheme
from temporal_sp.inference.decoder import solve
from temporal_sp.inference.given import Given
from temporal_sp.inference.problem import Problem, Solver
from temporal_sp.inference.profile import Profile
from temporal_sp.inference.vague import definiteness, divergence, softmax
from temporal_sp.runtime.arrays import Floats, Ints

log = logging.getLogger(__name__)

FREE = -1


@dataclass(frozen=True)
class Task:
    """The pairs of one document that are to be labelled, and what is already settled about them.

    `settled[p]` is the label that kept links or timex values give pair p, or FREE. A pair settled as vague has no
    label in the scheme, and stays out of the ILP. With `definite`, no other pair may come out vague. `held` are
    links that the text's offsets give: they bind as kept links do.
    """

    document: Document
    pairs: Ints
    settled: Ints
    problem: Problem
    kept: tuple[Link, ...]
    definite: bool
    held: tuple[Link, ...] = ()

    @classmethod
    def of(
        cls,
        document: Document,
        pairs: Ints,
        scheme: Scheme,
        *,
        kept: tuple[Link, ...] = (),
        held: tuple[Link, ...] = (),
        definite: bool = False,
        paper: bool = False,
    ) -> "Task":
        held = _held(document, held, kept, scheme)
        given, periods = _given(document, pairs, kept + held, definite)
        settled = np.full(len(pairs), FREE)
        dated = _dated_pairs(pairs, periods)
        for pair, _, relation in dated:
            settled[pair] = scheme.covering(relation)
        if kept or held:
            settled[_touching(given, dated)] = scheme.vague
            stated = _stated(document, kept + held)
            for pair, ends in enumerate(map(tuple, pairs.tolist())):
                if ends in stated:
                    settled[pair] = scheme.entailed(Closure(stated[ends]), *ends)
        problem = Problem(pairs[settled != scheme.vague], scheme, None if paper else given, paper=paper)
        return cls(document, pairs, settled, problem, kept, definite, held)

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
        origins = np.where(self.task.settled == FREE, "model", "dates").tolist()
        rows = zip(self.task.pairs.tolist(), labels.tolist(), self.confidence.round(4).tolist(), origins, strict=True)
        new = (
            Link(ids[i], ids[j], scheme.labels[label], None if label == scheme.vague else confidence, "", origin)
            for (i, j), label, confidence, origin in rows
            if (with_vague or label != scheme.vague) and (i, j) not in self._stated
        )
        return (*self.task.kept, *self.task.held, *new)

    @cached_property
    def _stated(self) -> set[tuple[int, int]]:
        return set(_stated(self.task.document, self.task.kept + self.task.held))


def _held(document: Document, held: tuple[Link, ...], kept: tuple[Link, ...], scheme: Scheme) -> tuple[Link, ...]:
    """In the scheme's labels, and without any that is part of a contradiction with the dates or with other links."""
    links = [replace(link, relation=scheme.labels[scheme.covering(link.relation)]) for link in held]
    if not (links := [link for link in links if link.relation.orders]):
        return ()
    calendar = Calendar.of(document)
    ties = replace(calendar.ties, owner=np.full(len(calendar.ties.owner), GIVEN))
    graph = link_graph(replace(document, links=(*links, *kept))) + ties + calendar.order()
    tangled = set(graph.owner[graph.tangled()].tolist())
    return tuple(link for position, link in enumerate(links) if position not in tangled)


def _given(document: Document, pairs: Ints, kept: tuple[Link, ...], definite: bool) -> tuple[Given, dict[int, Period]]:
    """The user's kept links, which must be satisfiable, then the dates that agree with them, with their periods."""
    links, unused = PointGraph.of_intervals(len(document.nodes)), []
    if kept:
        links = link_graph(keeping := replace(document, links=kept))
        unused = network(keeping, links).unused
    for node in unused:
        log.warning("%s: the value of %s (%r) yields to the kept links", document.id, node, document[node].text)
    periods = {document.numbers[node]: period for node, period in document.periods.items() if node not in unused}
    for event in document.events:
        start, end = event_periods(document, event) if event.until and event.id not in unused else (None, None)
        if start and end:
            periods[document.numbers[event.id]] = Period(min(start.start, end.start), max(start.end, end.end), False)
    # Two periods that overlap in part have no label, so where one is required, the later gives up its date.
    for _, (_, later), relation in _dated_pairs(pairs, periods) if definite else ():
        if relation == Relation.VAGUE and later in periods:
            del periods[later]
            unused.append(document.nodes[later].id)
    return Given.of(links, Calendar.of(document, set(unused))), periods


def _touching(given: Given, dated: list[tuple[int, tuple[int, int], Relation]]) -> Ints:
    """The pairs whose usual label the kept links rule out, as when they make Monday IBEFORE Tuesday."""
    labels = ((pair, (i, j, relation)) for pair, (i, j), relation in dated)
    graph = given.with_dates(given.graph) + PointGraph.of_owned_edges(labels, {n: n for n in range(given.nodes)})
    owners = graph.owner[graph.tangled()]
    return owners[owners != GIVEN]


def _stated(document: Document, links: tuple[Link, ...]) -> dict[tuple[int, int], list[tuple[int, int, Label]]]:
    stated: dict[tuple[int, int], list[tuple[int, int, Label]]] = {}
    for link in links:
        source, target = document.numbers[link.source], document.numbers[link.target]
        stated.setdefault((min(source, target), max(source, target)), []).append((source, target, link.relation))
    return stated


def _dated_pairs(pairs: Ints, periods: dict[int, Period]) -> list[tuple[int, tuple[int, int], Relation]]:
    """Each pair whose values tell its relation: its number, its nodes and that relation."""
    dated = np.zeros(max(pairs.max(initial=0), *periods, 0) + 1, dtype=bool)
    dated[list(periods)] = True
    both = (dated[pairs[:, 0]] & dated[pairs[:, 1]]).nonzero()[0]
    ends = zip(both.tolist(), pairs[both].tolist(), strict=True)
    return [(pair, (i, j), relation) for pair, (i, j) in ends if (relation := compare(periods[i], periods[j]))]
