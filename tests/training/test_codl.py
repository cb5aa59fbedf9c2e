import numpy as np
import pytest

from temporal_sp import Document, Event
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.inference.linking import Task
from temporal_sp.inference.profile import Profile
from temporal_sp.training.codl import closed_labels


@pytest.mark.parametrize("nodes", [5, 900])
def test_filtered_pairs_get_back_the_labels_that_sure_ones_entail(nodes):
    document = Document("d", "x" * nodes, tuple(Event(f"ei{n}", n, n + 1, "x") for n in range(nodes)))
    pairs = np.array([(i, j) for i in range(nodes) for j in (i + 1, i + 3) if j < nodes])
    # Neighbours are surely in order, but for the last two. Of the other pairs nothing is known.
    scores = np.zeros((len(pairs), 6))
    scores[(np.diff(pairs)[:, 0] == 1) & (pairs[:, 1] < nodes - 1), 0] = 9
    labels = closed_labels(Task.of(document, pairs, INTERVAL), scores, Profile("head", vague_threshold=0.5))
    assert labels.tolist() == np.where(pairs[:, 1] < nodes - 1, 0, INTERVAL.vague).tolist()
