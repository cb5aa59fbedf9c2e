"""A profile: one way of turning a model's scores into links."""

from dataclasses import dataclass

from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.graph.schemes import Scheme


@dataclass(frozen=True)
class Profile:
    """An output head, its label scheme, a rule for candidate pairs, and the settings of the vague filter.

    `candidates` names the rule. The usual one takes the pairs of `pair_types` at most `window` sentences apart, and
    each node with the creation time.
    `vague_weight` is the power to which the learnt probability of a definite label counts; 0 leaves it out.
    `metric` names what the filter was tuned for. An `event_finder` replaces the model's own.
    """

    head: str
    scheme: str | Scheme = "interval"
    window: int = 1
    pair_types: tuple[str, ...] = PAIR_TYPES
    verbs_only: bool = False
    metric: str = "awareness"
    temperature: float = 1.0
    vague_weight: float = 0.0
    vague_threshold: float = 0.0
    candidates: str = "nearby"
    event_finder: str = ""
