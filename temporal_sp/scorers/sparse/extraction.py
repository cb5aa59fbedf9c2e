"""Templates applied to pairs: a 32-bit key for each feature."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.document.records import Timex, pair_types
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.hashing import stable_hash
from temporal_sp.scorers.sparse.matrix import ROWS_AT_ONCE, Block, Features
from temporal_sp.scorers.sparse.nodes import NODE_ATTRIBUTES, Nodes
from temporal_sp.scorers.sparse.pairs import PAIR_ATTRIBUTES, Pairs
from temporal_sp.scorers.sparse.templates import EVENT_DCT, EVENT_TIMEX, GROUPS, TIMEX_DCT

_COLUMNS = (*(f"{side}.{name}" for side in "ab" for name in NODE_ATTRIBUTES), *PAIR_ATTRIBUTES)
_NO_PAIR = ("",) * len(PAIR_ATTRIBUTES)
# Odd multipliers, one for each place in a template, and one that mixes their sum into its top bits.
_PLACES = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], dtype=np.uint64)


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
    def _plans(self) -> list[tuple[Ints, Ints]]:
        """For each pair type, the columns of each template, padded with -1, and each template's own salt."""
        plans: list[tuple[Ints, Ints]] = []
        for name, templates in zip(PAIR_TYPES, self.templates, strict=True):
            columns = np.full((len(_PLACES), len(templates)), -1)
            for number, template in enumerate(templates):
                columns[: len(template.split()), number] = [_COLUMNS.index(part) for part in template.split()]
            plans.append((columns, np.array([stable_hash(f"{name} {t}") << 32 for t in templates], dtype=np.uint64)))
        return plans

    def extract(self, parsed: Parsed, pairs: Ints) -> Features:
        view = _View(parsed, pairs)
        of_node = _hashes([[row.get(name, "") for name in NODE_ATTRIBUTES] for row in view.nodes.rows], NODE_ATTRIBUTES)
        blocks = []
        for pair_type, (columns, salts) in enumerate(self._plans):
            rows = np.flatnonzero(view.types == pair_type)
            a, b = view.ends[rows].T
            of_pair = _hashes(view.pair_rows(rows), PAIR_ATTRIBUTES)
            keys = np.empty((len(salts), len(rows)), dtype=np.uint32)
            for start in range(0, len(rows), ROWS_AT_ONCE):
                part = slice(start, start + ROWS_AT_ONCE)
                keys[:, part] = _keys(np.hstack([of_node[a[part]], of_node[b[part]], of_pair[part]]).T, columns, salts)
            blocks.append(Block(rows, keys.T))
        return Features(tuple(blocks), view.flipped)

    def names(self, parsed: Parsed, pair: Ints) -> list[str]:
        """The features of one pair in words, such as `a.tense=PAST & b.tense=FUTURE`, in the order of its keys."""
        view = _View(parsed, pair[None])
        ends = (view.nodes.rows[end].get(name, "") for end in view.ends[0] for name in NODE_ATTRIBUTES)
        values = dict(zip(_COLUMNS, (*ends, *view.pair_rows(np.arange(1))[0]), strict=True))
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

    def pair_rows(self, rows: Ints) -> list[tuple[str, ...]]:
        """For pairs of one type."""
        if len(rows) and self.types[rows[0]] in (EVENT_DCT, TIMEX_DCT):
            return [_NO_PAIR] * len(rows)
        return [self._pairs.row(a, b) for a, b in self.ends[rows].tolist()]


def _keys(values: Ints, columns: Ints, salts: Ints) -> Ints:
    """[templates, pairs], from the hashes of the attributes, [attributes, pairs]."""
    total = np.repeat(salts[:, None], values.shape[1], axis=1)
    for place, column in zip(_PLACES, columns, strict=True):
        used = np.flatnonzero(column >= 0)
        total[used] += values[column[used]] * place
    total ^= total >> np.uint64(29)
    return total * _PLACES[-1] >> np.uint64(32)


class _Hashes(dict[str, int]):
    def __missing__(self, value: str) -> int:
        return self.setdefault(value, stable_hash(value))


def _hashes(rows: Sequence[Sequence[str]], names: Sequence[str]) -> Ints:
    values = list(chain.from_iterable(rows))
    flat = np.fromiter(map(_Hashes().__getitem__, values), np.uint64, len(values))
    return flat.reshape(len(rows), len(names))
