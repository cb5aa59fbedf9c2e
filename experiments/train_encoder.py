"""Build the shipped `encoder` model and write it into the package: the adapters, the mix and the profiles.

The network and the frozen layers' outputs are saved in .cache/, so a run that is stopped goes on from there, and one
that has finished only does the later stages again. No dev or test document is trained on.
"""

from dataclasses import replace

from experiments.compact_data import HEADED, training_sets
from experiments.lab import documents
from experiments.parses import CACHE
from experiments.shipping import finished, ship
from temporal_sp.graph.schemes import SCHEMES
from temporal_sp.model.model import Model
from temporal_sp.scorers.neural.backbone import load_backbone
from temporal_sp.training.compact.large_method import LargeSettings, train_large
from temporal_sp.training.examples import TrainingSet
from temporal_sp.training.trainer import SparseTrainer

SHARES = {
    **dict.fromkeys(("tbdense", "omnitemp"), 2.0),
    **dict.fromkeys(("timeset", "caters", "fables", "ecbplus"), 0.25),
    "passages": 0.75,
    "made-up": 0.6,
    "tdg": 0.03,
}
SETTINGS = LargeSettings(epochs=4, shares=SHARES, checkpoint=str(CACHE / "encoder.checkpoint"))


def train() -> Model:
    load_backbone(SETTINGS.encoder).store = CACHE / "lower"
    sets = [*training_sets(), TrainingSet("tdd-auto", SCHEMES["coarse"], documents("tdd-auto:train"), [])]
    scorer = train_large([part if part.head in HEADED else replace(part, dev=()) for part in sets], SETTINGS, seed=0)
    near = [replace(part, dev=()) for part in sets if part.head in ("tbdense", "te3", "matres")]
    return finished(scorer, SparseTrainer("ibt", {}).fit(near, 0), sets, SETTINGS, frozenset())


if __name__ == "__main__":
    ship("encoder", train, __doc__)
