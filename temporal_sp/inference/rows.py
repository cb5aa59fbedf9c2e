"""The ILP's rows, and the triangle rows that a labelling breaks.

Every row forbids a combination: it names k pairs and a set of labels for each, and says that they cannot all take
a label from their set. With x[p](S) the sum of pair p's variables over S, that is  Σ x[p](S_p) ≤ k − 1.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from temporal_sp.inference.given import spread
from temporal_sp.inference.problem import Problem
from temporal_sp.runtime.arrays import Bools, Floats, Ints

TOLERANCE = 1e-6
_TRIANGLES_AT_ONCE = 4096
# Listing every box takes 4 ** labels steps.
_FEW_LABELS = 8


@dataclass(frozen=True)
class Rows:
    """Rows laid end to end: row r has `sizes[r]` entries of `pairs` and `sets`. A set is a bit mask of labels."""

    sizes: Ints
    pairs: Ints
    sets: Ints

    def __len__(self) -> int:
        return len(self.sizes)

    @classmethod
    def join(cls, parts: list["Rows"]) -> "Rows":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("sizes", "pairs", "sets")))

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def take(self, rows: Ints, starts: Ints) -> "Rows":
        entries = spread(starts[rows], self.sizes[rows])
        return Rows(self.sizes[rows], self.pairs[entries], self.sets[entries])

    def thinned(self, most: int) -> "Rows":
        """At most that many of the rows, spread evenly."""
        return self if len(self) <= most else self.take(np.arange(most) * len(self) // most, self.starts)


def members(sets: Ints, labels: int) -> Bools:
    """[..., labels]: whether each bit mask holds each label."""
    return (sets[..., None] >> np.arange(labels) & 1).astype(bool)


def _every_box(table: Bools) -> Ints:
    labels = len(table)
    inside = members(np.arange(2**labels), labels)
    reachable = np.einsum("xa,yb,abc->xyc", inside, inside, table, optimize=True)
    third = ~reachable @ (1 << np.arange(labels))
    x, y = np.nonzero(third)
    z = third[x, y]
    largest = (x > 0) & (y > 0)
    for bit in 1 << np.arange(labels):
        largest &= (x & bit != 0) | (third[x | bit, y] != z)
        largest &= (y & bit != 0) | (third[x, y | bit] != z)
    return np.stack([x, y, z], axis=1)[largest]


def _grown_boxes(table: Bools) -> Ints:
    """Each forbidden triple widened on one side after another, in three orders. Between them they hold every one."""
    labels, grown = len(table), []
    for first in range(3):
        sides = list(np.eye(labels, dtype=np.float32)[np.argwhere(~table).T])
        for side in ((first + step) % 3 for step in range(3)):
            others = sides[:side] + sides[side + 1 :]
            reachable = np.einsum("na,nb,abc->nc", *others, np.moveaxis(table, side, 2), optimize=True)
            sides[side] = (reachable == 0).astype(np.float32)
        grown.append((np.stack(sides, axis=1) > 0) @ (1 << np.arange(labels)))
    return np.unique(np.concatenate(grown), axis=0)


class Boxes:
    """Triples of label sets (X, Y, Z), none of which can grow, such that the table forbids all of X × Y × Z.

    Their rows imply the paper's transitivity rows, and cut much deeper into the LP relaxation.
    """

    def __init__(self, table: Bools) -> None:
        labels = len(table)
        boxes = _every_box(table) if labels <= _FEW_LABELS else _grown_boxes(table)
        self.sets = boxes[np.argsort(-members(boxes, labels).sum(axis=2).prod(axis=1), kind="stable")]
        inside = members(self.sets, labels)
        # [3 × labels, boxes]: a triangle's variables times this gives the left side of each row.
        self.sides = inside.reshape(len(boxes), 3 * labels).T.astype(np.float64)
        self.favour_large = -1e-9 * np.arange(len(boxes))
        self.largest_around = np.zeros(table.shape, dtype=np.int64)
        for number in reversed(range(len(boxes))):
            self.largest_around[np.ix_(*inside[number])] = number


@cache
def _boxes(table: bytes, labels: int) -> Boxes:
    return Boxes(np.frombuffer(table, dtype=bool).reshape((labels,) * 3))


def triangle_rows(problem: Problem, labels: Ints, shares: Floats | None = None) -> Rows:
    """For each triangle that breaks a row, the row that it breaks most.

    `shares` is a fractional solution [pairs, labels], of which `labels` is the argmax.
    """
    boxes = _boxes(problem.table.tobytes(), len(problem.table))
    triangles = problem.triangles
    size, sides = len(problem.table), labels.astype(np.min_scalar_type(problem.table.size)).take(triangles)
    cells = (sides[0] * size + sides[1]) * size + sides[2]
    broken = (~problem.table).take(cells)
    found, chosen = [], []
    if shares is not None and len(boxes.sets) and (split := shares.max(axis=1) < 1 - TOLERANCE).any():
        touched = split.take(triangles).any(axis=0)
        broken &= ~touched
        suspects = triangles.compress(touched, axis=1).T
        for start in range(0, len(suspects), _TRIANGLES_AT_ONCE):
            batch = suspects[start : start + _TRIANGLES_AT_ONCE]
            left = shares[batch].reshape(len(batch), -1) @ boxes.sides
            left += boxes.favour_large
            worst = left.argmax(axis=1)
            over = left[np.arange(len(batch)), worst] > 2 + 10 * TOLERANCE
            found.append(batch[over])
            chosen.append(worst[over])
    whole = broken.nonzero()[0]
    found.append(triangles.take(whole, axis=1).T)
    chosen.append(boxes.largest_around.take(cells[whole]))
    pairs = np.concatenate(found)
    return Rows(np.full(len(pairs), 3), pairs.ravel(), boxes.sets[np.concatenate(chosen)].ravel())
