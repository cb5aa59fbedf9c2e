"""What the edits claim, taken by themselves: whether it can all be true, and which of the model's merges it forbids."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise

from scipy.cluster.hierarchy import DisjointSet

from temporal_sp.document.records import Document, Event, Link
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.timeline.dates import date_words
from temporal_sp.reasoning.timeline.edits import Edit, Spot
from temporal_sp.reasoning.timeline.reconciling import Reconciled, reconciled
from temporal_sp.reasoning.wording import phrase
from temporal_sp.runtime.errors import ContradictionError

Pair = tuple[Spot, Spot]


class Claims:
    """Raises ContradictionError, with the cycle, for edits that no model and no documents could make true.

    Each use of a spot by an edit is a node, and the uses of the same words are identical.
    """

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = [edit for edit in edits if edit.kind not in ("drop", "reword")]
        self.spots = sorted({spot for edit in self._edits for spot in edit.spots})
        self._events: list[Event] = []
        self._links: list[Link] = []
        self._said_by_links: list[str] = []
        self._said_by_dates: list[str] = []
        self._node = {spot: self._add_node() for spot in self.spots}
        self._same = DisjointSet(self.spots)
        for a, b in _overlapping(self.spots):
            self._join(a, b, "")
        for edit in self._edits:
            self._add(edit)
        if overruled := self._settled([]).overruled:
            said = self._said_by_links + self._said_by_dates
            raise _refusal([said[fact] for fact in overruled[0].facts])
        for edit, (a, b) in self._splits():
            if self._same.connected(a, b):
                merges = (e for e in self._edits if e.kind == "merge" and self._same.connected(e.spots[0], a))
                lines = [_one_event(e, *pair) for e in merges for pair in pairwise(e.spots)]
                raise _refusal([f"edit {edit.number}: {a} and {b} are different events", *lines])

    def same_as(self, spot: Spot) -> list[Spot]:
        """The spots that the edits make one event with it, itself included."""
        return sorted(self._same.subset(spot))

    def wrongly_joined(self, events: Mapping[Spot, int]) -> list[Pair]:
        """Given the event that each spot has ended up in, pairs that have to be parted for the edits to hold."""
        groups: dict[int, dict[Spot, Spot]] = {}
        for spot in self.spots:
            groups.setdefault(events[spot], {}).setdefault(self._same[spot], spot)
        joins = [pair for group in groups.values() for pair in pairwise(group.values())]
        kept = set(self._settled(joins).kept) if joins else ()
        wrongly = [pair for place, pair in enumerate(joins, len(self._links)) if place not in kept]
        return wrongly + [(a, b) for _, (a, b) in self._splits() if events[a] == events[b]]

    def _splits(self) -> Iterator[tuple[Edit, Pair]]:
        return ((e, pair) for e in self._edits if e.kind == "split" for pair in combinations(e.spots, 2))

    def _add(self, edit: Edit) -> None:
        if edit.kind == "date":
            for spot in edit.spots:
                self._use(spot, edit.value, f"edit {edit.number}: {spot} is dated {date_words(edit.value)}")
        for a, b in pairwise(edit.spots):
            if edit.kind == "merge":
                self._join(a, b, _one_event(edit, a, b))
            elif edit.kind == "order":
                relation = Relation(edit.value)
                self._add_link(self._use(a), self._use(b), relation, f"edit {edit.number}: {a} {phrase(relation)} {b}")

    def _add_node(self, when: str = "", said: str = "") -> str:
        number = len(self._events)
        self._events.append(Event(str(number), number, number, "", when=when, when_basis="stated" * bool(when)))
        self._said_by_dates.append(said)
        return str(number)

    def _add_link(self, source: str, target: str, relation: Relation, said: str) -> None:
        self._links.append(Link(source, target, relation, id="edit"))
        self._said_by_links.append(said)

    def _use(self, spot: Spot, when: str = "", said: str = "") -> str:
        self._add_link(node := self._add_node(when, said), self._node[spot], Relation.IDENTITY, "")
        return node

    def _join(self, a: Spot, b: Spot, said: str) -> None:
        self._same.merge(a, b)
        self._add_link(self._node[a], self._node[b], Relation.IDENTITY, said)

    def _settled(self, joins: Sequence[Pair]) -> Reconciled:
        guesses = (Link(self._node[a], self._node[b], Relation.IDENTITY, 0.5) for a, b in joins)
        document = Document("", "", tuple(self._events), links=(*self._links, *guesses))
        return reconciled(document, {event.id for event in self._events})


def _overlapping(spots: Sequence[Spot]) -> Iterator[Pair]:
    """Among sorted spots. Two models may mark more or fewer of one event's words."""
    furthest = None
    for spot in spots:
        if furthest and furthest.document == spot.document and spot.start < furthest.end:
            yield furthest, spot
        if not furthest or furthest.document != spot.document or spot.end > furthest.end:
            furthest = spot


def _one_event(edit: Edit, a: Spot, b: Spot) -> str:
    return f"edit {edit.number}: {a} and {b} are one event"


def _refusal(lines: Sequence[str]) -> ContradictionError:
    return ContradictionError(
        "\n  ".join(["these edits cannot all be true; remove one of them:", *filter(None, lines)])
    )
