"""From corpora to a calibrated model."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from temporal_sp.corpora.corpus import Corpus, corpus, family_of
from temporal_sp.document.records import Document
from temporal_sp.document.soundness import require_document, require_spans
from temporal_sp.graph.schemes import INTERVAL, Scheme, scheme_of
from temporal_sp.inference.profile import Profile
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed
from temporal_sp.model.model import Model
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import imported
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.registry import trainer_of
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.training.calibration import HeldOut, calibrate
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.origin import Origin
from temporal_sp.training.profiles import profile_choices
from temporal_sp.training.trainer import Finishing, Trainer

log = logging.getLogger(__name__)

_PARTS = 5

Name = str | os.PathLike[str]
Corpora = Name | Iterable[Document] | Iterable[Name | Corpus]
# A scorer, and the documents that it was not trained on.
Trial = tuple[Scorer, Sequence[TrainingSet]]


@checked
def learn(
    train: Corpora = "sample",
    *,
    method: str | None = None,
    start: Model | Name | None = None,
    dev: Corpora | None = None,
    seed: int = 0,
    folds: int = 0,
    events: bool = False,
    spacy_model: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    **options: Any,
) -> Model:
    """Train on one corpus or several; each gets an output head and profiles of its own.

    A corpus is a name, a path, or documents. Temperatures and vague thresholds are chosen on `dev`, or on a fifth of
    the training documents where there is none, or with `folds` by cross-validation as well. With `events`, the model
    also gets an event tagger of its own. `options` are those of the method, which is `ibt` unless given. With `start`,
    training goes on from that model, by its method.
    """
    if seed is not None and seed < 0:
        raise InputError(f"the seed cannot be negative, as {seed} is")
    workers = Workers(jobs, scheduler)
    origin = None if start is None else Origin.of(start, method, options, workers)
    method = origin.method if origin else method or "ibt"
    trainer: Trainer = origin.trainer if origin else imported(trainer_of(method))(method, options, workers)
    annotator = origin.model.annotator(find=False) if origin else Annotator(find=False)
    annotator = replace(annotator, spacy_model=spacy_model or annotator.spacy_model, scorer=None)
    corpora = corpora_of(train, "train")
    sets = training_sets(corpora, corpora_of(dev or (), "dev"), annotator, workers)
    model = fit(trainer, sets, seed, folds)
    if origin:
        model = origin.passed_on(model, sets)
    if events:
        from temporal_sp.training.tagger import train_tagger

        log.info("Training the event tagger")
        documents = {parsed.document.text: parsed for part in sets for parsed in part.train}
        model = replace(model, tagger=train_tagger(list(documents.values()), seed))
    settings = {"method": method, "train": [part.name for part in corpora], **model.settings}
    return replace(model, settings=settings, spacy_model=annotator.spacy_model)


def corpora_of(given: Corpora, split: str) -> list[Corpus]:
    """A bare name means that split of the corpus."""
    items = [given] if isinstance(given, str | os.PathLike | Corpus | Document) else list(given)
    loose = tuple(item for item in items if isinstance(item, Document))
    for document in loose:
        require_document(document, "training")
        require_spans(document)
    corpora = [Corpus("documents", "custom", loose)] if loose else []
    for item in items:
        if isinstance(item, Corpus):
            corpora.append(item)
        elif isinstance(item, str | os.PathLike):
            corpora.append(corpus(f"{item}:{split}" if family_of(item) and ":" not in str(item) else item))
        elif not isinstance(item, Document):
            raise InputError(f"a corpus is a name, a path or documents, not {type(item).__name__}")
    return corpora


def training_sets(
    train: Sequence[Corpus], dev: Sequence[Corpus], annotator: Annotator, workers: Workers
) -> list[TrainingSet]:
    """Parse the corpora, each text once, and group them by head. A dev document is never trained on."""
    held = {document.text for part in dev for document in part}
    heads: dict[tuple[str, str | Scheme], tuple[list[Document], list[Document]]] = {}
    for part in train:
        usable = [document for document in part if document.links and document.text not in held]
        if overlap := sum(document.text in held for document in part):
            log.warning("%s: %d documents are also in dev, and are left out of training", part.name, overlap)
        if unlinked := sum(not document.links for document in part):
            log.warning("%s: %d of %d documents have no links to learn from", part.name, unlinked, len(part))
        for document in usable:
            heads.setdefault((part.family, document.scheme), ([], []))[0].append(document)
    if not heads and any(document.links for part in train for document in part):
        raise InputError("every training document is also in dev; leave out --dev to have some held out")
    if not heads:
        raise InputError("no training document has links; give TimeML with TLINKs or a pair list, or use `tsp codl`")
    for part in dev:
        for document in filter(lambda document: document.links, part):
            fitting = [
                key for key in ((part.family, document.scheme), *heads) if key in heads and key[1] == document.scheme
            ]
            if not fitting:
                raise InputError(f"{part.name}: has {document.scheme} labels, and no training corpus does")
            heads[fitting[0]][1].append(document)

    texts = {document.text: document for both in heads.values() for part in both for document in part}
    log.info("Parsing %d documents", len(texts))
    words = {parsed.document.text: parsed.words for parsed in workers.map(annotator, texts.values())}
    sets = []
    for (family, scheme), both in heads.items():
        head = family if family != "custom" or scheme == INTERVAL.name else f"{family}-{scheme}"
        parsed = ([annotator(document, words[document.text]) for document in part] for part in both)
        sets.append(TrainingSet(head, scheme_of(scheme), *parsed))
    return sets


def fit(trainer: Trainer, sets: Sequence[TrainingSet], seed: int, folds: int = 0) -> Model:
    """Train, then calibrate every profile on documents that the scorer at hand had not seen."""
    if folds == 1 or folds < 0:
        raise InputError("cross-validation needs at least 2 folds")
    lacking = [part for part in sets if folds or not part.dev]
    trials: list[Trial] = []
    for number, held in enumerate(_parts(lacking, folds or _PARTS, seed)[: folds or 1], 1):
        if rest := _without(sets, held):
            log.info(
                "Training with %d documents held out%s", len(held), f" (fold {number} of {folds})" if folds else ""
            )
            trials.append((trainer.fit(rest, seed), rest))
    if trials and not trainer.refits and not folds:
        scorer, sets = trials[0]
    else:
        log.info("Training on all %d documents", len({id(parsed.words) for part in sets for parsed in part.train}))
        scorer = trainer.fit(sets, seed)
        given = {id(parsed) for part in sets for parsed in part.dev}
        trials = [(s, [replace(p, dev=[d for d in p.dev if id(d) not in given]) for p in rest]) for s, rest in trials]
        trials.append((scorer, sets))
    finishing = getattr(trainer, "finishing", Finishing)(sets)
    profiles, scores = tuned_profiles(profile_choices(finishing.calibrated), trials)
    trained_on = frozenset(parsed.document.id for part in sets for parsed in part.train)
    settings = {"seed": seed, "folds": folds, **trainer.settings, "held_out": scores}
    return Model(scorer, {**profiles, **finishing.profiles}, settings, trained_on, event_finder=finishing.event_finder)


def tuned_profiles(
    choices: Mapping[str, Sequence[Profile]], trials: Sequence[Trial]
) -> tuple[dict[str, Profile], dict[str, float]]:
    """For each name, the candidate rule that scores best once calibrated, and that score."""
    profiles, scores = {}, {}
    for name, rules in choices.items():
        unseen = [(s, parsed) for s, sets in trials for p in sets if p.head == rules[0].head for parsed in p.dev]
        if not unseen:
            log.warning("profile %s: too few documents to hold any out, so it has no vague filter", name)
            profiles[name] = rules[-1]
            continue
        results = [calibrate([HeldOut.of(scorer, parsed, rule) for scorer, parsed in unseen], rule) for rule in rules]
        profile, counts = max(results, key=lambda result: result[1].f1)
        profiles[name], scores[name] = profile, round(counts.f1, 1)
        log.info(
            "profile %s: temperature %g, vague threshold %g, %s %.1f on %d held-out documents",
            *(name, profile.temperature, profile.vague_threshold, profile.metric, counts.f1, len(unseen)),
        )
    return profiles, scores


def _parts(sets: Sequence[TrainingSet], count: int, seed: int) -> list[set[str]]:
    """The texts dealt into parts, so that each set is spread evenly and a text that two sets share is in one part."""
    random, part_of = np.random.default_rng(seed), dict[str, int]()
    for part in sorted(sets, key=lambda part: len(part.train)):
        texts = [text for text in dict.fromkeys(parsed.document.text for parsed in part.train) if text not in part_of]
        part_of |= {texts[position]: number % count for number, position in enumerate(random.permutation(len(texts)))}
    return [{text for text, part in part_of.items() if part == number} for number in range(count)]


def _without(sets: Sequence[TrainingSet], held: set[str]) -> list[TrainingSet] | None:
    """The sets with the held texts moved to dev, or None if that moves nothing or leaves a head untrained."""

    def those(documents: Sequence[Parsed], inside: bool) -> list[Parsed]:
        return [parsed for parsed in documents if (parsed.document.text in held) == inside]

    rest = [replace(part, train=those(part.train, False), dev=[*part.dev, *those(part.train, True)]) for part in sets]
    return rest if held and all(part.train for part in rest) else None
