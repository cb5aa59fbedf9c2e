"""Each metric on one gold document and a system's answer to it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.document.records import Document, Event, Link
from temporal_sp.evaluation.awareness import Side, verdicts
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.entities import align, event_counts, timex_counts
from temporal_sp.evaluation.labels import accuracy, definite_f1, paired_labels
from temporal_sp.evaluation.timegraph import Timegraph
from temporal_sp.graph.closure import Edge
from temporal_sp.graph.relations import Label
from temporal_sp.graph.schemes import Scheme, scheme_of
from temporal_sp.graph.searching import closure_of
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError

# Before the id of a system's event or time that gold lacks.
UNMATCHED = "system "


@dataclass(frozen=True)
class Measured:
    """A document's counts; the same broken down, by heading and then by name; and (gold, system) label pairs.

    `ends` counts the ends of the system's links, by whether gold has that event or time.
    """

    counts: Counts
    parts: dict[str, dict[str, Counts]]
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    ends: Counter[bool] = field(default_factory=Counter)


class Judged(NamedTuple):
    """One link, pair or span that a metric counts, under `label`, with what each side says of it.

    `kind` is empty if it is right, else `wrong`, `missed` or `spurious`. `costs` is `precision`, `recall` or `both`.
    """

    source: str
    target: str
    label: str
    kind: str
    costs: str
    gold: str
    system: str
    confidence: float | None = None
    pair_type: str = ""


@dataclass(frozen=True)
class Metric:
    """`vague` says, for the signature, what vague counts as; it is None for a metric that is not about links.

    `judge` lists what `measure` counts, for the analysis of errors.
    """

    measure: Callable[[Document, Document, Collection[str]], Measured]
    vague: str | None
    judge: Callable[[Document, Document, Collection[str]], Iterable[Judged]] | None = None


class _Links:
    """Both sides' links under gold's ids, cut down to some pair types."""

    def __init__(self, gold: Document, system: Document, types: Collection[str], dangling: bool = False) -> None:
        same_ids = all(node.id in gold.numbers and _same(gold, system, node.id) for node in system.nodes)
        renamed = {} if same_ids else {node.id: UNMATCHED + node.id for node in system.nodes} | align(gold, system)
        self._kinds = {
            names.get(node.id, node.id): "event" if isinstance(node, Event) else "dct" if node is side.dct else "timex"
            for side, names in ((system, renamed), (gold, {}))
            for node in side.nodes
        }
        # An answer may be links alone, under gold's ids, with no text for them to resolve in.
        answers = _stated(system, dangling or not system.events)
        answers = [
            replace(a, source=renamed.get(a.source, a.source), target=renamed.get(a.target, a.target)) for a in answers
        ]
        self.ends = Counter(end in gold.numbers for link in answers for end in (link.source, link.target))
        self.gold, self.system = (
            [link for link in side if self.pair_type(link.edge) in types] for side in (_stated(gold, dangling), answers)
        )

    def pair_type(self, edge: Edge) -> str:
        kinds = [self._kinds.get(str(end), "timex" if str(end).startswith("t") else "event") for end in edge[:2]]
        name = "-".join(sorted(kinds, key=("event", "timex", "dct").index))
        return name if name in PAIR_TYPES else "timex-dct"


def _same(gold: Document, system: Document, entity: str) -> bool:
    """Whether an id names the same words on both sides. A tagger's ids can match gold's by chance."""
    ours, theirs = gold[entity], system[entity]
    if ours is gold.dct or theirs is system.dct:
        return ours is gold.dct and theirs is system.dct
    return ours.text.split() == theirs.text.split() and (gold.text != system.text or ours.start == theirs.start)


def _stated(document: Document, dangling: bool) -> list[Link]:
    links = list(document.links)
    for position, link in document.dangling if dangling else ():
        links.insert(position, link)
    return links


def _edges(links: Iterable[Link], with_vague: bool) -> list[Edge]:
    return [link.edge for link in links if with_vague or link.relation.orders]


def _verdicts(
    official: bool, gold: Document, system: Document, types: Collection[str]
) -> tuple[_Links, list[tuple[Edge, Counts]]]:
    if gold.scheme != system.scheme:
        raise InputError(f"{gold.id}: gold has {gold.scheme} labels and the system {system.scheme}; use --metric f1")
    if official and isinstance(gold.scheme, Scheme):
        raise InputError(f"{gold.id}: TempEval-3's scorer knows only TimeML's relations; use --metric awareness")
    links = _Links(gold, system, types, dangling=official)
    # The official scorer counts every TLINK that a file holds, even a vague one.
    truth, answer = (
        _edges(side, official and document.markup is not None and document.pairs is None)
        for side, document in ((links.gold, gold), (links.system, system))
    )
    side = Timegraph if official else Side
    return links, verdicts(side(truth), side(answer))


def _awareness(official: bool, gold: Document, system: Document, types: Collection[str]) -> Measured:
    links, scored = _verdicts(official, gold, system, types)
    parts = {
        "pair_type": Counts.grouped((links.pair_type(edge), counts) for edge, counts in scored),
        "label": Counts.grouped((str(edge[2]), counts) for edge, counts in scored),
    }
    return Measured(Counts.total(counts for _, counts in scored), parts, ends=links.ends)


def _labels(
    count: Callable[[Ints, Ints, Scheme], Counts], gold: Document, system: Document, types: Collection[str]
) -> Measured:
    links, scheme = _Links(gold, system, types), scheme_of(gold.scheme)
    paired, truth, answer = paired_labels(links.gold, links.system, scheme)
    kinds = [links.pair_type(link.edge) for link in paired]
    of_type = {kind: [n for n, other in enumerate(kinds) if other == kind] for kind in dict.fromkeys(kinds)}
    by_label = {}
    for number, label in enumerate(scheme.labels if count is accuracy else scheme.definite):
        right = int(((truth == number) & (answer == number)).sum())
        by_label[str(label)] = Counts(right, int((answer == number).sum()), right, int((truth == number).sum()))
    return Measured(
        count(truth, answer, scheme),
        {
            "pair_type": {kind: count(truth[rows], answer[rows], scheme) for kind, rows in of_type.items()},
            "label": by_label,
        },
        Counter((str(scheme.labels[g]), str(scheme.labels[s])) for g, s in zip(truth, answer, strict=True)),
        links.ends,
    )


def _entities(
    count: Callable[[Document, Document], dict[str, Counts]],
    main: str,
    gold: Document,
    system: Document,
    _: Collection[str],
) -> Measured:
    counts = count(gold, system)
    return Measured(counts[main], {"measure": counts})


def _by_pair(links: Iterable[Link]) -> dict[tuple[str, str], tuple[Label, float | None]]:
    """The first link's label and confidence, in both directions."""
    said: dict[tuple[str, str], tuple[Label, float | None]] = {}
    for link in links:
        said.setdefault((link.source, link.target), (link.relation, link.confidence))
        said.setdefault((link.target, link.source), (link.relation.converse, link.confidence))
    return said


