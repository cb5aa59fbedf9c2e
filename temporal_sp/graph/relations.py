"""Temporal relations, each defined by conditions on the end points of two intervals."""

from enum import StrEnum
from typing import NamedTuple

# The four end points of "X relation Y". Point // 2 is the interval, point % 2 says whether it is an end.
POINTS = ("Xs", "Xe", "Ys", "Ye")


class Order(NamedTuple):
    """`early < late` if strict, else `early <= late`. Both index `POINTS`. An equality is two of these."""

    early: int
    late: int
    strict: bool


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
    def orders(self) -> tuple[Order, ...]:
        """What the relation says of the end points. Every interval also starts before it ends."""
        return _ORDERS[self]

    @property
    def converse(self) -> "Relation":
        """The relation of Y to X."""
        return _CONVERSES[self]


# DURING is TimeML's "holds throughout", which the TempEval-3 scorer also reads as simultaneous.
_MEANINGS = {
    Relation.BEFORE: "Xe < Ys",
    Relation.AFTER: "Ye < Xs",
    Relation.INCLUDES: "Xs < Ys, Ye < Xe",
    Relation.IS_INCLUDED: "Ys < Xs, Xe < Ye",
    Relation.SIMULTANEOUS: "Xs = Ys, Xe = Ye",
    Relation.IBEFORE: "Xe = Ys",
    Relation.IAFTER: "Ye = Xs",
    Relation.BEGINS: "Xs = Ys, Xe < Ye",
    Relation.BEGUN_BY: "Xs = Ys, Ye < Xe",
    Relation.ENDS: "Ys < Xs, Xe = Ye",
    Relation.ENDED_BY: "Xs < Ys, Xe = Ye",
    Relation.IDENTITY: "Xs = Ys, Xe = Ye",
    Relation.DURING: "Xs = Ys, Xe = Ye",
    Relation.DURING_INV: "Xs = Ys, Xe = Ye",
    Relation.STARTS_BEFORE: "Xs < Ys",
    Relation.STARTS_AFTER: "Ys < Xs",
    Relation.STARTS_WITH: "Xs = Ys",
    Relation.VAGUE: "",
}


def _parse(meaning: str) -> tuple[Order, ...]:
    orders = []
    for condition in filter(None, meaning.split(", ")):
        left, sign, right = condition.split()
        early, late = POINTS.index(left), POINTS.index(right)
        orders += [Order(early, late, True)] if sign == "<" else [Order(early, late, False), Order(late, early, False)]
    return tuple(orders)


def _converse(relation: Relation) -> Relation:
    swapped = {Order(early ^ 2, late ^ 2, strict) for early, late, strict in _ORDERS[relation]}
    return next(other for other in (relation, *Relation) if set(_ORDERS[other]) == swapped)


_ORDERS = {relation: _parse(meaning) for relation, meaning in _MEANINGS.items()}
# The two DURINGs mean the same on end points, so only their names tell them apart.
_CONVERSES = {relation: _converse(relation) for relation in Relation} | {
    Relation.DURING: Relation.DURING_INV,
    Relation.DURING_INV: Relation.DURING,
}
