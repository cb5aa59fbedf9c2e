"""From a model and unlabelled text to an adapted model, or to the same one where nothing is gained."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeVar

from temporal_sp.inference.profile import Profile
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.model.model import Model, load
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.workers.pool import Workers
from temporal_sp.scorers.compact.scorer import CompactScorer
from temporal_sp.scorers.registry import RECIPES
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.calibration import HeldOut, sweep
from temporal_sp.training.codl import Round, codl_rounds, student_recipe
from temporal_sp.training.learn import Corpora, corpora_of
from temporal_sp.training.lessons import Preparer, Teacher
from temporal_sp.training.new_features import NewFeatures

log = logging.getLogger(__name__)

GAMMA, ROUNDS = 0.7, 3
Item = TypeVar("Item")


@dataclass(frozen=True)
class _Candidate:
    """`update` is `none`, `new features` or `mixed`, which is the paper's. `note` is for the log."""

    scorer: SparseScorer
    round: int
    update: str
    note: str

    @classmethod
    def of(cls, result: Round) -> "_Candidate":
        changed = "" if result.changed is None else f", {result.changed:.1%} changed"
        return cls(result.scorer, result.number, "mixed", f"{result.labelled:.1%} of pairs labelled{changed}")


@checked
def codl(
    unlabeled: Corpora,
    model: Model | None = None,
    *,
    dev: Corpora | None = None,
    profile: str | None = None,
    teacher: Model | None = None,
    recipe: str | None = None,
    gamma: float | None = None,
    rounds: int = ROUNDS,
    seed: int = 0,
    date_order: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    words: Mapping[str, Words] | None = None,
) -> Model:
    """Adapt one profile of a model's sparse part, `default`'s unless given, to text whose links are unknown or ignored.

    The `recipe` `tuned` learns weights only for features that the model lacks, and keeps them only if they gain on
    held-out text. `paper`, which a `gamma` implies, mixes all the weights for up to `rounds` rounds; `gamma` is the
    share that the old ones keep. With `dev`, `tuned` tries both, and the best is returned, which may be the starting
    model. A `teacher` does the labelling in the model's place; `tuned` lets `default` teach `sparse`. `words` is for
    callers inside this package that have the texts' parses.
    """
    model = model or load()
    name, chosen = model.profile_named(profile)
    start, share = _sparse_part(model, name, chosen)
    recipe, gamma = _settings(recipe, gamma, rounds, bool(dev))
    if not (tuned := recipe == "tuned") and not dev:
        log.warning("The paper's mixing can make a good model worse, and without dev documents nothing checks it")
    if not teacher and tuned and model.name == "sparse":
        teacher = load("default")
    # An encoder does not change, so the whole model's labels serve as a teacher's.
    teacher = teacher or (None if model.scorer is start else model)
    workers, annotator = Workers(jobs, scheduler), model.annotator(date_order)
    preparer = Preparer(
        annotator, model.scorer, chosen, start.extractor, Teacher.of(teacher or model, name, chosen, tuned)
    )
    held = _dev_documents(dev, model, chosen, annotator) if dev else []
    dev_texts = {parsed.document.text for parsed in held}
    texts = [d for part in corpora_of(unlabeled, "train") for d in part if d.text not in dev_texts]

    log.info("Labelling %d documents with %s", len(texts), teacher.name if teacher else "the model itself")
    results = workers.map(preparer, [(text, (words or {}).get(text.text)) for text in texts])
    if not (prepared := [item for item in _counted(results, len(texts)) if item]):
        raise InputError("the unlabelled documents hold no pairs of events to learn from")
    documents, lessons = [document for document, _ in prepared], [lesson for _, lesson in prepared]

    first = _Candidate(start, 0, "none", "the starting model")
    candidates: Iterable[_Candidate] = [first]
    if tuned and _worth_trying(new := NewFeatures(start, chosen, lessons, share), seed, bool(held)):
        candidates = [first, _Candidate(new.scorer(), 1, "new features", "new features only")]
    if held or not tuned:
        labels = [lesson.labels for lesson in lessons]
        mixing = codl_rounds(
            start,
            chosen,
            documents,
            student_recipe(len(documents)),
            gamma=gamma,
            rounds=1 if teacher else rounds,
            seed=seed,
            workers=workers,
            first=labels,
        )
        candidates = chain(candidates, map(_Candidate.of, mixing))
    best = _best(candidates, model, chosen, held)
    if best is first:
        hint = "" if held else "; more text, or a stronger --teacher, may give one"
        log.warning("No gain was found, so the model keeps its old weights%s", hint)
    else:
        changed = ", ".join(other for other, each in model.profiles.items() if each.head == chosen.head)
        log.info("Keeping round %d (%s), which changes only these profiles: %s", best.round, best.update, changed)

    sources = {text.id for text in texts} | (teacher or model).training_documents
    trained_on = model.training_documents | (set() if best is first else sources)
    seen = sources | {parsed.document.id for parsed in held} | _also_seen(model) | _also_seen(teacher or model)
    record = {
        "profile": name,
        "recipe": recipe,
        "update": best.update,
        "gamma": gamma,
        "round": best.round,
        "documents": len(documents),
        "also_seen": sorted(seen - trained_on),
        "seed": seed,
        "teacher": teacher.name if teacher else None,
    }
    return replace(
        model,
        scorer=_whole(model, best.scorer),
        profiles={name: chosen, **model.profiles},
        settings={**model.settings, "codl": record},
        training_documents=trained_on,
        name="unsaved",
    )


