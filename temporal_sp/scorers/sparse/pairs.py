"""What there is to say about two nodes together, as named strings."""

from bisect import bisect_left
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from temporal_sp.document.values import compare
from temporal_sp.graph.relations import Relation
from temporal_sp.runtime.arrays import Ints
from temporal_sp.scorers.sparse.cues import CUES, Cues
from temporal_sp.scorers.sparse.lexicon import CONNECTIVES
from temporal_sp.scorers.sparse.nodes import Nodes

# fmt: off
PAIR_ATTRIBUTES = (
    "order", "distance", "gap", "dates", "anchors", "same", "cue",
    "path", "word_path", "governs", "top", "branches", "connective", "between", "span",
)
# fmt: on

_HOWS = ("-", "own", "self", "inherited", "sentence")
_NONE, _OWN, _SELF = range(3)
_DATES = ("", "shared", *Relation)
_DATE_NUMBERS = {name: number for number, name in enumerate(_DATES)}
# The values of the first attributes, which are worked out by their places here.
_CHOICES = (
    ("backward", "forward"),
    ("0", "1", "2", "3-4", "3-4", "5+"),
    ("", "0", "1", "2", "3-5", "3-5", "3-5", "6+"),
    _DATES,
    tuple(map(" ".join, product(_HOWS, _HOWS))),
    tuple(word + subject for word in ("other", "stem", "lemma") for subject in ("", " subject")),
    ("", *(f"{kind} {relation}" for kind, relation in CUES)),
)
_FIXED = ("", *chain.from_iterable(_CHOICES))
_OFFSETS = np.cumsum([1, *map(len, _CHOICES[:-1])])[:, None]
_CUE_NUMBERS = {cue: number for number, cue in enumerate((None, *CUES))}
_STATED_BY_DATES = np.array(
    [_CUE_NUMBERS["stated", Relation(name)] if name in (Relation.BEFORE, Relation.AFTER) else 0 for name in _DATES]
)
_SPANS = (2, 3, 4, 6, 10, 16, 25)
_MAX_PATH = 6
# Enough of a word to match "acquisition" with "acquire".
_STEM = 5


class Table(NamedTuple):
    """`choices` is [attributes, pairs] of places in `values`, whose first is the empty string."""

    values: list[str]
    choices: Ints


