"""The profile `timeline`: mentions merged into events, all of them in one order, and links for what is sure of it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from temporal_sp.document.calendar import event_periods
from temporal_sp.document.network import SURE
from temporal_sp.document.records import Document, Event, Link
from temporal_sp.document.values import Period
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import scheme_of
from temporal_sp.inference.decoder import solve
from temporal_sp.inference.linking import FREE, Decision, Task
from temporal_sp.inference.problem import Solver
from temporal_sp.inference.profile import Profile
from temporal_sp.inference.sequencing import against_dates, by_dates, essential_pairs, sequenced
from temporal_sp.inference.vague import divergence, softmax
from temporal_sp.language.blas import one_thread
from temporal_sp.language.parsing import Parsed
from temporal_sp.language.summaries import summarised
from temporal_sp.model.mentions import mention_clusters, sameness
from temporal_sp.runtime.arrays import Floats, Ints, probability
from temporal_sp.scorers.candidates import candidate_pairs
from temporal_sp.scorers.compact.events import with_statuses
from temporal_sp.scorers.compact.heads import KEY, STATUS, TIMELINE
from temporal_sp.scorers.compact.judgments import Comparison
from temporal_sp.scorers.compact.scorer import CompactScorer

# The probability from which an event is over before the next starts, and how much of its salience an event has by just
# being one.
_OVER, _PLAIN_SALIENCE = 0.9, 0.25
# The log-odds that dates add to an order where they are only likely.
_LIKELY_DATES = 2.0
# A chain makes a link needless if its steps are in the same grade of confidence, or a higher one.
_GRADES = (0.0, SURE, 0.97)


@dataclass(frozen=True)
class Judged:
    """The scorer's word on a document's events, before anything is decided. Pairs and arrays go by node number."""

    parsed: Parsed
    pairs: Ints
    comparison: Comparison
    of_nodes: Floats

    @classmethod
    def of(cls, parsed: Parsed, scorer: CompactScorer, profile: Profile) -> "Judged":
        pairs = candidate_pairs(parsed, profile)
        with one_thread():
            judgments = scorer.judgments(parsed)
            return cls(parsed, pairs, judgments.compare(pairs), judgments.of_nodes.astype(np.float64))


def timeline_decision(
    parsed: Parsed,
    scorer: CompactScorer,
    profile: Profile,
    kept: tuple[Link, ...],
    held: tuple[Link, ...],
    solver: Solver | None,
) -> Decision:
    """The decision's document has each event's cluster, salience, position and summary."""
    document = replace(parsed.document, events=with_statuses(parsed, scorer))
    document = replace(document, events=summarised(Parsed(document, parsed.words)))
    judged = Judged.of(Parsed(document, parsed.words), scorer, profile)
    same = sameness(document, judged.pairs, judged.comparison.same)
    periods = [event_periods(document, node)[0] if isinstance(node, Event) else None for node in document.nodes]
    clusters = mention_clusters(document, judged.pairs, same, periods, kept + held)
    pairs, own, weights, nearest = _between_clusters(judged, clusters)
    dated = _finest(periods, clusters)
    settled = by_dates(pairs, dated)
    guessed = [document.period_of(node.when) if isinstance(node, Event) else None for node in document.nodes]
    own += _LIKELY_DATES * by_dates(pairs, _finest(guessed, clusters))
    given = _given_orders(document, kept + held, clusters, pairs)
    order = sequenced(len(clusters), pairs, own, weights, np.where(given, given, settled))
    document = replace(document, events=_described(judged, clusters, order.positions[clusters]))

    confidence = probability(np.abs(order.odds) / profile.temperature)
    real = np.array([isinstance(node, Event) and node.status == "happened" for node in document.nodes], dtype=bool)
    # Their links would close cycles through the calendar, which are slow to find and to cut.
    real &= ~against_dates(order.positions, dated)
    sure = divergence(np.column_stack([confidence, 1 - confidence]), np.ones(len(pairs))) >= profile.vague_threshold
    chosen = essential_pairs(
        pairs,
        np.sign(order.odds) * np.digitize(confidence, _GRADES),
        sure & (order.odds != 0) & real[pairs].all(axis=1),
        (settled | given) != 0,
    )
    # The nearest two mentions stand for their events, and may come in the other order in the text.
    mentions = judged.pairs[nearest[chosen]]
    forward = (order.odds[chosen] > 0) == (clusters[mentions[:, 0]] == pairs[chosen, 0])
    proposals = _order_proposals(judged, nearest[chosen], forward, confidence[chosen])
    proposals |= _identities(judged.pairs, same, clusters)
    return _decided(document, proposals, profile, kept, held, solver)


def _between_clusters(judged: Judged, clusters: Ints) -> tuple[Ints, Floats, Floats, Ints]:
    """The pairs of clusters, with the mean log-odds of their mentions' pairs, its weight, and the nearest such pair.

    A pair weighs less the further apart it stands, and the less sure both are to be events that happened.
    """
    across = np.flatnonzero(np.diff(ends := clusters[judged.pairs])[:, 0] != 0)
    mentions, ends, starts = judged.pairs[across], ends[across], judged.comparison.starts[across]
    odds = np.log((starts[:, 0] + starts[:, 2] / 2 + 1e-4) / (starts[:, 1] + starts[:, 2] / 2 + 1e-4))
    real = np.sqrt(probability(judged.of_nodes[:, TIMELINE]) * softmax(judged.of_nodes[:, STATUS])[:, 0]).clip(0.05)
    weights = real[mentions].prod(axis=1) * np.diff(mentions)[:, 0] ** -0.5
    keys, rows = np.unique(np.sort(ends, axis=1) @ [len(clusters), 1], return_inverse=True)
    totals = np.bincount(rows, weights, len(keys))
    own = np.bincount(rows, weights * odds * np.sign(np.diff(ends)[:, 0]), len(keys)) / totals
    heaviest = np.lexsort((-weights, rows))[np.searchsorted(np.sort(rows), np.arange(len(keys)))]
    return np.column_stack(np.divmod(keys, max(len(clusters), 1))), own, weights[heaviest], across[heaviest]


def _finest(periods: list[Period | None], clusters: Ints) -> list[Period | None]:
    found: list[Period | None] = [None] * len(periods)
    for cluster, period in zip(clusters.tolist(), periods, strict=True):
        if period and (not (known := found[cluster]) or period.end - period.start < known.end - known.start):
            found[cluster] = period
    return found


def _given_orders(document: Document, links: tuple[Link, ...], clusters: Ints, pairs: Ints) -> Ints:
    """As `by_dates`, for the links that must hold."""
    starts, signs = scheme_of("start-point"), dict[tuple[int, int], int]()
    for link in links:
        source, target = (int(clusters[document.numbers[end]]) for end in link.edge[:2])
        sign = {0: 1, 1: -1}.get(starts.covering(link.relation), 0)
        signs |= {(source, target): sign, (target, source): -sign}
    size, orders = len(clusters), np.zeros(len(pairs), dtype=np.int64)
    rows = np.flatnonzero(np.isin(pairs @ [size, 1], [i * size + j for i, j in signs], assume_unique=True))
    orders[rows] = [signs[i, j] for i, j in pairs[rows].tolist()]
    return orders


def _described(judged: Judged, clusters: Ints, positions: Floats) -> tuple[Event, ...]:
    document, outputs = judged.parsed.document, judged.of_nodes
    salience = probability(outputs[:, TIMELINE]) * (
        _PLAIN_SALIENCE + (1 - _PLAIN_SALIENCE) * probability(outputs[:, KEY])
    )
    numbered = ((event, document.numbers[event.id]) for event in document.events)
    return tuple(
        replace(
            event,
            cluster=document.nodes[clusters[n]].id,
            salience=round(float(salience[n]), 3),
            position=round(float(positions[n]), 3),
        )
        for event, n in numbered
    )


Proposals = dict[tuple[int, int], dict[Relation, float]]


def _order_proposals(judged: Judged, rows: Ints, forward: np.ndarray, confidence: Floats) -> Proposals:
    """BEFORE where the earlier is surely over, and that costs the link none of its standing; else the starts alone."""
    sides = (~forward).astype(np.int64)
    over = judged.comparison.over[rows, sides] / np.maximum(judged.comparison.starts[rows, sides], 1e-9)
    proposals: Proposals = {}
    for (i, j), side, sure, ended in zip(
        judged.pairs[rows].tolist(), sides.tolist(), confidence.tolist(), over.tolist(), strict=True
    ):
        whole = ended >= _OVER and (sure * ended >= SURE or sure < SURE)
        proposals[i, j] = {(Relation.BEFORE, Relation.AFTER)[side]: sure * ended} if whole else {}
        proposals[i, j][Relation.STARTS_AFTER if side else Relation.STARTS_BEFORE] = sure
    return proposals


def _identities(pairs: Ints, same: Floats, clusters: Ints) -> Proposals:
    """The likeliest pairs that hold each cluster together."""
    inside = np.flatnonzero(np.diff(clusters[pairs])[:, 0] == 0)
    inside = inside[np.argsort(-same[inside], kind="stable")]
    joined, proposals = DisjointSet(pairs[inside].ravel().tolist()), Proposals()
    for (i, j), chance in zip(pairs[inside].tolist(), same[inside].tolist(), strict=True):
        if joined.merge(i, j):
            proposals[i, j] = {Relation.IDENTITY: chance}
    return proposals


def _decided(
    document: Document,
    proposals: Proposals,
    profile: Profile,
    kept: tuple[Link, ...],
    held: tuple[Link, ...],
    solver: Solver | None,
) -> Decision:
    """The ILP keeps what the dates and the kept links allow of the proposals, the first of each for choice."""
    scheme, pairs = scheme_of(profile.scheme), np.array(sorted(proposals), dtype=np.int64).reshape(-1, 2)
    task = Task.of(document, pairs, scheme, kept=kept, held=held)
    # Any other label is allowed at a loss, because a triangle can force one.
    worth, confidence = np.full((len(pairs), len(scheme.labels)), -0.01), np.zeros((len(pairs), len(scheme.labels)))
    worth[:, scheme.vague] = 0
    for row, pair in enumerate(sorted(proposals)):
        for rank, (relation, sure) in enumerate(proposals[pair].items()):
            cell = row, scheme.number(relation)
            worth[cell], confidence[cell] = max(proposals[pair].values()) - 0.01 * rank, sure
    fixed = task.settled != FREE
    confidence[fixed] = np.eye(len(scheme.labels))[task.settled[fixed]]
    worth[fixed] = np.where(confidence[fixed], 1, -np.inf)
    labels, optimal = worth.argmax(axis=1), None
    if solver:
        decoded = solve(task.problem, worth[inside := task.settled != scheme.vague], solver)
        labels[inside], optimal = decoded.labels, decoded.optimal
    sureness = confidence[np.arange(len(pairs)), labels]
    return Decision(task, labels, sureness, np.where(sureness > 0, np.inf, -np.inf), optimal)
