"""A learnt memory, hard constraints, or both? Meng and Rumshisky's comparisons on TimeBank-Dense, with the ILP added.

python -m experiments.context_layer               train what .cache/ lacks, then write results/context-layer.json
python -m experiments.context_layer --split dev   the same on dev, printed only
"""

import argparse
import json
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import ttest_rel

import temporal_sp as tsp
from experiments.parses import CACHE, parsed_corpus
from temporal_sp.document.records import pair_array
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.intervals import paired_test
from temporal_sp.evaluation.report import Score
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.files import write_atomically
from temporal_sp.scorers.neural.gcl import Variant
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.learn import tuned_profiles
from temporal_sp.training.neural.gcl_training import ContextSettings, train_context
from temporal_sp.training.neural.pairwise_training import PairwiseSettings, examples_of, train_pairwise
from temporal_sp.training.profiles import profile_choices

RESULT = Path(__file__).parent / "results" / "context-layer.json"
SYSTEMS = {
    "pairwise": None,
    "gcl-lstm": Variant("lstm"),
    "two-more-layers": Variant(None),
    "gcl-dense": Variant("dense"),
    "gcl-output": Variant("lstm", "output"),
}
# The paper's rule is each pair's likeliest of six labels. The other two are the product's, with its vague filter.
DECODINGS = ("argmax", "no-ilp", "ilp")
COMPARISONS = [
    *(((name, how), ("pairwise", how)) for name in list(SYSTEMS)[1:] for how in ("argmax", "no-ilp")),
    (("gcl-lstm", "no-ilp"), ("two-more-layers", "no-ilp")),
    (("pairwise", "ilp"), ("pairwise", "no-ilp")),
    (("gcl-lstm", "ilp"), ("gcl-lstm", "no-ilp")),
    (("gcl-lstm", "ilp"), ("pairwise", "ilp")),
]


class Remembering:
    """Scores each document once, however many ways it is decoded."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.known = scorer, {}

    def scores(self, parsed: Parsed, pairs: np.ndarray, head: str) -> np.ndarray:
        key = parsed.document.id, pairs.tobytes()
        if key not in self.known:
            self.known[key] = self.scorer.scores(parsed, pairs, head)
        return self.known[key]


def trained(name: str, seed: int, training: TrainingSet) -> tsp.Model:
    """What `tsp learn` gives, except that a seed's second stages share one pairwise model."""
    path = CACHE / "context" / f"{name}-{seed}.tsp"
    if not path.exists():
        below = SYSTEMS[name] and trained("pairwise", seed, training).scorer
        start, corpora = time.process_time(), [examples_of(training)]
        if below:
            scorer = train_context(below, corpora, ContextSettings(SYSTEMS[name]), seed)
        else:
            scorer = train_pairwise(corpora, PairwiseSettings(), seed)
        settings = {"method": scorer.kind, "seed": seed, "cpu_seconds": round(time.process_time() - start)}
        profiles, held_out = tuned_profiles(profile_choices([training]), [(Remembering(scorer), [training])])
        tsp.Model(scorer, profiles, settings | {"held_out": held_out}).save(path)
        print(name, settings, held_out, flush=True)
    return tsp.load(path)


def likeliest(model: tsp.Model, parsed: Parsed) -> tsp.Document:
    pairs = pair_array(parsed.document, parsed.document.pairs)
    scores, nodes = model.scorer.scores(parsed, pairs, "tbdense"), parsed.document.nodes
    vague = scores[:, -1] + np.logaddexp.reduce(scores[:, :-1], axis=1)
    labels = np.column_stack([scores[:, :-1], vague]).argmax(axis=1)
    links = (tsp.Link(nodes[i].id, nodes[j].id, INTERVAL.labels[n]) for (i, j), n in zip(pairs, labels, strict=True))
    return replace(parsed.document, links=tuple(links))


def measured(model: tsp.Model, gold: Sequence[Parsed], how: str) -> dict[str, Score]:
    scores = {}
    for metric, profile in (("accuracy", "dense-labels"), ("awareness", "dense")):
        answers = [
            likeliest(model, parsed)
            if how == "argmax"
            else model.predict(parsed.document, profile=profile, ilp=how == "ilp", words=parsed.words)
            for parsed in gold
        ]
        scores[metric] = tsp.evaluate([parsed.document for parsed in gold], answers, metric)
    return scores


def summary(runs: Sequence[dict[str, Score]]) -> dict[str, object]:
    def mean(values: Sequence[float]) -> float:
        return round(float(np.mean(values)), 1)

    types = [run["accuracy"].to_json()["breakdown"]["pair_type"] for run in runs]
    return {
        "accuracy": mean([run["accuracy"].f1 for run in runs]),
        "accuracy_by_seed": [round(run["accuracy"].f1, 1) for run in runs],
        "accuracy_by_pair_type": {name: mean([part[name]["f1"] for part in types]) for name in types[0]},
        "awareness": mean([run["awareness"].f1 for run in runs]),
        "contradictory": [len(run["accuracy"].contradictory) for run in runs],
    }


def difference(first: Sequence[Score], second: Sequence[Score]) -> dict[str, object]:
    """The paper's one-tailed t-test pairs the seeds. Ours permutes documents, with the seeds' counts summed."""
    pooled = ([Counts.total(c) for c in zip(*(s.counts for s in side), strict=True)] for side in (first, second))
    found = paired_test(*pooled)
    over_seeds = ttest_rel([s.f1 for s in first], [s.f1 for s in second], alternative="greater")
    return {
        "difference": round(found.difference, 1),
        "interval": [round(end, 1) for end in found.interval],
        "p_documents": round(found.p_value, 3),
        "p_seeds": round(float(over_seeds.pvalue), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    logging.getLogger("temporal_sp").setLevel(logging.ERROR)
    training = TrainingSet("tbdense", INTERVAL, parsed_corpus("tbdense:train"), parsed_corpus("tbdense:dev"))
    gold = parsed_corpus(f"tbdense:{arguments.split}")
    runs, seconds = {}, {}
    for seed in range(arguments.seeds):
        for name in SYSTEMS:
            model = trained(name, seed, training)
            seconds.setdefault(name, []).append(model.settings["cpu_seconds"])
            model = replace(model, scorer=Remembering(model.scorer))
            for how in DECODINGS:
                runs.setdefault((name, how), []).append(measured(model, gold, how))
    results = {
        "systems": {" ".join(key): summary(found) for key, found in runs.items()},
        "comparisons": {
            f"{' '.join(first)} against {' '.join(second)}": {
                metric: difference(*([run[metric] for run in runs[key]] for key in (first, second)))
                for metric in ("accuracy", "awareness")
            }
            for first, second in COMPARISONS
        },
        "training_cpu_seconds": seconds,
    }
    print(text := json.dumps(results, indent=1))
    if arguments.split == "test":
        write_atomically(RESULT, f"{text}\n".encode())


if __name__ == "__main__":
    main()
