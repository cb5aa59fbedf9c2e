"""The last stages of building `default` and `encoder`: the mix, the profiles, the record and the file."""

import argparse
import logging
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import torch

from temporal_sp.model.model import Model
from temporal_sp.runtime.places import ASSETS
from temporal_sp.scorers.compact.scorer import CompactScorer
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.compact.fitting import CompactSettings
from temporal_sp.training.compact.method import mixed
from temporal_sp.training.compact.targets import has_own_head
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.learn import tuned_profiles
from temporal_sp.training.profiles import TIMELINE, profile_choices


def finished(
    scorer: CompactScorer,
    sparse: SparseScorer,
    sets: list[TrainingSet],
    settings: CompactSettings,
    seen: frozenset[str],
) -> Model:
    """`seen` has the documents outside `sets` that the sparse model, or its teacher, learnt from."""
    headed = [part for part in sets if has_own_head(part.scheme)]
    scorer = replace(mixed(scorer, sparse, headed), far={"tbdense": "tdd-man"})
    choices = profile_choices(headed)
    choices["omnitemp"] = [replace(rule, verbs_only=False) for rule in choices["omnitemp"]]
    profiles, scores = tuned_profiles(choices, [(scorer, headed)])
    corpora = [part.head for part in sets]
    record = {"method": scorer.kind, "train": corpora, **asdict(settings), "checkpoint": None, "held_out": scores}
    seen |= {parsed.document.id for part in sets for parsed in part.train}
    return Model(scorer, profiles | {"timeline": TIMELINE}, record, seen, event_finder="compact")


def ship(name: str, train: Callable[[], Model], description: str) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-o", "--output", type=Path, default=ASSETS / f"{name}.tsp")
    output = parser.parse_args().output
    # The last bits of a sum depend on the number of threads.
    torch.set_num_threads(1)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("temporal_sp.training").setLevel(logging.INFO)
    logging.getLogger("temporal_sp.language").setLevel(logging.ERROR)
    train().save(output)
    print(f"Wrote {output.name}, {output.stat().st_size / 1e6:.1f} MB")
