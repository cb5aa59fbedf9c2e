"""Accounts gathered into events, by the model's clusters, by matching across documents, and as the edits say."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import inf

from scipy.cluster.hierarchy import DisjointSet

from temporal_sp.document.records import Document, Link
from temporal_sp.document.values import period
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.timeline.accounts import Account, accounts_of, completed
from temporal_sp.reasoning.timeline.claims import Claims
from temporal_sp.reasoning.timeline.dates import Dated
from temporal_sp.reasoning.timeline.edits import Edit, Places, Spot, prepared
from temporal_sp.reasoning.timeline.matching import matched
from temporal_sp.reasoning.timeline.records import Evidence, Mention
from temporal_sp.runtime.errors import ContradictionError


@dataclass
class Merged:
    """One event: its accounts, the one that tells it best first, and what the user says of it."""

    accounts: list[Account]
    user_dates: list[tuple[Edit, Dated]] = field(default_factory=list)
    summary: str = ""
    edited: bool = False

    @property
    def dates(self) -> list[Dated]:
        """The date of a plan does not go against that of what happened."""
        real = [account for account in self.accounts if account.status in ("happened", "denied")] or self.accounts
        return [date for _, date in self.user_dates] + [account.date for account in real if account.date]


def merged_events(documents: Sequence[Document], edits: Sequence[Edit]) -> tuple[list[Merged], list[Evidence]]:
    """The events, and the links among them, which name each by its place. An edit's link has an id like `edit 3`."""
    documents = [completed(prepared(document, edits)) for document in documents]
    claims = Claims(edits)
    # A spot that is `alone` is matched with no other document. One that is `parted` also leaves its own cluster.
    parted = {edit.spots[0] for edit in edits if edit.kind == "split" and len(edit.spots) == 1}
    alone: set[Spot] = set()
    while True:
        accounts, evidence = _accounts(documents, parted)
        places = Places(account.mentions for account in accounts)
        joined = DisjointSet(range(len(accounts)))
        for number, first in enumerate(
            matched(documents, accounts, frozenset(places[spot] for spot in parted | alone)).tolist()
        ):
            joined.merge(first, number)
        for a, b in (pair for edit in edits if edit.kind == "merge" for pair in pairwise(edit.spots)):
            joined.merge(places[a], places[b])
        if not (wrongly := claims.wrongly_joined({spot: joined[places[spot]] for spot in claims.spots})):
            return _gathered(accounts, evidence, joined, places, edits)
        # What the model merged gives way, and as little of it as will do.
        done = parted | alone, set(parted)
        for a, b in wrongly:
            ours, theirs = claims.same_as(a), claims.same_as(b)
            shared = {places[spot] for spot in ours} & {places[spot] for spot in theirs}
            steps = [(alone, {*theirs} - done[0]), (alone, {*ours} - done[0])] * (not shared)
            steps += [(parted, {spot for spot in side if places[spot] in shared} - done[1]) for side in (theirs, ours)]
            steps += [(parted, {s for s in claims.spots if joined.connected(places[s], places[a])} - done[1])]
            if not (step := next((step for step in steps if step[1]), None)):
                raise ContradictionError(f"the edits tell {a} from {b}, but those are the words of one event")
            step[0].update(step[1])


def _date(edit: Edit) -> Dated:
    found = period(edit.value)
    assert found
    return Dated(edit.value, "stated", found)


def _accounts(documents: Sequence[Document], parted: set[Spot]) -> tuple[list[Account], list[Evidence]]:
    accounts, evidence = [], []
    for document in documents:
        if spots := [spot for spot in parted if spot.document == document.id]:
            alone = {e.id for e in document.events if any(e.start < s.end and s.start < e.end for s in spots)}
            document = replace(
                document, events=tuple(replace(e, cluster=f" {e.id}") if e.id in alone else e for e in document.events)
            )
        own, links = accounts_of(document)
        accounts += own
        evidence += links
    return accounts, evidence


def _telling(account: Account) -> tuple[bool, float, float]:
    """The account with the finest sure date goes first, so that the quotation bears the date out."""
    words = len(account.summary.split())
    return (
        account.status == "happened",
        account.date.period.start - account.date.period.end if account.date and account.date.is_sure else -inf,
        account.salience + 0.05 * min(words, 8),
    )


def _gathered(
    accounts: list[Account], evidence: list[Evidence], joined: DisjointSet, places: Places, edits: Sequence[Edit]
) -> tuple[list[Merged], list[Evidence]]:
    spots = (spot for edit in edits if edit.kind == "drop" for spot in edit.spots)
    dropped = {joined[number] for number in map(places.get, spots) if number is not None}
    groups: dict[int, list[Account]] = {}
    for number, account in enumerate(accounts):
        if joined[number] not in dropped:
            groups.setdefault(joined[number], []).append(account)
    events = [Merged(sorted(group, key=_telling, reverse=True)) for group in groups.values()]
    numbers = {root: number for number, root in enumerate(groups)}

    def ends(spots: Sequence[Spot | Mention]) -> list[str]:
        roots = [joined[places[spot]] for spot in spots]
        return [str(numbers[root]) for root in roots] if dropped.isdisjoint(roots) else []

    links = []
    for each in evidence:
        if len(set(both := ends(each.mentions))) == 2:
            links.append(replace(each, link=replace(each.link, source=both[0], target=both[1])))
    for edit in (edit for edit in edits if edit.kind != "drop"):
        for event in (events[int(number)] for spot in edit.spots for number in ends([spot])):
            event.edited = True
            event.user_dates += [(edit, _date(edit))] if edit.kind == "date" else []
            event.summary = edit.value if edit.kind == "reword" else event.summary
        for both in map(ends, pairwise(edit.spots)) if edit.kind == "order" else ():
            if len(set(both)) == 2:
                links.append(Evidence(Link(both[0], both[1], Relation(edit.value), id=f"edit {edit.number}")))
    return events, links
