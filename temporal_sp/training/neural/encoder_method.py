"""`learn --method encoder`: adapters, a sparse model, and the weights that mix them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.neural.backbone import load_backbone
from temporal_sp.scorers.neural.encoder import EncoderScorer
from temporal_sp.scorers.neural.mixture import MixedScorer
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.encoder_training import EncoderSettings, continue_encoder, train_encoder
from temporal_sp.training.neural.mixing import fit_mixes
from temporal_sp.training.options import configured, refuse_fixed
from temporal_sp.training.sparse_continuing import SparseContinuer
from temporal_sp.training.trainer import SparseTrainer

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
        return mixed(self._encoder(sets, seed), sparse, sets)

    def _encoder(self, sets: Sequence[TrainingSet], seed: int) -> EncoderScorer:
        return train_encoder(sets, self._settings, seed)


class EncoderContinuer(EncoderTrainer):
    """The adapters are trained on, so the old heads, which read them, are dropped."""

    keeps_heads = False

    def __init__(self, method: str, options: Mapping[str, Any], workers: Workers, start: MixedScorer) -> None:
        shape = {
            name: getattr(start.encoder.blueprint, name) for name in ("encoder", "window", "rank", "scale", "width")
        }
        refuse_fixed(options, *shape, "layers", "least_cue_count")
        self._start, count = start.encoder, len(start.encoder.adapters)
        self._settings = configured(replace(EncoderSettings(adapters=count), **shape), method, options)
        if self._settings.adapters > count:
            raise InputError(f"adapters cannot be more than the {count} of the model that training goes on from")
        self._sparse = SparseContinuer("ibt", {}, workers, start.sparse, keeps_heads=False)

    def _encoder(self, sets: Sequence[TrainingSet], seed: int) -> EncoderScorer:
        return continue_encoder(self._start, sets, self._settings, seed)


def mixed(encoder: EncoderScorer, sparse: SparseScorer, sets: Sequence[TrainingSet]) -> MixedScorer:
    return MixedScorer(encoder, sparse, fit_mixes(encoder, sparse, sets, encoder.blueprint.vague))
