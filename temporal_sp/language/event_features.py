"""What the event tagger sees of a word: a row of 32-bit hashes, one for each template."""

from collections.abc import Sequence
from functools import cache, lru_cache
from zlib import crc32

import numpy as np

from temporal_sp.arrays import Ints
from temporal_sp.document import Document
from temporal_sp.language.event_words import NOUN_KINDS, VERB_KINDS
from temporal_sp.language.parsing import Words

VERSION = 1

# A template joins up to three facts, each `column` or `column@place`. A place is an offset, `head`, `grandhead`, or
# the name of a dependency, which stands for the word's last child of that kind.
EXTENT = (
    "part", "tag", "word", "word tag", "lemma part", "lemma dep", "kind part", "kind tag", "kind dep part", "tag dep",
    "end2 part", "end3 part", "end4 part", "stem", "shape tag", "shape part tag@-1",
    "word@-1 part", "word@1 part", "word@-2 part", "word@2 part", "tag@-1 tag", "tag tag@1", "tag@-1 tag tag@1",
    "tag@-2 tag@-1 tag", "tag tag@1 tag@2", "word@-1 lemma", "lemma word@1", "lemma tag@1", "tag@-1 lemma",
    "lemma@head dep part", "tag@head dep tag", "kind@head dep part", "dep@head dep part", "lemma@head lemma",
    "lemma@grandhead lemma@head part", "kind dep lemma@head",
    "word@aux tag", "word@auxpass tag", "word@aux word@auxpass dep", "word@det part dep", "word@det kind tag",
    "word@prep part", "lemma word@prep", "lemma word@prt", "lemma lemma@dobj", "lemma part@dobj", "kind@dobj part",
    "tag part@nsubj part@dobj", "lemma@nsubj part", "lemma part@ccomp", "lemma part@xcomp", "tag@poss kind part",
    "lemma@amod part", "word@mark tag", "tag@neg tag", "tag@nummod part", "tag@compound kind part",
)  # fmt: skip
CLASS = (
    "part", "tag dep", "word", "lemma", "lemma part", "kind part", "end3 part", "lemma word@1", "lemma tag@1",
    "word@1 part", "word@aux tag", "lemma word@prt", "lemma word@prep", "kind part@ccomp", "kind part@xcomp",
    "lemma part@ccomp", "lemma part@xcomp", "lemma part@dobj", "kind kind@dobj", "lemma@head dep",
)  # fmt: skip

_COLUMNS = ("word", "shape", "end2", "end3", "end4", "stem", "lemma", "noun", "verb", "tag", "part", "dep", "kind")
_WIDTH = 3
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@lru_cache(maxsize=2**16)
def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@lru_cache(maxsize=2**16)
def _of_text(text: str) -> bytes:
    word = text.lower()
    shape = "-" if not text.isalpha() else "a" if text.islower() else "A" if text.isupper() else "Aa"
    return _packed(word, shape, word[-2:], word[-3:], word[-4:], word[:5])


@lru_cache(maxsize=2**16)
def _of_lemma(lemma: str) -> bytes:
    return _packed(lemma, NOUN_KINDS.get(lemma, "-"), VERB_KINDS.get(lemma, "-"))


@lru_cache(maxsize=256)
def _of_tag(tag: str) -> bytes:
    return _packed(tag, tag[:2])


@lru_cache(maxsize=256)
def _of_dependency(dependency: str) -> bytes:
    return _packed(dependency)


def _packed(*values: str) -> bytes:
    return b"".join(_hash(value).to_bytes(4, "little") for value in values)


@cache
def _compiled(templates: tuple[str, ...]) -> tuple[list[str], Ints, Ints, Ints]:
    """The places in use, each fact's column and place as [3, templates], and each template's own hash."""
    facts = [[fact.partition("@") for fact in (template.split() * _WIDTH)[:_WIDTH]] for template in templates]
    places = sorted({place or "0" for row in facts for _, _, place in row})
    columns = np.array([[_COLUMNS.index(column) for column, _, _ in row] for row in facts]).T
    at = np.array([[places.index(place or "0") for _, _, place in row] for row in facts]).T
    return places, columns, at, np.array([_hash(template) for template in templates], dtype=np.uint64)


class Facts:
    """A text's words as hashes. The table has a row a token, and a last row of zeros for "no such word"."""

    def __init__(self, words: Words) -> None:
        self._words = words
        sources = (
            (_of_text, words.texts),
            (_of_lemma, words.lemmas),
            (_of_tag, words.tags),
            (_of_dependency, words.deps),
        )
        self._table = np.zeros((len(words) + 1, len(_COLUMNS)), dtype=np.uint64)
        if len(words):
            blocks = [np.frombuffer(b"".join(map(of, strings)), "<u4") for of, strings in sources]
            self._table[:-1, :-1] = np.hstack([block.reshape(len(words), -1) for block in blocks])
        self._column("kind")[:] = np.where(self._is("part", "VB"), self._column("verb"), self._column("noun"))
        self._heads = np.array([*words.heads, -1])
        self._heads[self._heads == np.arange(len(self._heads))] = -1
        self._sentences = np.array([*words.sentences, -1])

    def _column(self, name: str) -> Ints:
        return self._table[:, _COLUMNS.index(name)]

    def _is(self, column: str, *values: str) -> np.ndarray:
        return np.logical_or.reduce([self._column(column) == _hash(value) for value in values])

    def candidates(self, document: Document) -> Ints:
        """The verbs, nouns and adjectives that touch no time and no reserved span."""
        times = (*document.timexes, document.dct) if document.dct else document.timexes
        free = self._is("part", "VB", "NN", "JJ")
        spans = np.array([*((time.start, time.end) for time in times), *document.reserved]).reshape(-1, 2)
        firsts = np.searchsorted(self._words.ends, spans[:, 0], side="right")
        for first, last in zip(firsts, np.searchsorted(self._words.starts, spans[:, 1]), strict=True):
            free[first:last] = False
        return np.flatnonzero(free)

    def features(self, tokens: Sequence[int] | Ints, templates: tuple[str, ...]) -> Ints:
        """[templates, tokens] of uint32."""
        places, columns, at, seeds = _compiled(templates)
        rows = np.stack([self._place(np.asarray(tokens, dtype=np.int64), place) for place in places])
        mixed = seeds[:, None]
        for column, place in zip(columns, at, strict=True):
            mixed = (mixed * _MULTIPLIER + self._table[rows[place], column[:, None]]) * _MULTIPLIER
        return (mixed >> np.uint64(32)).astype(np.uint32)

    def _place(self, tokens: Ints, place: str) -> Ints:
        if place == "head":
            return self._heads[tokens]
        if place == "grandhead":
            return self._heads[self._heads[tokens]]
        if place.isalpha():
            children = np.flatnonzero(self._column("dep") == _hash(place))
            child_of = np.full(len(self._heads), -1)
            np.maximum.at(child_of, self._heads[children], children)
            return child_of[tokens]
        near = np.minimum(np.maximum(tokens + int(place), -1), len(self._words))
        return np.where(self._sentences[near] == self._sentences[tokens], near, -1)
