"""Which mentions are one event, across the documents of ECB+, with gold mentions.

    python -m experiments.coreference fit      the weights of reasoning/timeline/matching.py, from the training topics
    python -m experiments.coreference dev      the scores on the dev topics
    python -m experiments.coreference test     those on the test topics, for docs/results.md

All of a split's documents go into one timeline, with their whole text and no word of their topics. Only the checked
sentences' mentions are given and scored, singletons included.
"""

import argparse
import logging
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.linear_model import LogisticRegression

import temporal_sp as tsp
from experiments.parses import parsed
from experiments.tables import publish, table
from temporal_sp.corpora.layouts.ecbplus import ecbplus_document
from temporal_sp.corpora.named import record_paths
from temporal_sp.corpora.registry import CORPORA
from temporal_sp.formats.source import File, ReadOptions
from temporal_sp.reasoning.timeline.accounts import accounts_of
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.matching import Likeness, compared

Place = tuple[str, int, int]
Clusters = Mapping[Place, Hashable]


def predicted(split: str, model: tsp.Model) -> Iterator[tuple[tsp.Document, tsp.Document]]:
    """Each gold document, and the prediction from its mentions alone."""
    for path in record_paths(CORPORA["ecbplus"], split):
        gold = ecbplus_document(File(str(path), PurePath(path.stem), ReadOptions(), path), whole=True)
        if gold.events:
            bare = replace(gold, events=tuple(replace(event, cluster="") for event in gold.events))
            yield gold, model.predict(bare, profile="timeline", words=parsed(bare).words)


def by_place(documents: list[tsp.Document], attribute: str) -> dict[Place, str]:
    return {(d.id, event.start, event.end): getattr(event, attribute) for d in documents for event in d.events}


def scores(gold: Clusters, system: Clusters) -> list[float]:
    """Pairwise precision and recall; the F1 of MUC, B³ and CEAF-e; and their mean, CoNLL F1."""
    golds, systems = (Counter(side[place] for place in gold) for side in (gold, system))
    shared = Counter((gold[place], system[place]) for place in gold)

    def f1(precision: float, recall: float) -> float:
        return 200 * precision * recall / (precision + recall)

    links = len(gold) - len(shared)
    muc = f1(links / (len(gold) - len(systems)), links / (len(gold) - len(golds)))
    cubed = f1(
        *(
            sum(n * n / sizes[key[side]] for key, n in shared.items()) / len(gold)
            for side, sizes in ((1, systems), (0, golds))
        )
    )
    rows, columns = ({key: number for number, key in enumerate(sizes)} for sizes in (golds, systems))
    similarity = np.zeros((len(rows), len(columns)))
    for (ours, theirs), n in shared.items():
        similarity[rows[ours], columns[theirs]] = 2 * n / (golds[ours] + systems[theirs])
    best = similarity[linear_sum_assignment(similarity, maximize=True)].sum()
    ceaf = f1(best / len(systems), best / len(golds))
    right, said, true = (sum(n * (n - 1) for n in sizes.values()) for sizes in (shared, systems, golds))
    return [100 * right / said, 100 * right / true, muc, cubed, ceaf, (muc + cubed + ceaf) / 3]


def report(golds: list[tsp.Document], documents: list[tsp.Document]) -> str:
    gold, lemmas = by_place(golds, "cluster"), by_place(documents, "lemma")
    entries = build_timeline([(document.id, document) for document in documents]).entries
    systems: dict[str, Clusters] = {
        "same lemma": lemmas,
        "same lemma, within gold's subtopics": {
            p: (lemma, p[0].split("_")[0], "plus" in p[0]) for p, lemma in lemmas.items()
        },
        "`tsp timeline`": {(m.document, m.start, m.end): entry.id for entry in entries for m in entry.mentions},
    }
    rows = [[name, *(f"{score:.1f}" for score in scores(gold, system))] for name, system in systems.items()]
    return table(["system", "pairs P", "pairs R", "MUC", "B³", "CEAF-e", "CoNLL F1"], rows)


def fit(golds: list[tsp.Document], documents: list[tsp.Document]) -> Likeness:
    gold, accounts = by_place(golds, "cluster"), [a for document in documents for a in accounts_of(document)[0]]
    clusters = [{gold[m.document, m.start, m.end] for m in account.mentions} for account in accounts]
    rows = list(compared(documents, accounts))
    same = [bool(clusters[a] & clusters[b]) for a, b, _ in rows]
    learner = LogisticRegression(C=1.0, fit_intercept=False, max_iter=1000).fit([row[2] for row in rows], same)
    return Likeness(*learner.coef_[0].round(1).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["fit", "dev", "test"])
    task = parser.parse_args().task
    logging.getLogger("temporal_sp").setLevel(logging.ERROR)
    golds, documents = map(list, zip(*predicted("train" if task == "fit" else task, tsp.load()), strict=True))
    if task == "test":
        publish("coreference", report(golds, documents))
    else:
        print(fit(golds, documents) if task == "fit" else report(golds, documents))


if __name__ == "__main__":
    main()
