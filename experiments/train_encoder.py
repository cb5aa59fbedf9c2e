"""Train and measure the shipped encoder. Adapters and the frozen layers' outputs are kept under .cache/.

python -m experiments.train_encoder ship      train what is missing, mix, calibrate, write the model file
python -m experiments.train_encoder compare   each adapter and each part of the shipped model, on dev
python -m experiments.train_encoder test      the shipped model on the test sets
"""

import argparse
import io
import json
import logging
import time
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

import temporal_sp as tsp
from experiments.parses import CACHE, parsed_corpus
from temporal_sp.graph.schemes import INTERVAL, START_POINT
from temporal_sp.runtime.files import write_atomically
from temporal_sp.runtime.places import ASSETS
from temporal_sp.scorers.neural.backbone import load_backbone
from temporal_sp.scorers.neural.encoder import EncoderScorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.learn import tuned_profiles
from temporal_sp.training.neural.encoder_method import mixed
from temporal_sp.training.neural.encoder_training import DEFAULT_ENCODER, EncoderSettings, train_encoder
from temporal_sp.training.neural.supervision import targets_of
from temporal_sp.training.profiles import profile_choices
from temporal_sp.training.trainer import SparseTrainer

RESULTS = Path(__file__).parent / "results"
CORPORA = {"tbdense": INTERVAL, "te3": INTERVAL, "matres": START_POINT}
# Each shipped adapter's settings and seed.
ADAPTERS = {
    "three-layers": (EncoderSettings(layers=3, structured=0.0), 0),
    "five-layers": (EncoderSettings(structured=0.0), 1),
    "three-layers-structured": (EncoderSettings(layers=3), 2),
}
# Corpus, profile, what becomes of the gold links, and metric.
TESTS = (
    ("tbdense:test", "dense-labels", "replace", "accuracy"),
    ("tbdense:test", "dense", "replace", "awareness"),
    ("tbdense:test", "dense", "replace", "awareness-te3"),
    ("matres:test", "matres", "replace", "f1"),
    ("te3:test", "te3", "relabel", "awareness"),
    ("te3:test", "te3", "relabel", "awareness-te3"),
    ("te3:test", "te3", "replace", "awareness"),
)


def training_sets() -> list[TrainingSet]:
    return [
        TrainingSet(name, scheme, parsed_corpus(f"{name}:train"), parsed_corpus(f"{name}:dev"))
        for name, scheme in CORPORA.items()
    ]


def adapter(name: str, sets: list[TrainingSet]) -> EncoderScorer:
    settings_file, arrays_file = (CACHE / "encoder" / f"{name}.{suffix}" for suffix in ("json", "npz"))
    if not settings_file.exists():
        start = time.process_time()
        settings, arrays = train_encoder(sets, *ADAPTERS[name]).state()
        print(f"{name}: trained in {time.process_time() - start:.0f} s of CPU time")
        np.savez(buffer := io.BytesIO(), **arrays)
        write_atomically(arrays_file, buffer.getvalue())
        write_atomically(settings_file, json.dumps(settings).encode())
    return EncoderScorer.from_state(json.loads(settings_file.read_bytes()), dict(np.load(arrays_file)))


def ship(output: Path) -> None:
    sets = training_sets()
    members = [adapter(name, sets) for name in ADAPTERS]
    if any(member.blueprint != members[0].blueprint for member in members):
        raise SystemExit(f"the cached adapters differ in their blueprint; remove {CACHE / 'encoder'}")
    encoder = EncoderScorer(members[0].blueprint, [part for member in members for part in member.adapters])
    scorer = mixed(encoder, SparseTrainer("ibt", {}).fit([replace(part, dev=()) for part in sets], 0), sets)
    profiles, scores = tuned_profiles(profile_choices(sets), [(scorer, sets)])
    settings = {
        "method": "encoder",
        "train": [f"{name}:train" for name in CORPORA],
        "adapters": [{**asdict(ADAPTERS[name][0]), "seed": ADAPTERS[name][1]} for name in ADAPTERS],
        "held_out": scores,
    }
    trained_on = frozenset(parsed.document.id for part in sets for parsed in part.train)
    tsp.Model(scorer, profiles, settings, trained_on).save(output)
    print(f"Wrote {output}, {output.stat().st_size / 1e6:.1f} MB")


def compare(model: tsp.Model) -> dict[str, dict[str, float]]:
    """Accuracy on the annotated dev pairs that have a definite label, pair by pair: no ILP and no filter."""
    sets = training_sets()
    scorers = {name: adapter(name, sets) for name in ADAPTERS} | {"sparse": model.scorer.sparse}
    rows: dict[str, dict[str, float]] = {}
    for part in sets:
        documents, gold = [], []
        for parsed in part.dev:
            pairs, labels, stated = targets_of(parsed, part.scheme)
            kept = stated & (labels != part.scheme.vague)
            documents.append((parsed, pairs[kept]))
            gold.append(labels[kept])
        scores = {
            name: np.concatenate([scorer.scores(*document, part.head) for document in documents])
            for name, scorer in scorers.items()
        }
        scores["shipped adapters"] = np.mean([scores[name] for name in ADAPTERS], axis=0)
        scores["mixed"] = model.scorer.mixes[part.head].of(scores["shipped adapters"], scores["sparse"])
        for name, found in scores.items():
            right = found[:, :-1].argmax(axis=1) == np.concatenate(gold)
            rows.setdefault(name, {})[part.head] = round(100 * float(right.mean()), 1)
    return rows


def test(model: tsp.Model) -> dict[str, dict[str, object]]:
    rows = {}
    for name, profile, links, metric in TESTS:
        gold = parsed_corpus(name)
        answers = [model.predict(p.document, profile=profile, links=links, words=p.words) for p in gold]
        score = tsp.evaluate([parsed.document for parsed in gold], answers, metric)
        rows[f"{name} --profile {profile} --links {links} --metric {metric}"] = {
            **{key: round(getattr(score, key), 1) for key in ("precision", "recall", "f1")},
            "interval": [round(end, 1) for end in score.interval],
            "contradictory": len(score.contradictory),
        }
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["ship", "compare", "test"])
    parser.add_argument("--model", type=Path, default=ASSETS / "encoder.tsp")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("temporal_sp").setLevel(logging.INFO)
    logging.getLogger("temporal_sp.training.examples").setLevel(logging.ERROR)
    load_backbone(DEFAULT_ENCODER).store = CACHE / "lower"
    if arguments.step == "ship":
        ship(arguments.model)
        return
    rows = {"compare": compare, "test": test}[arguments.step](tsp.load(arguments.model))
    print(text := json.dumps(rows, indent=1))
    write_atomically(RESULTS / f"{arguments.model.stem}-{arguments.step}.json", f"{text}\n".encode())


if __name__ == "__main__":
    main()
