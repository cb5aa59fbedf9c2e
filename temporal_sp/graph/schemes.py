"""Label sets, and the transitivity tables that follow from their meaning."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from temporal_sp.arrays import Bools, Ints
from temporal_sp.errors import InputError
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.relations import Relation


@dataclass(frozen=True, eq=False)
class Scheme:
    """Labels that exclude each other, with VAGUE last. `nearest` gives a label to relations that entail none."""

    name: str
    labels: tuple[Relation, ...]
    nearest: Mapping[Relation, Relation]

    @property
    def definite(self) -> tuple[Relation, ...]:
        return self.labels[:-1]

    @property
    def vague(self) -> int:
        return len(self.labels) - 1

    @cached_property
    def converse(self) -> Ints:
        """[labels]: the number of each label's converse."""
        return np.array([self.labels.index(label.converse) for label in self.labels])

    @cached_property
    def number(self) -> Mapping[Relation, int]:
        """The number of the label that stands for each relation in learning and in label-based scores."""
        entailed = {relation: Closure([(0, 1, relation)]).relation(0, 1, self.definite) for relation in Relation}
        return {relation: self.labels.index(label) for relation, label in {**entailed, **self.nearest}.items()}

    def coarse(self, relation: Relation) -> Relation:
        return self.labels[self.number[relation]]

    @cached_property
    def table(self) -> Bools:
        """[labels]³: whether r(i, j), r(j, k) and r(i, k) can stand together.

        They can if some time line satisfies them and no vague side has a definite label that the other two entail.
        """
        allowed = np.zeros((len(self.labels),) * 3, dtype=bool)
        for numbers in product(range(len(self.labels)), repeat=3):
            sides = [(*pair, self.labels[n]) for pair, n in zip(((0, 1), (1, 2), (0, 2)), numbers, strict=True)]
            closure = Closure(sides)
            allowed[numbers] = all(closure.relation(i, j, self.definite) == label for i, j, label in sides)
        return allowed

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return scheme_named, (self.name,)


INTERVAL = Scheme(
    "interval",
    (Relation.BEFORE, Relation.AFTER, Relation.INCLUDES, Relation.IS_INCLUDED, Relation.SIMULTANEOUS, Relation.VAGUE),
    {
        Relation.IBEFORE: Relation.BEFORE,
        Relation.IAFTER: Relation.AFTER,
        Relation.BEGINS: Relation.IS_INCLUDED,
        Relation.ENDS: Relation.IS_INCLUDED,
        Relation.BEGUN_BY: Relation.INCLUDES,
        Relation.ENDED_BY: Relation.INCLUDES,
    },
)
START_POINT = Scheme(
    "start-point", (Relation.STARTS_BEFORE, Relation.STARTS_AFTER, Relation.STARTS_WITH, Relation.VAGUE), {}
)
SCHEMES = {scheme.name: scheme for scheme in (INTERVAL, START_POINT)}


def scheme_named(name: str) -> Scheme:
    if name not in SCHEMES:
        raise InputError(f"no label scheme is called {name!r}; choose from {', '.join(SCHEMES)}")
    return SCHEMES[name]


def paper_table() -> Bools:
    """The table of Ning et al.'s code, for comparison. It admits 18 triangles that the interval table does not.

    They are the turns and mirror images of "before, then includes" giving includes or vague, where intervals
    give only before.
    """
    allowed = INTERVAL.table.copy()
    converse = INTERVAL.converse
    before, after, includes, vague = 0, 1, 2, 5
    triangles = {(order, includes, loose) for order in (before, after) for loose in (includes, vague)}
    for _ in range(3):
        triangles |= {(converse[x], z, y) for x, y, z in triangles} | {(z, converse[y], x) for x, y, z in triangles}
    allowed[tuple(np.array(list(triangles)).T)] = True
    return allowed
