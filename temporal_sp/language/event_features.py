"""What the event tagger sees of a word: one hash for each template."""

import struct
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from temporal_sp.document.records import Document
from temporal_sp.language.event_words import noun_kind, verb_kind
from temporal_sp.language.parsing import Words
from temporal_sp.runtime.arrays import Bools, Ints
from temporal_sp.runtime.hashing import stable_hash

VERSION = 2
BITS = 21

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
_OFFSETS = (-2, -1, 0, 1, 2)
_CHILDREN = tuple("amod aux auxpass ccomp compound det dobj mark neg nsubj nummod poss prep prt xcomp".split())
_PLACES = (*map(str, _OFFSETS), "head", "grandhead", *_CHILDREN)
_WIDTH = 3
_MULTIPLIER = np.uint32(0x9E3779B1)


@lru_cache(maxsize=2**15)
def _of_text(text: str) -> bytes:
    word = text.lower()
    letters = "a" if text.islower() else "A" if text.isupper() else "Aa"
    shape = letters if text.replace("-", "").isalpha() else "no word"
    return _packed(word, shape, word[-2:], word[-3:], word[-4:], word[:5])


@lru_cache(maxsize=2**15)
def _of_lemma(lemma: str) -> bytes:
    return _packed(lemma, noun_kind(lemma), verb_kind(lemma))


@lru_cache(maxsize=256)
def _of_tag(tag: str) -> bytes:
    return _packed(tag, tag[:2])


@lru_cache(maxsize=256)
def _of_dependency(dependency: str) -> bytes:
    return _packed(dependency)


def _packed(*values: str) -> bytes:
    return struct.pack(f"<{len(values)}I", *map(stable_hash, values))


@cache
def _compiled(templates: tuple[str, ...]) -> tuple[Ints, Ints, Ints, Ints]:
    """Each distinct fact's column and place, the templates' facts as [3, templates], and each template's own hash."""
    padded = [(template.split() * _WIDTH)[:_WIDTH] for template in templates]
    facts = sorted({fact for row in padded for fact in row})
    parts = [fact.partition("@") for fact in facts]
    return (
        np.array([[_COLUMNS.index(column)] for column, _, _ in parts]),
        np.array([_PLACES.index(place or "0") for _, _, place in parts]),
        np.array([[facts.index(fact) for fact in row] for row in padded]).T,
        np.array([[stable_hash(template)] for template in templates], dtype=np.uint32),
    )


def free_tokens(document: Document, words: Words) -> Bools:
    """Whether each token is clear of the document's times, code and reserved spans."""
    times = (*document.timexes, document.dct) if document.dct else document.timexes
    code = ((block.start, block.end) for block in document.blocks if block.kind == "code")
    spans = np.array([*((time.start, time.end) for time in times), *code, *document.reserved]).reshape(-1, 2)
    free = np.ones(len(words), dtype=bool)
    for first, last in np.array(words.overlapping(spans)).T.tolist():
        free[first:last] = False
    return free


class Facts:
    """A text's words as hashes. The table has a row a token, and a last row of zeros for "no such word"."""

    def __init__(self, words: Words) -> None:
        sources = (
            (_of_text, words.texts),
            (_of_lemma, words.lemmas),
            (_of_tag, words.tags),
            (_of_dependency, words.deps),
        )
        self._table = np.zeros((len(words) + 1, len(_COLUMNS)), dtype=np.uint32)
        if len(words):
            blocks = [np.frombuffer(b"".join(map(of, strings)), "<u4") for of, strings in sources]
            self._table[:-1, :-1] = np.hstack([block.reshape(len(words), -1) for block in blocks])
        self._column("kind")[:] = np.where(self._is("part", "VB"), self._column("verb"), self._column("noun"))
        self._places = self._neighbours(words)

    def _neighbours(self, words: Words) -> Ints:
        """[tokens, places]: the token in each place, or -1."""
        tokens = np.arange(len(words))
        parents, sentences = np.array([*words.parents, -1]), np.array([*words.sentences, -1, -1])
        parents[:-1][parents[:-1] == tokens] = -1
        places = np.full((len(words) + 1, len(_PLACES)), -1, dtype=np.int32)
        near = tokens[:, None] + _OFFSETS
        places[:-1, : len(_OFFSETS)] = np.where(sentences[near] == sentences[:-2, None], near, -1)
        places[:, _PLACES.index("head")], places[:, _PLACES.index("grandhead")] = parents, parents[parents]
        children, kinds = np.nonzero(self._column("dep")[:, None] == [stable_hash(name) for name in _CHILDREN])
        places[parents[children], kinds - len(_CHILDREN)] = children
        return places[:-1]

    def _column(self, name: str) -> Ints:
        return self._table[:, _COLUMNS.index(name)]

    def _is(self, column: str, *values: str) -> Bools:
        return np.logical_or.reduce([self._column(column) == stable_hash(value) for value in values])

    def candidates(self, free: Bools) -> Ints:
        """The verbs, nouns and adjectives among the free tokens. A URL, file name or code is none of these."""
        return np.flatnonzero((self._is("part", "VB", "NN", "JJ") & ~self._is("shape", "no word"))[:-1] & free)

    def features(self, tokens: Sequence[int] | Ints, templates: tuple[str, ...]) -> Ints:
        """[templates, tokens] of numbers below 2 ** BITS."""
        columns, places, facts, mixed = _compiled(templates)
        rows = self._places[np.asarray(tokens, dtype=np.int64)].T[places]
        values = self._table.take(rows * len(_COLUMNS) + columns)
        for fact in facts:
            mixed = (mixed ^ values[fact]) * _MULTIPLIER
            mixed ^= mixed >> 15
        return mixed * _MULTIPLIER >> 32 - BITS
