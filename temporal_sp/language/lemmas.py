"""Lemmas and parts of speech, worked out once for each distinct word.

spaCy's rule-based components take a third of its time, though what they say of a token depends only on its text,
tag and dependency.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Key = tuple[str, str, str]

_RULES = ["attribute_ruler", "lemmatizer"]
_MOST_REMEMBERED = 100_000
# Stands between the words that are looked up together, so that no rule for two words sees a false neighbour.
_FILLER = ("|", "", "dep")


class Lemmas:
    """`skipped` names the components that the pipeline need not run. If it is empty, the pipeline knows best."""

    def __init__(self, nlp: "Language") -> None:
        by_rule = nlp.pipe_names[-2:] == _RULES and getattr(nlp.get_pipe("lemmatizer"), "mode", "") == "rule"
        self.skipped = _RULES if by_rule else []
        self._nlp, self._known = nlp, dict[Key, tuple[str, str]]()

    def of(self, keys: list[Key]) -> list[tuple[str, str]]:
        """The lemma and the part of speech of each (text, tag, dependency)."""
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        if new := [key for key in dict.fromkeys(keys) if key not in self._known]:
            tokens = self._analysed([part for key in new for part in (key, _FILLER)])
            self._known.update((key, (tokens[2 * n].lemma_, tokens[2 * n].pos_)) for n, key in enumerate(new))
        return [self._known[key] for key in keys]

    def _analysed(self, keys: list[Key]) -> "Doc":
        from spacy.tokens import Doc

        tokens = Doc(self._nlp.vocab, [text for text, _, _ in keys])
        for token, (_, tag, dependency) in zip(tokens, keys, strict=True):
            token.tag_, token.dep_ = tag, dependency
        tokens = self._nlp.get_pipe("attribute_ruler")(tokens)
        lemmatizer = self._nlp.get_pipe("lemmatizer")
        for number in range(0, len(tokens), 2):
            if not (token := tokens[number]).lemma:
                token.lemma_ = lemmatizer.lemmatize(token)[0]  # type: ignore[attr-defined]
        return tokens


lemmas_of = lru_cache(maxsize=2)(Lemmas)
