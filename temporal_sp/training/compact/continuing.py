"""Going on from a compact model. What all heads read is trained, so only the heads that the new data teach are kept."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import torch

from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.compact.encoder import Encoder
from temporal_sp.scorers.compact.scorer import CompactScorer
from temporal_sp.scorers.mix import Mix
from temporal_sp.scorers.neural.tensors import seeded
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.compact.export import restore
from temporal_sp.training.compact.fitting import CompactSettings
from temporal_sp.training.compact.method import CompactTrainer, trained
from temporal_sp.training.compact.network import HeadedNetwork, Network
from temporal_sp.training.compact.pretrained import blank_bert
from temporal_sp.training.compact.targets import own_schemes
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.inheriting import namesake
from temporal_sp.training.options import configured, refuse_fixed
from temporal_sp.training.sparse_continuing import SparseContinuer
from temporal_sp.training.trainer import SparseTrainer


class CompactContinuer(CompactTrainer):
    """A user's documents are few, so it `refits` on all of them, and trains only the upper half of the encoder."""

    refits, keeps_heads, _defaults = True, False, CompactSettings(epochs=6, rate=3e-4)

    def __init__(self, method: str, options: Mapping[str, Any], workers: Workers, start: CompactScorer) -> None:
        refuse_fixed(options, *(shape := self._shape(start.config)))
        self._start, self._settings = start, configured(replace(self._defaults, **shape), method, options)
        self._sparse = (
            SparseContinuer("ibt", {}, workers, start.sparse, keeps_heads=False)
            if start.sparse
            else SparseTrainer("ibt", {}, workers)
        )

    @staticmethod
    def _shape(config: Mapping[str, Any]) -> dict[str, Any]:
        # A configuration leaves out what is as in BERT, such as its 12 layers.
        return {"encoder": config["base_model_name"], "layers": config.get("num_hidden_layers", 12)}

    def _mixed(self, scorer: CompactScorer, sparse: SparseScorer, sets: Sequence[TrainingSet]) -> CompactScorer:
        """Evenly. Fitted weights punish an encoder for being too sure, though it is right more often."""
        return replace(scorer, sparse=sparse, mixes=dict.fromkeys(scorer.schemes, Mix()))

    def _encoder(self, sets: Sequence[TrainingSet], seed: int) -> CompactScorer:
        with seeded(seed):
            network = network_of(self._start, own_schemes(sets))
            layers = network.bert.encoder.layer
            for lower in (network.marks, network.bert.embeddings, layers[: len(layers) // 2]):
                lower.requires_grad_(False)
            return trained(network, self._start.vocabulary, sets, self._settings, seed)


def network_of(scorer: CompactScorer, schemes: Mapping[str, Scheme]) -> Network:
    network = Network(blank_bert(dict(scorer.config)), schemes, scorer.vocabulary.unknown)
    assert isinstance(scorer.encoder, Encoder)
    restore(network, scorer.encoder.graph)
    inherit_heads(network, scorer)
    return network


def inherit_heads(network: HeadedNetwork, scorer: CompactScorer) -> None:
    """A head whose labels are new has no outputs of its own yet, and scores by Allen's relations."""
    sources = {f"own {head}": namesake(head, scheme, scorer.schemes) for head, scheme in network.schemes.items()}
    for name, weight in network.heads.weights.items():
        if name not in sources or sources[name]:
            weight.data.copy_(torch.tensor(scorer.weights[f"own {sources[name]}" if name in sources else name]))
