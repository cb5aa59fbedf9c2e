"""A system's score over a corpus, with everything needed to compare it with another's."""

import logging
import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from temporal_sp.corpora.outputs import is_pair_list, read_answers, read_gold
from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.document.records import Document
from temporal_sp.document.soundness import require_document
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.errors import Errors
from temporal_sp.evaluation.intervals import Difference, f1_interval, paired_test
from temporal_sp.evaluation.metrics import Measured
from temporal_sp.evaluation.registry import METRICS
from temporal_sp.formats.source import ReadOptions
from temporal_sp.graph.points import satisfiable
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.version import __version__

log = logging.getLogger(__name__)

Documents = str | os.PathLike[str] | Document | Iterable[Document]
_ORDER = {name: place for place, name in enumerate((*PAIR_TYPES, *Relation))}


@dataclass(frozen=True, repr=False)
class Score:
    """Precision, recall and F1 are in percent, from counts summed over the documents."""

    metric: str
    signature: str
    documents: Mapping[str, Measured]
    contradictory: tuple[str, ...]
    missing: tuple[str, ...]
    trained_on: tuple[str, ...]
    _sides: tuple[tuple[Document, Document], ...] = field(default=(), compare=False)
    _pair_types: Collection[str] = field(default=PAIR_TYPES, compare=False)

    def __repr__(self) -> str:
        return f"<Score P {self.precision:.2f} R {self.recall:.2f} F1 {self.f1:.2f} {self.signature}>"

    @cached_property
    def counts(self) -> list[Counts]:
        return [measured.counts for measured in self.documents.values()]

    @property
    def precision(self) -> float:
        return Counts.total(self.counts).precision

    @property
    def recall(self) -> float:
        return Counts.total(self.counts).recall

    @property
    def f1(self) -> float:
        return Counts.total(self.counts).f1

    @cached_property
    def interval(self) -> tuple[float, float]:
        """F1's 95% bootstrap interval over documents."""
        return f1_interval(self.counts)

    def against(self, other: "Score") -> Difference:
        """The paired test of this system against another, scored in the same way on the same documents."""
        if not isinstance(other, Score):
            raise InputError(f"against takes the other system's Score, from evaluate(), not {type(other).__name__}")
        if other.signature != self.signature or list(other.documents) != list(self.documents):
            raise InputError("two scores can be compared only if they share their metric and their gold documents")
        return paired_test(self.counts, other.counts)

    def errors(self) -> Errors:
        """What cost precision or recall: `.rows` with their sentences, and `.sums` by label, pair type and distance."""
        if (judge := METRICS[self.metric].judge) is None:
            raise InputError(f"the metric {self.metric} does not list its errors")
        errors = Errors()
        for gold, system in self._sides:
            errors.add(gold, system, judge(gold, system, self._pair_types))
        return errors

    def to_json(self) -> dict[str, Any]:
        each = [measured.parts for measured in self.documents.values()]
        parts = {heading: Counts.grouped(item for one in each for item in one[heading].items()) for heading in each[0]}
        pairs = sum((measured.confusion for measured in self.documents.values()), Counter())
        labels = sorted({label for pair in pairs for label in pair}, key=lambda label: (_ORDER.get(label, 0), label))
        confusion = {gold: {system: pairs[gold, system] for system in labels} for gold in labels}
        return {
            "metric": self.metric,
            "signature": self.signature,
            **_figures(Counts.total(self.counts)),
            "interval": list(self.interval),
            "breakdown": {
                heading: {name: _figures(named[name]) for name in sorted(named, key=lambda n: _ORDER.get(n, 0))}
                for heading, named in parts.items()
            },
            "confusion": confusion or None,
            "documents": {name: _figures(measured.counts) for name, measured in self.documents.items()},
            "contradictory": list(self.contradictory),
            "missing": list(self.missing),
            "trained_on": list(self.trained_on),
        }


def _figures(counts: Counts) -> dict[str, float]:
    return {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1, **counts._asdict()}


