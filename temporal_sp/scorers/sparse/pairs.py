"""What there is to say about two nodes together, as named strings."""

from bisect import bisect_left

from temporal_sp.document.values import compare
from temporal_sp.graph.relations import Relation
from temporal_sp.scorers.sparse.cues import Cues
from temporal_sp.scorers.sparse.lexicon import CONNECTIVES
from temporal_sp.scorers.sparse.nodes import Nodes

# fmt: off
PAIR_ATTRIBUTES = (
    "order", "distance", "gap", "dates", "anchors", "same", "cue",
    "path", "word_path", "governs", "top", "branches", "connective", "between", "span",
)
# fmt: on

_DISTANCES = ("0", "1", "2", "3-4", "3-4", "5+")
_GAPS = ("", "0", "1", "2", "3-5", "3-5", "3-5", "6+")
_SPANS = (2, 3, 4, 6, 10, 16, 25)
_MAX_PATH = 6
# Enough of a word to match "acquisition" with "acquire".
_STEM = 5


class Pairs:
    """The attributes of pairs of one document's nodes."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes, self.words = nodes, nodes.words
        document, self._cues = nodes.document, Cues(nodes)
        self._periods = [document.periods.get(document.nodes[t].id) if how else None for t, how in nodes.timexes_of]
        self._connectives = [token for token, word in enumerate(self.words.lowers) if word in CONNECTIVES]
        self._breaks = [token for token, tag in enumerate(self.words.tags) if tag in (",", "CC", ":", "''", "``")]

    def row(self, a: int, b: int) -> tuple[str, ...]:
        """The values of PAIR_ATTRIBUTES for two nodes in the text."""
        nodes = self.nodes
        distance = abs(nodes.sentences[a] - nodes.sentences[b])
        (timex_a, how_a), (timex_b, how_b) = nodes.timexes_of[a], nodes.timexes_of[b]
        period_a, period_b = self._periods[a], self._periods[b]
        if timex_a == timex_b and how_a:
            dates = "shared"
        else:
            dates = (compare(period_a, period_b) or "") if period_a and period_b else ""
        first, second = nodes.rows[a], nodes.rows[b]
        subject = first.get("subject")
        lemmas = first["lemma"], second["lemma"]
        same = "lemma" if lemmas[0] == lemmas[1] else "stem" if lemmas[0][:_STEM] == lemmas[1][:_STEM] else "other"
        if subject and subject == second.get("subject"):
            same += " subject"
        if how_a == "self":
            cue = None
        else:
            cue = self._cues.to_timex(a, b) if how_b == "self" else self._cues.between_events(a, b, distance)
        if dates in (Relation.BEFORE, Relation.AFTER) and how_a == "own" and how_b in ("own", "self"):
            cue = "stated", Relation(dates)
        return (
            "forward" if a < b else "backward",
            _DISTANCES[min(distance, 5)],
            _GAPS[min(abs(a - b), 7)],
            dates,
            f"{how_a or '-'} {how_b or '-'}",
            same,
            " ".join(cue or ()),
            *(self._syntax(a, b) if distance == 0 else ("",) * 8),
        )

    def _syntax(self, a: int, b: int) -> tuple[str, ...]:
        words, up, down = self.words, self.nodes.paths[a], self.nodes.paths[b]
        shared = 0
        while shared < min(len(up), len(down)) and up[-1 - shared] == down[-1 - shared]:
            shared += 1
        top = words.tags[up[-shared]] if shared else ""
        up, down = up[: len(up) - shared], down[: len(down) - shared][::-1]
        deps = words.deps
        if len(up) + len(down) > _MAX_PATH:
            path = word_path = "long"
        else:
            path = f"{' '.join([deps[t] for t in up])} ^ {' '.join([deps[t] for t in down])}"
            word_path = f"{' '.join(map(self._step, up))} ^ {' '.join(map(self._step, down))}"
        governs = "" if up and down else f"{'first' if down else 'second'} {min(len(up) + len(down), 3)}"
        branches = f"{self._step(up[-1]) if up else ''} ^ {self._step(down[0]) if down else ''}"
        low, high = sorted((self.nodes.tokens[a], self.nodes.tokens[b]))
        cues = self._connectives[bisect_left(self._connectives, low + 1) : bisect_left(self._connectives, high)]
        breaks = self._breaks[bisect_left(self._breaks, low + 1) : bisect_left(self._breaks, high)]
        near = words.lowers[low + 1 : high] if high - low < 4 else [words.lowers[token] for token in breaks[-2:]]
        connective = words.lowers[cues[-1]] if cues else ""
        return path, word_path, governs, top, branches, connective, " ".join(near), str(bisect_left(_SPANS, high - low))

    def _step(self, token: int) -> str:
        """A dependency, with the function word that gives it its meaning."""
        words = self.words
        dep = words.deps[token]
        if dep in ("prep", "agent"):
            return words.lowers[token]
        return f"{dep}/{self.nodes.own_marker(token)}" if dep in ("advcl", "xcomp", "acl", "relcl") else dep
