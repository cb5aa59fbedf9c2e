"""Temporal relations, each defined by conditions on the end points of two intervals."""

from enum import StrEnum
from typing import Self

from temporal_sp.graph.meanings import Meaning, allen_set, parse_meaning, swapped


class Relation(StrEnum):
    """The 14 TimeML relations, the three start-point labels of MATRES, and VAGUE, which says nothing."""

    BEFORE = "BEFORE"
    AFTER = "AFTER"
    INCLUDES = "INCLUDES"
    IS_INCLUDED = "IS_INCLUDED"
    SIMULTANEOUS = "SIMULTANEOUS"
    IBEFORE = "IBEFORE"
    IAFTER = "IAFTER"
    BEGINS = "BEGINS"
    BEGUN_BY = "BEGUN_BY"
    ENDS = "ENDS"
    ENDED_BY = "ENDED_BY"
    IDENTITY = "IDENTITY"
    DURING = "DURING"
    DURING_INV = "DURING_INV"
    STARTS_BEFORE = "STARTS_BEFORE"
    STARTS_AFTER = "STARTS_AFTER"
    STARTS_WITH = "STARTS_WITH"
    VAGUE = "VAGUE"

    @property
    def orders(self) -> Meaning:
        """What the relation says of the end points. Every interval also starts before it ends."""
        return _ORDERS[self]

    @property
    def converse(self) -> "Relation":
        """The relation of y to x."""
        return _CONVERSES[self]

    @property
    def backwards(self) -> bool:
        """Whether a link has to be turned round to bear a name of its scheme. Ours all have converses."""
        return False


class OwnLabel(str):
    """A label of a user's scheme: a string that also has what a `Relation` has.

    One that is `backwards` stands in for a converse that the scheme lacks. No link of a document bears it.
    """

    orders: Meaning
    backwards: bool
    _converse: tuple[str, bool]

    def __new__(cls, name: str, orders: Meaning, converse: tuple[str, bool], backwards: bool = False) -> Self:
        label = super().__new__(cls, name)
        label.orders, label._converse, label.backwards = orders, converse, backwards
        return label

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return OwnLabel, (self.name, self.orders, self._converse, self.backwards)

    @property
    def name(self) -> str:
        return str(self)

    value = name

    @property
    def converse(self) -> "OwnLabel":
        name, backwards = self._converse
        return self if name == self else OwnLabel(name, swapped(self.orders), (self.name, self.backwards), backwards)


# A label that has no orders is its scheme's vague one.
Label = Relation | OwnLabel

# DURING is TimeML's "holds throughout", which the TempEval-3 scorer also reads as simultaneous.
_MEANINGS = {
    Relation.BEFORE: "x.end < y.start",
    Relation.AFTER: "y.end < x.start",
    Relation.INCLUDES: "x.start < y.start, y.end < x.end",
    Relation.IS_INCLUDED: "y.start < x.start, x.end < y.end",
    Relation.SIMULTANEOUS: "x.start = y.start, x.end = y.end",
    Relation.IBEFORE: "x.end = y.start",
    Relation.IAFTER: "y.end = x.start",
    Relation.BEGINS: "x.start = y.start, x.end < y.end",
    Relation.BEGUN_BY: "x.start = y.start, y.end < x.end",
    Relation.ENDS: "y.start < x.start, x.end = y.end",
    Relation.ENDED_BY: "x.start < y.start, x.end = y.end",
    Relation.IDENTITY: "x.start = y.start, x.end = y.end",
    Relation.DURING: "x.start = y.start, x.end = y.end",
    Relation.DURING_INV: "x.start = y.start, x.end = y.end",
    Relation.STARTS_BEFORE: "x.start < y.start",
    Relation.STARTS_AFTER: "y.start < x.start",
    Relation.STARTS_WITH: "x.start = y.start",
    Relation.VAGUE: "",
}
_ORDERS = {relation: parse_meaning(meaning) for relation, meaning in _MEANINGS.items()}


def relation_meaning(meaning: Meaning, among: tuple[Relation, ...] = tuple(Relation)) -> Relation | None:
    """The first relation that means just this."""
    return next((relation for relation in among if allen_set(relation.orders) == allen_set(meaning)), None)


# The two DURINGs mean the same on end points, so only their names tell them apart.
_CONVERSES = {r: relation_meaning(swapped(r.orders), (r, *Relation)) or r for r in Relation} | {
    Relation.DURING: Relation.DURING_INV,
    Relation.DURING_INV: Relation.DURING,
}
