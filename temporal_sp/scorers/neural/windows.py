"""Cutting a text into the overlapping windows of word pieces that the encoder reads."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.runtime.arrays import Ints


@dataclass(frozen=True)
class Windows:
    """A document's word pieces, and where its windows and nodes lie among them.

    `bounds` is [windows, 2], first piece and one past the last; both columns rise. `places` gives each node the first
    piece of its head word, and the creation time -1.
    """

    pieces: Ints
    bounds: Ints
    places: Ints

    def nodes_in(self, window: int) -> Ints:
        first, last = self.bounds[window]
        return np.flatnonzero((self.places >= first) & (self.places < last))

    def homes(self, pairs: Ints) -> Ints:
        """[pairs, 2]: the window from which each end of a pair takes its vector.

        Two nodes that share a window are read from the one where they stand most centrally. Otherwise each is read
        from its own most central window. The creation time goes with its partner.
        """
        places = self.places[pairs]
        places = np.where(places < 0, places[:, ::-1], places)
        together = self._central(places.min(axis=1), places.max(axis=1))
        apart = self._central(places.ravel(), places.ravel()).reshape(-1, 2)
        return np.where(together[:, None] >= 0, together[:, None], apart)

    def _central(self, low: Ints, high: Ints) -> Ints:
        """The window around both pieces whose middle is nearest to theirs, or -1."""
        first = np.searchsorted(self.bounds[:, 1], high, side="right")
        last = np.searchsorted(self.bounds[:, 0], low, side="right") - 1
        middles = self.bounds.sum(axis=1)
        nearest = np.searchsorted((middles[:-1] + middles[1:]) / 2, low + high)
        return np.where(first <= last, np.clip(nearest, first, last), -1)


def windows_of(parsed: Parsed, tokenizer: Any, size: int) -> Windows:
    """Windows of whole sentences, at most `size` pieces long, each starting with the last sentence of the one before.

    So any two neighbouring sentences share a window. A sentence longer than half a window counts as several.
    """
    pieces, firsts = _word_pieces(parsed.words, tokenizer)
    starts = firsts[np.flatnonzero(np.diff(parsed.words.sentences, prepend=-1))].tolist()
    sentences = pairwise(sorted({0, *starts, len(pieces)}))
    cuts = np.array([*(cut for start, end in sentences for cut in range(start, end, size // 2)), len(pieces)])
    bounds, first = [], 0
    while True:
        last = int(np.searchsorted(cuts, cuts[first] + size, side="right")) - 1
        bounds.append((cuts[first], cuts[last]))
        if last == len(cuts) - 1:
            return Windows(pieces, np.array(bounds), np.append(firsts, -1)[parsed.main_tokens])
        first = last - 1


def _word_pieces(words: Words, tokenizer: Any) -> tuple[Ints, Ints]:
    """The pieces of the text with single spaces, and each word's first piece."""
    spaced = np.array(words.starts) > np.array([-1, *words.ends])[:-1]
    texts = [" " * space + text for space, text in zip(spaced.tolist(), words.texts, strict=True)]
    starts = np.cumsum([0, *map(len, texts)])[:-1] + spaced
    encoded = tokenizer("".join(texts), add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    # Some tokenizers drop characters they do not know, and a node needs a piece to stand on.
    pieces = np.array(encoded["input_ids"] or [tokenizer.unk_token_id or 0], dtype=np.int64)
    firsts = np.searchsorted([end for _, end in encoded["offset_mapping"]], starts, side="right")
    return pieces, np.minimum(firsts, len(pieces) - 1)
