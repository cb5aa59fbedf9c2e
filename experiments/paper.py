"""Ning, Feng and Roth's comparison, rerun: AP, AP+ILP, SP+ILP and CoDL+ILP, with and without the KL filter.

Each system is trained on one corpus (TimeBank-Dense or TempEval-3) with three seeds, tuned on its dev split, and
scored by exact awareness on its test split. Every link is the system's own. Rewrites its tables and its plot in
docs/results.md.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import matplotlib.pyplot as plt

from experiments.lab import SEEDS, Run, documents, examples, gain, scored, summary, unfiltered
from experiments.parses import parsed
from experiments.tables import RESULTS, publish, table
from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.inference.profile import Profile
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.calibration import SOLVER, calibrate, sweep
from temporal_sp.training.codl import Unlabelled, codl_rounds, student_recipe
from temporal_sp.training.perceptron import Recipe
from temporal_sp.training.sparse_training import Labelled, extractor_for, train_sparse
from temporal_sp.training.trainer import SPARSE_RECIPES

PROFILES = {"tbdense": Profile("tbdense"), "te3": Profile("te3", window=0)}
# Name: corpus, and which pairs are given.
TASKS = {
    "TimeBank-Dense": ("tbdense", None),
    "platinum, Task C": ("te3", None),
    "platinum, annotated pairs": ("te3", "annotated"),
    "platinum, closure's pairs": ("te3", "closure"),
}
# The paper's F1 under the official scorer. Its Dense and Task C rows include links from CAEVO and ClearTK.
PUBLISHED = {
    "TimeBank-Dense": {"SP+ILP": 47.0, "CoDL+ILP": 48.5},
    "platinum, Task C": {"AP": 36.1, "AP+ILP": 35.3, "SP+ILP": 37.7, "CoDL+ILP": 40.3},
    "platinum, annotated pairs": {},
    "platinum, closure's pairs": {"SP+ILP": 67.2},
}
SYSTEMS = ("AP", "AP+ILP", "control", "SP+ILP", "CoDL+ILP")
PAPER_THRESHOLDS = (0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4)
PAPER_GAMMA = {"tbdense": 0.7, "te3": 0.4}
SILVER_STEP = 8

# By settings, task, system and whether the filter is on.
Results = dict[tuple[str, str, str, bool], list[Run]]


@cache
def training_examples(corpus: str, recipe: Recipe) -> list[Labelled]:
    return examples(documents(f"{corpus}:train"), corpus, recipe)


@cache
def silver(profile: Profile, groups: tuple[str, ...] | None, step: int = SILVER_STEP) -> list[Unlabelled]:
    """Every so many silver documents, with their events and times but not their links."""
    extractor = extractor_for(Recipe(groups=groups))
    texts = (parsed(source.load()) for source in list(corpus_sources("silver"))[::step])
    return [Unlabelled.of(text, profile, extractor) for text in texts if len(text.document.events) > 1]


def tuned(scorer: SparseScorer, corpus: str, paper: bool = False, ilp: bool = True) -> Profile:
    """The paper has no temperature, so under its settings only the threshold is chosen."""
    profile, solver = PROFILES[corpus], SOLVER if ilp else None
    dev = scored(scorer, documents(f"{corpus}:dev"), profile, paper=paper)
    if not paper:
        return calibrate(dev, profile, solver)[0]
    scores = [counts.f1 for counts in sweep(dev, profile, PAPER_THRESHOLDS, solver)]
    return replace(profile, vague_threshold=PAPER_THRESHOLDS[scores.index(max(scores))])


def systems(corpus: str, settings: str, seed: int) -> Iterator[tuple[str, SparseScorer, Profile]]:
    """The control is SP+ILP with no ILP in training. Under our settings that is AP+ILP itself."""
    paper, recipes = settings == "paper", SPARSE_RECIPES[settings]

    def trained(recipe: Recipe) -> tuple[SparseScorer, Profile]:
        scorer = train_sparse(training_examples(corpus, replace(recipe, structured=False)), recipe, seed)
        return scorer, tuned(scorer, corpus, paper)

    local, structured = trained(recipes["ap"]), trained(recipes["ibt"])
    yield "AP", local[0], tuned(local[0], corpus, paper, ilp=False)
    yield "AP+ILP", *local
    yield "control", *(trained(replace(recipes["ibt"], structured=False)) if paper else local)
    yield "SP+ILP", *structured
    # The paper's CoDL starts from the local model and learns locally, for ten passes.
    scorer, profile = local if paper else structured
    texts = silver(PROFILES[corpus], recipes["ap"].groups)
    recipe = replace(recipes["ap"], epochs=10) if paper else student_recipe(len(texts))
    for result in codl_rounds(
        scorer, profile, texts, recipe, gamma=PAPER_GAMMA[corpus] if paper else 0.7, rounds=1, seed=seed
    ):
        scorer = result.scorer
    yield "CoDL+ILP", scorer, tuned(scorer, corpus, paper)


def run_all() -> Results:
    results: Results = defaultdict(list)
    for settings in ("tuned", "paper"):
        for corpus in PROFILES:
            for seed in SEEDS:
                for system, scorer, profile in systems(corpus, settings, seed):
                    for task, given in ((task, given) for task, (source, given) in TASKS.items() if source == corpus):
                        test = scored(scorer, documents(f"{corpus}:test"), profile, given, settings == "paper")
                        for filtered in (False,) if given else (False, True):
                            run = Run.of(test, profile if filtered else unfiltered(profile), ilp=system != "AP")
                            results[settings, task, system, filtered].append(run)
                print(f"{settings} settings, {corpus}, seed {seed}: done", flush=True)
    return results


def cell(runs: list[Run] | None) -> str:
    if not runs:
        return ""
    figures = summary(runs)
    low, high = figures["interval"]
    return f"{figures['f1']} ({low:.0f}–{high:.0f}), {figures['contradictory']:g}"


def report(results: Results) -> str:
    text = ""
    for task, (_, given) in TASKS.items():
        filters = (False,) if given else (False, True)
        columns = [(settings, filtered) for settings in ("paper", "tuned") for filtered in filters]
        names = [f"{settings}{', filter' * filtered}" for settings, filtered in columns]
        rows = [
            [system, PUBLISHED[task].get(system, ""), *(cell(results[s, task, system, f]) for s, f in columns)]
            for system in SYSTEMS
        ]
        for better, baseline in (("AP+ILP", "AP"), ("SP+ILP", "control"), ("CoDL+ILP", "SP+ILP")):
            gains = (gain(results[s, task, better, f], results[s, task, baseline, f]) for s, f in columns)
            rows.append([f"{better} − {baseline}", "", *gains])
        text += f"\n### {task}\n\n" + table(["system", "published", *names], rows)
        if not given:
            effect = gain(results["tuned", task, "SP+ILP", True], results["tuned", task, "SP+ILP", False])
            text += f"\nThe filter's effect on tuned SP+ILP: {effect}.\n"
    return text


def plot(results: Results) -> None:
    figure, panels = plt.subplots(1, len(TASKS), figsize=(13, 3.6), sharey=True, layout="constrained")
    for panel, (task, (_, given)) in zip(panels, TASKS.items(), strict=True):
        for offset, settings in ((-0.13, "paper"), (0.13, "tuned")):
            figures = [summary(results[settings, task, system, not given]) for system in SYSTEMS]
            errors = [[abs(row["f1"] - row["interval"][end]) for row in figures] for end in (0, 1)]
            places = [place + offset for place in range(len(SYSTEMS))]
            panel.errorbar([row["f1"] for row in figures], places, xerr=errors, fmt="o", label=f"{settings} settings")
        marks = PUBLISHED[task]
        panel.plot(list(marks.values()), list(map(SYSTEMS.index, marks)), "k*", markersize=10, label="published")
        panel.set(title=task, xlabel="awareness F1", yticks=range(len(SYSTEMS)), yticklabels=SYSTEMS)
        panel.grid(axis="x", alpha=0.3)
    panels[0].invert_yaxis()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(RESULTS.with_name("paper.png"), dpi=110)


def main() -> None:
    results = run_all()
    publish("paper", report(results))
    plot(results)


if __name__ == "__main__":
    main()
