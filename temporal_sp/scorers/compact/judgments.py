"""What the heads make of one document's events: their status, their times, their order, and which are one."""

from typing import NamedTuple

import numpy as np

from temporal_sp.graph.composition import allen_members
from temporal_sp.graph.meanings import parse_meaning
from temporal_sp.graph.schemes import START_POINT, Scheme
from temporal_sp.inference.vague import softmax
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints, probability
from temporal_sp.scorers.compact.heads import RELATIONS, SAME, UNDATED, Heads, covered
from temporal_sp.scorers.compact.pieces import Pieces
from temporal_sp.scorers.compact.surroundings import Surroundings

_PAIRS_AT_ONCE = 2048
_ENDS_FIRST = np.stack([allen_members(parse_meaning(text)) for text in ("x.end <= y.start", "y.end <= x.start")])
_LEAST_SHARE = 0.02


class Encoding(NamedTuple):
    """One pass of the encoder. `words` is [words, 7]: the outputs that `heads` names."""

    pieces: Pieces
    cuts: Ints
    vectors: Floats
    words: Floats


class Comparison(NamedTuple):
    """For each pair: the probabilities that it starts first, second or together; that the first, or the second, is over
    before the other starts; and that both are one event."""

    starts: Floats
    over: Floats
    same: Floats


class Judgments:
    def __init__(self, heads: Heads, encoding: Encoding, parsed: Parsed) -> None:
        self._heads, self._cuts, self._document = heads, encoding.cuts, parsed.document
        self.near = Surroundings(parsed, encoding.pieces)
        self._nodes = heads.of_nodes(encoding.vectors, self.near)
        # [nodes, 7].
        self.of_nodes = encoding.words[self.near.tokens]

    def _hidden(self, pairs: Ints) -> Floats:
        a, b = pairs.T
        return self._heads.hidden(self._nodes, a, b, self.near.facts(a, b, self._cuts))

    def _batches(self, pairs: Ints) -> list[Ints]:
        return np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)

    def label_scores(self, pairs: Ints, head: str | None, scheme: Scheme) -> Floats:
        """[pairs, labels]. With no head, by the shared outputs alone, which say nothing of vague."""
        parts = []
        for batch in self._batches(pairs):
            hidden = self._hidden(batch), self._hidden(batch[:, ::-1])
            shares = softmax(self._heads.shared(*hidden)[:, RELATIONS].astype(np.float64))
            shared = np.pad(np.log(shares @ covered(scheme).T + 1e-30), ((0, 0), (0, 1)))
            parts.append(shared + (self._heads.own(*hidden, head, scheme) if head else 0))
        return np.concatenate(parts)

    def compare(self, pairs: Ints) -> Comparison:
        batches = (self._heads.shared(self._hidden(part), self._hidden(part[:, ::-1])) for part in self._batches(pairs))
        outputs = np.concatenate(list(batches)).astype(np.float64)
        shares = softmax(outputs[:, RELATIONS])
        return Comparison(shares @ START_POINT.allen[:-1].T, shares @ _ENDS_FIRST.T, probability(outputs[:, SAME]))

    def attachments(self) -> dict[str, list[tuple[str, float]]]:
        """For each event, the times that it may start within, the likeliest first. The rest of the chance is "none"."""
        events, times = self.near.times_near()
        rows, columns = np.nonzero(times >= 0)
        logits = np.full(times.shape, -np.inf)
        pairs = np.column_stack([events[rows], times[rows, columns]])
        logits[rows, columns] = np.concatenate(
            [self._heads.within(self._hidden(part)) for part in self._batches(pairs)]
        )
        shares, nodes = softmax(np.column_stack([logits, self.of_nodes[events, UNDATED]]))[:, :-1], self._document.nodes
        found: dict[str, list[tuple[str, float]]] = {nodes[event].id: [] for event in events.tolist()}
        rows, columns = np.nonzero(shares >= _LEAST_SHARE)
        for row, column in sorted(zip(rows.tolist(), columns.tolist(), strict=True), key=lambda cell: -shares[cell]):
            found[nodes[events[row]].id].append((nodes[times[row, column]].id, float(shares[row, column])))
        return found
