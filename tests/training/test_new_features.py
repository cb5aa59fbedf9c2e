import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax

from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.inference.profile import Profile
from temporal_sp.scorers.sparse.extraction import Extractor
from temporal_sp.scorers.sparse.linear import Head, SparseScorer
from temporal_sp.scorers.sparse.matrix import Block, Features
from temporal_sp.training.new_features import Lesson, NewFeatures

BEFORE, AFTER, VAGUE = 0, 1, INTERVAL.vague
KNOWN, NEW, OTHER = 20, 10, 30
PROFILE = Profile("head", temperature=0.5)
# Its one feature speaks for BEFORE, in both heads.
OLD = SparseScorer(
    Extractor(()),
    np.array([KNOWN], dtype=np.uint32),
    {name: Head(INTERVAL, np.array([[0.25, 0, 0, 0, 0, -1]], dtype=np.float32), 0.0) for name in ("head", "other")},
)


def features(keys, flipped=False):
    """Each pair has the known feature and one more."""
    both = np.array([[KNOWN, key] for key in keys], dtype=np.uint32)
    return Features((Block(np.arange(len(keys)), both),), np.full(len(keys), flipped))


def lesson(keys, labels, flipped=False):
    found = features(keys, flipped)
    return Lesson(found, OLD.score_features(found, "head"), np.array(labels))


def said(scorer, key, flipped=False):
    return scorer.score_features(features([key], flipped), "head")[0, :-1].argmax()


@pytest.mark.parametrize("flipped", [False, True])
def test_a_new_feature_takes_the_correction_and_no_old_weight_moves(flipped):
    label = BEFORE if flipped else AFTER
    update = NewFeatures(OLD, PROFILE, [lesson([NEW] * 4, [label] * 4, flipped)] * 40)
    assert update.agreement(0) == (0, 100, True)
    new = update.scorer()
    assert (said(OLD, NEW), said(new, NEW), said(new, NEW, flipped=True)) == (BEFORE, AFTER, BEFORE)
    for head, key in (("head", OTHER), ("other", NEW)):
        assert np.array_equal(*(scorer.score_features(features([key]), head) for scorer in (OLD, new)))


def test_one_long_document_is_enough_to_show_a_gain():
    assert NewFeatures(OLD, PROFILE, [lesson([NEW] * 12_000, [AFTER] * 12_000)]).agreement(0).gained


@pytest.mark.parametrize(
    "lessons",
    [
        pytest.param([lesson([NEW] * 4, [BEFORE] * 4)] * 40, id="the model agrees already"),
        pytest.param([lesson([NEW] * 4, [VAGUE] * 4)] * 40, id="no link is sure"),
        pytest.param([lesson([KNOWN] * 4, [AFTER] * 4)] * 40, id="no feature is new"),
        pytest.param([lesson([100 + n] * 9, [AFTER] * 9) for n in range(40)], id="nothing carries over"),
        pytest.param([lesson([NEW] * 50, [AFTER] * 50)] * 4, id="one held-out document could be chance"),
        pytest.param([lesson([NEW] * 50, [AFTER] * 50)], id="nothing is left to learn from"),
        pytest.param([lesson([NEW] + [KNOWN] * 399, [AFTER] + [BEFORE] * 399)] * 40, id="a quarter of a point"),
    ],
)
def test_no_gain(lessons):
    assert not NewFeatures(OLD, PROFILE, lessons).agreement(0).gained


def test_unsure_links_teach_nothing():
    new = NewFeatures(OLD, PROFILE, [lesson([NEW, OTHER] * 9, [AFTER, VAGUE] * 9)]).scorer()
    assert new.vocabulary.tolist() == [NEW, KNOWN]


@settings(max_examples=20)
@given(st.lists(st.integers(0, VAGUE - 1), min_size=3, max_size=30), st.sampled_from([1.0, 0.5]))
def test_the_whole_models_scores_move_by_the_minimum_of_the_loss(labels, share):
    taught = lesson([NEW] * len(labels), labels)
    prior = taught.scores[0, :-1] / PROFILE.temperature
    best = minimize(lambda delta: 3 / 2 * delta @ delta - log_softmax(prior + delta)[labels].sum(), np.zeros(VAGUE)).x
    after = NewFeatures(OLD, PROFILE, [taught], share).scorer().score_features(taught.features, "head")
    assert share * (after - taught.scores)[0] / PROFILE.temperature == pytest.approx([*best, 0], abs=0.01)
