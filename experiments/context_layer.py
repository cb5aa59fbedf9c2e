"""A learnt memory, hard constraints, or both? Meng and Rumshisky's comparisons on tbdense:test, with the ILP added.

python -m experiments.context_layer            three seeds of `--method gcl` and its variants
python -m experiments.context_layer authors    one run of the authors' recipe, on train and dev together
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

import temporal_sp as tsp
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
    with_labels,
)
from experiments.lab import SEEDS, documents
from experiments.tables import publish, table
from temporal_sp.evaluation.report import Score
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.language.parsing import Parsed
from temporal_sp.scorers.neural.gcl import Variant
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.learn import tuned_profiles
from temporal_sp.training.neural.gcl_training import ContextSettings, held_out_lessons, lessons_of, train_context
from temporal_sp.training.neural.pairwise_training import PairwiseSettings
from temporal_sp.training.profiles import profile_choices

PAIRWISE, GCL, LAYERS, PAPERS = "`pairwise`", "`gcl`", "two more layers", "memory on training outputs"
LIKELIEST, NO_ILP, ILP = "likeliest", "`--no-ilp`", "ILP"
STAGES = {PAPERS: IN_SAMPLE, LAYERS: NO_MEMORY, GCL: ContextSettings()}
COMPARISONS = [
    *(((GCL, how), (PAIRWISE, how)) for how in (LIKELIEST, NO_ILP, ILP)),
    ((GCL, NO_ILP), (LAYERS, NO_ILP)),
    ((PAPERS, NO_ILP), (PAIRWISE, NO_ILP)),
    *(((name, ILP), (name, NO_ILP)) for name in (PAIRWISE, GCL)),
]
AUTHORS_PAIRWISE = PairwiseSettings(
    units=128,
    hidden=(512, 256),
    epochs=50,
    rate=1e-3,
    half_life=10,
    tune=True,
    tags=False,
    word_dropout=0.0,
    cues=False,
    average=False,
    both_ways=False,
)
AUTHORS_CONTEXT = ContextSettings(Variant("lstm", "hidden", 50, 128), folds=0, epochs=10, rate=1e-3, chunks=(100,))


class Measured(NamedTuple):
    accuracy: Score
    awareness: Score


class Remembering:
    """Scores each document once, however many ways it is decoded."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.known = scorer, {}

    def scores(self, parsed: Parsed, pairs: np.ndarray, head: str) -> np.ndarray:
        key = parsed.document.id, pairs.tobytes()
        if key not in self.known:
            self.known[key] = self.scorer.scores(parsed, pairs, head)
        return self.known[key]


def scorers(seed: int) -> Iterator[tuple[str, Scorer]]:
    """What `tsp learn` gives, except that the second stages share their pairwise models."""
    corpora = [examples("tbdense:train")]
    below = pairwise(corpora, seed)
    yield PAIRWISE, below

    def trained(stage: ContextSettings) -> Scorer:
        if stage.folds:
            lessons = held_out_lessons(below, corpora, stage.folds, partial(pairwise, seed=seed))
        else:
            lessons = lessons_of(below, corpora)
        return train_context(below, lessons, stage, seed)

    for name, stage in STAGES.items():
        yield name, kept("context", (PairwiseSettings(), stage, seed), partial(trained, stage))


def unfiltered(answers: Sequence[tsp.Document]) -> Measured:
    return Measured(*(score_of(documents("tbdense:test"), answers, metric) for metric in Measured._fields))


def decoded(scorer: Scorer, decodings: Sequence[str]) -> dict[str, Measured]:
    gold, scorer = documents("tbdense:test"), Remembering(scorer)
    sets = [TrainingSet(HEAD, INTERVAL, documents("tbdense:train"), documents("tbdense:dev"))]
    model = tsp.Model(scorer, tuned_profiles(profile_choices(sets), [(scorer, sets)])[0], {})

    def measured(how: str) -> Measured:
        if how == LIKELIEST:
            return unfiltered([likeliest(scorer, parsed) for parsed in gold])
        labels, links = (
            [model.predict(parsed.document, profile=profile, ilp=how == ILP, words=parsed.words) for parsed in gold]
            for profile in ("dense-labels", "dense")
        )
        return Measured(score_of(gold, labels), score_of(gold, links, "awareness"))

    return {how: measured(how) for how in decodings}


def publish_rows(name: str, runs: dict[tuple[str, str], list[Measured]]) -> None:
    rows = []
    for key, found in runs.items():
        accuracy, awareness = zip(*found, strict=True)
        types = [score.to_json()["breakdown"]["pair_type"] for score in accuracy]
        by_seed = f" ({', '.join(f'{score.f1:.1f}' for score in accuracy)})" * (len(found) > 1)
        by_type = [f"{np.mean([part[kind]['f1'] for part in types]):.1f}" for kind in types[0]]
        contradictory = ", ".join(str(len(score.contradictory)) for score in accuracy)
        rows.append([*key, mean_f1(accuracy) + by_seed, *by_type, mean_f1(awareness), contradictory])
    publish(name, table(["scorer", "decoding", "accuracy", *types[0], "awareness", "contradictory"], rows), PAGE)


def ours() -> None:
    runs, gold = defaultdict(list), documents("tbdense:test")
    for seed in SEEDS:
        for name, scorer in scorers(seed):
            decodings = (LIKELIEST, NO_ILP, ILP) if name in (PAIRWISE, GCL) else (NO_ILP,)
            for how, found in kept(
                "test", (PairwiseSettings(), STAGES.get(name), seed), partial(decoded, scorer, decodings)
            ).items():
                runs[name, how].append(found)
                print(seed, name, how, f"{found.accuracy.f1:.1f}", flush=True)
    runs["every pair vague", ""] = [unfiltered([with_labels(parsed, INTERVAL.vague) for parsed in gold])]
    runs["the order of the text", ""] = [unfiltered(list(map(text_order, gold)))]
    publish_rows("test", runs)
    rows = []
    for first, second in COMPARISONS:
        metrics = zip(zip(*runs[first], strict=True), zip(*runs[second], strict=True), strict=True)
        rows.append([", ".join(first), ", ".join(second), *(change(*both) for both in metrics)])
    publish("differences", table(["this", "against", *Measured._fields], rows), PAGE)


def authors() -> None:
    corpora = [examples("tbdense:train", "tbdense:dev")]
    below = pairwise(corpora, 0, AUTHORS_PAIRWISE)
    above = kept(
        "authors",
        (AUTHORS_PAIRWISE, AUTHORS_CONTEXT),
        lambda: train_context(below, lessons_of(below, corpora), AUTHORS_CONTEXT, 0),
    )
    runs = {
        (name, LIKELIEST): [unfiltered([likeliest(scorer, parsed) for parsed in documents("tbdense:test")])]
        for name, scorer in (("pairwise, on train and dev", below), ("with the memory", above))
    }
    publish_rows("authors", runs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recipe", nargs="?", choices=["ours", "authors"], default="ours")
    {"ours": ours, "authors": authors}[parser.parse_args().recipe]()
