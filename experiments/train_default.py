"""Build the shipped `default` model and write it into the package: the encoder, its export, the mix and the profiles.

The network is saved in .cache/ as it trains, so a run that is stopped goes on from there, and one that has finished
only does the later stages again. Its sparse part is the shipped `sparse`. No dev or test document is trained on.
"""

import temporal_sp as tsp
from experiments.compact_data import SHARES, training_sets
from experiments.parses import CACHE
from experiments.shipping import finished, ship
from temporal_sp.model.model import Model
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.compact.fitting import CompactSettings
from temporal_sp.training.compact.method import train_compact

SETTINGS = CompactSettings(shares=SHARES, checkpoint=str(CACHE / "default.checkpoint"))


def train() -> Model:
    sets, sparse = training_sets(), tsp.load("sparse")
    assert isinstance(sparse.scorer, SparseScorer)
    return finished(train_compact(sets, SETTINGS, seed=0), sparse.scorer, sets, SETTINGS, sparse.training_documents)


if __name__ == "__main__":
    ship("default", train, __doc__)
