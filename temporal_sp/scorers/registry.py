"""The kinds of scorer, the methods that train them, and the rules for candidate pairs. The command line reads this."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import Registry

if TYPE_CHECKING:
    from temporal_sp.inference.profile import Profile
    from temporal_sp.language.parsing import Parsed
    from temporal_sp.runtime.arrays import Ints


@dataclass(frozen=True)
class ScorerKind:
    """A `Scorer` class and its `Trainer` class, each as `module:name`. A model file names the kind, never a module.

    `methods` are the names under which `learn` offers it; with none, it goes by the kind's own name. `continuer`
    is the `Continuer` class that goes on from a model of this kind, if any can.
    """

    scorer: str
    trainer: str
    methods: tuple[str, ...] = ()
    continuer: str = ""


_BILSTM = "temporal_sp.training.neural.bilstm_method:BiLstmTrainer"
SCORERS = Registry[ScorerKind](
    "scorer",
    "scorers",
    {
        "sparse": ScorerKind(
            "temporal_sp.scorers.sparse.linear:SparseScorer",
            "temporal_sp.training.trainer:SparseTrainer",
            ("ap", "ibt"),
            "temporal_sp.training.sparse_continuing:SparseContinuer",
        ),
        "compact": ScorerKind(
            "temporal_sp.scorers.compact.scorer:CompactScorer",
            "temporal_sp.training.compact.method:CompactTrainer",
            continuer="temporal_sp.training.compact.continuing:CompactContinuer",
        ),
        "large": ScorerKind(
            "temporal_sp.scorers.neural.large:LargeScorer",
            "temporal_sp.training.compact.large_method:LargeTrainer",
            continuer="temporal_sp.training.compact.large_method:LargeContinuer",
        ),
        "pairwise": ScorerKind("temporal_sp.scorers.neural.pairwise:PairwiseScorer", _BILSTM),
        "gcl": ScorerKind("temporal_sp.scorers.neural.gcl:ContextScorer", _BILSTM),
        "encoder": ScorerKind(
            "temporal_sp.scorers.neural.mixture:MixedScorer",
            "temporal_sp.training.neural.encoder_method:EncoderTrainer",
            continuer="temporal_sp.training.neural.encoder_method:EncoderContinuer",
        ),
    },
)
# Each gives the sorted pairs of node numbers, i < j, that a profile is to label.
CANDIDATE_RULES = Registry[Callable[["Parsed", "Profile"], "Ints"]](
    "candidate rule",
    "candidate_rules",
    {
        "nearby": "temporal_sp.scorers.candidates:nearby_candidates",
        "timeline": "temporal_sp.scorers.candidates:timeline_candidates",
    },
)
# The perceptron's settings: ours or the paper's.
RECIPES = ("tuned", "paper")
# Those of the Global Context Layer: stateless or state-tracking.
CONTROLLERS = ("dense", "lstm")


def methods() -> Iterator[str]:
    return (method for name, kind in SCORERS.items() for method in kind.methods or (name,))


def trainer_of(method: str) -> str:
    if method not in methods():
        raise InputError(f"no method is called {method!r}; choose from {', '.join(methods())}")
    return next(kind.trainer for name, kind in SCORERS.items() if method in (kind.methods or (name,)))
