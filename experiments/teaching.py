"""Does the encoder, labelling silver text, make the sparse model better? Scored on dev, never on test.

Two ways are tried. One is `tsp codl --teacher encoder`, which mixes weights. The other trains on gold and the
encoder's labels together. The encoder's scores are cached. Rewrites its table in docs/results.md.
"""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from zlib import crc32

import numpy as np

import temporal_sp as tsp
from experiments.lab import Run, documents, gain, publish, scored, summary, table
from experiments.parses import CACHE, parsed
from experiments.train_default import HEADS, RECIPE, gold_examples, silver_examples
from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.features.candidates import candidate_pairs, nearby_pairs
from temporal_sp.files import write_atomically
from temporal_sp.graph.schemes import scheme_named
from temporal_sp.inference.linking import Task
from temporal_sp.inference.vague import definiteness
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed
from temporal_sp.learning.calibration import calibrate
from temporal_sp.learning.codl import closed_labels, mixed, student_recipe
from temporal_sp.learning.examples import Gold
from temporal_sp.learning.perceptron import Recipe
from temporal_sp.learning.sparse import SparseScorer
from temporal_sp.learning.sparse_training import Labelled, extractor_for, train_sparse

DOCUMENTS = 440
# Corpus, profile, and whether gold's pairs are given.
MEASURES = (("tbdense", "dense", None), ("te3", "te3", None), ("te3", "te3", "annotated"), ("matres", "matres", None))


def silver_texts(count: int | None = None) -> Iterator[Parsed]:
    """Silver in a fixed shuffled order, with our own events and times, as `tsp codl` would read its bare text."""
    for source in sorted(corpus_sources("silver"), key=lambda source: crc32(source.stem.name.encode()))[:count]:
        whole = parsed(source.load())
        yield Annotator()(replace(whole.document, events=(), timexes=(), links=(), markup=None), whole.words)


@cache
def teacher() -> tsp.Model:
    return tsp.load("encoder")


def teacher_scores(text: Parsed) -> dict[str, np.ndarray]:
    """Each head's scores for the pairs within adjacent sentences."""
    path = CACHE / "teacher" / f"{text.document.id}.npz"
    if not path.exists():
        pairs = nearby_pairs(text, 1)
        np.savez(buffer := io.BytesIO(), **{head: teacher().scorer.scores(text, pairs, head) for head in HEADS})
        write_atomically(path, buffer.getvalue())
    return dict(np.load(path))


def taught(count: int, recipe: Recipe) -> list[Labelled]:
    """Training documents for each head, labelled by the encoder under the constraints as in `tsp codl --teacher`.

    Which pairs count as vague, for the learnt vague score, is drawn from the encoder's own probabilities.
    """
    profiles = {profile.head: profile for profile in reversed(teacher().profiles.values())}
    extractor, random, found = extractor_for(recipe), np.random.default_rng(0), []
    for text in silver_texts(count):
        nearby = nearby_pairs(text, 1)
        for head, scores in teacher_scores(text).items():
            profile, scheme = profiles[head], scheme_named(profiles[head].scheme)
            pairs = candidate_pairs(text, profile)
            scores = scores[np.isin(nearby @ [len(nearby) + 1, 1], pairs @ [len(nearby) + 1, 1])]
            if len(pairs):
                labels = closed_labels(Task.of(text.document, pairs, scheme), scores, profile)
                vague = random.random(len(pairs)) > definiteness(scores[:, -1], 1.0)
                gold = Gold(pairs, labels, np.ones(len(pairs), dtype=bool), vague)
                found.append(Labelled(head, scheme, gold, extractor.extract(text, pairs)))
    return found


def on_dev(scorer: SparseScorer) -> list[Run]:
    runs = []
    for corpus, name, given in MEASURES:
        held = scored(scorer, documents(f"{corpus}:dev"), profile := tsp.load().profiles[name], given)
        runs.append(Run.of(held, calibrate(held, profile)[0]))
    return runs


def main() -> None:
    start, labels = tsp.load().scorer, taught(DOCUMENTS, RECIPE)
    scorers = dict.fromkeys(("γ = 0.7", "γ = 0.4"), start)
    for head in HEADS:
        own = [example for example in labels if example.head == head]
        student = train_sparse(own, student_recipe(len(own)))
        texts = [example.features for example in own]
        scorers = {name: mixed(scorer, student, head, float(name[4:]), texts) for name, scorer in scorers.items()}
    apart = [replace(example, head=f"taught {example.head}") for example in labels]
    scorers["trained together"] = train_sparse([e for _, e in gold_examples()] + silver_examples() + apart, RECIPE)
    before = on_dev(start)
    rows = [["default", *(summary([run])["f1"] for run in before)]]
    rows += [[name, *(gain([a], [b]) for a, b in zip(on_dev(s), before, strict=True))] for name, s in scorers.items()]
    publish("teaching", table(["model", "TimeBank-Dense", "Task C", "annotated pairs", "MATRES"], rows))


if __name__ == "__main__":
    main()
