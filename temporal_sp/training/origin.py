"""The model that `learn` goes on from: its trainer, and what the new model takes over."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from temporal_sp.model.model import Model, load
from temporal_sp.runtime.errors import InputError, UnavailableError
from temporal_sp.runtime.registry import imported
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.registry import SCORERS
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.trainer import Continuer

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Origin:
    model: Model
    method: str
    trainer: Continuer

    @classmethod
    def of(
        cls, start: Model | str | os.PathLike[str], method: str | None, options: Mapping[str, Any], workers: Workers
    ) -> "Origin":
        if not isinstance(start, Model | str | os.PathLike):
            raise InputError(f"start must be a Model, a name or a file, not {type(start).__name__}")
        try:
            model = start if isinstance(start, Model) else load(start)
            if not (kind := SCORERS[model.scorer.kind]).continuer:
                raise InputError(f"{model.name}: a {model.scorer.kind} model cannot be trained on; train a new one")
            continuer = imported(kind.continuer)
        except UnavailableError as error:
            if not isinstance(error.__cause__, ModuleNotFoundError):
                raise
            raise UnavailableError(f"{error}; or go on from a model that needs none, with --from sparse") from error
        methods, own = kind.methods or (model.scorer.kind,), model.settings.get("method")
        if method and method not in methods:
            raise InputError(f"the model {model.name} goes on by {' or '.join(methods)}; leave out the method {method}")
        method = method or (own if own in methods else methods[-1])
        return cls(model, method, continuer(method, options, workers, model.scorer))

    def passed_on(self, new: Model, sets: Sequence[TrainingSet]) -> Model:
        """The new profiles come first. An old one stays only if its scores are just what they were."""
        old, trained = self.model, {part.head for part in sets}
        untouched = {name for name, profile in old.profiles.items() if profile.head not in trained}
        kept = untouched - new.profiles.keys() if self.trainer.keeps_heads else set()
        if dropped := [name for name in old.profiles if name not in kept and name not in new.profiles]:
            log.info("Training has changed what these profiles rest on, so they are left out: %s", ", ".join(dropped))
        ids = {parsed.document.id for part in sets for parsed in part.dev or part.train}
        if seen := len(ids & old.training_documents):
            log.warning("%s was trained on %d of these documents, which flatters the held-out scores", old.name, seen)
        return replace(
            new,
            profiles={**new.profiles, **{name: profile for name, profile in old.profiles.items() if name in kept}},
            settings={**new.settings, "from": {"model": old.name, "settings": old.settings}},
            training_documents=new.training_documents | old.training_documents,
            tagger=old.tagger,
            event_finder=old.event_finder if self.trainer.keeps_heads else new.event_finder,
            time_finder=old.time_finder,
        )
