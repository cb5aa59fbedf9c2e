"""Every link that follows from a document's links."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from temporal_sp.document.kinds import ORIGINS
from temporal_sp.document.records import Document, Link
from temporal_sp.document.soundness import require_document
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.meanings import allen_set
from temporal_sp.graph.relations import Label, Relation
from temporal_sp.graph.schemes import INTERVAL, START_POINT, Scheme, scheme_of
from temporal_sp.reasoning.checking import require_consistent
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError

MAX_PAIRS = 1_000_000


@checked
def closure(document: Document) -> Document:
    """The document with a link for each pair that its links order, with the tightest label of its scheme.

    A stated link stays unless a tighter one follows. A new link has no confidence, and the origin of the least trusted
    links that it needs. The values of times are not used. Links that contradict each other are an error.
    """
    require_document(document, "closure")
    document.require_ids(link.edge[:2] for link in document.links)
    require_consistent(document)
    found = {(source, target): label for source, target, label in entailed(document, document.scheme)}
    found |= {(target, source): label.converse for (source, target), label in found.items()}
    kept = [link for link in document.links if not _is_tighter(found.get(link.edge[:2]), link.relation)]
    stated = {frozenset(link.edge[:2]) for link in kept}
    trusted = {
        origin: Closure(link.edge for link in document.links if link.origin in ORIGINS[: place + 1])
        for place, origin in enumerate(ORIGINS[:-1])
    }
    new = [
        Link(*pair, label, origin=next((o for o in trusted if trusted[o].entails(*pair, label)), ORIGINS[-1]))
        for pair, label in found.items()
        if document.numbers[pair[0]] < document.numbers[pair[1]] and frozenset(pair) not in stated
    ]
    return replace(document, links=(*kept, *new), pairs=None)


def _is_tighter(label: Label | None, than: Label) -> bool:
    if label is None:
        return False
    inner, outer = allen_set(label.orders), allen_set(than.orders)
    return inner != outer and not inner & ~outer


def entailed(document: Document, scheme: str | Scheme) -> Iterator[tuple[str, str, Label]]:
    """Pairs in text order that have a definite label. A link that contradicts earlier ones is not used."""
    groups = _connected(document)
    if (pairs := sum(len(group) * (len(group) - 1) // 2 for group in groups)) > MAX_PAIRS:
        raise InputError(f"{document.id}: its links join {pairs:,} pairs, past the limit of {MAX_PAIRS:,}; split it")
    graph = Closure(edge for edge in document.edges if edge[0] != edge[1])
    # Documents of the scheme `interval` may hold all of TimeML's relations.
    finer = [r for r in Relation if r.orders and r not in START_POINT.labels] if scheme == INTERVAL.name else []
    labels: Sequence[Label] = sorted(
        [*scheme_of(scheme).definite, *finer], key=lambda label: allen_set(label.orders).bit_count()
    )

    @cache
    def tightest(possible: int) -> Label | None:
        return next((label for label in labels if not possible & ~allen_set(label.orders)), None)

    for source, target in (pair for group in groups for pair in combinations(group, 2)):
        if label := tightest(graph.possible(source, target)):
            yield source, target, label


def _connected(document: Document) -> list[list[str]]:
    sets = DisjointSet(document.numbers)
    for source, target, _ in document.edges:
        sets.merge(source, target)
    return [sorted(group, key=document.numbers.__getitem__) for group in sets.subsets()]
