"""Fitting the weights that mix an encoder's scores with a sparse model's."""

import logging
from collections.abc import Container, Iterable, Sequence

import numpy as np
import torch
from scipy.optimize import minimize

from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.mix import Mix
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.supervision import surprisal, targets_of

log = logging.getLogger(__name__)

# How many pairs' worth of evidence it takes to move a weight. The pairs of a document are far from independent.
_PRIOR_STRENGTH = 50.0


def fit_mixes(encoder: Scorer, sparse: Scorer, sets: Sequence[TrainingSet], vague: Container[str]) -> dict[str, Mix]:
    """Each head's weights are fitted to the annotated pairs of its dev documents. Those in `vague` have seen vague."""
    mixes = {}
    for part in sets:
        columns = []
        for parsed in part.dev:
            pairs, labels, stated = targets_of(parsed, part.scheme)
            usable = stated & ((labels != part.scheme.vague) | (part.head in vague))
            if usable.any():
                ours, theirs = (scorer.scores(parsed, pairs[usable], part.head) for scorer in (encoder, sparse))
                columns.append((ours, theirs, labels[usable]))
        mixes[part.head] = fit_mix(columns)
        log.info("Head %s: %s", part.head, mixes[part.head])
    return mixes


def fit_mix(documents: Iterable[tuple[Floats, Floats, Ints]]) -> Mix:
    """The likeliest weights, from each held-out document's encoder scores, sparse scores and gold labels."""
    columns = [np.concatenate(column) for column in zip(*documents, strict=True)]
    if not columns:
        return Mix()
    encoder, sparse, labels = columns

    def cost(weights: Floats) -> float:
        loss = surprisal(torch.from_numpy(Mix(*weights).of(encoder, sparse)), torch.from_numpy(labels)).sum().item()
        return loss + _PRIOR_STRENGTH * float(np.square(weights - Mix()).sum())

    return Mix(*minimize(cost, Mix(), bounds=[(0, None)] * len(Mix._fields)).x.round(2).tolist())
