"""The encoder's scores mixed with those of a sparse model, which knows other things and errs elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.neural.encoder import EncoderScorer
from temporal_sp.scorers.scorer import NEVER_VAGUE, State
from temporal_sp.scorers.sparse.linear import SparseScorer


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
