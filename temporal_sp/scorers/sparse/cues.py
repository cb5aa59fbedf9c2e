"""What the grammar of two nodes suggests for their relation, by a table of rules.

A corpus has only a handful of examples of each connective. A cue pools them: "before", "until" and "then" all give
`stated BEFORE`, one feature that is frequent enough to learn. The rules decide nothing; the model weighs them.
"""

from itertools import pairwise, product

from temporal_sp.document.records import Event
from temporal_sp.graph.relations import Relation
from temporal_sp.scorers.sparse.nodes import Nodes

BEFORE, AFTER, INCLUDES, WITHIN = Relation.BEFORE, Relation.AFTER, Relation.INCLUDES, Relation.IS_INCLUDED
Cue = tuple[str, Relation]
CUES = tuple(product(("stated", "likely", "tense", "story"), (BEFORE, AFTER, INCLUDES, WITHIN)))


def _table(rows: dict[str, Cue]) -> dict[str, Cue]:
    return {word: cue for words, cue in rows.items() for word in words.split(", ")}


# How an event stands to another that it governs through this word.
_SUBORDINATORS = _table(
    {
        "before, until, till, prior to, ahead of": ("stated", BEFORE),
        "after, once, following, upon, as soon as": ("stated", AFTER),
        "during, amid": ("stated", WITHIN),
        "because, because of, due to, since, when, if, from": ("likely", AFTER),
        "while": ("likely", WITHIN),
    }
)
# How an event stands to a date that it governs through this word.
_PREPOSITIONS = _table(
    {
        ", in, on, at, during, around, of": ("stated", WITHIN),
        "before, prior to, ahead of": ("stated", BEFORE),
        "after, following": ("stated", AFTER),
        "by, until, till": ("likely", BEFORE),
        "since": ("likely", AFTER),
    }
)
# How the clause before stands to one that has this adverb.
_ADVERBS = _table(
    {
        "then, later, afterward, afterwards, subsequently, next, eventually, finally, thereafter": ("stated", BEFORE),
        "earlier, previously, beforehand, formerly, originally": ("stated", AFTER),
    }
)
# Where a verb form puts its event, against the others.
_TIMES = {
    "PAST PERFECTIVE": 0,
    "PAST PERFECTIVE_PROGRESSIVE": 0,
    "PAST NONE": 1,
    "PRESENT NONE": 2,
    "PRESENT PROGRESSIVE": 2,
    "would NONE": 3,
    "FUTURE NONE": 3,
    "FUTURE PROGRESSIVE": 3,
}
_NOT_NARRATIVE = {"report", "believe", "state", "continue"}


class Cues:
    def __init__(self, nodes: Nodes) -> None:
        self._nodes, self._rows = nodes, nodes.rows
        words, self._is_time = nodes.words, [how == "self" for _, how in nodes.timexes_of]
        events = {nodes.tokens[n]: n for n, node in enumerate(nodes.document.nodes) if isinstance(node, Event)}
        # For each event, the one that it hangs from. Joined events ("after A and B") hang from the same one.
        self._governors = [
            next((events[up] for down, up in pairwise(path) if up in events and words.deps[down] != "conj"), -1)
            for path in nodes.paths
        ]
        # Whether each event is in a main clause: the root, or joined to it.
        self._main = [all(words.deps[token] in ("conj", "ROOT", "dep") for token in path) for path in nodes.paths]

    def of(self, a: int, b: int, distance: int) -> Cue | None:
        """The first rule that applies to `a` and `b`: two events in the order of the text, or an event and a time."""
        if self._is_time[a] or self._is_time[b]:
            return None if self._is_time[a] else self._to_timex(a, b)
        first, second = self._rows[a], self._rows[b]
        if self._governors[b] == a and second["marker"] in _SUBORDINATORS:
            return _SUBORDINATORS[second["marker"]]
        if self._governors[a] == b and first["marker"] in _SUBORDINATORS:
            kind, relation = _SUBORDINATORS[first["marker"]]
            return kind, relation.converse
        if distance > 1:
            return None
        if second["adverb"] in _ADVERBS and (self._main[a] or self._governors[b] == a or b == a + 1):
            return _ADVERBS[second["adverb"]]
        times = _TIMES.get(first["time"]), _TIMES.get(second["time"])
        if times[0] is not None and times[1] is not None and times[0] != times[1]:
            return "tense", BEFORE if times[0] < times[1] else AFTER
        if self._governors[b] == a and first["kind"] == "report" and times[1] == 1:
            return "likely", AFTER
        if self._governors[a] == b and second["kind"] == "report" and times[0] == 1:
            return "likely", BEFORE
        if self._governors[b] == a and first["kind"] in ("foresee", "cause") and second["tense"] == "INFINITIVE":
            return "likely", BEFORE
        story = times == (1, 1) and self._main[a] and self._main[b]
        return ("story", BEFORE) if story and not {first["kind"], second["kind"]} & _NOT_NARRATIVE else None

    def _to_timex(self, event: int, timex: int) -> Cue | None:
        if self._nodes.timexes_of[event] != (timex, "own") or self._rows[timex]["type"] not in ("DATE", "TIME"):
            return None
        return _PREPOSITIONS.get(self._rows[timex]["marker"])
