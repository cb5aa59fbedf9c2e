"""Metrics on the labels of the annotated pairs: accuracy, and F1 with vague as no answer."""

from collections.abc import Iterable

import numpy as np

from temporal_sp.document.records import Link
from temporal_sp.evaluation.counts import Counts
from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.arrays import Ints


def paired_labels(gold: Iterable[Link], system: Iterable[Link], scheme: Scheme) -> tuple[list[Link], Ints, Ints]:
    """Each gold pair once, with gold's label and the system's, both in gold's direction.

    A pair that the system leaves out is vague. Nothing is inferred, and of repeated links the first counts.
    """
    answers: dict[tuple[str, str], int] = {}
    for link in system:
        answers.setdefault((link.source, link.target), scheme.number(link.relation))
        answers.setdefault((link.target, link.source), scheme.number(link.relation.converse))
    first: dict[frozenset[str], Link] = {}
    for link in gold:
        if link.source != link.target:
            first.setdefault(frozenset((link.source, link.target)), link)
    links = list(first.values())
    truth = np.array([scheme.number(link.relation) for link in links], dtype=np.int64)
    given = np.array([answers.get((link.source, link.target), scheme.vague) for link in links], dtype=np.int64)
    return links, truth, given


def accuracy(gold: Ints, system: Ints, scheme: Scheme) -> Counts:
    """Vague is a label like any other, so precision, recall and F1 are the same."""
    right = int((gold == system).sum())
    return Counts(right, len(gold), right, len(gold))


def definite_f1(gold: Ints, system: Ints, scheme: Scheme) -> Counts:
    right = int(((gold == system) & (gold != scheme.vague)).sum())
    return Counts(right, int((system != scheme.vague).sum()), right, int((gold != scheme.vague).sum()))
