"""Choosing the rows of a timeline, and saying how the order of each against the one above is known."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from math import inf

from temporal_sp.document.network import link_graph, network, sure_part
from temporal_sp.document.records import Link
from temporal_sp.document.values import Period, period
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.timeline.records import Entry, Evidence, Timeline
from temporal_sp.reasoning.word_forms import families
from temporal_sp.runtime.errors import InputError

# The salience from which an event matters.
MATTERS = 0.2
# How many hidden entries are passed through, from each one shown, in search of the next that are shown.
_REACH = 60


@dataclass(frozen=True)
class Selection:
    """With neither `key` nor `all`, the events that happened and matter, and all that the sources disagree on.

    `about` keeps those whose sentences have any of these words or phrases, in any form. `since` and `until` are TIMEX3
    values, which keep the events that are known or likely to start between them.
    """

    key: int | None = None
    all: bool = False
    about: tuple[str, ...] = ()
    since: str | None = None
    until: str | None = None

    def __post_init__(self) -> None:
        if self.key is not None and (self.all or not isinstance(self.key, int) or self.key < 1):
            raise InputError("key must be a whole number from 1, and cannot go with all")
        if self.since and self.until and self.span.start >= self.span.end:
            raise InputError(f"since ({self.since}) is later than until ({self.until})")

    @property
    def span(self) -> Period:
        first, last = (period(value) if value else None for value in (self.since, self.until))
        return Period(first.start if first else -(2**62), last.end if last else 2**62)


def selected(timeline: Timeline, selection: Selection) -> Timeline:
    disputed = {entry for conflict in timeline.conflicts for entry in conflict.entries}
    phrases = [f" {' '.join(families(phrase))} " for phrase in selection.about]
    entries = [e for e in timeline.entries if _is_about(e, phrases) and _is_within(e, selection)]
    wanted = {entry.id for entry in entries}
    if selection.key:
        real = sorted((e for e in entries if e.status == "happened"), key=lambda entry: -entry.salience)
        chosen = {entry.id for entry in real[: selection.key]}
    else:
        chosen = {
            e.id
            for e in entries
            if selection.all or e.id in disputed or (e.status == "happened" and e.salience >= MATTERS)
        }
    conflicts = (conflict for conflict in timeline.conflicts if not wanted.isdisjoint(conflict.entries))
    return replace(
        timeline,
        entries=tuple(_with_order_bases(timeline, chosen)),
        conflicts=tuple(replace(c, entries=tuple(e for e in c.entries if e in chosen)) for c in conflicts),
        evidence=tuple(_evidence_among(timeline, chosen)),
        left_out=timeline.left_out + len(timeline.entries) - len(chosen),
        whole=timeline,
        eligible=frozenset(wanted),
    )


def _is_about(entry: Entry, phrases: list[str]) -> bool:
    texts = (
        f" {' '.join(families(text))} " for text in (entry.summary, *(mention.quote for mention in entry.mentions))
    )
    return not phrases or any(phrase in text for text in texts for phrase in phrases)


def _is_within(entry: Entry, selection: Selection) -> bool:
    """An event with only bounds needs one on each side that is asked about."""
    if not selection.since and not selection.until:
        return True
    span, start = selection.span, period(entry.when or "")
    low, high = (period(value or "") for value in (entry.bounds.earliest_start, entry.bounds.latest_start))
    first = max((known.start for known in (start, low) if known), default=-inf)
    last = min((known.end for known in (start, high) if known), default=inf)
    if -inf < first and last < inf:
        return first < span.end and span.start < last
    return (not selection.since or span.start <= first) and (not selection.until or last <= span.end)


def _with_order_bases(timeline: Timeline, chosen: set[str]) -> Iterator[Entry]:
    """`stated` if the dates or a person say so, `inferred` if it follows from sure links, and else `likely`."""
    document, rows = timeline.document, [n for n, entry in enumerate(timeline.entries) if entry.id in chosen]
    ordering = Ordering(sure_part(document, network(document, link_graph(document)).graph))
    started = ordering.last_before([2 * row for row in rows], ties=False)
    said = {frozenset(link.edge[:2]) for link in document.links if link.origin != "model"}
    for place, row in enumerate(rows):
        entry, above = timeline.entries[row], timeline.entries[rows[place - 1]]
        follows = started[2 * row][0] == place - 1 or ordering.moment[2 * row] == ordering.moment[2 * rows[place - 1]]
        first, second = (document.period_of(e.when or "") if e.when_basis == "stated" else None for e in (above, entry))
        stated = frozenset((above.id, entry.id)) in said or (first and second and first.end <= second.start)
        yield replace(
            entry, order_basis=None if not place else "likely" if not follows else "stated" if stated else "inferred"
        )


def _evidence_among(timeline: Timeline, chosen: set[str]) -> Iterator[Evidence]:
    """The links between chosen entries, and one for the surest chain between two that runs through hidden ones only."""
    onward: dict[str, list[Evidence]] = {}
    for each in timeline.evidence:
        if each.link.source in chosen and each.link.target in chosen:
            yield each
        elif each.link.relation in (Relation.BEFORE, Relation.STARTS_BEFORE):
            onward.setdefault(each.link.source, []).append(each)
    for source in (entry.id for entry in timeline.entries if entry.id in chosen):
        waiting: list[tuple[float, int, str]] = [(-2.0, -1, source)]
        seen: set[str] = set()
        while waiting and len(seen) < _REACH:
            doubt, through, reached = heappop(waiting)
            if reached in seen:
                continue
            seen.add(reached)
            if reached != source and reached in chosen:
                yield Evidence(
                    Link(source, reached, Relation.STARTS_BEFORE, -doubt if doubt > -2 else None), (), through
                )
                continue
            for step in onward.get(reached, ()):
                sure = 2.0 if step.link.confidence is None else step.link.confidence
                heappush(waiting, (max(doubt, -sure), through + 1 + step.through, step.link.target))
