"""`learn --method large`: the method `compact` with adapters on a large encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.compact.pieces import WINDOW
from temporal_sp.scorers.neural.backbone import DEFAULT_ENCODER, load_backbone, location, revision
from temporal_sp.scorers.neural.large import LargeEncoder, LargeScorer
from temporal_sp.scorers.neural.tensors import device, seeded
from temporal_sp.training.compact.continuing import CompactContinuer, inherit_heads
from temporal_sp.training.compact.fitting import CompactSettings
from temporal_sp.training.compact.large_network import LargeNetwork
from temporal_sp.training.compact.method import CompactTrainer, taught
from temporal_sp.training.compact.targets import own_schemes
from temporal_sp.training.examples import TrainingSet


@dataclass(frozen=True)
class LargeSettings(CompactSettings):
    """`layers` are adapted, ending one below the encoder's last, which is tied to its pretraining task.

    `bfloat16` trains faster on a processor that has such instructions, and far slower on one that has not.
    """

    encoder: str = DEFAULT_ENCODER
    layers: int = 5
    epochs: int = 5
    rate: float = 5e-4
    rank: int = 16
    scale: float = 3.0
    bfloat16: bool = False


class LargeTrainer(CompactTrainer):
    _defaults = LargeSettings()
    _settings: LargeSettings

    def _require_encoder(self) -> None:
        _config(self._settings)

    def _encoder(self, sets: Sequence[TrainingSet], seed: int) -> LargeScorer:
        return train_large(sets, self._settings, seed)


class LargeContinuer(CompactContinuer):
    _defaults = LargeSettings(epochs=4)
    _settings: LargeSettings

    @staticmethod
    def _shape(config: Mapping[str, Any]) -> dict[str, Any]:
        shape = {"encoder": config["base_model_name"], "layers": config["top"] - config["frozen"]}
        return shape | {name: config[name] for name in ("rank", "scale")}

    def _encoder(self, sets: Sequence[TrainingSet], seed: int) -> LargeScorer:
        # A copy, so that the model that training goes on from stays as it is.
        start = LargeScorer.from_state(*self._start.state())
        with seeded(seed):
            inherit_heads(network := LargeNetwork(start.encoder, own_schemes(sets), self._settings.bfloat16), start)
            return _trained(network, sets, self._settings, seed)


def _config(settings: LargeSettings) -> dict[str, Any]:
    backbone = load_backbone(name := location(settings.encoder))
    if backbone.capacity < WINDOW:
        raise InputError(f"{name}: the method large needs an encoder that reads {WINDOW + 2} pieces")
    top = max(len(backbone.layers) - 1, 1)
    return {
        "base_model_name": name,
        "base_revision": revision(name),
        "fingerprint": backbone.fingerprint,
        "hidden_size": backbone.width,
        "frozen": max(top - settings.layers, 0),
        "top": top,
        "rank": settings.rank,
        "scale": settings.scale,
    }


def train_large(sets: Sequence[TrainingSet], settings: LargeSettings, seed: int) -> LargeScorer:
    with seeded(seed):
        network = LargeNetwork(LargeEncoder(_config(settings)), own_schemes(sets), settings.bfloat16)
        return _trained(network, sets, settings, seed)


def _trained(network: LargeNetwork, sets: Sequence[TrainingSet], settings: CompactSettings, seed: int) -> LargeScorer:
    encoder, vocabulary = network.encoder, network.encoder.vocabulary()
    vague = taught(network.to(device()), vocabulary, sets, settings, seed)
    scorer = LargeScorer(encoder, vocabulary, network.head_arrays(), encoder.config, network.schemes, vague)
    # Through its state, so that it scores with the rounded weights that its file will hold.
    return LargeScorer.from_state(*scorer.state())
