"""A document together with its spaCy parse."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from temporal_sp.document.records import Document
from temporal_sp.language.lemmas import Lemmas, lemmas_of
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.groups import groups

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# The parser's memory grows with the text it is given at once, so longer texts go in pieces.
_PIECE_CHARACTERS, _TOKENS_AT_ONCE = 20_000, 8_000
_BREAKS = (re.compile(r"\n\s*\n\s*"), re.compile(r"[.!?]['\"”’]*\s+(?=[A-Z])"), re.compile(r"\s+"))
_PARAGRAPH = re.compile(r"\n\s*\n")
# Control characters, zero-width spaces and stray byte order marks part words as spaces do.
# The tokenizer reads a word again for each mark that it takes off, so a word ends after 400 marks and runs of letters.
_WORD = re.compile(r"(?:[^\W_]++|[^\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]){1,400}+")
_COLUMNS: list[int | str] = ["ORTH", "LOWER", "LEMMA", "TAG", "POS", "DEP", "HEAD", "SENT_START", "IS_SPACE", "LENGTH"]


@dataclass(frozen=True)
class Words:
    """The parse of a text, as plain lists with one entry a token. White space is not a token.

    `parents` holds token numbers; a sentence's root is its own parent. `starts` and `ends` slice the original text.
    """

    texts: list[str]
    lowers: list[str]
    lemmas: list[str]
    tags: list[str]
    pos: list[str]
    deps: list[str]
    parents: list[int]
    sentences: list[int]
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for token, parent in enumerate(self.parents):
            if parent != token:
                children[parent].append(token)
        return children

    @cached_property
    def _offsets(self) -> Ints:
        return np.array([self.starts, self.ends], dtype=np.int64)

    def overlapping(self, spans: Ints) -> tuple[Ints, Ints]:
        """For [spans, 2] of offsets, the first token that each overlaps, and one past the last."""
        starts, ends = self._offsets
        return ends.searchsorted(spans[:, 0], side="right"), starts.searchsorted(spans[:, 1])

    @cached_property
    def grammars(self) -> dict[int, Any]:
        """Where `grammar` keeps its answers, which the time finder, the event tagger and the features all ask for."""
        return {}

    def ancestors(self, token: int) -> list[int]:
        """The token, its parent and so on up to the root."""
        path = [token]
        while self.parents[path[-1]] != path[-1]:
            path.append(self.parents[path[-1]])
        return path


@dataclass(frozen=True)
class Parsed:
    """A document and its words. The arrays have one entry for each of `document.nodes`."""

    document: Document
    words: Words

    @cached_property
    def spans(self) -> Ints:
        """[nodes, 2]: first token and one past the last. The creation time has (-1, -1)."""
        offsets = np.array([(node.start, node.end) for node in self.document.nodes], dtype=np.int64).reshape(-1, 2)
        first, last = self.words.overlapping(offsets)
        first = np.minimum(first, len(self.words) - 1)
        spans = np.array([first, np.maximum(last, first + 1)]).T
        if self.document.dct:
            spans[-1] = -1
        return spans

    @cached_property
    def main_tokens(self) -> Ints:
        """The token of each node that stands highest in the parse; -1 for the creation time."""
        words = self.words
        tokens = [
            first if last - first < 2 else min(range(first, last), key=lambda token: len(words.ancestors(token)))
            for first, last in self.spans.tolist()
        ]
        return np.array(tokens, dtype=np.int64)

    @cached_property
    def sentences(self) -> Ints:
        """The sentence of each node; -1 for the creation time."""
        sentences = self.words.sentences
        return np.array([sentences[token] if token >= 0 else -1 for token in self.main_tokens.tolist()], dtype=np.int64)


def parse(text: str, nlp: "Language") -> Words:
    """Tag and parse a text.

    The pipeline sees single spaces only: it was not trained on line breaks, and so a file gives the same parse
    however its lines are wrapped or ended. A blank line always ends a sentence.
    """
    return parse_together([text], nlp)[0]


def parse_together(texts: Sequence[str], nlp: "Language") -> list[Words]:
    """As `parse` of each text, in less time."""
    from temporal_sp.language.lockstep import run_in_lockstep

    found, lemmas = [Words([], [], [], [], [], [], [], [], [], []) for _ in texts], lemmas_of(nlp)
    pieces = (
        (words, *_tokenised(piece, offset, nlp))
        for words, text in zip(found, texts, strict=True)
        for offset, piece in _pieces(text)
        if _WORD.search(piece)
    )
    for group in groups(pieces, lambda piece: len(piece[1]), _TOKENS_AT_ONCE):
        parses = run_in_lockstep(nlp, [tokens for _, tokens, _ in group], lemmas.skipped)
        for (words, _, starts), tokens in zip(group, parses, strict=True):
            _extend(words, tokens, starts, lemmas)
    return found


def _tokenised(piece: str, offset: int, nlp: "Language") -> tuple["Doc", Ints]:
    """With where each token starts in the whole text."""
    chunks = list(_WORD.finditer(piece))
    tokens = nlp.make_doc(" ".join(chunk[0] for chunk in chunks))
    original = np.array([chunk.start() for chunk in chunks])
    squeezed = np.cumsum([0, *(len(chunk[0]) + 1 for chunk in chunks[:-1])])
    starts = tokens.to_array("IDX").astype(np.int64)
    starts += (original - squeezed)[np.searchsorted(squeezed, starts, side="right") - 1]
    for token in np.searchsorted(starts, [gap.end() for gap in _PARAGRAPH.finditer(piece)]).tolist():
        if token < len(tokens):
            tokens[token].is_sent_start = True
    return tokens, starts + offset


def words_of(tokens: "Doc") -> Words:
    """The words of a text that someone else's pipeline has parsed."""
    words = Words([], [], [], [], [], [], [], [], [], [])
    _extend(words, tokens, tokens.to_array("IDX").astype(np.int64))
    return words


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while len(text) - start > _PIECE_CHARACTERS:
        low, high = start + _PIECE_CHARACTERS // 2, start + _PIECE_CHARACTERS
        breaks = ([match.end() for match in pattern.finditer(text, low, high)] for pattern in _BREAKS)
        end = next((ends[-1] for ends in breaks if ends), high)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def _extend(words: Words, tokens: "Doc", starts: Ints, rules: Lemmas | None = None) -> None:
    if not len(tokens):
        return
    table = cast(Ints, tokens.to_array(_COLUMNS))
    kept = np.flatnonzero(table[:, 8] == 0)
    if rules and rules.skipped:
        table[:, [2, 4]] = rules.of(table[:, [0, 3, 5]])
    keys, places = np.unique(table[kept, :6].T, return_inverse=True)
    strings = np.array([*map(tokens.vocab.strings.__getitem__, keys.tolist())], dtype=object)
    texts, lowers, lemmas, tags, pos, deps = strings[places.reshape(6, -1)].tolist()
    numbers = np.full(len(tokens), -1)
    numbers[kept] = len(words) + np.arange(len(kept))
    parents = numbers[kept + table[kept, 6].astype(np.int64)]
    # A sentence of white space alone gets no number.
    counts = (table[:, 7] == 1).cumsum()[kept]
    sentences = (counts != np.concatenate([counts[:1], counts[:-1]])).cumsum()
    words.sentences.extend((sentences + (words.sentences[-1] + 1 if words.sentences else 0)).tolist())
    # A word that hangs from white space becomes a root.
    words.parents.extend(np.where(parents < 0, numbers[kept], parents).tolist())
    words.starts.extend(starts[kept].tolist())
    words.ends.extend((starts[kept] + table[kept, 9].astype(np.int64)).tolist())
    words.texts.extend(texts)
    words.lowers.extend(lowers)
    words.lemmas.extend(map(str.lower, lemmas))
    words.tags.extend(tags)
    words.pos.extend(pos)
    words.deps.extend(deps)
