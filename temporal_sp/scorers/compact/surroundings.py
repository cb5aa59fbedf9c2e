"""What the encoder cannot see of two nodes from inside a window: how far apart they stand, and the dates near each."""

import numpy as np

from temporal_sp.document.records import Timex
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Ints
from temporal_sp.scorers.compact.pieces import Pieces, hashed

_DEPTH, _STEM = 3, 5
_SELF, _SENTENCE, _CARRIED = 1, 2, 3
# The number of values of each fact of `Surroundings.facts`. Saved models depend on these.
FACT_SIZES = (9 * 13, 17, 9 * 2, 3 * 3, 6 * 16, 1 + 2 * 251, 9 * 11, 9)
FACTS, _FIRST_ROWS = sum(FACT_SIZES), np.cumsum([0, *FACT_SIZES[:-1]])
# The times that an event may belong to: so many before it, and so many after.
_TIMES_BEFORE, _TIMES_AFTER = 8, 3


def _bucket(difference: Ints, most: int) -> Ints:
    """A signed difference on a scale of powers of two, from 0 to 2 × `most`."""
    return np.sign(difference) * np.minimum(np.frexp(np.abs(difference))[1], most) + most


class Surroundings:
    """Arrays with an entry for each node. `kinds` is 0 for an event, 1 for a time and 2 for the creation time."""

    def __init__(self, parsed: Parsed, pieces: Pieces) -> None:
        document, words, nodes = parsed.document, parsed.words, parsed.document.nodes
        self.kinds = np.array([isinstance(node, Timex) + (node is document.dct) for node in nodes], dtype=np.int64)
        self.tokens = np.maximum(parsed.main_tokens, 0)
        self.openers = np.maximum(parsed.spans[:, 0], 0)
        self.sentences, self._paragraphs = pieces.sentences[self.tokens], pieces.paragraphs[self.tokens]
        lemmas = [words.lemmas[token] for token in self.tokens.tolist()]
        self.lemmas, self.stems = (
            np.unique(each, return_inverse=True)[1] for each in (lemmas, [x[:_STEM] for x in lemmas])
        )
        self._dependencies = np.array([hashed(words.deps[token]) for token in self.tokens.tolist()], dtype=np.int64)
        parents, above = np.array(words.parents), [self.tokens]
        for _ in range(_DEPTH):
            above.append(parents[above[-1]])
        self._above = np.stack(above[1:], axis=1)
        self._lead = np.digitize(pieces.firsts[self.tokens], [60, 200])
        self._is_date = np.array([isinstance(n, Timex) and n.type in ("DATE", "TIME") for n in nodes], dtype=bool)
        self._dates_so_far = np.cumsum(self._is_date)
        self._periods, self._how = self._nearest_dates(parsed)

    def _nearest_dates(self, parsed: Parsed) -> tuple[Ints, Ints]:
        """Each node's own period, else the nearest in its sentence, else the last before it; and which of these."""
        periods = [parsed.document.periods.get(node.id) for node in parsed.document.nodes]
        bounds = np.array([(p.start, p.end) if p else (0, 0) for p in periods], dtype=np.int64).reshape(-1, 2)
        has = (bounds[:, 1] > bounds[:, 0]) & (self.kinds > 0)
        dated, numbers = np.flatnonzero(has & (self.kinds == 1)), np.arange(len(periods))
        source, how = numbers, np.zeros(len(periods), dtype=np.int64)
        if len(dated):
            place = np.searchsorted(dated, numbers)
            sides = dated[np.stack([np.maximum(place - 1, 0), np.minimum(place, len(dated) - 1)])]
            inside = self.sentences[sides] == self.sentences
            nearer = np.where(inside, np.abs(self.tokens[sides] - self.tokens), 10**9).argmin(axis=0)
            source = sides[nearer, numbers]
            how = np.where(inside.any(axis=0), _SENTENCE, _CARRIED * (place > 0))
        is_time = self.kinds > 0
        return bounds[np.where(is_time, numbers, source)], np.where(is_time, _SELF * has, how)

    def facts(self, a: Ints, b: Ints, cuts: Ints) -> Ints:
        """[pairs, 8] rows of one table, for nodes in either order. `cuts` are those of the windows."""
        kinds, in_text = 3 * self.kinds[a] + self.kinds[b], (self.kinds[a] < 2) & (self.kinds[b] < 2)
        window_a, window_b = (cuts.searchsorted(self.tokens[end], side="right") for end in (a, b))
        apart = (self.sentences[b] - self.sentences[a]) * in_text
        (a_start, a_end), (b_start, b_end) = self._periods[a].T, self._periods[b].T
        same = (a_start == b_start) & (a_end == b_end)
        dates = np.where(
            a_end <= b_start, 1, np.where(b_end <= a_start, 2, np.where(same, 3, 5 - (a_start <= b_start)))
        )
        under_a, under_b = (
            (self._above[x] == self.tokens[y][:, None]).any(axis=1) & in_text for x, y in ((b, a), (a, b))
        )
        columns = (
            13 * kinds + _bucket(apart, 6),
            _bucket((b - a) * in_text, 8),
            2 * _bucket((self._paragraphs[b] - self._paragraphs[a]) * in_text, 4) + (window_a == window_b),
            3 * (apart != 0)
            + 3 * (np.abs(apart) > 2)
            + ((self.lemmas[a] == self.lemmas[b]) * 1 + (self.stems[a] == self.stems[b])) * in_text,
            16 * dates * (self._how[a] * self._how[b] > 0) + 4 * self._how[a] + self._how[b],
            np.where(under_a, 1 + 2 * self._dependencies[b], under_b * (2 + 2 * self._dependencies[a])),
            11 * kinds + np.minimum(np.maximum((self._dates_so_far[b] - self._dates_so_far[a]) * in_text, -5), 5) + 5,
            3 * self._lead[a] + self._lead[b],
        )
        return np.array(columns).T + _FIRST_ROWS

    def times_near(self) -> tuple[Ints, Ints]:
        """The events, and [events, 12] of the dates and clock times that each may belong to, padded with -1."""
        events, dates = np.flatnonzero(self.kinds == 0), np.flatnonzero(self._is_date & (self.kinds == 1))
        places = np.searchsorted(dates, events)[:, None] + np.arange(-_TIMES_BEFORE, _TIMES_AFTER)
        near = np.append(dates, -1)[np.where((places >= 0) & (places < len(dates)), places, -1)]
        created = len(self.kinds) - 1 if len(self.kinds) and self.kinds[-1] == 2 else -1
        return events, np.column_stack([near, np.full(len(events), created)])
