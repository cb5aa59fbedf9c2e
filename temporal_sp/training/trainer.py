"""What `learn` asks of a method, and the sparse methods' answer."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Protocol

import numpy as np

from temporal_sp.graph.schemes import Scheme
from temporal_sp.inference.problem import Solver
from temporal_sp.inference.profile import Profile
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.registry import RECIPES
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.scorers.sparse.extraction import Extractor
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.scorers.sparse.templates import GROUPS, PAPER_GROUPS
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.options import configured
from temporal_sp.training.perceptron import Recipe
from temporal_sp.training.sparse_training import Epoch, Labelled, extractor_for, labelled, train_sparse

log = logging.getLogger(__name__)

_PAPER = Recipe(adagrad=False, paper=True, far=0.0, implied=1.0, learn_vague=False, groups=PAPER_GROUPS, min_count=1)
SPARSE_RECIPES = {
    "tuned": {"ap": Recipe(structured=False), "ibt": Recipe()},
    "paper": {
        "ap": replace(_PAPER, structured=False, epochs=30, rate=0.1, margin=0.4),
        "ibt": replace(_PAPER, epochs=20, rate=0.01, margin=0.0, max_events=60),
    },
}


@dataclass(frozen=True)
class Finishing:
    """What a model gets besides its scorer: profiles for the `calibrated` sets, further ones, and its event finder."""

    calibrated: Sequence[TrainingSet]
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    event_finder: str = "tagger"


class Trainer(Protocol):
    """A method with its options. `learn` builds one as `Trainer(method, options, workers)`.

    One that `refits` is quick enough to run again on all the documents once the held-out ones have served. One may
    also have a method `finishing`, from the sets to a `Finishing`.
    """

    refits: bool

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting in force, for the model file."""

    def fit(self, sets: Sequence[TrainingSet], seed: int) -> Scorer:
        """Train on each set's `train`, logging progress and the score on its `dev`, which may be empty."""


class Continuer(Trainer, Protocol):
    """A trainer that goes on from a scorer. `learn` builds one as `Continuer(method, options, workers, scorer)`.

    If it `keeps_heads`, those that it does not train score just as they did. Otherwise they are gone.
    """

    keeps_heads: bool


def recipe_of(method: str, options: Mapping[str, Any]) -> Recipe:
    """A named recipe with some of its fields replaced. `without` switches feature groups off."""
    options = dict(options)
    name, without = options.pop("recipe", "tuned"), options.pop("without", ())
    if name not in RECIPES:
        raise InputError(f"no recipe is called {name!r}; choose from {', '.join(RECIPES)}")
    recipe = SPARSE_RECIPES[name][method]
    if "solver" in options:
        options["solver"] = Solver(options["solver"], recipe.solver.work_limit)
    recipe = configured(recipe, method, options)
    without = [without] if isinstance(without, str) else without
    Extractor.of_groups([*(recipe.groups or ()), *without])
    return replace(recipe, groups=tuple(group for group in recipe.groups or GROUPS if group not in without))


class SparseTrainer:
    """The averaged perceptron (`ap`) or the structured one (`ibt`). Features are extracted once for all fits."""

    refits = True

    def __init__(self, method: str, options: Mapping[str, Any], workers: Workers = Workers()) -> None:
        self.recipe, self._workers = recipe_of(method, options), workers
        self.extractor = extractor_for(self.recipe)
        self._labelled: dict[tuple[str, int], tuple[Parsed, Labelled]] = {}

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self.recipe)

    def fit(self, sets: Sequence[TrainingSet], seed: int) -> SparseScorer:
        limit = self.recipe.max_events or np.inf
        train = [(part, parsed) for part in sets for parsed in part.train if len(parsed.document.events) <= limit]
        dev = self.labelled([(part, parsed) for part in sets for parsed in part.dev])
        return train_sparse(self.labelled(train), self.recipe, seed, partial(report_epoch, dev))

    def labelled(self, documents: Sequence[tuple[TrainingSet, Parsed]]) -> list[Labelled]:
        new = [(p.head, p.scheme, parsed) for p, parsed in documents if (p.head, id(parsed)) not in self._labelled]
        results = self._workers.map(partial(_label, self.recipe, self.extractor), new) if new else ()
        for result, (head, _, parsed) in zip(results, new, strict=True):
            # Holding the parse keeps its id from being used again.
            self._labelled[head, id(parsed)] = parsed, result
        return [self._labelled[part.head, id(parsed)][1] for part, parsed in documents]


def _label(recipe: Recipe, extractor: Extractor, item: tuple[str, Scheme, Parsed]) -> Labelled:
    head, scheme, parsed = item
    return labelled(parsed, head, scheme, recipe, extractor)


def report_epoch(dev: Sequence[Labelled], epoch: Epoch) -> None:
    if not log.isEnabledFor(logging.INFO):
        return
    scorer, right = epoch.scorer(), dict[str, list[bool]]()
    for document in dev:
        if document.head in scorer.heads:
            gold = document.gold
            logits = scorer.score_features(document.features, document.head)[:, :-1]
            correct = (logits if document.prior is None else logits + document.prior).argmax(axis=1) == gold.labels
            right.setdefault(document.head, []).extend(correct[gold.stated & (gold.labels != document.scheme.vague)])
    scores = ", ".join(f"{head} {100 * np.mean(pairs):.1f}" for head, pairs in right.items() if pairs)
    log.info(
        "epoch %d/%d: %.1f%% of training pairs updated%s",
        *(epoch.number, epoch.total, 100 * epoch.error_rate),
        f"; dev accuracy on definite pairs: {scores}" if scores else "",
    )
