"""What each part of `--method gcl` adds, by two-fold cross-validation over tbdense:train. It never reads the test set.

python -m experiments.context_choices
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from experiments.context_lab import (
    HEAD,
    IN_SAMPLE,
    NO_MEMORY,
    PAGE,
    change,
    examples,
    kept,
    likeliest,
    mean_f1,
    pairwise,
    score_of,
    text_order,
    vectors,
)
from experiments.lab import documents
from experiments.parses import parsed
from experiments.tables import publish, table
from temporal_sp.corpora.corpus import corpus
from temporal_sp.evaluation.report import Score
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.language.annotator import Annotator
from temporal_sp.scorers.neural.gcl import Variant
from temporal_sp.scorers.neural.pairwise import PairwiseScorer
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.gcl_training import ContextSettings, Lesson, folds_of, lessons_of, train_context
from temporal_sp.training.neural.pairwise_training import Examples, PairwiseSettings, examples_of, train_pairwise

SEED = 0
_SILVER_STEP = 16
_STAGES = {
    "memory, on training outputs": IN_SAMPLE,
    "two more layers, on held-out outputs": NO_MEMORY,
    "stateless memory, on held-out outputs": ContextSettings(Variant("dense")),
    "memory, on held-out outputs (`gcl`)": ContextSettings(),
}


def pretrained(halves: Sequence[Examples]) -> list[PairwiseScorer]:
    chosen = [Annotator(find=False)(d, parsed(d).words) for d in list(corpus("silver"))[::_SILVER_STEP]]
    silver = examples_of(TrainingSet("silver", INTERVAL, chosen))
    print(f"{len(silver.texts)} silver documents, {len(silver.labels)} pairs", flush=True)
    return [train_pairwise([half], vectors(), PairwiseSettings(), SEED, [silver]) for half in halves]


def answering_by_confidence(scorer: PairwiseScorer) -> PairwiseScorer:
    settings, arrays = scorer.state()
    return PairwiseScorer.from_state(settings | {"both_ways": False}, arrays)


def second_stages(halves: Sequence[Examples], models: Sequence[PairwiseScorer], stage: ContextSettings) -> list[Scorer]:
    """A half's held-out outputs are those of the other half's model."""
    found = []
    for half, own, other in zip(halves, models, reversed(models), strict=True):
        lessons, held = (lessons_of(model, [half])[HEAD] for model in (own, other if stage.folds else own))
        both = zip(lessons, held, strict=True)
        mixed = [Lesson(ours.encoded._replace(logits=theirs.encoded.logits), ours.targets) for ours, theirs in both]
        found.append(train_context(own, {HEAD: mixed}, stage, SEED))
    return found


def systems(halves: Sequence[Examples]) -> Iterator[tuple[str, Sequence[Scorer]]]:
    default = PairwiseSettings()
    models = [pairwise([half], SEED) for half in halves]
    yield "`pairwise`", models
    for name, stage in _STAGES.items():
        yield f"with {name}", kept("stages", (default, stage), lambda s=stage: second_stages(halves, models, s))
    yield "without averaging a pair and its flip", list(map(answering_by_confidence, models))
    for name, settings in (
        ("cues", replace(default, cues=False)),
        ("weight averaging", replace(default, average=False)),
    ):
        yield f"without {name}", [pairwise([half], SEED, settings) for half in halves]
    yield "with pretraining on silver", kept("silver", (default, _SILVER_STEP), lambda: pretrained(halves))


def main() -> None:
    train, dev, whole = documents("tbdense:train"), documents("tbdense:dev"), examples("tbdense:train")
    folds = folds_of([whole], 2)
    halves = [whole.only(fold) for fold in reversed(folds)]
    rows, first = [], list[list[Score]]()
    for name, models in systems(halves):
        crossed = [likeliest(models[p.document.text in folds[1]], p) for p in train]
        scores = [[score_of(train, crossed)], [score_of(dev, [likeliest(m, p) for p in dev]) for m in models]]
        changes = [change(ours, theirs) for ours, theirs in zip(scores, first, strict=True)] if first else ["", ""]
        rows.append([name, mean_f1(scores[0]), changes[0], mean_f1(scores[1]), changes[1]])
        first = first or scores
        print(*rows[-1], flush=True)
    by_text = [mean_f1([score_of(gold, list(map(text_order, gold)))]) for gold in (train, dev)]
    rows.append(["the order of the text", by_text[0], "", by_text[1], ""])
    publish("choices", table(["scorer", "other half", "change", "dev", "change"], rows), PAGE)


if __name__ == "__main__":
    main()
