"""An encoder's scores mixed with those of a sparse model, which knows other things and errs elsewhere."""

from typing import NamedTuple

import numpy as np

from temporal_sp.runtime.arrays import Floats
from temporal_sp.scorers.scorer import NEVER_VAGUE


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
