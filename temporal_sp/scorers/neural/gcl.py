"""The scorer that passes a frozen pairwise model's encodings through the Global Context Layer."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from temporal_sp.graph.schemes import INTERVAL, scheme_of
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.neural.memory import BothWays
from temporal_sp.scorers.neural.pairwise import Classifier, Encoded, PairwiseScorer, Shape
from temporal_sp.scorers.neural.sequences import narrative_order, sequences_of
from temporal_sp.scorers.neural.tensors import export_weights, import_weights, predicting


@dataclass(frozen=True)
class Variant:
    """`source` is the pairwise model's layer that is read. No `controller` means no memory: two more layers only."""

    controller: str | None = "lstm"
    source: Literal["hidden", "output"] = "output"
    slots: int = 64
    width: int = 32


class ContextNetwork(nn.Module):
    """Its logits are added to the pairwise model's, and start at zero: it has only to learn what the context adds."""

    def __init__(self, below: Shape, variant: Variant, dropout: float = 0.0) -> None:
        super().__init__()
        self.variant = variant
        self._labels = max(len(INTERVAL.labels), *(len(scheme_of(head.scheme).labels) for head in below.heads))
        width = below.hidden[1] if variant.source == "hidden" else self._labels
        self.centre = nn.Parameter(torch.zeros(below.units))
        self.layer = variant.controller and BothWays(
            width, below.units, variant.width, variant.slots, variant.controller
        )
        self.classifier = Classifier(variant.width if self.layer else width, below.hidden, below.heads, dropout)
        for weight in self.classifier.outputs.parameters():
            nn.init.zeros_(weight)

    def forward(self, chunks: Encoded, head: str) -> Tensor:
        """[batch, steps, labels], from encodings whose fields start with [batch, steps]."""
        inputs = chunks.hidden
        if self.variant.source == "output":
            inputs = functional.pad(chunks.logits.softmax(dim=2), (0, self._labels - chunks.logits.shape[2]))
        if self.layer:
            # Max-pooled encodings all point one way. Left so, the first slot written would be nearest to every pair.
            inputs = self.layer(inputs, functional.normalize(chunks.contexts - self.centre.detach(), dim=3))
        return chunks.logits + self.classifier(inputs, head)[1]


class ContextScorer:
    """A document's pairs pass as one chunk, so a pair's scores depend on which other pairs are asked for."""

    kind: ClassVar[str] = "gcl"

    def __init__(self, pairwise: PairwiseScorer, network: ContextNetwork) -> None:
        self.pairwise, self.network = pairwise, network

    @predicting()
    def scores(self, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        scheme = self.pairwise.schemes[head]
        scores = np.zeros((len(pairs), len(scheme.labels)))
        if len(pairs):
            inputs = sequences_of(parsed, pairs)
            order = narrative_order(pairs, inputs.flippable)
            chunk = Encoded(*(field[None] for field in self.pairwise.network.encode(inputs[order], head)))
            scores[order] = self.pairwise.columns(self.network(chunk, head)[0], inputs.flippable[order], head)
        return scores

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        settings, arrays = self.pairwise.state()
        return settings | {"variant": asdict(self.network.variant)}, arrays | export_weights(self.network, "context.")

    @classmethod
    def from_state(cls, settings: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        pairwise = PairwiseScorer.from_state(settings, arrays)
        with torch.random.fork_rng():
            network = ContextNetwork(pairwise.network.shape, Variant(**settings["variant"]))
        import_weights(network, arrays, "context.")
        return cls(pairwise, network)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_state, self.state()
