"""Feature keys as a sparse matrix over a vocabulary."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from temporal_sp.runtime.arrays import Bools, Floats, Ints

# Enough to keep numpy busy, and few enough to stay in the cache.
ROWS_AT_ONCE = 1024


class Index:
    """Finds keys in a sorted vocabulary. Keys are spread evenly, so their top bits tell nearly where each one is."""

    def __init__(self, vocabulary: Ints) -> None:
        self.size = len(vocabulary)
        self._shift = 32 - min(len(vocabulary).bit_length() + 1, 24)
        counts = np.bincount(vocabulary >> self._shift, minlength=1 << 32 - self._shift)
        self._starts = (np.cumsum(counts) - counts).astype(np.int32)
        self._keys = np.append(vocabulary, np.uint32(2**32 - 1))

    def rows(self, keys: Ints) -> Ints:
        """Each key's place in the vocabulary, or one past its end if it is not there."""
        wanted = keys.ravel()
        rows = self._starts.take((wanted >> self._shift).astype(np.intp)).astype(np.intp)
        found = self._keys.take(rows)
        behind = (found < wanted).nonzero()[0]
        # The next place settles most of these, and a binary search the rest.
        sought, places = wanted.take(behind), rows.take(behind) + 1
        further = (self._keys.take(places) < sought).nonzero()[0]
        places[further] = self._keys.searchsorted(sought.take(further))
        rows[behind], found[behind] = places, self._keys.take(places)
        return np.where(found == wanted, rows, self.size).reshape(keys.shape)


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

    def product(self, index: Index, weights: Floats) -> Floats:
        """`matrix(index) @ weights`, without building the matrix. `weights` has one more row, of zeros."""
        scores = np.zeros((len(self.flipped), weights.shape[1]), dtype=np.float32)
        for block in self.blocks:
            for start in range(0, len(block.rows), ROWS_AT_ONCE):
                part = slice(start, start + ROWS_AT_ONCE)
                scores[block.rows[part]] = weights.take(index.rows(block.keys[part].T), axis=0).sum(axis=0)
        return scores

    def matrix(self, index: Index) -> csr_array:
        """[pairs, features], with a column for each key of the vocabulary. Other keys are left out."""
        rows = np.concatenate([np.repeat(block.rows, block.keys.shape[1]) for block in self.blocks])
        columns = np.concatenate([index.rows(block.keys).ravel() for block in self.blocks])
        known = columns < index.size
        cells = rows[known].astype(np.int32), columns[known].astype(np.int32)
        return csr_array((np.ones(len(cells[0]), dtype=np.float32), cells), (len(self.flipped), index.size))


def vocabulary_of(features: Iterable[Features], least: int) -> Ints:
    """The sorted keys that occur at least `least` times."""
    keys, counts = np.unique(
        np.concatenate([b.keys.ravel() for part in features for b in part.blocks]), return_counts=True
    )
    return keys[counts >= min(least, counts.max(initial=0))]
