"""Lemmas and parts of speech, worked out once for each distinct word.

spaCy's rule-based components take a third of its time, though what they say of a token depends only on its text,
tag and dependency. Strings go by their numbers in spaCy's vocabulary here.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from temporal_sp.runtime.arrays import Ints

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.pipeline import AttributeRuler, Lemmatizer
    from spacy.tokens import Doc

_RULES = ["attribute_ruler", "lemmatizer"]
_MOST_REMEMBERED = 100_000
# Stands between the words that are looked up together, so that no rule for two words sees a false neighbour.
_FILLER = ("|", "", "dep")


class Lemmas:
    """`skipped` names the components that the pipeline need not run. If it is empty, the pipeline knows best."""

    def __init__(self, nlp: "Language") -> None:
        by_rule = nlp.pipe_names[-2:] == _RULES and getattr(nlp.get_pipe("lemmatizer"), "mode", "") == "rule"
        self.skipped = _RULES if by_rule else []
        self._vocab = nlp.vocab
        self._analyses, self._rulings = _Remembered(self._analysed, 2), _Remembered(self._ruled, 3)
        self._lemmas = _Remembered(self._lemmatised, 1)
        if by_rule:
            self._ruler = cast("AttributeRuler", nlp.get_pipe("attribute_ruler"))
            self._is_named = _naming(token for rule in self._ruler.patterns for token in _tokens_of(rule))
            self._lemmatizer = cast("Lemmatizer", nlp.get_pipe("lemmatizer"))
            # The lemmatizer looks for each guess in lists of up to 57,000 words.
            index = self._lemmatizer.lookups.get_table("lemma_index", {})
            for pos, words in list(index.items()):
                index[pos] = dict.fromkeys(words)

    def of(self, tokens: Ints) -> Ints:
        """[tokens, 2] of lemma and part of speech, from [tokens, 3] of text, tag and dependency."""
        return self._analyses.of(tokens)

    def _analysed(self, rows: Ints) -> Ints:
        """The ruler is slow, and treats alike all the words that it does not name. One word stands for them."""
        strings, alike = self._vocab.strings, rows.copy()
        if not self._is_named(_FILLER[0]):
            alike[[not self._is_named(strings[text]) for text in rows[:, 0].tolist()], 0] = strings.add(_FILLER[0])
        found = self._rulings.of(alike).copy()
        if (lacking := found[:, 0] == 0).any():
            found[lacking, :1] = self._lemmas.of(np.hstack([rows[lacking, :1], found[lacking, 1:]]))
        return found[:, :2]

    def _ruled(self, rows: Ints) -> Ints:
        """Lemma (or 0), part of speech and morphology, from text, tag and dependency."""
        table = np.tile(np.array([*map(self._vocab.strings.add, _FILLER)], dtype=np.uint64), (2 * len(rows), 1))
        table[::2] = rows
        return cast(Ints, self._ruler(self._tokens(table, "TAG", "DEP")).to_array(["LEMMA", "POS", "MORPH"])[::2])

    def _lemmatised(self, rows: Ints) -> Ints:
        """From text, part of speech and morphology."""
        lemmas = [self._lemmatizer.lemmatize(token)[0] for token in self._tokens(rows, "POS", "MORPH")]
        # Its own memory has no limit.
        self._lemmatizer.cache.clear()
        return np.array([*map(self._vocab.strings.add, lemmas)], dtype=np.uint64)[:, None]

    def _tokens(self, table: Any, *columns: str) -> "Doc":
        from spacy.tokens import Doc

        texts = [self._vocab.strings[text] for text in table[:, 0].tolist()]
        return Doc(self._vocab, texts).from_array(list(columns), table[:, 1:])


def _tokens_of(rule: Any) -> list[dict[str, Any]]:
    return [token for pattern in rule["patterns"] for token in pattern]


def _naming(tokens: Iterable[dict[str, Any]]) -> Callable[[str], bool]:
    """A test of whether some pattern may tell a word from others by its text. With a kind unknown to us, any may."""
    words, expressions = set[str](), []
    for token in tokens:
        lower = token.get("LOWER", {})
        tests = {"IN": [lower]} if isinstance(lower, str) else lower
        if token.keys() - {"TAG", "DEP", "IS_SPACE", "LOWER"} or tests.keys() - {"IN", "REGEX"}:
            return lambda text: True
        words.update(tests.get("IN", ()))
        if "REGEX" in tests:
            if not isinstance(tests["REGEX"], str):
                return lambda text: True
            expressions.append(re.compile(tests["REGEX"]))

    @lru_cache(maxsize=2**15)
    def is_named(text: str) -> bool:
        return (word := text.lower()) in words or text.isspace() or any(each.search(word) for each in expressions)

    return is_named


class _Remembered:
    """A function from rows to rows of `width` numbers, which is given only the rows that it has not met."""

    def __init__(self, function: Callable[[Ints], Ints], width: int) -> None:
        self._function, self._width, self._known = function, width, dict[bytes, bytes]()

    def of(self, rows: Ints) -> Ints:
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        keys = _packed(rows)
        if new := [key for key in dict.fromkeys(keys) if key not in self._known]:
            self._known.update(zip(new, _packed(self._function(_unpacked(new, rows.shape[1]))), strict=True))
        return _unpacked(map(self._known.__getitem__, keys), self._width)


def _packed(rows: Ints) -> list[bytes]:
    return np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel().tolist()


def _unpacked(rows: Iterable[bytes], width: int) -> Ints:
    return np.frombuffer(b"".join(rows), dtype=np.uint64).reshape(-1, width)


lemmas_of = lru_cache(maxsize=2)(Lemmas)
