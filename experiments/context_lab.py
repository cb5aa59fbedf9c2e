"""What the experiments on the Global Context Layer share: TimeBank-Dense as examples, a cache, and the paper's rule."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

import temporal_sp as tsp
from experiments.lab import documents
from experiments.parses import CACHE
from temporal_sp.document.records import pair_array
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.intervals import paired_test
from temporal_sp.evaluation.report import Score
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.language.parsing import Parsed
from temporal_sp.runtime.files import write_atomically
from temporal_sp.runtime.hashing import stable_hash
from temporal_sp.scorers.neural.gcl import Variant
from temporal_sp.scorers.neural.pairwise import PairwiseScorer
from temporal_sp.scorers.neural.vectors import spacy_vectors
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.neural.gcl_training import ContextSettings
from temporal_sp.training.neural.pairwise_training import Examples, PairwiseSettings, examples_of, train_pairwise

PAGE = Path(__file__).parents[1] / "docs" / "context-layer.md"
HEAD = "tbdense"
DEFAULTS = PairwiseSettings()
NO_MEMORY = ContextSettings(Variant(None))
# The paper's memory reads the pairwise model's last hidden layer, on that model's own training pairs.
IN_SAMPLE = ContextSettings(Variant(source="hidden"), folds=0, rate=2e-4)

_Made = TypeVar("_Made")
vectors = cache(spacy_vectors)


def kept(name: str, settings: object, make: Callable[[], _Made]) -> _Made:
    """Made once for these settings. Remove .cache/context after changing the code."""
    path = CACHE / "context" / f"{name}-{stable_hash(repr(settings)):x}.pickle"
    if not path.exists():
        write_atomically(path, pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


@cache
def examples(*names: str) -> Examples:
    return examples_of(TrainingSet(HEAD, INTERVAL, [parsed for name in names for parsed in documents(name)]))


def pairwise(corpora: Sequence[Examples], seed: int, settings: PairwiseSettings = DEFAULTS) -> PairwiseScorer:
    key = [each.texts for each in corpora], seed, settings
    return kept("pairwise", key, lambda: train_pairwise(corpora, vectors(), settings, seed))


def listed_pairs(parsed: Parsed) -> np.ndarray:
    return pair_array(parsed.document, (link.edge[:2] for link in parsed.document.links))


def with_labels(parsed: Parsed, labels: Sequence[int] | int) -> tsp.Document:
    """The document with these labels on its annotated pairs."""
    pairs, nodes = listed_pairs(parsed), parsed.document.nodes
    labelled = zip(pairs, np.broadcast_to(labels, len(pairs)), strict=True)
    links = (tsp.Link(nodes[i].id, nodes[j].id, INTERVAL.labels[label]) for (i, j), label in labelled)
    return replace(parsed.document, links=tuple(links))


def likeliest(scorer: Scorer, parsed: Parsed, head: str = HEAD) -> tsp.Document:
    """The paper's rule: each annotated pair takes the likeliest of six labels."""
    scores = scorer.scores(parsed, listed_pairs(parsed), head)
    vague = scores[:, -1] + np.logaddexp.reduce(scores[:, :-1], axis=1)
    return with_labels(parsed, np.column_stack([scores[:, :-1], vague]).argmax(axis=1))


def text_order(parsed: Parsed) -> tsp.Document:
    """Each mention is before the later ones, and before the creation time."""
    return with_labels(parsed, INTERVAL.labels.index(tsp.Relation.BEFORE))


def score_of(gold: Sequence[Parsed], answers: Sequence[tsp.Document], metric: str = "accuracy") -> Score:
    return tsp.evaluate([parsed.document for parsed in gold], list(answers), metric)


def mean_f1(scores: Sequence[Score]) -> str:
    return f"{np.mean([score.f1 for score in scores]):.1f}"


def change(first: Sequence[Score], second: Sequence[Score]) -> str:
    """The difference with its 95% interval over documents, whose counts are summed over the runs."""
    pooled = ([Counts.total(c) for c in zip(*(s.counts for s in side), strict=True)] for side in (first, second))
    found = paired_test(*pooled)
    return f"{found.difference:+.1f} ({found.interval[0]:+.1f} to {found.interval[1]:+.1f})"
