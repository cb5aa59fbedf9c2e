"""Label sets as data, and everything that follows from what their labels mean."""

import os
import re
import tomllib
from collections.abc import Hashable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from temporal_sp.graph.closure import Orders
from temporal_sp.graph.composition import allen_members, composition
from temporal_sp.graph.meanings import Meaning, allen_set, parse_meaning, swapped, written
from temporal_sp.graph.relations import Label, OwnLabel, Relation
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.arrays import Bools, Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import read_text
from temporal_sp.runtime.places import ASSETS
from temporal_sp.runtime.registry import Registry

MAX_LABELS = 30


class Scheme:
    """Labels with their meanings, such as `Scheme({"BEFORE": "x.end < y.start"})`; x is the source, y the target.

    `labels` holds the definite labels as given, then the converses that are missing, then the vague label, which is
    the one with an empty meaning or else VAGUE. `nearest` names the label that stands, in learning and in label-based
    scores, for a TimeML relation that entails none.
    """

    @checked
    def __init__(
        self, labels: Mapping[str, str], name: str = "custom", nearest: Mapping[str, str] | None = None
    ) -> None:
        self.name, self.labels = name, _labels(_meanings(labels))
        self._names = {label_key(label): label for label in self.labels}
        self._numbers: dict[tuple[str, Meaning], int] = {}
        self.nearest = {str(relation).upper(): self[label] for relation, label in (nearest or {}).items()}
        if unknown := self.nearest.keys() - Relation.__members__.keys():
            raise InputError(f"nearest: {min(unknown)} is no TimeML relation")

    @classmethod
    @checked
    def load(cls, name: str | os.PathLike[str]) -> "Scheme":
        """A TOML file with a table `[labels]`, or a scheme that has a name, such as `interval`."""
        path = Path(name)
        if not path.is_file() and not path.suffix:
            return SCHEMES.named(str(name).lower())
        text = read_text(path)
        try:
            content = {key.lower(): value for key, value in tomllib.loads(text).items()}
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"line (\d+)", str(error))
            place = f", in {text.split(chr(10))[int(line[1]) - 1].strip()!r}" if line else ""
            raise InputError(f'{path}: not TOML: {error}{place}; give each label once, as NAME = "meaning"') from error
        try:
            return cls.from_json({"name": path.stem} | content)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Scheme":
        if not isinstance(value.get("labels"), Mapping) or not isinstance(value.get("nearest", {}), Mapping):
            raise InputError('a scheme needs a table [labels], with rows such as BEFORE = "x.end < y.start"')
        if unknown := value.keys() - {"name", "labels", "nearest"}:
            raise InputError(f"{min(unknown)} is no part of a scheme; labels go under [labels]")
        return cls(value["labels"], str(value.get("name", "custom")), value.get("nearest"))

    def to_json(self) -> dict[str, Any]:
        labels = {label.name: written(label.orders) for label in self.labels if not label.backwards}
        nearest = {relation: label.name for relation, label in self.nearest.items()}
        return {"name": self.name, "labels": labels} | ({"nearest": nearest} if nearest else {})

    def __getitem__(self, name: str) -> Label:
        """The label of this name. Letter case does not count, nor do spaces against `-` and `_`."""
        if (label := self.get(name)) is None:
            known = ", ".join(label for label in self.labels if not label.backwards)
            raise InputError(f"{name!r} is no label of the scheme {self.name}; choose from {known}")
        return label

    def get(self, name: str) -> Label | None:
        return self._names.get(label_key(name))

    @cached_property
    def _content(self) -> tuple[object, ...]:
        return *((label.name, allen_set(label.orders)) for label in self.labels), frozenset(self.nearest.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scheme) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Scheme {self.name}: {', '.join(self.labels)}>"

    def __reduce__(self) -> tuple[object, tuple[object]]:
        return scheme_of, (scheme_json(self),)

    @property
    def reference(self) -> "str | Scheme":
        """What a document or a profile holds: the name of a built-in scheme of `Relation`s, else the scheme itself."""
        standard = isinstance(self.labels[0], Relation)
        return next((known.name for known in _BUILT_IN if standard and known == self), self)

    @property
    def definite(self) -> tuple[Label, ...]:
        return self.labels[:-1]

    @cached_property
    def vague(self) -> int:
        return len(self.labels) - 1

    @cached_property
    def converse(self) -> Ints:
        """[labels]: the number of each label's converse."""
        return np.array([self.labels.index(label.converse) for label in self.labels])

    @cached_property
    def allen(self) -> Bools:
        """[labels, 13]: which of Allen's relations each label allows."""
        return np.array([allen_members(label.orders) for label in self.labels])

    @cached_property
    def _tightest_first(self) -> list[int]:
        return np.argsort(self.allen.sum(axis=1), kind="stable").tolist()

    def number(self, relation: Label) -> int:
        """The label for a relation of any scheme: itself, its `nearest`, or the tightest that it entails."""
        if (key := (relation, relation.orders)) not in self._numbers:
            allowed = allen_set(relation.orders)
            label = self.get(relation)
            if label is None or allen_set(label.orders) != allowed:
                label = self.nearest.get(relation) if isinstance(relation, Relation) else None
            self._numbers[key] = self.labels.index(label) if label else self.covering(relation)
        return self._numbers[key]

    def covering(self, relation: Label) -> int:
        """The tightest label that holds wherever the relation does."""
        return next(
            n for n in self._tightest_first if not allen_set(relation.orders) & ~allen_set(self.labels[n].orders)
        )

    def coarse(self, relation: Label) -> Label:
        return self.labels[self.number(relation)]

    def entailed(self, closure: Orders, source: Hashable, target: Hashable) -> int:
        """The tightest label that follows for a pair. The vague one always does."""
        return next(n for n in self._tightest_first if closure.entails(source, target, self.labels[n]))

    @cached_property
    def third_side(self) -> Ints:
        """[3, labels, labels]: for each side of a triangle, the tightest label that its other two sides entail.

        The sides are r(i, j), r(j, k) and r(i, k), and the other two keep that order.
        """
        order, sides = np.array(self._tightest_first), []
        for side in range(3):
            possible = np.einsum(
                "xa,yb,abc->xyc", self.allen, self.allen, np.moveaxis(composition(), side, 2), optimize=True
            )
            covers = ~(possible[:, :, None, :] & ~self.allen[order]).any(axis=3)
            sides.append(order[covers.argmax(axis=2)])
        return np.array(sides)

    @cached_property
    def table(self) -> Bools:
        """[labels]³: whether r(i, j), r(j, k) and r(i, k) can stand together.

        They can if some time line satisfies them and no vague side has a definite label that the other two entail.
        """
        allowed = np.einsum("xa,yb,zc,abc->xyz", *[self.allen] * 3, composition(), optimize=True).copy()
        for side in range(3):
            np.moveaxis(allowed, side, 2)[:, :, self.vague] &= self.third_side[side] == self.vague
        return allowed


