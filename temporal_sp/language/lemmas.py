"""Lemmas and parts of speech, worked out once for each distinct word.

spaCy's rule-based components take a third of its time, though what they say of a token depends only on its text,
tag and dependency. Strings go by their numbers in spaCy's vocabulary here.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from temporal_sp.runtime.arrays import Ints

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.pipeline import Lemmatizer

_RULES = ["attribute_ruler", "lemmatizer"]
_MOST_REMEMBERED = 100_000
# Stands between the words that are looked up together, so that no rule for two words sees a false neighbour.
_FILLER = ("|", "", "dep")


class Lemmas:
    """`skipped` names the components that the pipeline need not run. If it is empty, the pipeline knows best."""

    def __init__(self, nlp: "Language") -> None:
        by_rule = nlp.pipe_names[-2:] == _RULES and getattr(nlp.get_pipe("lemmatizer"), "mode", "") == "rule"
        self.skipped = _RULES if by_rule else []
        self._nlp, self._known = nlp, dict[bytes, bytes]()
        if by_rule:
            self._lemmatizer = cast("Lemmatizer", nlp.get_pipe("lemmatizer"))
            # The lemmatizer looks for each guess in lists of up to 57,000 words.
            index = self._lemmatizer.lookups.get_table("lemma_index", {})
            for pos, words in list(index.items()):
                index[pos] = dict.fromkeys(words)

    def of(self, tokens: Ints) -> Ints:
        """[tokens, 2] of lemma and part of speech, from [tokens, 3] of text, tag and dependency."""
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        keys = _packed(tokens)
        if new := [key for key in dict.fromkeys(keys) if key not in self._known]:
            self._known.update(zip(new, _packed(self._analysed(_unpacked(new, 3))), strict=True))
        return _unpacked([self._known[key] for key in keys], 2)

    def _analysed(self, rows: Ints) -> Ints:
        from spacy.tokens import Doc

        strings = self._nlp.vocab.strings
        table: Any = np.tile(np.array([*map(strings.add, _FILLER)], dtype=np.uint64), (2 * len(rows), 1))
        table[::2] = rows
        tokens = Doc(self._nlp.vocab, [strings[text] for text in table[:, 0].tolist()])
        tokens = self._nlp.get_pipe("attribute_ruler")(tokens.from_array(["TAG", "DEP"], table[:, 1:]))
        for number in range(0, len(tokens), 2):
            if not (token := tokens[number]).lemma:
                token.lemma_ = self._lemmatizer.lemmatize(token)[0]
        # Its own memory has no limit.
        self._lemmatizer.cache.clear()
        return cast(Ints, tokens.to_array(["LEMMA", "POS"])[::2])


def _packed(rows: Ints) -> list[bytes]:
    return np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel().tolist()


def _unpacked(rows: list[bytes], width: int) -> Ints:
    return np.frombuffer(b"".join(rows), dtype=np.uint64).reshape(-1, width)


lemmas_of = lru_cache(maxsize=2)(Lemmas)
