"""`learn --method pairwise` and `--method gcl`, which is the first with a second stage."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.neural.gcl import Variant
from temporal_sp.scorers.registry import CONTROLLERS
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.gcl_training import ContextSettings, held_out_lessons, train_context
from temporal_sp.training.neural.pairwise_training import PairwiseSettings, examples_of, train_pairwise, vectors_for
from temporal_sp.training.options import configured


class BiLstmTrainer:
    """The options are those of `PairwiseSettings` and, for `gcl`, `controller`. `epochs` also caps the second stage."""

    refits = False

    def __init__(self, method: str, options: Mapping[str, Any], workers: Workers) -> None:
        options = dict(options)
        controller = options.pop("controller", Variant.controller) if method == "gcl" else None
        if method == "gcl" and controller not in CONTROLLERS:
            raise InputError(f"no controller is called {controller!r}; choose from {', '.join(CONTROLLERS)}")
        self._pairwise = configured(PairwiseSettings(), method, options)
        context = ContextSettings(Variant(controller))
        self._context = replace(context, epochs=min(context.epochs, self._pairwise.epochs)) if controller else None

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self._pairwise) | ({"context": asdict(self._context)} if self._context else {})

    def fit(self, sets: Sequence[TrainingSet], seed: int) -> Scorer:
        corpora = [examples_of(part) for part in sets]
        vectors = vectors_for(corpora, self._pairwise.glove)
        train = partial(train_pairwise, vectors=vectors, settings=self._pairwise, seed=seed)
        pairwise = train(corpora)
        if not self._context:
            return pairwise
        lessons = held_out_lessons(pairwise, corpora, self._context.folds, train)
        return train_context(pairwise, lessons, self._context, seed)
