"""What each feature group is worth, and the vague threshold's curve, by cross-validation on TimeBank-Dense.

Three folds over its train and dev documents, three seeds, AP+ILP. Each variant is calibrated on the same held-out
documents that score it, so the figures are for comparison with each other. Rewrites its tables in docs/results.md.
"""

from dataclasses import replace

from experiments.lab import SEEDS, Run, documents, examples, gain, scored, summary
from experiments.tables import publish, table
from temporal_sp.evaluation.counts import Counts
from temporal_sp.inference.profile import Profile
from temporal_sp.scorers.sparse.templates import GROUPS, PAPER_GROUPS
from temporal_sp.training.calibration import HeldOut, calibrate, sweep
from temporal_sp.training.perceptron import Recipe
from temporal_sp.training.sparse_training import train_sparse

FOLDS = 3
THRESHOLDS = (0, 0.04, 0.08, 0.1, 0.13, 0.2, 0.3, 0.4, 0.6, 1.0, 1.4)
FULL = Recipe(structured=False)
VARIANTS = {
    **{f"without {name}": replace(FULL, groups=tuple(group for group in GROUPS if group != name)) for name in GROUPS},
    "the paper's three groups": replace(FULL, groups=PAPER_GROUPS),
    "without the learnt vague score": replace(FULL, learn_vague=False),
    "without the margin": replace(FULL, margin=0.0),
}


def cross_validated(recipe: Recipe) -> tuple[list[list[HeldOut]], Profile]:
    """Each seed's held-out scores, and the profile calibrated on the first seed's."""
    corpus = sorted(
        documents("tbdense:train") + documents("tbdense:dev"), key=lambda parsed: len(parsed.document.links)
    )
    train, by_seed = examples(corpus, "tbdense", recipe), []
    for seed in SEEDS:
        by_seed.append([])
        for fold in range(FOLDS):
            scorer = train_sparse([example for n, example in enumerate(train) if n % FOLDS != fold], recipe, seed)
            by_seed[-1] += scored(scorer, corpus[fold::FOLDS], Profile("tbdense"))
    return by_seed, calibrate(by_seed[0], Profile("tbdense"))[0]


def curve(by_seed: list[list[HeldOut]], profile: Profile) -> list[Counts]:
    return sweep([document for held in by_seed for document in held], profile, THRESHOLDS)


def main() -> None:
    by_seed, profile = cross_validated(FULL)
    full = [Run.of(held, profile) for held in by_seed]
    learnt, plain = curve(by_seed, profile), curve(by_seed, replace(profile, vague_weight=0.0))
    points = zip(THRESHOLDS, learnt, plain, strict=True)
    sweep_rows = [[t, *(f"{figure:.1f}" for figure in (a.precision, a.recall, a.f1, b.f1))] for t, a, b in points]
    rows = [["everything", summary(full)["f1"], ""]]
    for name, recipe in VARIANTS.items():
        by_seed, profile = cross_validated(recipe)
        runs = [Run.of(held, profile) for held in by_seed]
        rows.append([name, summary(runs)["f1"], gain(runs, full)])
    publish("ablation", table(["variant", "F1", "difference"], rows))
    publish("thresholds", table(["threshold", "P", "R", "F1", "F1 with the paper's filter alone"], sweep_rows))


if __name__ == "__main__":
    main()
