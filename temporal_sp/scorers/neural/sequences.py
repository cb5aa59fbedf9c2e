"""The inputs of Meng and Rumshisky's pairwise model: two dependency paths and two flat contexts, and our cues."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from temporal_sp.document.records import Event
from temporal_sp.document.values import DAY, Period
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.scorers.neural.hints import Hints
from temporal_sp.scorers.sparse.nodes import Nodes

# A lower-case word and its part-of-speech tag. A marker is a tag with no word.
Token = tuple[str, str]
Sequence = tuple[Token, ...]

MARKERS = (("", "<E>"), ("", "</E>"), ("", "<T>"), ("", "</T>"))
_LEFT, _RIGHT, _LONGEST = 5, 10, 16
_NOW = (MARKERS[2], ("now", "RB"), MARKERS[3])
# Of the sparse scorer's attributes: the tense or modal of a verb and of its clause, the kind of verb, and negation.
_ATTRIBUTES = ("time", "clause", "kind", "polarity")


@dataclass(frozen=True)
class PairSequences:
    """`paths` and `contexts` are [pairs, 2] and index `sequences`, which lists each distinct one once.

    `kinds` is 0 within a sentence, 1 across sentences and 2 for a pair with the creation time. `times` is [pairs, 3].
    `node_cues` is [pairs, 2, cues] and `pair_cues` [pairs, cues], both of strings.
    """

    sequences: list[Sequence]
    paths: Ints
    contexts: Ints
    kinds: Ints
    times: Floats
    node_cues: np.ndarray
    pair_cues: np.ndarray

    @property
    def columns(self) -> tuple[np.ndarray, ...]:
        """The fields that have a row for each pair."""
        return self.paths, self.contexts, self.kinds, self.times, self.node_cues, self.pair_cues

    @property
    def flippable(self) -> Bools:
        return self.kinds != 2

    def __getitem__(self, pairs: Ints) -> "PairSequences":
        return PairSequences(self.sequences, *(column[pairs] for column in self.columns))


def sequences_of(parsed: Parsed, pairs: Ints, sequences: dict[Sequence, int] | None = None) -> PairSequences:
    """Documents that are given one `sequences` table can share a batch. The last one's list then serves them all."""
    table = {} if sequences is None else sequences

    def numbered(sequence_of: Callable[[Parsed, int, int], Sequence]) -> Ints:
        ends = (end for i, j in pairs.tolist() for end in ((i, j), (j, i)))
        numbers = [table.setdefault(sequence_of(parsed, *end), len(table)) for end in ends]
        return np.array(numbers, dtype=np.int64).reshape(-1, 2)

    paths, contexts, sentences = numbered(path), numbered(context), parsed.sentences[pairs]
    kinds = np.where(sentences[:, 1] < 0, 2, sentences[:, 0] != sentences[:, 1])
    periods = [parsed.document.periods.get(node.id) for node in parsed.document.nodes]
    times = np.array([time_vector(periods[i], periods[j]) for i, j in pairs.tolist()], dtype=np.float32)
    return PairSequences(list(table), paths, contexts, kinds, times.reshape(-1, 3), *_cues(parsed, pairs))


def _cues(parsed: Parsed, pairs: Ints) -> tuple[np.ndarray, np.ndarray]:
    hints = Hints(parsed)
    nodes = [
        [*own, *(f"{name}={row.get(name, '')}" for name in _ATTRIBUTES)]
        for own, row in zip(hints.of_nodes(), Nodes(parsed).rows, strict=True)
    ]
    return np.array(nodes, dtype=object)[pairs], np.array(hints.of_pairs(pairs), dtype=object)


def _markers(parsed: Parsed, node: int) -> Sequence:
    return MARKERS[:2] if isinstance(parsed.document.nodes[node], Event) else MARKERS[2:]


def _tokens(parsed: Parsed, numbers: Iterable[int]) -> Sequence:
    return tuple((parsed.words.lowers[number], parsed.words.tags[number]) for number in numbers)


def path(parsed: Parsed, node: int, other: int) -> Sequence:
    """A marker, then the words from the node up to its lowest common ancestor with the other, or else to the root."""
    head, other_head = parsed.main_tokens[[node, other]].tolist()
    if head < 0:
        return _NOW[:2]
    line = parsed.words.ancestors(head)
    shared = set(parsed.words.ancestors(other_head)) if other_head >= 0 else set()
    length = next((step for step, token in enumerate(line, 1) if token in shared), len(line))
    return (_markers(parsed, node)[0], *_tokens(parsed, line[: min(length, _LONGEST)]))


def context(parsed: Parsed, node: int, other: int) -> Sequence:
    """The node between markers, with 5 words to its left and 10 to its right, up to the sentence's edge or `other`."""
    (first, last), (other_first, other_last) = parsed.spans[[node, other]].tolist()
    if first < 0:
        return _NOW
    words, sentence = parsed.words, parsed.sentences[node]
    start = max(first - _LEFT, other_last if other_last <= first else 0, 0)
    stop = min(last + _RIGHT, other_first if other_first >= last else len(words), len(words))
    left, right = (
        _tokens(parsed, [token for token in side if words.sentences[token] == sentence])
        for side in (range(start, first), range(last, stop))
    )
    opening, closing = _markers(parsed, node)
    return (*left, opening, *_tokens(parsed, range(first, min(last, first + _LONGEST))), closing, *right)


def time_vector(first: Period | None, second: Period | None) -> tuple[int, int, int]:
    """(1, sign of the difference of first days, sign of the difference of last days), or (-1, 0, 0) without dates."""
    if not first or not second:
        return -1, 0, 0
    starts, ends = first.start // DAY - second.start // DAY, (first.end - 1) // DAY - (second.end - 1) // DAY
    return 1, int(np.sign(starts)), int(np.sign(ends))


def narrative_order(pairs: Ints, flippable: Bools) -> Ints:
    """The order in which a reader meets the pairs: by later mention, a node's creation-time pair first."""
    return np.lexsort((pairs[:, 0], flippable, np.where(flippable, pairs[:, 1], pairs[:, 0])))


def with_flips(flippable: Bools) -> tuple[Ints, Bools]:
    """Each pair's number, at once followed by its flip's if it has one; and which entries are flips."""
    numbers = np.repeat(np.arange(len(flippable)), 1 + flippable)
    return numbers, np.diff(numbers, prepend=-1) == 0
