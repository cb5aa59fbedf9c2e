"""The encoder's scores mixed with those of a sparse model, which knows other things and errs elsewhere."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import torch
from scipy.optimize import minimize

from temporal_sp.arrays import Floats, Ints
from temporal_sp.language.parsing import Parsed
from temporal_sp.learning.scorer import NEVER_VAGUE, State
from temporal_sp.learning.sparse import SparseScorer
from temporal_sp.neural.encoder import EncoderScorer
from temporal_sp.neural.supervision import surprisal

# How many pairs' worth of evidence it takes to move a weight. The pairs of a document are far from independent.
_PRIOR_STRENGTH = 50.0


class Mix(NamedTuple):
    """Weights on the two scorers' logits, and on their log-odds of vague."""

    encoder: float = 0.6
    sparse: float = 0.6
    encoder_vague: float = 0.6
    sparse_vague: float = 0.4

    def of(self, encoder: Floats, sparse: Floats) -> Floats:
        definite = self.encoder * encoder[:, :-1] + self.sparse * sparse[:, :-1]
        odds = self.encoder_vague * encoder[:, -1] + self.sparse_vague * sparse[:, -1]
        return np.column_stack([definite, np.where(encoder[:, -1] == NEVER_VAGUE, NEVER_VAGUE, odds)])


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


@dataclass(frozen=True)
class MixedScorer:
    kind: ClassVar[str] = "encoder"

    encoder: EncoderScorer
    sparse: SparseScorer
    mixes: Mapping[str, Mix]

    def scores(self, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        return self.mixes[head].of(self.encoder.scores(parsed, pairs, head), self.sparse.scores(parsed, pairs, head))

    def state(self) -> State:
        (encoder, adapters), (sparse, weights) = self.encoder.state(), self.sparse.state()
        mixes = {head: list(mix) for head, mix in self.mixes.items()}
        return {"encoder": encoder, "sparse": sparse, "mixes": mixes}, adapters | weights

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self:
        return cls(
            EncoderScorer.from_state(settings["encoder"], arrays),
            SparseScorer.from_state(settings["sparse"], arrays),
            {head: Mix(*weights) for head, weights in settings["mixes"].items()},
        )
