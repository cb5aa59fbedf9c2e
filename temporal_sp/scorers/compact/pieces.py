"""A text as the encoder takes it: windows of word pieces, each with marks for what the words alone do not show."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np

from temporal_sp.document.records import Document
from temporal_sp.document.values import Period
from temporal_sp.language.parsing import Words
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.hashing import stable_hash

WINDOW = 384
_PIECES_A_WORD = 6
# A window ends at a paragraph rather than at a sentence that is up to this many pieces nearer to an even share.
_PARAGRAPH_PULL = 40
# A footnote reads as a paragraph, since plain text cannot tell them apart.
_BLOCKS = {"heading": 1, "item": 2, "row": 3, "note": 0, "code": 5}
_TYPES = {"DATE": 1, "TIME": 2, "DURATION": 3, "SET": 4}
# The number of values of each mark: tag, dependency, block, opening a paragraph, and for a time its type and how it
# stands to the creation time and to the date before it. Saved models depend on these.
_SIZES = (251, 251, 6, 2, 5, 6, 6)
MARKS = sum(_SIZES)


class Vocabulary:
    """A tokenizer, as the JSON that the `tokenizers` library saves, with its opening, closing and unknown pieces."""

    def __init__(self, description: str, special: tuple[str, str, str] = ("[CLS]", "[SEP]", "[UNK]")) -> None:
        from tokenizers import Tokenizer

        try:
            self.description, self._tokenizer = description, Tokenizer.from_str(description)
        # The library raises only the base class.
        except Exception as error:
            raise ValueError(f"its tokenizer is damaged: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._special, numbers = special, self._tokenizer.get_vocab()
        self.opening, self.closing, self.unknown = (numbers[name] for name in special)
        self.pieces = lru_cache(maxsize=2**16)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        return self._tokenizer.encode(word[:100], add_special_tokens=False).ids[:_PIECES_A_WORD] or [self.unknown]

    def of_words(self, words: Words) -> list[list[int]]:
        return list(map(self.pieces, words.texts))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.description, self._special)


class SpacedVocabulary(Vocabulary):
    """For tokenizers such as RoBERTa's, whose pieces hold the space before a word."""

    def of_words(self, words: Words) -> list[list[int]]:
        spans = zip(words.texts, words.starts, [-1, *words.ends], strict=False)
        return [self.pieces(" " * (start > end_before) + text) for text, start, end_before in spans]


@dataclass(frozen=True)
class Window:
    """`pieces` is [n] and `marks` [n, 7], with the opening and closing piece. `firsts` has each word's first piece."""

    pieces: Ints
    marks: Ints
    firsts: Ints


@dataclass(frozen=True)
class Pieces:
    """Word w has the pieces from `firsts[w]` up to `firsts[w + 1]`. The other arrays have a row for each word."""

    pieces: Ints
    firsts: Ints
    marks: Ints
    sentences: Ints
    paragraphs: Ints
    frame: tuple[int, int]

    @classmethod
    def of(cls, document: Document, words: Words, vocabulary: Vocabulary) -> "Pieces":
        """The document's events play no part, so one pass serves to find them and to order them."""
        each = vocabulary.of_words(words)
        marks = _marks(document, words)
        return cls(
            np.fromiter(chain.from_iterable(each), np.int64),
            np.cumsum([0, *map(len, each)]),
            marks + np.cumsum([0, *_SIZES[:-1]]),
            np.array(words.sentences),
            np.cumsum(marks[:, 3]),
            (vocabulary.opening, vocabulary.closing),
        )

    def cuts(self, size: int = WINDOW) -> Ints:
        """The first word of each window, then the number of words. Windows are of whole sentences, and about even."""
        openings = np.flatnonzero(np.diff(self.sentences, prepend=-1))
        places, pull = self.firsts[openings], _PARAGRAPH_PULL * np.diff(self.paragraphs, prepend=0)[openings]
        cuts = [0]
        while (left := self.firsts[-1] - (start := self.firsts[cuts[-1]])) > size:
            low, high = np.searchsorted(places, [start + size // 4, start + size], side="right")
            distance = np.abs(places[low:high] - start - left / -(-left // size)) - pull[low:high]
            fitting = np.searchsorted(self.firsts, start + size, side="right") - 1
            cuts.append(int(openings[low + distance.argmin()] if low < high else fitting))
        return np.array([*cuts, len(self.marks)])

    def windows(self, cuts: Ints) -> Iterator[Window]:
        for first, last in zip(cuts.tolist(), cuts[1:].tolist(), strict=False):
            firsts = self.firsts[first : last + 1]
            pieces = np.concatenate([self.frame[:1], self.pieces[firsts[0] : firsts[-1]], self.frame[1:]])
            marks = np.pad(np.repeat(self.marks[first:last], np.diff(firsts), axis=0), ((1, 1), (0, 0)))
            yield Window(pieces, marks, firsts[:-1] - firsts[0] + 1)


@lru_cache(maxsize=512)
def hashed(name: str) -> int:
    """A tag or a dependency as a number, whatever the pipeline's own inventory."""
    return stable_hash(name) % _SIZES[0]


def _standing(period: Period | None, other: Period | None) -> int:
    if not period or not other:
        return 1
    return 2 if period.end <= other.start else 3 if other.end <= period.start else 4 if period == other else 5


def _marks(document: Document, words: Words) -> Ints:
    marks = np.zeros((len(words), len(_SIZES)), dtype=np.int64)
    marks[:, 0], marks[:, 1] = list(map(hashed, words.tags)), list(map(hashed, words.deps))
    starts, sentences = np.array(words.starts), words.sentences

    for word in range(1, len(words)):
        if sentences[word] != sentences[word - 1]:
            marks[word, 3] = document.text.count("\n", words.ends[word - 1], words.starts[word]) > 1
    for block in document.blocks:
        if block.kind in _BLOCKS:
            first, last = np.searchsorted(starts, [block.start, block.end])
            marks[first:last, 2] = _BLOCKS[block.kind]
            if block.kind != "code" and first < last:
                marks[[first, last % len(words)], 3] = 1
    created, previous = document.periods.get(document.dct.id) if document.dct else None, None
    for timex in sorted(document.timexes, key=lambda timex: timex.start):
        first, last = np.searchsorted(starts, [timex.start, timex.end])
        period = document.periods.get(timex.id)
        marks[first:last, 4:] = _TYPES.get(timex.type, 1), _standing(period, created), _standing(period, previous)
        previous = period or previous
    marks[:1, 3] = 1
    return marks
