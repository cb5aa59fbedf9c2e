"""`learn --method encoder`: adapters, a sparse model, and the weights that mix them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from temporal_sp.learning.examples import TrainingSet
from temporal_sp.learning.options import configured
from temporal_sp.learning.sparse import SparseScorer
from temporal_sp.learning.trainer import SparseTrainer
from temporal_sp.neural.backbone import load_backbone
from temporal_sp.neural.encoder import EncoderScorer
from temporal_sp.neural.encoder_training import EncoderSettings, train_encoder
from temporal_sp.neural.mixture import MixedScorer, fit_mix
from temporal_sp.neural.supervision import targets_of
from temporal_sp.workers.pool import Workers

log = logging.getLogger(__name__)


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
            usable = stated & ((labels != part.scheme.vague) | (part.head in encoder.layout.vague))
            if usable.any():
                ours, theirs = (scorer.scores(parsed, pairs[usable], part.head) for scorer in (encoder, sparse))
                columns.append((ours, theirs, labels[usable]))
        mixes[part.head] = fit_mix(columns)
        log.info("Head %s: %s", part.head, mixes[part.head])
    return MixedScorer(encoder, sparse, mixes)
