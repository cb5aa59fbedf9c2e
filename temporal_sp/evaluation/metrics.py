"""Each metric on one gold document and a system's answer to it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.document.records import Document, Event, Link
from temporal_sp.evaluation.awareness import Side, verdicts
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.entities import align, event_counts, timex_counts
from temporal_sp.evaluation.labels import accuracy, definite_f1, paired_labels
from temporal_sp.evaluation.timegraph import Timegraph
from temporal_sp.graph.closure import Edge
from temporal_sp.graph.schemes import Scheme, scheme_of
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError


@dataclass(frozen=True)
class Measured:
    """A document's counts; the same broken down, by heading and then by name; and (gold, system) label pairs.

    `ends` counts the ends of the system's links, by whether gold has that event or time.
    """

    counts: Counts
    parts: dict[str, dict[str, Counts]]
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    ends: Counter[bool] = field(default_factory=Counter)


@dataclass(frozen=True)
class Metric:
    """`vague` says, for the signature, what vague counts as; it is None for a metric that is not about links."""

    measure: Callable[[Document, Document, Collection[str]], Measured]
    vague: str | None


class _Links:
    """Both sides' links under gold's ids, cut down to some pair types."""

    def __init__(self, gold: Document, system: Document, types: Collection[str], dangling: bool = False) -> None:
        same_ids = all(node.id in gold.numbers and _same(gold, system, node.id) for node in system.nodes)
        renamed = {} if same_ids else {node.id: f"system {node.id}" for node in system.nodes} | align(gold, system)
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


def _awareness(official: bool, gold: Document, system: Document, types: Collection[str]) -> Measured:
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
    scored = verdicts(side(truth), side(answer))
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


AWARENESS = Metric(partial(_awareness, False), "no-link")
AWARENESS_TE3 = Metric(partial(_awareness, True), "error-if-written")
ACCURACY = Metric(partial(_labels, accuracy), "label")
F1 = Metric(partial(_labels, definite_f1), "no-answer")
EVENTS = Metric(partial(_entities, event_counts, "extent"), None)
TIMEXES = Metric(partial(_entities, timex_counts, "relaxed"), None)
