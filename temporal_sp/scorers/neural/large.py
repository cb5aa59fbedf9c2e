"""The model `encoder`: the compact scorer's inputs and heads on a large encoder, of which only adapters are trained."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.compact.pieces import MARKS, Pieces, SpacedVocabulary, Vocabulary, Window
from temporal_sp.scorers.compact.scorer import CompactScorer
from temporal_sp.scorers.neural.backbone import trained_backbone
from temporal_sp.scorers.neural.tensors import device, export_weights, import_weights, predicting, tensor
from temporal_sp.scorers.neural.upper import Upper

# The spread of the output, which is about that of the compact encoder, for which the heads' rate was chosen.
_SPREAD = 0.4
_PREFIX = "encoder."


class LargeEncoder(nn.Module):
    """`config` names the backbone. Its first `frozen` layers are left as they are, and it is read after layer `top`.

    The marks join above the frozen layers, so that training can compute those once.
    """

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        self.config = config
        self.backbone = backbone = trained_backbone(config["base_model_name"], config["fingerprint"])
        self.upper = Upper(backbone.layers[config["frozen"] : config["top"]], config["rank"], config["scale"])
        self.marks = nn.Parameter(torch.zeros(MARKS, backbone.width))
        self.centre = nn.Parameter(torch.zeros(backbone.width))
        self.gain = nn.Parameter(torch.ones(backbone.width))

    def vocabulary(self) -> Vocabulary:
        tokenizer = self.backbone.tokenizer
        special = tokenizer.cls_token, tokenizer.sep_token, tokenizer.unk_token
        return SpacedVocabulary(tokenizer.backend_tokenizer.to_str(), special)

    def lower(self, window: Window) -> Tensor:
        return self.backbone.lower(window.pieces[1:-1], [self.config["frozen"]])[0]

    def forward(self, window: Window, lower: Tensor) -> Tensor:
        """[words, width]."""
        marked = lower.to(device()) + functional.embedding_bag(tensor(window.marks), self.marks, mode="sum")
        return (self.upper(marked, tensor(window.firsts - 1)) - self.centre.detach()) * self.gain.detach()

    def standardise(self, vectors: Tensor) -> None:
        """Set the scale from a sample. A few of RoBERTa's dimensions are so large that they would drown the others."""
        self.centre.data = vectors.mean(dim=0)
        self.gain.data = _SPREAD / vectors.std(dim=0, correction=0).clamp(min=0.01)

    @predicting()
    def vectors(self, pieces: Pieces, cuts: Ints) -> Floats:
        return torch.cat([self(window, self.lower(window)) for window in pieces.windows(cuts)]).cpu().numpy()


class LargeScorer(CompactScorer):
    """Its file holds the adapters and the heads. The backbone and its tokenizer are fetched by name."""

    kind: ClassVar[str] = "large"
    encoder: LargeEncoder

    def _encoder_arrays(self) -> dict[str, np.ndarray]:
        return export_weights(self.encoder, _PREFIX)

    @staticmethod
    def _encoder_of(config: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> tuple[LargeEncoder, Vocabulary]:
        with torch.random.fork_rng():
            encoder = LargeEncoder(config)
        import_weights(encoder, arrays, _PREFIX)
        return encoder, encoder.vocabulary()
