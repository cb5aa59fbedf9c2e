import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.runtime.errors import InputError

TEXT = "The pump failed on Monday before the cellar flooded, and we left on Tuesday."


@pytest.fixture(scope="module")
def story():
    return tsp.from_text(TEXT, dct="2024-03-07")


@pytest.mark.parametrize("profile", ["dense", "matres"])
def test_scores_are_what_decode_takes(model, story, profile):
    scores, predicted = model.scores(story, profile=profile), model.predict(story, profile=profile)
    assert scores.probabilities.sum(axis=1) == pytest.approx(1)
    assert [event.id for event in scores.document.events] == [event.id for event in predicted.events]
    for link in predicted.links:
        cell = scores.pairs.index(link.edge[:2]), scores.labels.index(link.relation)
        assert scores.probabilities[cell] == pytest.approx(link.confidence, abs=1e-4)
    result = tsp.decode(scores.pairs, scores.probabilities, scheme=scores.scheme)
    assert result.optimal
    assert len(result.relations) == len(scores.pairs) >= len(predicted.links) > 0


def test_given_pairs_keep_their_order_and_direction(model, harbour):
    document = tsp.read(harbour)
    a, b, c = (event.id for event in document.events[:3])
    scores = model.scores(document, [(c, a), (a, b), (a, c)])
    assert scores.pairs == ((c, a), (a, b), (a, c))
    assert np.array_equal(scores.probabilities[0], scores.probabilities[2, scores.scheme.converse])
    assert model.scores(document, []).probabilities.shape == (0, 6)
    for pair, message in (((a, a), "itself"), ((a, "nothing"), "not the id")):
        with pytest.raises(InputError, match=message):
            model.scores(document, [pair])


def test_an_empty_text_has_no_pairs(model):
    assert model.scores(tsp.from_text("")).pairs == ()
