"""Silver text labelled by the shipped encoder. Its scores, which take seconds a document, are cached."""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

import temporal_sp as tsp
from experiments.parses import CACHE, parsed
from temporal_sp.corpora.corpus import corpus_sources
from temporal_sp.formats.source import Source
from temporal_sp.graph.schemes import scheme_of
from temporal_sp.inference.linking import Task
from temporal_sp.inference.vague import definiteness
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed
from temporal_sp.model.file import model_path
from temporal_sp.runtime.files import write_atomically
from temporal_sp.scorers.candidates import candidate_pairs, nearby_pairs
from temporal_sp.training.codl import closed_labels
from temporal_sp.training.examples import Gold
from temporal_sp.training.perceptron import Recipe
from temporal_sp.training.sparse_training import Labelled, extractor_for

HEADS = ("tbdense", "te3", "matres")
DOCUMENTS = 440


def silver_sources() -> list[Source]:
    return sorted(corpus_sources("silver"), key=lambda source: crc32(source.stem.name.encode()))[:DOCUMENTS]


def silver_texts() -> Iterator[Parsed]:
    """Silver in a fixed shuffled order, with our own events and times, as `tsp codl` would read its bare text."""
    for source in silver_sources():
        whole = parsed(source.load())
        yield Annotator()(replace(whole.document, events=(), timexes=(), links=(), markup=None), whole.words)


@cache
def teacher() -> tsp.Model:
    return tsp.load("encoder")


def seen() -> frozenset[str]:
    """The documents that the teacher learnt from, and those that it labelled."""
    return teacher().training_documents | {source.stem.name for source in silver_sources()}


@cache
def _cache() -> Path:
    return CACHE / "teacher" / f"{crc32(model_path('encoder').read_bytes()):08x}"


def teacher_scores(text: Parsed) -> dict[str, np.ndarray]:
    """Each head's scores for the pairs within adjacent sentences."""
    path = _cache() / f"{text.document.id}.npz"
    if not path.exists():
        pairs = nearby_pairs(text, 1)
        np.savez(buffer := io.BytesIO(), **{head: teacher().scorer.scores(text, pairs, head) for head in HEADS})
        write_atomically(path, buffer.getvalue())
    return dict(np.load(path))


def taught(recipe: Recipe) -> list[Labelled]:
    """Training documents for each head, labelled by the encoder under the constraints as in `tsp codl --teacher`.

    Which pairs count as vague, for the learnt vague score, is drawn from the encoder's own probabilities.
    """
    profiles = {profile.head: profile for profile in reversed(teacher().profiles.values())}
    extractor, random, found = extractor_for(recipe), np.random.default_rng(0), []
    for text in silver_texts():
        nearby = nearby_pairs(text, 1)
        for head, scores in teacher_scores(text).items():
            profile, scheme = profiles[head], scheme_of(profiles[head].scheme)
            pairs = candidate_pairs(text, profile)
            scores = scores[np.isin(nearby @ [len(nearby) + 1, 1], pairs @ [len(nearby) + 1, 1])]
            if len(pairs):
                labels = closed_labels(Task.of(text.document, pairs, scheme), scores, profile)
                vague = random.random(len(pairs)) > definiteness(scores[:, -1], 1.0)
                gold = Gold(pairs, labels, np.ones(len(pairs), dtype=bool), vague)
                found.append(Labelled(head, scheme, gold, extractor.extract(text, pairs)))
    return found


def apart(examples: list[Labelled]) -> list[Labelled]:
    """In heads of their own, the teacher's labels act only through the shared weights, and gold has the last word."""
    return [replace(example, head=f"taught {example.head}") for example in examples]
