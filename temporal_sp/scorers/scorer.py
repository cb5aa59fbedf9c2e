"""What every model's scorer offers, whether sparse or neural."""

from typing import Any, Protocol, Self

import numpy as np

from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.arrays import Floats, Ints

# The vague log-odds of a head that has learnt nothing about vague pairs.
NEVER_VAGUE = -30.0

State = tuple[dict[str, Any], dict[str, np.ndarray]]


class Scorer(Protocol):
    @property
    def kind(self) -> str:
        """The name under which a model file finds the class."""

    def scores(self, parsed: Parsed, pairs: Ints, head: str) -> Floats:
        """[pairs, labels of the head's scheme], for pairs of node numbers with i < j.

        The definite labels have logits. The last column has the log-odds of vague against all of them together.
        """

    def state(self) -> State:
        """JSON settings and plain arrays, from which `from_state` rebuilds the scorer."""

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: dict[str, np.ndarray]) -> Self: ...