class Pairs:
    """The attributes of pairs of one document's nodes."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes, self.words, self._cues = nodes, nodes.words, Cues(nodes)
        self._connectives = [token for token, word in enumerate(self.words.lowers) if word in CONNECTIVES]
        self._breaks = [token for token, tag in enumerate(self.words.tags) if tag in (",", "CC", ":", "''", "``")]
        steps = {token: self._step(token) for token in set(chain.from_iterable(nodes.paths))}
        self._dependencies = [[*map(self.words.deps.__getitem__, path)] for path in nodes.paths]
        self._steps = [[*map(steps.__getitem__, path)] for path in nodes.paths]
        numbers = {"": 0}
        # A row each for a node's sentence, its timex and how it has it, and numbers for its lemma, stem and subject.
        self._facts = np.array(
            [
                (
                    sentence,
                    timex,
                    _HOWS.index(how or "-"),
                    numbers.setdefault(row["lemma"], len(numbers)),
                    numbers.setdefault(row["lemma"][:_STEM], len(numbers)),
                    numbers.setdefault(row["subject"], len(numbers)),
                )
                for sentence, (timex, how), row in zip(nodes.sentences, nodes.timexes_of, nodes.rows, strict=True)
            ],
            dtype=np.int64,
        ).reshape(-1, 6)

    def table(self, a: Ints, b: Ints) -> Table:
        """PAIR_ATTRIBUTES for pairs of nodes in the text. Of an event and a time, the event comes first."""
        first, second = self._facts[a].T, self._facts[b].T
        _, same_timex, _, same_lemma, same_stem, same_subject = first == second
        distance, how_a, how_b = np.abs(first[0] - second[0]), first[2], second[2]
        dates = np.where(same_timex & (how_a != _NONE), _DATE_NUMBERS["shared"], self._dates(first[1], second[1]))
        stated = _STATED_BY_DATES[dates] * ((how_a == _OWN) & ((how_b == _OWN) | (how_b == _SELF)))
        cues = map(self._cues.of, a.tolist(), b.tolist(), distance.tolist())
        choices = np.zeros((len(PAIR_ATTRIBUTES), len(a)), dtype=np.int64)
        choices[: len(_CHOICES)] = (
            a < b,
            np.minimum(distance, 5),
            np.minimum(np.abs(a - b), 7),
            dates,
            len(_HOWS) * how_a + how_b,
            2 * same_stem + 2 * same_lemma + (same_subject & (first[5] > 0)),
            np.where(stated, stated, np.fromiter(map(_CUE_NUMBERS.__getitem__, cues), np.int64, len(a))),
        )
        choices[: len(_CHOICES)] += _OFFSETS
        near = (distance == 0).nonzero()[0]
        values = [*_FIXED, *chain.from_iterable(map(self._syntax, a[near].tolist(), b[near].tolist()))]
        places = np.arange(len(_FIXED), len(values))
        choices[len(_CHOICES) :, near] = places.reshape(len(near), len(PAIR_ATTRIBUTES) - len(_CHOICES)).T
        return Table(values, choices)

    def _dates(self, ours: Ints, theirs: Ints) -> Ints:
        """How the values of timexes, or of -1 for none, stand to each other. Few pairs of them are distinct."""
        document, found = self.nodes.document, {}
        ends = list(zip(ours.tolist(), theirs.tolist(), strict=True))
        for pair in set(ends):
            first, second = [document.periods.get(document.nodes[timex].id) if timex >= 0 else None for timex in pair]
            found[pair] = _DATE_NUMBERS[(compare(first, second) or "") if first and second else ""]
        return np.fromiter(map(found.__getitem__, ends), np.int64, len(ends))

    def _syntax(self, a: int, b: int) -> tuple[str, ...]:
        words, ours, theirs = self.words, self.nodes.paths[a], self.nodes.paths[b]
        # The steps up from `a` to where the paths meet, and down from there to `b`.
        up, down = len(ours), len(theirs)
        while up and down and ours[up - 1] == theirs[down - 1]:
            up, down = up - 1, down - 1
        top = words.tags[ours[up]] if up < len(ours) else ""
        rising, falling = self._steps[a], self._steps[b]
        if up + down > _MAX_PATH:
            path = word_path = "long"
        else:
            path = f"{' '.join(self._dependencies[a][:up])} ^ {' '.join(self._dependencies[b][:down][::-1])}"
            word_path = f"{' '.join(rising[:up])} ^ {' '.join(falling[:down][::-1])}"
        governs = "" if up and down else f"{'first' if down else 'second'} {min(up + down, 3)}"
        branches = f"{rising[up - 1] if up else ''} ^ {falling[down - 1] if down else ''}"
        low, high = (ours[0], theirs[0]) if ours[0] < theirs[0] else (theirs[0], ours[0])
        lowers, cue = words.lowers, bisect_left(self._connectives, high) - 1
        connective = lowers[self._connectives[cue]] if cue >= 0 and self._connectives[cue] > low else ""
        if high - low < 4:
            near = lowers[low + 1 : high]
        else:
            last = bisect_left(self._breaks, high)
            near = [lowers[token] for token in self._breaks[max(last - 2, 0) : last] if token > low]
        return path, word_path, governs, top, branches, connective, " ".join(near), str(bisect_left(_SPANS, high - low))

    def _step(self, token: int) -> str:
        """A dependency, with the function word that gives it its meaning."""
        words = self.words
        dep = words.deps[token]
        if dep in ("prep", "agent"):
            return words.lowers[token]
        return f"{dep}/{self.nodes.own_marker(token)}" if dep in ("advcl", "xcomp", "acl", "relcl") else dep
