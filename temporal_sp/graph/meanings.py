"""What a label means: comparisons between the end points of two intervals, which is a set of Allen's relations."""

import re
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

# The four end points of "x relation y". Point // 2 is the interval, point % 2 says whether it is an end.
POINTS = ("x.start", "x.end", "y.start", "y.end")
_SIGN = re.compile(r"(<=|>=|==?|<|>)")


class Order(NamedTuple):
    """`early < late` if strict, else `early <= late`. Both index `POINTS`. An equality is two of these."""

    early: int
    late: int
    strict: bool


Meaning = tuple[Order, ...]


def arrangement(points: tuple[int, ...]) -> tuple[int, ...]:
    """Four end points as their ranks, which is all that tells one of Allen's relations from another."""
    return tuple(sorted(set(points)).index(point) for point in points)


# Allen's 13 relations, from "before" to "after". A set of them is a bit mask in this order.
ALLEN = tuple(
    sorted(
        {arrangement(x + y) for x, y in product(combinations(range(4), 2), repeat=2)},
        key=lambda p: (p[0] - p[2], p[1] - p[3], p[1] - p[2], p[0] - p[3]),
    )
)
ANY = (1 << len(ALLEN)) - 1


@cache
def allen_set(meaning: Meaning) -> int:
    """The relations in which every comparison holds."""
    holds = (all(points[early] + strict <= points[late] for early, late, strict in meaning) for points in ALLEN)
    return sum(held << place for place, held in enumerate(holds))


def swapped(meaning: Meaning) -> Meaning:
    """The same with x and y changed round."""
    return tuple(Order(early ^ 2, late ^ 2, strict) for early, late, strict in meaning)


def parse_meaning(text: str) -> Meaning:
    """Such as `x.start <= y.start, y.end < x.end`. Raises ValueError with the cause."""
    orders = []
    plain = text.lower().replace("≤", "<=").replace("≥", ">=")
    for condition in filter(None, map(str.strip, re.split(r"[,;]|\band\b", plain))):
        parts = [part.strip() for part in _SIGN.split(condition)]
        if len(parts) < 3:
            raise ValueError(f"{condition!r} is no comparison; write one such as 'x.end < y.start', with <, <= or =")
        if unknown := [part for part in parts[::2] if part not in POINTS]:
            raise ValueError(f"{unknown[0]!r} in {condition!r} is no end point; choose from {', '.join(POINTS)}")
        for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            early, late = map(POINTS.index, (right, left) if ">" in sign else (left, right))
            orders += [Order(early, late, "=" not in sign)] + [Order(late, early, False)] * (sign[0] == "=")
    if not allen_set(tuple(orders)):
        raise ValueError(f"{text!r} can never hold; every interval starts before it ends")
    if orders and allen_set(tuple(orders)) == ANY:
        raise ValueError(f'{text!r} always holds; give the vague label the empty meaning ""')
    return tuple(dict.fromkeys(order for order in orders if order.early >> 1 != order.late >> 1))


def written(meaning: Meaning) -> str:
    """The inverse of `parse_meaning`."""
    parts = []
    for place, (early, late, strict) in enumerate(meaning):
        back = Order(late, early, False)
        if back not in meaning[:place]:
            parts.append(f"{POINTS[early]} {'<' if strict else '=' if back in meaning else '<='} {POINTS[late]}")
    return ", ".join(parts)
