"""Gold labels as a learner sees them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from temporal_sp.document.records import Document, pair_array
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.schemes import Scheme
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Bools, Ints
from temporal_sp.runtime.hashing import stable_hash
from temporal_sp.scorers.candidates import nearby_pairs

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingSet:
    """Documents annotated in one style, which train one output head."""

    head: str
    scheme: Scheme
    train: Sequence[Parsed]
    dev: Sequence[Parsed] = ()


@dataclass(frozen=True)
class Gold:
    """Sorted pairs with their labels in the closed gold graph.

    `stated` marks the pairs that the annotators labelled, and `stated_vague` those that they called vague. The
    closure may still give such a pair a definite label.
    """

    pairs: Ints
    labels: Ints
    stated: Bools
    stated_vague: Bools


def gold_pairs(parsed: Parsed, scheme: Scheme, *, window: int = 1, far: float = 0.0, close: bool = True) -> Gold:
    """The annotated pairs, and those that the closure labels: all within `window` sentences, and some farther apart.

    `far` is how many far pairs to try for each node. A link that contradicts earlier ones is left out, with a warning.
    """
    document = parsed.document
    closure, stated = _close(document, scheme)
    pairs = pair_array(document, (link.edge[:2] for link in document.links))
    if close and document.pairs is None:
        pairs = np.concatenate([pairs, nearby_pairs(parsed, window)])
    if close and far and (nodes := len(document.nodes)) > 1:
        draws = np.random.default_rng(stable_hash(document.id)).integers(nodes, size=(int(far * nodes), 2))
        pairs = np.concatenate([pairs, np.sort(draws[draws[:, 0] != draws[:, 1]], axis=1)])
    pairs = np.unique(pairs, axis=0)
    ends = list(map(tuple, pairs.tolist()))
    said = np.array([stated.get(pair, -1) for pair in ends], dtype=np.int64)
    labels = np.array([scheme.entailed(closure, i, j) for i, j in ends], dtype=np.int64)
    # Where labels nest, the closure may know a tighter one than the annotator chose. Theirs is the one to learn.
    labels = np.where((said >= 0) & (said != scheme.vague), said, labels)
    if not close:
        labels[said == scheme.vague] = scheme.vague
    known = (labels != scheme.vague) | (said == scheme.vague)
    return Gold(pairs[known], labels[known], said[known] >= 0, said[known] == scheme.vague)


def _close(document: Document, scheme: Scheme) -> tuple[Closure, dict[tuple[int, ...], int]]:
    """The closure of the coarse labels, and the label that each annotated pair was given, from its first node."""
    closure, trimmed = Closure(), 0
    stated: dict[tuple[int, ...], int] = {}
    for link in document.links:
        source, target = document.numbers[link.source], document.numbers[link.target]
        label = scheme.coarse(link.relation)
        if not closure.add(source, target, label):
            trimmed += 1
        elif label.orders or not link.relation.orders:
            stated[min(source, target), max(source, target)] = scheme.number(
                label if source < target else label.converse
            )
    if trimmed:
        log.warning("%s: gold links that contradict earlier ones are left out of training: %d", document.id, trimmed)
    return closure, stated
