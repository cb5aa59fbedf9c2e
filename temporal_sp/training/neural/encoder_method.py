"""`learn --method encoder`: adapters, a sparse model, and the weights that mix them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize

from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.neural.backbone import load_backbone
from temporal_sp.scorers.neural.encoder import EncoderScorer
from temporal_sp.scorers.neural.mixture import Mix, MixedScorer
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.encoder_training import EncoderSettings, train_encoder
from temporal_sp.training.neural.supervision import surprisal, targets_of
from temporal_sp.training.options import configured
from temporal_sp.training.trainer import SparseTrainer

log = logging.getLogger(__name__)

# How many pairs' worth of evidence it takes to move a weight. The pairs of a document are far from independent.
_PRIOR_STRENGTH = 50.0


class EncoderTrainer:
    refits = False

    def __init__(self, method: str, options: Mapping[str, Any], workers: Workers) -> None:
        self._settings = configured(EncoderSettings(), method, options)
        self._sparse = SparseTrainer("ibt", {}, workers)
        # A wrong name should fail before the corpora are parsed.
        load_backbone(self._settings.location)

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._settings)

    def fit(self, sets: Sequence[TrainingSet], seed: int) -> MixedScorer:
        log.info("Training the sparse model that the encoder is mixed with")
        sparse = self._sparse.fit(sets, seed)
        return mixed(train_encoder(sets, self._settings, seed), sparse, sets)


def mixed(encoder: EncoderScorer, sparse: SparseScorer, sets: Sequence[TrainingSet]) -> MixedScorer:
    """Each head's weights are fitted to the annotated pairs of its dev documents."""
    mixes = {}
    for part in sets:
        columns = []
        for parsed in part.dev:
            pairs, labels, stated = targets_of(parsed, part.scheme)
            # A head that has never seen vague cannot be fitted to it.
            usable = stated & ((labels != part.scheme.vague) | (part.head in encoder.blueprint.vague))
            if usable.any():
                ours, theirs = (scorer.scores(parsed, pairs[usable], part.head) for scorer in (encoder, sparse))
                columns.append((ours, theirs, labels[usable]))
        mixes[part.head] = fit_mix(columns)
        log.info("Head %s: %s", part.head, mixes[part.head])
    return MixedScorer(encoder, sparse, mixes)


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
