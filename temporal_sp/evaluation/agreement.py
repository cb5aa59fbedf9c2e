"""How far annotators agree: on spans, on the labels that they state, and on those that follow."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean
from typing import Any

from temporal_sp.corpora.outputs import documents_by_place
from temporal_sp.document.records import Document, Entity, Event
from temporal_sp.evaluation.contexts import Contexts, Mention, distance
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.entities import align
from temporal_sp.evaluation.report import Documents, by_id
from temporal_sp.formats.source import ReadOptions
from temporal_sp.graph.closure import Edge
from temporal_sp.graph.meanings import allen_set
from temporal_sp.graph.points import satisfiable
from temporal_sp.graph.relations import Label
from temporal_sp.graph.schemes import Scheme, chosen_scheme
from temporal_sp.reasoning.entailment import entailed
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

COLUMNS = (
    *("document", "kind", "first_annotator", "second_annotator", "first", "second", "contradictory", "distance"),
    *Mention().columns("source"),
    *Mention().columns("target"),
)
_NOTHING = Mention()
Labelled = dict[tuple[str, str], Label]


@dataclass
class SpanTally:
    """How many spans each marked, how many of them overlap one to one, and how many are the same."""

    first: int = 0
    second: int = 0
    overlapping: int = 0
    same: int = 0

    def to_json(self) -> dict[str, Any]:
        scores = {"f1_overlapping": self.overlapping, "f1_same": self.same}
        return vars(self) | {name: _f1(matched, self.first, self.second) for name, matched in scores.items()}


@dataclass
class LabelTally:
    """How many pairs each labelled, among the spans that both marked, and the two labels where both did."""

    first: int = 0
    second: int = 0
    contradictory: int = 0
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def same(self) -> int:
        return sum(count for (ours, theirs), count in self.confusion.items() if ours == theirs)

    @property
    def kappa(self) -> float | None:
        """Cohen's (observed - chance) / (1 - chance). There is none without pairs, or if both use one label alone."""
        ours, theirs, total = Counter[str](), Counter[str](), self.confusion.total()
        for (one, other), count in self.confusion.items():
            ours[one] += count
            theirs[other] += count
        chance = sum(count * theirs[label] for label, count in ours.items())
        return (self.same * total - chance) / (total**2 - chance) if chance < total**2 else None

    def to_json(self) -> dict[str, Any]:
        both, confusion = self.confusion.total(), dict[str, dict[str, int]]()
        for (ours, theirs), count in sorted(self.confusion.items()):
            confusion.setdefault(ours, {})[theirs] = count
        return {
            "first": self.first,
            "second": self.second,
            "both": both,
            "same": self.same,
            "contradictory": self.contradictory,
            "agreement": 100 * self.same / both if both else None,
            "kappa": self.kappa,
            "f1": _f1(self.same, self.first, self.second),
            "confusion": confusion,
        }


def _f1(matched: int, first: int, second: int) -> float | None:
    return Counts(matched, first, matched, second).f1 if first or second else None


@dataclass
class Comparison:
    """Two annotators, over the documents that both have. `unshared` names the others."""

    annotators: tuple[str, str]
    documents: list[str] = field(default_factory=list, repr=False)
    unshared: list[str] = field(default_factory=list, repr=False)
    inconsistent: list[str] = field(default_factory=list, repr=False)
    events: SpanTally = field(default_factory=SpanTally)
    times: SpanTally = field(default_factory=SpanTally)
    labels: LabelTally = field(default_factory=LabelTally, repr=False)
    closure: LabelTally = field(default_factory=LabelTally, repr=False)
    disagreements: list[dict[str, Any]] = field(default_factory=list, repr=False)

    def add(self, first: Document, second: Document) -> None:
        try:
            names = align(first, second)
        except InputError as error:
            raise InputError(
                f"{first.id}: {' and '.join(self.annotators)} annotated different texts; give both the same one"
            ) from error
        scheme, shared, contexts = _scheme(first, second), {name: name for name in names.values()}, Contexts(first)
        self.documents.append(first.id)
        self.inconsistent += [first.id] * (not satisfiable(first.edges) or not satisfiable(second.edges))
        self._add_spans(first, second, names, contexts)
        sides = (first, shared), (second, names)
        stated = [_labelled((link.edge for link in side.links), ids, first) for side, ids in sides]
        closed = [_labelled(entailed(side, scheme), ids, first) for side, ids in sides]
        listed = set()
        for kind, tally, (ours, theirs) in (("label", self.labels, stated), ("closure", self.closure, closed)):
            tally.first, tally.second = tally.first + len(ours), tally.second + len(theirs)
            for pair in (pair for pair in ours if pair in theirs):
                one, other = ours[pair], theirs[pair]
                clash = not allen_set(one.orders) & allen_set(other.orders)
                tally.confusion[str(one), str(other)] += 1
                tally.contradictory += clash
                if one != other and pair not in listed:
                    listed.add(pair)
                    self._note(first.id, kind, (one, other), clash, *map(contexts.mention, pair))
        # A link that the other neither states nor implies.
        for side in (0, 1):
            for pair, label in stated[side].items():
                if (
                    label.orders
                    and pair not in listed
                    and pair not in stated[1 - side]
                    and pair not in closed[1 - side]
                ):
                    said = ("", label) if side else (label, "")
                    self._note(first.id, "link", said, False, *map(contexts.mention, pair))

    def _add_spans(self, first: Document, second: Document, names: Mapping[str, str], contexts: Contexts) -> None:
        twins, theirs = {ours: second[other] for other, ours in names.items()}, Contexts(second)
        for node in (node for node in first.nodes if node is not first.dct):
            tally, twin = self._tally(node), twins.get(node.id)
            same = twin is not None and twin.text.split() == node.text.split()
            tally.first += 1
            tally.overlapping += twin is not None
            tally.same += same
            if not same:
                self._note(first.id, "span", (node.text, twin.text if twin else ""), False, contexts.mention(node.id))
        for node in (node for node in second.nodes if node is not second.dct):
            self._tally(node).second += 1
            if node.id not in names:
                self._note(first.id, "span", ("", node.text), False, theirs.mention(node.id))

    def _tally(self, node: Entity) -> SpanTally:
        return self.events if isinstance(node, Event) else self.times

    def _note(
        self, document: str, kind: str, said: tuple[str, str], clash: bool, source: Mention, target: Mention = _NOTHING
    ) -> None:
        about = document, kind, *self.annotators, *map(str, said), clash, distance(source, target) if target.id else ""
        row = dict(zip(COLUMNS, about, strict=False))
        self.disagreements.append(row | source.columns("source") | target.columns("target"))

    def to_json(self) -> dict[str, Any]:
        return {
            "annotators": list(self.annotators),
            "documents": len(self.documents),
            "unshared": self.unshared,
            "inconsistent": self.inconsistent,
            "spans": {"events": self.events.to_json(), "times": self.times.to_json()},
            "labels": self.labels.to_json(),
            "closure": self.closure.to_json(),
        }


