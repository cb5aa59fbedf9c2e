"""Accounts gathered into events, by the model's clusters, by matching across documents, and as the edits say."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise

from scipy.cluster.hierarchy import DisjointSet

from temporal_sp.document.records import Document, Link
from temporal_sp.document.values import period
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.timeline.accounts import Account, accounts_of, completed
from temporal_sp.reasoning.timeline.dates import Dated, clashes
from temporal_sp.reasoning.timeline.edits import Edit, Spot, prepared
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
    parted: set[Spot] = {spot for edit in edits if edit.kind == "split" for spot in edit.spots[1:] or edit.spots}
    while True:
        accounts, evidence = _accounts(documents, parted)
        places = _Places(accounts)
        joined = DisjointSet(range(len(accounts)))
        for number, first in enumerate(
            matched(documents, accounts, frozenset(places[spot] for spot in parted)).tolist()
        ):
            joined.merge(first, number)
        for a, b in (pair for edit in edits if edit.kind == "merge" for pair in pairwise(edit.spots)):
            joined.merge(places[a], places[b])
        wrongly = [(edit, a, b) for edit, a, b in _told_apart(edits) if joined.connected(places[a], places[b])]
        if not wrongly:
            return _gathered(accounts, evidence, joined, places, edits)
        # What the model merged gives way. If the two are still one after that, the user merged them.
        if not (more := {b if b not in parted else a for _, a, b in wrongly} - parted):
            edit, a, b = wrongly[0]
            merges = ", ".join(
                str(e.number) for e in edits if e.kind == "merge" and joined.connected(places[e.spots[0]], places[a])
            )
            raise ContradictionError(
                f"these edits cannot all be true: edit {edit.number} ({edit.kind}) tells {a} from {b}, "
                f"which {f'edit {merges} makes' if merges else 'are'} one event"
            )
        parted |= more


def _told_apart(edits: Sequence[Edit]) -> list[tuple[Edit, Spot, Spot]]:
    found = [(edit, a, b) for edit in edits if edit.kind == "split" for a, b in combinations(edit.spots, 2)]
    strict = [e for e in edits if e.kind == "order" and any(order.strict for order in Relation(e.value).orders)]
    found += [(edit, a, b) for edit in strict for a, b in pairwise(edit.spots)]
    dated = [(edit, spot, _date(edit)) for edit in edits if edit.kind == "date" for spot in edit.spots]
    return found + [(edit, a, b) for (_, a, x), (edit, b, y) in combinations(dated, 2) if clashes(x, y)]


def _date(edit: Edit) -> Dated:
    found = period(edit.value)
    assert found
    return Dated(edit.value.upper(), "stated", found)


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


class _Places:
    """The number of the account that has a mention at a spot."""

    def __init__(self, accounts: Sequence[Account]) -> None:
        self._rows = sorted(
            (m.document, m.start, m.end, n) for n, account in enumerate(accounts) for m in account.mentions
        )
        self._exact = {row[:3]: row[3] for row in self._rows}

    def get(self, spot: Spot | Mention) -> int | None:
        if (exact := self._exact.get((spot.document, spot.start, spot.end))) is not None:
            return exact
        place = bisect_right(self._rows, (spot.document, spot.end - 1), key=lambda row: row[:2])
        rows = self._rows[max(place - 8, 0) : place]
        return next(
            (n for document, _, end, n in reversed(rows) if document == spot.document and end > spot.start), None
        )

    def __getitem__(self, spot: Spot | Mention) -> int:
        number = self.get(spot)
        assert number is not None
        return number


def _telling(account: Account) -> tuple[bool, bool, float]:
    words = len(account.summary.split())
    return (
        account.status == "happened",
        bool(account.date and account.date.is_sure),
        account.salience + 0.05 * min(words, 8),
    )


def _gathered(
    accounts: list[Account], evidence: list[Evidence], joined: DisjointSet, places: _Places, edits: Sequence[Edit]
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
