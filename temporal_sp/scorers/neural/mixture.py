"""What the method `encoder` trains: adapters that classify pairs, together with a sparse model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints
from temporal_sp.scorers.mix import Mix
from temporal_sp.scorers.neural.encoder import EncoderScorer
from temporal_sp.scorers.scorer import State
from temporal_sp.scorers.sparse.linear import SparseScorer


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