def _judge_links(official: bool, gold: Document, system: Document, types: Collection[str]) -> Iterator[Judged]:
    """The other side's label is the one that it states or, failing that, implies."""
    links, scored = _verdicts(official, gold, system, types)
    scheme, said = scheme_of(gold.scheme), [_by_pair(links.gold), _by_pair(links.system)]
    closures = [closure_of(_edges(side, False)) for side in (links.gold, links.system)]
    for edge, counts in scored:
        pair, label, other = (str(edge[0]), str(edge[1])), edge[2], counts.gold_total
        stated = said[other].get(pair, (None,))[0]
        theirs = stated if stated and stated.orders else scheme.labels[scheme.entailed(closures[other], *pair)]
        kind = "wrong" if theirs.orders else "missed" if other else "spurious"
        yield Judged(
            *pair,
            str(label),
            "" if counts.system_matched or counts.gold_matched else kind,
            "recall" if other else "precision",
            *((str(label), str(theirs)) if other else (str(theirs), str(label))),
            said[1].get(pair, (None, None))[1],
            links.pair_type(edge),
        )


def _judge_labels(vague_counts: bool, gold: Document, system: Document, types: Collection[str]) -> Iterator[Judged]:
    links, scheme = _Links(gold, system, types), scheme_of(gold.scheme)
    said = _by_pair(links.system)
    for link, truth, answer in zip(*paired_labels(links.gold, links.system, scheme), strict=True):
        kind, costs = "wrong", "both"
        if scheme.vague in (truth, answer):
            kind, costs = ("missed", "recall") if answer == scheme.vague else ("spurious", "precision")
        pair, label = link.edge[:2], str(scheme.labels[truth])
        yield Judged(
            *pair,
            label,
            "" if truth == answer else kind,
            "both" if vague_counts else costs,
            label,
            str(scheme.labels[answer]),
            said.get(pair, (None, None))[1],
            links.pair_type(link.edge),
        )


def _judge_spans(kind: str, gold: Document, system: Document, _: Collection[str]) -> Iterator[Judged]:
    """A tag with several instances counts once."""
    names, label = align(gold, system), "event" if kind == "events" else "time"
    wanted, found = (
        {(entity.start, entity.end): entity for entity in reversed(getattr(side, kind)) if entity.text.strip()}
        for side in (gold, system)
    )
    matched = set(names.values())
    for entity in reversed(wanted.values()):
        yield Judged(entity.id, "", label, "" if entity.id in matched else "missed", "recall", entity.text, "")
    for entity in reversed(found.values()):
        verdict = "" if entity.id in names else "spurious"
        yield Judged(UNMATCHED + entity.id, "", label, verdict, "precision", "", entity.text)


AWARENESS = Metric(partial(_awareness, False), "no-link", partial(_judge_links, False))
AWARENESS_TE3 = Metric(partial(_awareness, True), "error-if-written", partial(_judge_links, True))
ACCURACY = Metric(partial(_labels, accuracy), "label", partial(_judge_labels, True))
F1 = Metric(partial(_labels, definite_f1), "no-answer", partial(_judge_labels, False))
EVENTS = Metric(partial(_entities, event_counts, "extent"), None, partial(_judge_spans, "events"))
TIMEXES = Metric(partial(_entities, timex_counts, "relaxed"), None, partial(_judge_spans, "timexes"))
