"""What each text can teach the compact scorer's heads, gathered from every corpus that annotates it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from temporal_sp.document.records import Document, Event, Timex, pair_array
from temporal_sp.document.values import DAY, Period, period
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.meanings import ANY, allen_set, parse_meaning
from temporal_sp.graph.points import satisfiable
from temporal_sp.graph.schemes import SCHEMES, Scheme
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Bools, Floats, Ints
from temporal_sp.scorers.compact.heads import TIMELINE, TIMEML
from temporal_sp.scorers.compact.pieces import Pieces, Vocabulary
from temporal_sp.scorers.compact.surroundings import Surroundings
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.supervision import Targets, targets_of

_STATUSES = {"happened": 0, "denied": 1, "planned": 2, "possible": 2}
# Past this many nodes apart, pairs are too many to list, and too far apart to be asked for.
_FARTHEST = 250
# How an event's start stands to a time.
_EARLIER, _INSIDE, _LATER = (
    allen_set(parse_meaning(text)) for text in ("x.start < y.start", "y.start <= x.start < y.end", "y.end <= x.start")
)


def has_own_head(scheme: Scheme) -> bool:
    """Coarse labels teach only the outputs that all corpora share."""
    return scheme != SCHEMES["coarse"]


def own_schemes(sets: Sequence[TrainingSet]) -> dict[str, Scheme]:
    return {part.head: part.scheme for part in sets if has_own_head(part.scheme)}


@dataclass
class Lesson:
    """One text. `corpora` are those that annotate it.

    `sets` holds pairs with the set of Allen's relations that each may have, and `labels` the pairs of each head.
    `events` says, for an output of the words, which are events. `dates` marks, for each event of `times_near`, its
    right answers among its times and "none"; an event with no mark teaches nothing. The other arrays are by node, with
    -1 for what is not known.
    """

    pieces: Pieces
    near: Surroundings
    corpora: list[str] = field(default_factory=list)
    sets: list[tuple[Ints, Ints]] = field(default_factory=list)
    labels: dict[str, Targets] = field(default_factory=dict)
    events: dict[int, Floats] = field(default_factory=dict)
    statuses: Ints | None = None
    keys: Floats | None = None
    clusters: Ints | None = None
    dates: Bools | None = None


def lessons_of(sets: Sequence[TrainingSet], vocabulary: Vocabulary, dev: bool = False) -> list[Lesson]:
    """Corpora that annotate the same nodes of one text share its lesson, and so one pass of the encoder."""
    lessons: dict[object, Lesson] = {}
    for part in sets:
        for parsed in part.dev if dev else part.train:
            document = parsed.document
            if not len(parsed.words) or not document.events:
                continue
            if (key := (document.text, tuple((node.start, node.end) for node in document.nodes))) not in lessons:
                pieces = Pieces.of(document, parsed.words, vocabulary)
                lessons[key] = Lesson(pieces, Surroundings(parsed, pieces))
            lesson = lessons[key]
            lesson.corpora.append(part.head)
            _teach_words(lesson, parsed)
            if has_own_head(part.scheme) and document.links:
                lesson.labels[part.head] = targets_of(parsed, part.scheme)
            elif document.links:
                lesson.sets.append(_relation_sets(parsed))
    return list(lessons.values())


def _teach_words(lesson: Lesson, parsed: Parsed) -> None:
    """A timeline, which ranks its events, and TimeML both mark every event of their kind. Other corpora mark some."""
    document = parsed.document
    events = [node if isinstance(node, Event) else Event("", 0, 0, "") for node in document.nodes]
    is_timeline = any(event.salience is not None for event in events)
    if is_timeline or document.markup:
        lesson.events[TIMELINE if is_timeline else TIMEML] = marked = np.zeros(len(parsed.words), dtype=np.float32)
        marked[lesson.near.tokens[lesson.near.kinds == 0]] = 1
    if any(event.status for event in events):
        lesson.statuses = np.array([_STATUSES.get(event.status, -1) for event in events])
    if any(event.cluster for event in events):
        lesson.clusters = np.unique(["", *(event.cluster for event in events)], return_inverse=True)[1][1:] - 1
    if is_timeline:
        lesson.keys = np.array([-1 if event.salience is None else event.salience for event in events], dtype=np.float32)
        lesson.dates = _dates(parsed, lesson.near)


def _relation_sets(parsed: Parsed) -> tuple[Ints, Ints]:
    """All that follows from the links or, where they contradict each other, each link alone."""
    document = parsed.document
    numbers, nodes = document.numbers, document.nodes
    if satisfiable(document.edges):
        closure, linked = Closure(document.edges), sorted({numbers[end] for edge in document.edges for end in edge[:2]})
        pairs = [(i, j) for i, j in combinations(linked, 2) if j - i <= _FARTHEST or nodes[j] is document.dct]
        found = {(i, j): closure.possible(nodes[i].id, nodes[j].id) for i, j in pairs}
    else:
        ends = (tuple(pair_array(document, [edge[:2]])[0].tolist()) for edge in document.edges)
        found = {
            (i, j): Closure([edge]).possible(nodes[i].id, nodes[j].id)
            for (i, j), edge in zip(ends, document.edges, strict=True)
        }
    found |= _sets_by_date(parsed)
    known = {pair: relations for pair, relations in found.items() if relations != ANY}
    return np.array(list(known), dtype=np.int64).reshape(-1, 2), np.array(list(known.values()), dtype=np.int64)


def _sets_by_date(parsed: Parsed) -> dict[tuple[int, int], int]:
    """Each dated event against the times of its own and the adjacent sentences, and the creation time."""
    document, found = parsed.document, {}
    times = [
        (document.numbers[t.id], document.periods[t.id])
        for t in document.nodes
        if isinstance(t, Timex) and t.id in document.periods
    ]
    for event in document.events:
        if not (start := period(event.when)):
            continue
        number = document.numbers[event.id]
        for other, time in times:
            if time.exact and (
                document.nodes[other] is document.dct or abs(parsed.sentences[other] - parsed.sentences[number]) < 2
            ):
                relations = _EARLIER if start.end <= time.start else _LATER if time.end <= start.start else ANY
                found[number, other] = _INSIDE if _holds(time, start) else relations
    return found


def _holds(outer: Period, inner: Period) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _dates(parsed: Parsed, near: Surroundings) -> Bools:
    """The right times are those with the event's own date; failing those, one in its sentence that holds that date."""
    document, (events, times) = parsed.document, near.times_near()
    right = np.zeros((len(events), times.shape[1] + 1), dtype=bool)
    for row, (number, candidates) in enumerate(zip(events.tolist(), times.tolist(), strict=True)):
        event = document.nodes[number]
        assert isinstance(event, Event)
        right[row, -1] = event.status == "happened" and not event.when
        if start := period(event.when):
            agreement = [_agreement(document, other, event.when, start) if other >= 0 else 0 for other in candidates]
            best = np.array(agreement) == 2
            right[row, :-1] = (
                best
                if best.any()
                else (np.array(agreement) == 1)
                & (near.sentences[times[row]] == near.sentences[number])
                & (near.kinds[times[row]] == 1)
            )
    return right


def _agreement(document: Document, number: int, value: str, start: Period) -> int:
    """2 for the same date, 1 for a longer one that holds it. A time whose day or year we misread still counts."""
    timex = document.nodes[number]
    assert isinstance(timex, Timex)
    time = period(timex.value)
    same_clock = "T" in value and timex.value[10:16] == value[10:16] and timex is not document.dct
    if same_clock or timex.value == value or (len(value) == 10 and timex.value[4:] == value[4:]):
        return 2
    if time and not time.exact and time.end - time.start <= DAY and _holds(start, time):
        return 2 if start.end - start.start == DAY else 0
    return int(bool(time and _holds(time, start))) or 2 * bool(time and not time.exact and timex.value[:4] == value)