def label_key(name: str) -> str:
    return re.sub(r"[\s-]", "_", str(name).strip().upper())


def _meanings(labels: Mapping[str, str]) -> dict[str, Meaning]:
    """The definite labels, then the vague one."""
    if not isinstance(labels, Mapping):
        raise InputError("a scheme maps each label to its meaning; to read a file, use Scheme.load")
    meanings: dict[str, Meaning] = {}
    for name, text in labels.items():
        if not isinstance(name, str) or not name.strip() or not isinstance(text, str):
            raise InputError(f'label {name}: needs a name, and a meaning in quotes such as "x.end < y.start"')
        if twin := next((other for other in meanings if label_key(other) == label_key(name)), None):
            raise InputError(f"label {name}: is the same name as {twin}; rename one")
        try:
            meanings[name] = parse_meaning(text)
        except ValueError as error:
            raise InputError(f"label {name}: {error}") from error
    vague = [name for name, meaning in meanings.items() if not meaning]
    if len(vague) > 1:
        raise InputError(f"label {vague[1]}: has an empty meaning, as {vague[0]} does; only one label can be vague")
    if len(vague) == len(meanings):
        raise InputError('the scheme has no definite label; add one such as BEFORE = "x.end < y.start"')
    if not vague and "VAGUE" in map(label_key, meanings):
        raise InputError('label VAGUE: is the name of the vague label; give it the meaning "", or rename it')
    return {name: meaning for name, meaning in meanings.items() if meaning} | {vague[0] if vague else "VAGUE": ()}


def _labels(meanings: dict[str, Meaning]) -> tuple[Label, ...]:
    """Each label is matched with one converse. TimeML's own labels, with their converses, stay `Relation`s."""
    standard = [Relation(name) for name in meanings if name in Relation.__members__]
    if len(standard) == len(meanings) and all(
        allen_set(label.orders) == allen_set(meanings[label]) and label.converse in standard for label in standard
    ):
        return tuple(standard)
    converses: dict[str, str] = {}
    for name, meaning in meanings.items():
        free = (other for other in (name, *meanings) if other not in converses)
        if name not in converses:
            match = next((other for other in free if allen_set(meanings[other]) == allen_set(swapped(meaning))), None)
            if match is None and label_key(f"{name}_INV") in map(label_key, meanings):
                raise InputError(f"label {name}_INV: is the name of the converse of {name}, but does not mean that")
            converses[name] = match or f"{name}_INV"
            converses[converses[name]] = name
    *given, vague = (
        OwnLabel(n, meaning, (converses[n], converses[n] not in meanings)) for n, meaning in meanings.items()
    )
    labels = (*given, *(label.converse for label in given if label.converse.backwards), vague)
    if len(labels) > MAX_LABELS:
        raise InputError(f"with their converses these are {len(labels)} labels, past the limit of {MAX_LABELS}")
    return labels


_BUILT_IN = [Scheme.load(path) for path in sorted((ASSETS / "schemes").glob("*.toml"))]
SCHEMES = Registry[Scheme]("label scheme", "schemes", {scheme.name: scheme for scheme in _BUILT_IN})
INTERVAL, START_POINT = SCHEMES["interval"], SCHEMES["start-point"]


def scheme_of(reference: "str | Scheme | Mapping[str, Any]") -> Scheme:
    """The scheme that a document, a profile or their JSON refers to. A name here is never taken for a file's."""
    if isinstance(reference, Scheme):
        return reference
    return Scheme.from_json(reference) if isinstance(reference, Mapping) else SCHEMES.named(reference)


def scheme_json(reference: "str | Scheme") -> str | dict[str, Any]:
    """A built-in scheme's name, or any other in full, so that a file that holds it stands alone."""
    reference = scheme_of(reference).reference
    return reference.to_json() if isinstance(reference, Scheme) else reference


def chosen_scheme(given: "str | os.PathLike[str] | Scheme") -> Scheme:
    """What a user passes as `scheme`: a scheme, its name or its file."""
    if not isinstance(given, str | os.PathLike | Scheme):
        raise InputError(f"scheme must be a Scheme, a name or a file, not {type(given).__name__}")
    return given if isinstance(given, Scheme) else Scheme.load(given)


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