@checked
def evaluate(
    gold: Documents,
    system: Documents,
    metric: str | None = None,
    *,
    pair_types: Collection[str] = PAIR_TYPES,
) -> Score:
    """Score documents against the gold ones of the same id. A missing one is an empty answer.

    Either side may be a path or a corpus name, as for `tsp evaluate`. The metric is `awareness` unless named, or `f1`
    for start-point labels. Entities are matched by span where the two sides' ids differ. With `pair_types`, both sides
    are first cut down to links of those types.
    """
    truths, answers = _sides(gold, system)
    pair_types = [pair_types] if isinstance(pair_types, str) else pair_types
    if not truths:
        raise InputError("there are no gold documents")
    metric = metric or ("awareness" if all(truth.scheme == INTERVAL.name for truth in truths.values()) else "f1")
    METRICS.named(metric)
    if unknown := set(pair_types) - set(PAIR_TYPES):
        raise InputError(f"no pair type is called {min(unknown)!r}; choose from {', '.join(PAIR_TYPES)}")
    missing = tuple(name for name in truths if name not in answers)
    answers = {
        name: answers.get(name) or replace(truth, events=(), timexes=(), links=(), dangling=(), prediction=None)
        for name, truth in truths.items()
    }
    trained_on = tuple(name for name, a in answers.items() if a.prediction and a.prediction.trained_on_document)
    for names, what in (
        (missing, "have no system output, and count as empty answers"),
        (trained_on, "were among the training documents of the model, so the score flatters it"),
    ):
        if names:
            shown = ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
            log.warning("%d of %d gold documents %s: %s", len(names), len(truths), what, shown)
    measured = {name: METRICS[metric].measure(truth, answers[name], pair_types) for name, truth in truths.items()}
    if METRICS[metric].vague:
        _warn_if_unusable(sum((document.ends for document in measured.values()), Counter()))
    return Score(
        metric,
        _signature(metric, pair_types, next(iter(truths.values())).scheme),
        measured,
        tuple(name for name, answer in answers.items() if not satisfiable(answer.edges)),
        missing,
        trained_on,
        tuple((truth, answers[name]) for name, truth in truths.items()),
        pair_types,
    )


def _warn_if_unusable(ends: Counter[bool]) -> None:
    if not ends:
        log.warning("the system's output has no links; JSON needs the key links, and a pair list a column of labels")
    elif ends[False] > ends[True]:
        log.warning(
            "%d of the %d ends of the system's links match nothing in gold; check its ids, and that its offsets count "
            "characters",
            *(ends[False], ends.total()),
        )


def _sides(gold: Documents, system: Documents) -> tuple[dict[str, Document], dict[str, Document]]:
    gold, system = (os.fspath(side) if isinstance(side, os.PathLike) else side for side in (gold, system))
    if not isinstance(gold, str):
        truths = by_id(gold, "gold")
    elif is_pair_list(gold) and not isinstance(system, str):
        raise InputError(f"{gold}: a pair list has no text; give corpus(documents, pairs=...) as gold")
    else:
        truths = read_gold(gold, system if isinstance(system, str) else "", None, ReadOptions())
    answers = read_answers(system, truths, ReadOptions()) if isinstance(system, str) else system
    return by_id(truths.values(), "gold"), by_id(answers, "system")


def by_id(documents: Document | Iterable[Document], side: str) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in [documents] if isinstance(documents, Document) else documents:
        if not isinstance(document, Document):
            raise InputError(f"{side} must be documents, from corpus() or read(), not {type(documents).__name__}")
        require_document(document, side)
        if found.setdefault(document.id, document) is not document:
            raise InputError(f"two {side} documents have the id {document.id}; give each its own")
    return found


def _signature(metric: str, pair_types: Collection[str], scheme: object) -> str:
    types = "all" if set(pair_types) == set(PAIR_TYPES) else "+".join(t for t in PAIR_TYPES if t in pair_types)
    vague = METRICS[metric].vague
    about_links = f"scheme:{scheme}|pairs:{types}|vague:{vague}|" if vague else ""
    return f"metric:{metric}|{about_links}version:{__version__}"
