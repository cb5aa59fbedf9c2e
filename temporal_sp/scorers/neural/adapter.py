"""The trained part of the encoder: low-rank updates of the upper layers, and a classifier of pairs on top."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from temporal_sp.graph.schemes import scheme_of
from temporal_sp.scorers.neural.backbone import Backbone
from temporal_sp.scorers.neural.upper import Upper
from temporal_sp.scorers.scorer import NEVER_VAGUE

_CUE_WIDTH = 48


@dataclass(frozen=True)
class Blueprint:
    """What the adapters of one model have in common.

    The encoder is read after layer `top`. `heads` gives each head's scheme; those in `vague` have
    seen vague pairs. `cues` lists the strings of `Hints` that have an embedding.
    """

    encoder: str
    fingerprint: str
    top: int
    window: int
    rank: int
    scale: float
    width: int
    heads: dict[str, Any]
    vague: list[str]
    cues: list[str]

    @property
    def numbers(self) -> dict[str, int]:
        return {cue: number for number, cue in enumerate(self.cues, 1)}


class Adapter(nn.Module):
    """A node is its word piece, standardised and projected, plus its cues. The creation time has only cues.

    With nodes a and b, a pair is h = GELU(W [a, b, a * b, cues]). Its scores are the sum of two linear maps of h: one
    that the heads of a scheme share, and the head's own. The first `frozen` layers of the encoder are left as they are.
    """

    def __init__(self, backbone: Backbone, blueprint: Blueprint, frozen: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.blueprint, self.frozen, width = blueprint, frozen, blueprint.width
        self.upper = Upper(backbone.layers[frozen : blueprint.top], blueprint.rank, blueprint.scale)
        self.centre = nn.Parameter(torch.zeros(backbone.width))
        self.gain = nn.Parameter(torch.ones(backbone.width))
        self.project = nn.Linear(backbone.width, width)
        self.cues = nn.EmbeddingBag(len(blueprint.cues) + 1, _CUE_WIDTH, mode="sum", padding_idx=0)
        nn.init.normal_(self.cues.weight, std=0.2)
        self.node_cues = nn.Linear(_CUE_WIDTH, width)
        self.hidden = nn.Linear(3 * width + _CUE_WIDTH, 2 * width)
        self.dropout = nn.Dropout(dropout)
        schemes = {head: scheme_of(scheme) for head, scheme in blueprint.heads.items()}
        self._scheme_names = {head: scheme.name.replace(".", "_") for head, scheme in schemes.items()}
        sizes = {self._scheme_names[head]: len(scheme.labels) for head, scheme in schemes.items()}
        self.shared = nn.ModuleDict({scheme: nn.Linear(2 * width, size) for scheme, size in sizes.items()})
        self.own = nn.ModuleList(nn.Linear(2 * width, len(scheme.labels)) for scheme in schemes.values())

    def standardise(self, vectors: Tensor) -> None:
        """Set the scale from a sample. A few of RoBERTa's dimensions are so large that they would drown the others."""
        self.centre.data = vectors.mean(dim=0)
        self.gain.data = 1 / vectors.std(dim=0, correction=0).clamp(min=0.01)

    def words(self, vectors: Tensor) -> Tensor:
        """[nodes, width], from the output of `upper`."""
        return self.project(self.dropout((vectors - self.centre.detach()) * self.gain.detach()))

    def outputs(self, head: str) -> tuple[nn.Module, nn.Module]:
        return self.shared[self._scheme_names[head]], self.own[list(self.blueprint.heads).index(head)]

    def forward(self, words: Tensor, node_cues: Tensor, pair_cues: Tensor, head: str) -> Tensor:
        """[pairs, labels], from [pairs, 2, width], [pairs, 2, cues] and [pairs, cues]."""
        nodes = words + self.node_cues(self.cues(node_cues.flatten(0, 1))).view_as(words)
        a, b = self.dropout(nodes).unbind(dim=1)
        hidden = self.dropout(functional.gelu(self.hidden(torch.cat([a, b, a * b, self.cues(pair_cues)], dim=1))))
        shared, own = self.outputs(head)
        scores = shared(hidden) + own(hidden)
        return scores if head in self.blueprint.vague else functional.pad(scores[:, :-1], (0, 1), value=NEVER_VAGUE)
