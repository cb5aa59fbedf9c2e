"""Templates applied to pairs: a 32-bit key for each feature."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.document.records import Timex, pair_types
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.hashing import stable_hash
from temporal_sp.scorers.sparse.matrix import ROWS_AT_ONCE, Block, Features
from temporal_sp.scorers.sparse.nodes import NODE_ATTRIBUTES, Nodes
from temporal_sp.scorers.sparse.pairs import PAIR_ATTRIBUTES, Pairs, Table
from temporal_sp.scorers.sparse.templates import EVENT_DCT, EVENT_TIMEX, GROUPS, TIMEX_DCT

_COLUMNS = (*(f"{side}.{name}" for side in "ab" for name in NODE_ATTRIBUTES), *PAIR_ATTRIBUTES)
# Odd multipliers, one for each place in a template, and one that mixes their sum into its top bits.
_PLACES = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], dtype=np.uint64)
_hash = lru_cache(maxsize=2**14)(stable_hash)


@dataclass(frozen=True)
class Extractor:
    """`templates` has, for each pair type, its templates as attribute names parted by spaces."""

    templates: tuple[tuple[str, ...], ...]

    def __post_init__(self) -> None:
        if unknown := {part for each in self.templates for template in each for part in template.split()} - {*_COLUMNS}:
            raise ValueError(f"its features use the attribute {min(unknown)}, which this release lacks")

    @classmethod
    def of_groups(cls, groups: Iterable[str] = GROUPS) -> "Extractor":
        by_type: list[list[str]] = [[""] for _ in PAIR_TYPES]
        for group in groups:
            if group not in GROUPS:
                raise InputError(f"no feature group is called {group!r}; choose from {', '.join(GROUPS)}")
            for pair_type, text in GROUPS[group].items():
                templates = (" ".join(template.split()) for template in text.split(","))
                by_type[pair_type] += [template.replace("*", side) for template in templates for side in "ab"]
        return cls(tuple(tuple(dict.fromkeys(templates)) for templates in by_type))

    @cached_property
    def _plans(self) -> list["_Plan"]:
        return [_Plan.of(name, templates) for name, templates in zip(PAIR_TYPES, self.templates, strict=True)]

    def extract(self, parsed: Parsed, pairs: Ints) -> Features:
        view = _View(parsed, pairs)
        of_node = _hashes(chain.from_iterable(map(dict.values, view.nodes.rows))).reshape(-1, len(NODE_ATTRIBUTES)).T
        rows = [(view.types == pair_type).nonzero()[0] for pair_type in range(len(PAIR_TYPES))]
        keys = [np.empty((len(plan.salts), len(own)), np.uint32) for plan, own in zip(self._plans, rows, strict=True)]
        # The pairs go in the order of their types, so each type is a run of columns.
        order, firsts = np.concatenate(rows), [0, *accumulate(map(len, rows))]
        for start in range(0, len(order), ROWS_AT_ONCE):
            part = order[start : start + ROWS_AT_ONCE]
            (a, b), table = view.ends[part].T, view.table(part)
            values = np.concatenate([of_node.take(a, 1), of_node.take(b, 1), _hashes(table.values).take(table.choices)])
            for plan, into, (first, last) in zip(self._plans, keys, pairwise(firsts), strict=True):
                low, high = max(first, start), min(last, start + len(part))
                if low < high:
                    into[:, low - first : high - first] = plan.keys(values[:, low - start : high - start])
        return Features(tuple(Block(own, found.T) for own, found in zip(rows, keys, strict=True)), view.flipped)

    def names(self, parsed: Parsed, pair: Ints) -> list[str]:
        """The features of one pair in words, such as `a.tense=PAST & b.tense=FUTURE`, in the order of its keys."""
        view = _View(parsed, pair[None])
        ends, table = (
            (value for end in view.ends[0] for value in view.nodes.rows[end].values()),
            view.table(np.arange(1)),
        )
        values = dict(zip(_COLUMNS, (*ends, *(table.values[choice] for choice in table.choices[:, 0])), strict=True))
        templates = (template.split() for template in self.templates[view.types[0]])
        return [" & ".join(f"{part}={values[part].strip() or '-'}" for part in parts) or "bias" for parts in templates]


class _View:
    """Pairs as the templates see them, with the event first."""

    def __init__(self, parsed: Parsed, pairs: Ints) -> None:
        self.nodes = Nodes(parsed)
        self.types = pair_types(parsed.document, pairs)
        is_timex = np.array([isinstance(node, Timex) for node in parsed.document.nodes], dtype=bool)
        self.flipped = (self.types == EVENT_TIMEX) & is_timex[pairs[:, 0]]
        self.ends = np.where(self.flipped[:, None], pairs[:, ::-1], pairs)
        self._pairs = Pairs(self.nodes)

    def table(self, rows: Ints) -> Table:
        """A pair with the creation time has only empty attributes."""
        in_text = (self.types[rows] != EVENT_DCT) & (self.types[rows] != TIMEX_DCT)
        choices = np.zeros((len(PAIR_ATTRIBUTES), len(rows)), dtype=np.int64)
        values, choices[:, in_text] = self._pairs.table(*self.ends[rows[in_text]].T)
        return Table(values, choices)


class _Plan(NamedTuple):
    """The templates of one pair type. A key mixes its template's salt and a term for each of its places.

    A term is an attribute's hash times the place's multiplier. Templates share terms, so `columns` and `multipliers`
    list each once, and `terms`, [places, templates], picks among them. The first is 0, for a place that is not used.
    """

    salts: Ints
    columns: Ints
    multipliers: Ints
    terms: Ints

    @classmethod
    def of(cls, name: str, templates: tuple[str, ...]) -> "_Plan":
        known, terms = {(0, 0): 0}, np.zeros((len(_PLACES), len(templates)), dtype=np.int64)
        for number, template in enumerate(templates):
            for place, part in enumerate(template.split()):
                terms[place, number] = known.setdefault((_COLUMNS.index(part), _PLACES.item(place)), len(known))
        columns, multipliers = np.array([*known], dtype=np.uint64).T
        salts = np.array([stable_hash(f"{name} {template}") << 32 for template in templates], dtype=np.uint64)
        return cls(salts[:, None], columns.astype(np.int64), multipliers[:, None], terms[terms.any(axis=1)])

    def keys(self, values: Ints) -> Ints:
        """[templates, pairs], from the hashes of the attributes, [attributes, pairs]."""
        terms = values[self.columns]
        terms *= self.multipliers
        total = self.salts.repeat(values.shape[1], axis=1)
        for chosen in self.terms:
            total += terms.take(chosen, axis=0)
        total ^= total >> np.uint64(29)
        total *= _PLACES[-1]
        return total >> np.uint64(32)


def _hashes(values: Iterable[str]) -> Ints:
    return np.fromiter(map(_hash, values), np.uint64)
