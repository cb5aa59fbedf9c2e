"""Where inference in training and CoDL do help: with few documents, weak features, far pairs, more rounds, more text.

Systems train on the `train` split with three seeds, tune on dev and are scored on test. Nothing is chosen from
these results. Rewrites its tables in docs/results.md.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from experiments.lab import SEEDS, Run, documents, examples, gain, scored, summary
from experiments.paper import PROFILES, SILVER_STEP, silver, tuned
from experiments.tables import publish, table
from temporal_sp.inference.profile import Profile
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.scorers.sparse.templates import PAPER_GROUPS
from temporal_sp.training.calibration import fit_temperature
from temporal_sp.training.codl import codl_rounds, student_recipe
from temporal_sp.training.perceptron import Recipe
from temporal_sp.training.sparse_training import train_sparse

# Training documents, feature groups, rounds of CoDL, and one silver document in how many.
CONDITIONS = {
    "3 documents": (3, None, 1, SILVER_STEP),
    "8 documents": (8, None, 1, SILVER_STEP),
    "the paper's features": (22, PAPER_GROUPS, 1, SILVER_STEP),
    "position and attributes only": (22, PAPER_GROUPS[:2], 1, SILVER_STEP),
    "up to 4 rounds": (22, None, 4, SILVER_STEP),
    "all of silver": (22, None, 1, 1),
}


def on_dense(scorer: SparseScorer) -> tuple[Run, Profile]:
    profile = tuned(scorer, "tbdense")
    return Run.of(scored(scorer, documents("tbdense:test"), profile), profile), profile


def dense_row(name: str) -> list[object]:
    size, groups, rounds, step = CONDITIONS[name]
    recipe, runs = Recipe(groups=groups), defaultdict(list)
    everything = examples(documents("tbdense:train"), "tbdense", recipe)
    texts = silver(PROFILES["tbdense"], groups, step)
    for seed in SEEDS:
        train = [everything[n] for n in sorted(np.random.default_rng(seed).permutation(len(everything))[:size])]
        runs["control"].append(on_dense(train_sparse(train, replace(recipe, structured=False), seed))[0])
        run, profile = on_dense(scorer := train_sparse(train, recipe, seed))
        runs["SP"].append(run)
        for result in codl_rounds(
            scorer, profile, texts, student_recipe(len(texts)), gamma=0.7, rounds=rounds, seed=seed
        ):
            scorer = result.scorer
        runs["CoDL"].append(on_dense(scorer)[0])
    figures = [summary(runs[system])["f1"] for system in ("control", "SP", "CoDL")]
    print(name, figures, flush=True)
    return [name, *figures, gain(runs["SP"], runs["control"]), gain(runs["CoDL"], runs["SP"])]


def discourse_row(name: str) -> list[object]:
    """Accuracy on the listed pairs, all of which are definite."""
    recipe, runs = Recipe(far=0), defaultdict(list)
    train = examples(documents(f"{name}:train"), name, recipe)
    for seed in SEEDS:
        for system, structured in (("control", False), ("SP", True)):
            scorer = train_sparse(train, replace(recipe, structured=structured), seed)
            profile = Profile(name, metric="accuracy")
            profile = replace(profile, temperature=fit_temperature(scored(scorer, documents(f"{name}:dev"), profile)))
            test = scored(scorer, documents(f"{name}:test"), profile)
            runs[system].append(Run.of(test, profile))
            if not structured:
                runs["AP"].append(Run.of(test, profile, ilp=False))
    labels = [link.relation for parsed in documents(f"{name}:test") for link in parsed.document.links]
    majority = round(100 * max(map(labels.count, set(labels))) / len(labels), 1)
    figures = [summary(runs[system])["f1"] for system in ("AP", "control", "SP")]
    print(name, majority, figures, flush=True)
    return [name, majority, *figures, gain(runs["control"], runs["AP"]), gain(runs["SP"], runs["control"])]


def main() -> None:
    far = table(
        ["corpus", "majority label", "AP", "AP+ILP", "SP+ILP", "ILP at prediction", "ILP in training"],
        map(discourse_row, ("tdd-man", "tdd-auto")),
    )
    publish("far-pairs", far)
    dense = table(["condition", "AP+ILP", "SP+ILP", "CoDL+ILP", "ILP in training", "CoDL"], map(dense_row, CONDITIONS))
    publish("where-it-helps", dense)


if __name__ == "__main__":
    main()
