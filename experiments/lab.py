"""What the experiments on sparse models share: corpora, training and scoring."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from experiments.parses import parsed_corpus
from temporal_sp.document.records import pair_array
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.intervals import Difference, f1_interval, paired_test
from temporal_sp.graph.closure import Closure
from temporal_sp.graph.points import satisfiable
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import INTERVAL, scheme_of
from temporal_sp.inference.linking import Task
from temporal_sp.inference.problem import Solver
from temporal_sp.inference.profile import Profile
from temporal_sp.language.annotator import Annotator
from temporal_sp.language.parsing import Parsed
from temporal_sp.scorers.candidates import candidate_pairs
from temporal_sp.scorers.scorer import Scorer
from temporal_sp.training.calibration import HeldOut
from temporal_sp.training.perceptron import Recipe
from temporal_sp.training.sparse_training import Labelled, extractor_for, labelled

SEEDS = (0, 1, 2)

# Some AQUAINT and TimeBank graphs contradict themselves, which every run would report again.
logging.getLogger("temporal_sp.training.examples").setLevel(logging.ERROR)


@cache
def documents(name: str) -> list[Parsed]:
    """A corpus as `tsp learn` sees it, with missing attributes filled in."""
    return [Annotator(find=False)(parsed.document, parsed.words) for parsed in parsed_corpus(name)]


def examples(corpus: Iterable[Parsed], head: str, recipe: Recipe) -> list[Labelled]:
    extractor, limit = extractor_for(recipe), recipe.max_events or np.inf
    chosen = (parsed for parsed in corpus if len(parsed.document.events) <= limit)
    return [labelled(parsed, head, scheme_of(parsed.document.scheme), recipe, extractor) for parsed in chosen]


def closure_pairs(parsed: Parsed) -> list[tuple[str, str]]:
    """The paper's "pairs given": the annotated pairs, and every pair of events that gold's closure orders."""
    document = parsed.document
    closure = Closure((a, b, INTERVAL.coarse(relation)) for a, b, relation in document.edges)
    events = combinations((event.id for event in document.events), 2)
    implied = [pair for pair in events if closure.relation(*pair, INTERVAL.definite) != Relation.VAGUE]
    return [link.edge[:2] for link in document.links] + implied


def scored(
    scorer: Scorer, corpus: Iterable[Parsed], profile: Profile, given: str | None = None, paper: bool = False
) -> list[HeldOut]:
    """`given` is None for the profile's own pairs, `annotated` for gold's, or `closure` for the paper's setting."""
    found = []
    for parsed in corpus:
        document = parsed.document
        listed = closure_pairs(parsed) if given == "closure" else [link.edge[:2] for link in document.links]
        pairs = pair_array(document, listed) if given else candidate_pairs(parsed, profile)
        task = Task.of(document, pairs, scheme_of(profile.scheme), definite=bool(given), paper=paper)
        found.append(HeldOut(task, scorer.scores(parsed, pairs, profile.head)))
    return found


@dataclass(frozen=True)
class Run:
    """One model's counts on each test document, and how many of its graphs contradict themselves."""

    counts: list[Counts]
    contradictory: int

    @classmethod
    def of(cls, held: Sequence[HeldOut], profile: Profile, ilp: bool = True) -> "Run":
        decisions = [document.task.decide(document.scores, profile, Solver() if ilp else None) for document in held]
        threshold = profile.vague_threshold
        counts = [d.counts(decision, profile.metric, threshold) for d, decision in zip(held, decisions, strict=True)]
        return cls(counts, sum(not satisfiable(link.edge for link in d.links(threshold)) for d in decisions))


def unfiltered(profile: Profile) -> Profile:
    return replace(profile, vague_threshold=0.0, vague_weight=0.0)


def pooled(runs: Sequence[Run]) -> list[Counts]:
    """Each document's counts summed over the seeds, so that resampling still treats the document as the unit."""
    return [Counts.total(counts) for counts in zip(*(run.counts for run in runs), strict=True)]


def summary(runs: Sequence[Run]) -> dict[str, Any]:
    total = Counts.total(pooled(runs))
    return {
        **{name: round(getattr(total, name), 1) for name in ("precision", "recall", "f1")},
        "interval": [round(end, 1) for end in f1_interval(pooled(runs))],
        "seeds": [round(Counts.total(run.counts).f1, 1) for run in runs],
        "contradictory": round(float(np.mean([run.contradictory for run in runs])), 1),
    }


def gain(runs: Sequence[Run], baseline: Sequence[Run]) -> str:
    difference: Difference = paired_test(pooled(runs), pooled(baseline))
    return f"{difference.difference:+.1f} ({difference.interval[0]:+.1f} to {difference.interval[1]:+.1f})"