def _scheme(first: Document, second: Document) -> str | Scheme:
    """The labels in which closures are compared. Those of `timeline` cover the other built-in relations."""
    if first.scheme == second.scheme or not second.links:
        return first.scheme
    if not first.links:
        return second.scheme
    if isinstance(first.scheme, Scheme) or isinstance(second.scheme, Scheme):
        raise InputError(f"{first.id}: one has {first.scheme} labels and the other {second.scheme}; give --scheme")
    return "timeline"


def _labelled(edges: Iterable[Edge], names: Mapping[str, str], first: Document) -> Labelled:
    """Pairs of shared spans in text order, under the first annotator's ids. Of repeated links the first counts."""
    labelled: Labelled = {}
    for source, target, label in edges:
        if source != target and source in names and target in names:
            a, b = names[str(source)], names[str(target)]
            forward = first.numbers[a] < first.numbers[b]
            labelled.setdefault((a, b) if forward else (b, a), label if forward else label.converse)
    return labelled


@dataclass(frozen=True)
class Agreement:
    """A comparison for each two annotators. Percentages run from 0 to 100."""

    comparisons: tuple[Comparison, ...]

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa on the stated labels. For more than two annotators, its mean (Light 1971)."""
        known = [kappa for one in self.comparisons if (kappa := one.labels.kappa) is not None]
        return fmean(known) if known else None

    @property
    def disagreements(self) -> list[dict[str, Any]]:
        """A dictionary for each. Those that cannot both be true come first."""
        rows = (row for one in self.comparisons for row in one.disagreements)
        return sorted(rows, key=lambda row: not row["contradictory"])

    def to_json(self) -> dict[str, Any]:
        comparisons = [one.to_json() for one in self.comparisons]
        return {"kappa": self.kappa, "comparisons": comparisons, "disagreements": self.disagreements}


@checked
def agree(
    a: Documents, b: Documents, *others: Documents, scheme: str | os.PathLike[str] | Scheme | None = None
) -> Agreement:
    """Compare annotators, each given as documents, a path or a corpus name. `scheme` is for reading the paths."""
    return compare_all([a, b, *others], ReadOptions(scheme=None if scheme is None else chosen_scheme(scheme)))


def compare_all(annotators: list[Documents], options: ReadOptions) -> Agreement:
    """Documents are matched by the place of their files, or else by id, and their entities by span."""
    sides = [
        (os.fspath(given), documents_by_place(os.fspath(given), options))
        if isinstance(given, str | os.PathLike)
        else (f"annotator {number}", by_id(given, f"annotator {number}'s"))
        for number, given in enumerate(annotators, 1)
    ]
    return Agreement(tuple(_compared(*first, *second) for first, second in combinations(sides, 2)))


def _compared(name: str, ours: dict[str, Document], other: str, theirs: dict[str, Document]) -> Comparison:
    comparison, pairs = Comparison((name, other)), dict(_matched(ours, theirs))
    if not pairs:
        raise InputError(f"{name} and {other} share no document; give the same documents the same file names or ids")
    for place, twin in pairs.items():
        comparison.add(ours[place], theirs[twin])
    comparison.unshared = sorted((ours.keys() - pairs.keys()) | (theirs.keys() - pairs.values()))
    if left := comparison.unshared:
        log.warning(
            "%d documents, such as %s, are left out: only one of %s and %s has them", len(left), left[0], name, other
        )
    return comparison


def _matched(ours: dict[str, Document], theirs: dict[str, Document]) -> Iterator[tuple[str, str]]:
    if len(ours) == len(theirs) == 1 and len({document.text for document in (*ours.values(), *theirs.values())}) == 1:
        yield from zip(ours, theirs, strict=True)
        return
    free = {document.id: place for place, document in theirs.items() if place not in ours}
    for place, document in ours.items():
        if twin := place if place in theirs else free.pop(document.id, None):
            yield place, twin
