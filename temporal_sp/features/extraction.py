"""Templates applied to pairs: a 32-bit key for each feature, and the sparse matrix of those keys."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from temporal_sp.arrays import Bools, Ints
from temporal_sp.document import PAIR_TYPES, Timex, pair_types
from temporal_sp.errors import InputError
from temporal_sp.features.nodes import NODE_ATTRIBUTES, Nodes
from temporal_sp.features.pairs import PAIR_ATTRIBUTES, Pairs
from temporal_sp.features.templates import EVENT_DCT, EVENT_TIMEX, GROUPS, TIMEX_DCT
from temporal_sp.language.parsing import Parsed

_COLUMNS = (*(f"{side}.{name}" for side in "ab" for name in NODE_ATTRIBUTES), *PAIR_ATTRIBUTES)
_NO_PAIR = ("",) * len(PAIR_ATTRIBUTES)
# Odd multipliers, one for each place in a template, and one that mixes their sum into its top bits.
_PLACES = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93], dtype=np.uint64)


@lru_cache(maxsize=2**16)
def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@dataclass(frozen=True)
class Block:
    """The pairs of one type: their places among all the pairs, and their keys, [pairs, templates]."""

    rows: Ints
    keys: Ints


@dataclass(frozen=True)
class Features:
    """The features of some pairs. A `flipped` pair was turned round to put its event first."""

    blocks: tuple[Block, ...]
    flipped: Bools

    def matrix(self, vocabulary: Ints) -> csr_array:
        """[pairs, features], with a column for each key of the sorted `vocabulary`. Other keys are left out."""
        rows = np.concatenate([np.repeat(block.rows, block.keys.shape[1]) for block in self.blocks])
        keys = np.concatenate([block.keys.ravel() for block in self.blocks])
        columns = np.minimum(np.searchsorted(vocabulary, keys), len(vocabulary) - 1)
        known = vocabulary[columns] == keys
        cells = rows[known].astype(np.int32), columns[known].astype(np.int32)
        return csr_array((np.ones(len(cells[0]), dtype=np.float32), cells), (len(self.flipped), len(vocabulary)))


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
        """For each pair type, the columns of each template, padded with the last, and each template's own salt."""
        plans: list[tuple[Ints, Ints]] = []
        for name, templates in zip(PAIR_TYPES, self.templates, strict=True):
            columns = np.full((len(_PLACES), len(templates)), -1)
            for number, template in enumerate(templates):
                columns[: len(template.split()), number] = [_COLUMNS.index(part) for part in template.split()]
            plans.append((columns, np.array([_hash(f"{name} {t}") << 32 for t in templates], dtype=np.uint64)))
        return plans

    def extract(self, parsed: Parsed, pairs: Ints) -> Features:
        view = _View(parsed, pairs)
        of_node = _hashes([[row.get(name, "") for name in NODE_ATTRIBUTES] for row in view.nodes.rows], NODE_ATTRIBUTES)
        blocks = []
        for pair_type, (columns, salts) in enumerate(self._plans):
            rows = np.flatnonzero(view.types == pair_type)
            a, b = view.ends[rows].T
            of_pair = _hashes(view.pair_rows(rows), PAIR_ATTRIBUTES)
            values = np.hstack([of_node[a], of_node[b], of_pair, np.zeros((len(rows), 1), dtype=np.uint64)])
            total = salts + sum((values * place)[:, column] for place, column in zip(_PLACES, columns, strict=True))
            mixed = (total ^ total >> np.uint64(29)) * _PLACES[-1]
            blocks.append(Block(rows, (mixed >> np.uint64(32)).astype(np.uint32)))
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


def _hashes(rows: Sequence[Sequence[str]], names: Sequence[str]) -> Ints:
    flat = np.fromiter((_hash(value) for row in rows for value in row), np.uint64, len(rows) * len(names))
    return flat.reshape(len(rows), len(names))


def vocabulary_of(features: Iterable[Features], least: int) -> Ints:
    """The sorted keys that occur at least `least` times."""
    keys, counts = np.unique(
        np.concatenate([b.keys.ravel() for part in features for b in part.blocks]), return_counts=True
    )
    return keys[counts >= min(least, counts.max(initial=0))]
