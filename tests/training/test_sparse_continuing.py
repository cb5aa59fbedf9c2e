"""Going on from a sparse model. The neural ones are tested beside their scorers."""

import sys
from dataclasses import replace

import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.graph.schemes import INTERVAL, START_POINT
from temporal_sp.runtime.errors import InputError, UnavailableError
from temporal_sp.scorers.sparse.linear import SparseScorer
from temporal_sp.training.inheriting import translation


@pytest.fixture(scope="module")
def sparse():
    return tsp.load("sparse")


@pytest.fixture(scope="module")
def stories():
    return list(tsp.corpus("sample:train"))[:2]


@pytest.fixture(scope="module")
def adapted(sparse, stories):
    return tsp.learn(stories, start=sparse, epochs=2)


def test_two_documents_go_further_from_a_model_than_from_nothing(adapted, stories):
    gold = tsp.corpus("sample:dev")
    ours, fresh = (
        tsp.evaluate(gold, [model.predict(story, links="relabel") for story in gold], "f1").f1
        for model in (adapted, tsp.learn(stories, epochs=2))
    )
    assert ours > fresh + 3


def test_the_new_profile_is_first_and_the_untouched_ones_score_as_they_did(adapted, sparse, stories, tmp_path):
    adapted.save(tmp_path / "new.tsp")
    loaded = tsp.load(tmp_path / "new.tsp")
    assert next(iter(loaded.profiles.values())).head == "custom"
    assert loaded.training_documents == sparse.training_documents | {story.id for story in stories}
    assert (loaded.settings["from"]["model"], loaded.settings["method"]) == ("sparse", "ibt")
    assert loaded.predict(stories[0]).links == adapted.predict(stories[0]).links
    for name in ("te3", "matres"):
        old, new = (model.scores(stories[0], profile=name).probabilities for model in (sparse, loaded))
        assert np.array_equal(old, new)


def test_a_profile_whose_head_is_trained_again_is_dropped(adapted, stories):
    start = replace(adapted, profiles={"stale": adapted.profiles["dense"], **adapted.profiles})
    assert set(tsp.learn(stories, start=start, epochs=1).profiles) == set(adapted.profiles)


def test_a_new_label_starts_from_the_old_ones_that_it_shares_relations_with():
    assert np.array_equal(translation(START_POINT, START_POINT), np.eye(3))
    matrix = translation(INTERVAL, scheme := tsp.Scheme.load("e3c"))
    nearest = dict(zip(scheme.definite, (INTERVAL.labels[n] for n in matrix.argmax(axis=0)), strict=True))
    assert [nearest[name] for name in ("BEFORE", "BEFORE_INV", "CONTAINS")] == ["BEFORE", "AFTER", "INCLUDES"]
    assert matrix.sum(axis=0) == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"method": "gcl"}, "ap or ibt"), ({"without": ["tense"]}, "settled by the model"), ({"start": 3}, "a Model")],
)
def test_what_cannot_go_on(sparse, options, message):
    with pytest.raises(InputError, match=message):
        tsp.learn(**{"start": sparse} | options)


def test_without_the_extra_one_line_says_what_to_do(sparse, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "temporal_sp.training.compact.continuing", raising=False)
    monkeypatch.setattr(SparseScorer, "kind", "compact")
    with pytest.raises(UnavailableError, match=r"^[^\n]*\[neural\].*--from sparse$"):
        tsp.learn(start=sparse)


def test_the_model_to_go_on_from_is_never_overwritten(run, adapted):
    adapted.save("model.tsp")
    assert "would overwrite an input" in run("learn", "--from", "model.tsp", "--force", status=2).stderr
    assert "no such model" in run("learn", "--from", "nothing", "-o", "new.tsp", status=2).stderr
