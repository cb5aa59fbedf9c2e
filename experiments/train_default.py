"""Build the shipped `default` model and write it into the package: the encoder, its export, the mix and the profiles.

The network is saved in .cache/ as it trains, so a run that is stopped goes on from there, and one that has finished
only does the later stages again. Its sparse part is the shipped `sparse`. No dev or test document is trained on.
"""

import argparse
import logging
from dataclasses import asdict, replace
from pathlib import Path

import torch

import temporal_sp as tsp
from experiments.compact_data import SHARES, training_sets
from experiments.parses import CACHE
from temporal_sp.model.model import Model
from temporal_sp.runtime.places import ASSETS
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.compact.fitting import CompactSettings
from temporal_sp.training.compact.method import mixed, train_compact
from temporal_sp.training.compact.targets import has_own_head
from temporal_sp.training.learn import tuned_profiles
from temporal_sp.training.profiles import TIMELINE, profile_choices

SETTINGS = CompactSettings(shares=SHARES, checkpoint=str(CACHE / "default.checkpoint"))


def train() -> Model:
    sets, sparse = training_sets(), tsp.load("sparse")
    assert isinstance(sparse.scorer, SparseScorer)
    headed = [part for part in sets if has_own_head(part.scheme)]
    scorer = replace(mixed(train_compact(sets, SETTINGS, seed=0), sparse.scorer, headed), far={"tbdense": "tdd-man"})
    choices = profile_choices(headed)
    choices["omnitemp"] = [replace(rule, verbs_only=False) for rule in choices["omnitemp"]]
    profiles, scores = tuned_profiles(choices, [(scorer, headed)])
    corpora = [part.head for part in sets]
    settings = {"method": "compact", "train": corpora, **asdict(SETTINGS), "checkpoint": None, "held_out": scores}
    seen = sparse.training_documents | {parsed.document.id for part in sets for parsed in part.train}
    return Model(scorer, profiles | {"timeline": TIMELINE}, settings, seen, event_finder="compact")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=ASSETS / "default.tsp")
    output = parser.parse_args().output
    # The last bits of a sum depend on the number of threads.
    torch.set_num_threads(1)
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("temporal_sp.training").setLevel(logging.INFO)
    logging.getLogger("temporal_sp.language").setLevel(logging.ERROR)
    train().save(output)
    print(f"Wrote {output.name}, {output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
