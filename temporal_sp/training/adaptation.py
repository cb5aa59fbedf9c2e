"""From a model and unlabelled text to an adapted model."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from temporal_sp.document.records import Document
from temporal_sp.graph.schemes import scheme_of
from temporal_sp.inference.profile import Profile
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed
from temporal_sp.model.model import Model, load
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.arrays import Ints
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.failures import Failure, attempt
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.compact.scorer import CompactScorer
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.scorers.sparse.extraction import Extractor
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.calibration import HeldOut, sweep
from temporal_sp.training.codl import Unlabelled, closed_labels, codl_rounds, student_recipe
from temporal_sp.training.learn import Corpora, corpora_of

log = logging.getLogger(__name__)

GAMMA, ROUNDS = 0.7, 3
Item = TypeVar("Item")


@dataclass(frozen=True)
class _Preparer:
    """All that needs a document's parse, so that it is parsed once."""

    annotator: Annotator
    profile: Profile
    extractor: Extractor
    teacher: tuple[Scorer, Profile] | None

    def __call__(self, document: Document) -> tuple[Unlabelled, Ints | None] | None:
        result = attempt(self._prepare, replace(document, links=(), pairs=None))
        if isinstance(result, Failure):
            log.warning("%s; it is skipped", result.message(document.id))
            return None
        return result

    def _prepare(self, document: Document) -> tuple[Unlabelled, Ints | None] | None:
        parsed = self.annotator(document)
        if len(parsed.document.nodes) < 2 or not len(parsed.words):
            return None
        unlabelled = Unlabelled.of(parsed, self.profile, self.extractor)
        if self.teacher is None or not len(unlabelled.task.pairs):
            return (unlabelled, None) if len(unlabelled.task.pairs) else None
        scorer, profile = self.teacher
        return unlabelled, closed_labels(
            unlabelled.task, scorer.scores(parsed, unlabelled.task.pairs, profile.head), profile
        )


@checked
def codl(
    unlabeled: Corpora,
    model: Model | None = None,
    *,
    dev: Corpora | None = None,
    profile: str | None = None,
    teacher: Model | None = None,
    gamma: float = GAMMA,
    rounds: int = ROUNDS,
    seed: int = 0,
    date_order: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Model:
    """Adapt one profile of a model's sparse part, `default`'s unless given, to text whose links are unknown or ignored.

    `gamma` is the share that the old weights keep in each round. With `dev`, the best round is returned, which may be
    the starting model; without, the last. A `teacher` does the labelling in the model's place.
    """
    model = model or load()
    name, chosen = model.profile_named(profile)
    compact = model.scorer if isinstance(model.scorer, CompactScorer) else None
    if not isinstance(start := compact.sparse if compact else model.scorer, SparseScorer):
        raise InputError(f"CoDL adapts sparse models, and {model.name} is neural; give it as the teacher instead")
    if chosen.head not in start.heads:
        raise InputError(f"CoDL adapts the sparse part of {model.name}, which the profile {name} does not use")
    # The encoder does not change, so the whole model's labels serve as a teacher's.
    teacher = teacher or (model if compact else None)

    def whole(sparse: SparseScorer) -> Scorer:
        return replace(compact, sparse=sparse) if compact else sparse

    if not 0 <= gamma <= 1 or rounds < 1:
        raise InputError("gamma must lie between 0 and 1, and rounds must be at least 1")
    workers, annotator = Workers(jobs, scheduler), model.annotator(date_order)
    held = [replace(annotator, find=False)(d) for part in corpora_of(dev or (), "dev") for d in part]
    if dev and not any(parsed.document.links and parsed.document.scheme == chosen.scheme for parsed in held):
        raise InputError(f"the dev documents have no {chosen.scheme} links to score the rounds by")
    if seen := sum(parsed.document.id in model.training_documents for parsed in held):
        log.warning("%d dev documents were among the model's training documents, which favours round 0", seen)
    dev_texts = {parsed.document.text for parsed in held}
    texts = [d for part in corpora_of(unlabeled, "train") for d in part if d.text not in dev_texts]

    log.info("Parsing %d documents", len(texts))
    preparer = _Preparer(annotator, chosen, start.extractor, _teaching(teacher, name, chosen) if teacher else None)
    prepared = [item for item in _counted(workers.map(preparer, texts), len(texts)) if item]
    if not prepared:
        raise InputError("the unlabelled documents hold no pairs of events to learn from")
    documents = [document for document, _ in prepared]
    taught = [labels for _, labels in prepared if labels is not None]

    score = partial(_dev_score, held, chosen)
    best, best_round, best_score = start, 0, score(whole(start))
    log.info("round 0: the starting model%s", _shown(best_score, chosen))
    recipe = student_recipe(len(documents))
    for result in codl_rounds(
        start, chosen, documents, recipe, gamma=gamma, rounds=rounds, seed=seed, workers=workers, taught=taught or None
    ):
        reached = score(whole(result.scorer))
        changed = "" if result.changed is None else f", {result.changed:.1%} changed"
        log.info(
            "round %d: %.1f%% of pairs labelled%s%s",
            result.number,
            100 * result.labelled,
            changed,
            _shown(reached, chosen),
        )
        if reached is None or best_score is None or reached > best_score:
            best, best_round, best_score = result.scorer, result.number, reached
    log.info("Keeping round %d", best_round)
    record = {"profile": name, "gamma": gamma, "round": best_round, "documents": len(documents), "seed": seed}
    return replace(
        model,
        scorer=whole(best),
        profiles={name: chosen, **model.profiles},
        settings={**model.settings, "codl": record | {"teacher": teacher.name if teacher else None}},
        training_documents=model.training_documents | (teacher.training_documents if teacher and best_round else set()),
        name="unsaved",
    )


def _teaching(teacher: Model, name: str, student: Profile) -> tuple[Scorer, Profile]:
    profile = teacher.profile_named(name if name in teacher.profiles else None, scheme_of(student.scheme))[1]
    if profile.scheme != student.scheme:
        raise InputError(f"the teacher gives {profile.scheme} labels, and the profile {name} needs {student.scheme}")
    return teacher.scorer, profile


def _dev_score(held: Sequence[Parsed], profile: Profile, scorer: Scorer) -> float | None:
    documents = [HeldOut.of(scorer, parsed, profile) for parsed in held]
    return sweep(documents, profile, [profile.vague_threshold])[0].f1 if documents else None


def _shown(score: float | None, profile: Profile) -> str:
    return "" if score is None else f"; dev {profile.metric} {score:.1f}"


def _counted(items: Iterable[Item], total: int) -> Iterator[Item]:
    for count, item in enumerate(items, 1):
        if count % 250 == 0:
            log.info("%d of %d", count, total)
        yield item