def _settings(recipe: str | None, gamma: float | None, rounds: int, dev: bool) -> tuple[str, float]:
    recipe = recipe or ("tuned" if gamma is None else "paper")
    if recipe not in RECIPES:
        raise InputError(f"no recipe is called {recipe!r}; choose from {', '.join(RECIPES)}")
    if recipe == "tuned" and gamma is not None and not dev:
        raise InputError("without dev documents the recipe tuned mixes no weights; leave out gamma, or the recipe")
    gamma = GAMMA if gamma is None else gamma
    if not 0 <= gamma <= 1 or rounds < 1:
        raise InputError("gamma must lie between 0 and 1, and rounds must be at least 1")
    return recipe, gamma


def _sparse_part(model: Model, name: str, profile: Profile) -> tuple[SparseScorer, float]:
    """With the weight that its scores have in the whole model's."""
    scorer = model.scorer
    if isinstance(scorer, SparseScorer):
        return scorer, 1.0
    if not isinstance(scorer, CompactScorer) or not scorer.sparse:
        raise InputError(f"CoDL adapts sparse models, and {model.name} is neural; give it as the teacher instead")
    shares = {head: mix.sparse for head, mix in scorer.mixes.items() if mix.sparse}
    if profile.head not in shares:
        movable = ", ".join(other for other, each in model.profiles.items() if each.head in shares) or "none"
        raise InputError(
            f"CoDL adapts the sparse part of {model.name}, which the profile {name} does not use; these do: {movable}"
        )
    return scorer.sparse, shares[profile.head]


def _whole(model: Model, sparse: SparseScorer) -> Scorer:
    return replace(model.scorer, sparse=sparse) if isinstance(model.scorer, CompactScorer) else sparse


def _also_seen(model: Model) -> set[str]:
    """The documents that decided what an earlier run kept, but that no weight was learnt from."""
    return set(model.settings.get("codl", {}).get("also_seen", ()))


def _dev_documents(dev: Corpora, model: Model, profile: Profile, annotator: Annotator) -> list[Parsed]:
    held = [replace(annotator, find=False)(d) for part in corpora_of(dev, "dev") for d in part]
    if not any(parsed.document.links and parsed.document.scheme == profile.scheme for parsed in held):
        raise InputError(f"the dev documents have no {profile.scheme} links to score the rounds by")
    if seen := sum(parsed.document.id in model.training_documents for parsed in held):
        log.warning("%d dev documents were among the model's training documents, which favours round 0", seen)
    return held


def _worth_trying(new: NewFeatures, seed: int, dev: bool) -> bool:
    """Dev documents are the better judge, where there are any."""
    if dev:
        return True
    before, after, gained = new.agreement(seed)
    verdict = "" if gained else ", which is too little or could be chance"
    log.info("On held-out text, agreement with those labels goes from %.1f%% to %.1f%%%s", before, after, verdict)
    return gained


def _best(candidates: Iterable[_Candidate], model: Model, profile: Profile, held: Sequence[Parsed]) -> _Candidate:
    """The first with the best dev score, or with no dev documents the last."""

    def rank(candidate: _Candidate) -> float:
        if not held:
            log.info("round %d: %s", candidate.round, candidate.note)
            return candidate.round
        scorer = _whole(model, candidate.scorer)
        documents = [HeldOut.of(scorer, parsed, profile) for parsed in held]
        score = sweep(documents, profile, [profile.vague_threshold])[0].f1
        log.info("round %d: %s; dev %s %.1f", candidate.round, candidate.note, profile.metric, score)
        return score

    return max(candidates, key=rank)


def _counted(items: Iterable[Item], total: int) -> Iterator[Item]:
    for count, item in enumerate(items, 1):
        if count % 250 == 0:
            log.info("%d of %d", count, total)
        yield item
