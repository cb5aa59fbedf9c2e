import numpy as np

from temporal_sp.scorers.neural.vectors import spacy_vectors


def test_the_default_vectors_are_fetched_and_know_their_words():
    vectors = spacy_vectors()
    week, month, pump = (vectors.table[vectors.row_of[word]].astype(float) for word in ("week", "month", "pump"))
    assert week @ month / np.linalg.norm(month) > week @ pump / np.linalg.norm(pump)
