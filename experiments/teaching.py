"""Does the encoder, labelling silver text, make the sparse model better? Scored on dev, never on test.

Two ways are tried. One is `tsp codl --recipe paper --teacher encoder`, which mixes weights. The other trains on gold
and the encoder's labels together. Rewrites its table in docs/results.md.
"""

import temporal_sp as tsp
from experiments.lab import Run, documents, gain, scored, summary
from experiments.tables import publish, table
from experiments.teacher import HEADS, apart, taught
from experiments.train_sparse import RECIPE, gold_examples, silver_examples
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.calibration import calibrate
from temporal_sp.training.codl import mixed, student_recipe
from temporal_sp.training.sparse_training import train_sparse

# Corpus, profile, and whether gold's pairs are given.
MEASURES = (("tbdense", "dense", None), ("te3", "te3", None), ("te3", "te3", "annotated"), ("matres", "matres", None))


def on_dev(scorer: SparseScorer) -> list[Run]:
    runs = []
    for corpus, name, given in MEASURES:
        held = scored(scorer, documents(f"{corpus}:dev"), profile := tsp.load("sparse").profiles[name], given)
        runs.append(Run.of(held, calibrate(held, profile)[0]))
    return runs


def main() -> None:
    base, labels = [example for _, example in gold_examples()] + silver_examples(), taught(RECIPE)
    start = train_sparse(base, RECIPE)
    scorers = dict.fromkeys(("γ = 0.7", "γ = 0.4"), start)
    for head in HEADS:
        own = [example for example in labels if example.head == head]
        student = train_sparse(own, student_recipe(len(own)))
        texts = [example.features for example in own]
        scorers = {name: mixed(scorer, student, head, float(name[4:]), texts) for name, scorer in scorers.items()}
    scorers["trained together"] = train_sparse(base + apart(labels), RECIPE)
    before = on_dev(start)
    rows = [["no teacher", *(summary([run])["f1"] for run in before)]]
    rows += [[name, *(gain([a], [b]) for a, b in zip(on_dev(s), before, strict=True))] for name, s in scorers.items()]
    publish("teaching", table(["model", "TimeBank-Dense", "Task C", "annotated pairs", "MATRES"], rows))


if __name__ == "__main__":
    main()
