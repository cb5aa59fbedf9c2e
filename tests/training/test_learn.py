from dataclasses import replace

import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.graph.schemes import START_POINT
from temporal_sp.runtime.errors import InputError


@pytest.fixture(scope="module")
def train():
    return tsp.corpus("sample:train")[:6]


@pytest.fixture(scope="module")
def dev():
    return tsp.corpus("sample:dev")


@pytest.fixture(scope="module")
def small(train, dev):
    return tsp.learn(train, dev=dev, epochs=4)


def saved(model, path):
    model.save(path)
    return path.read_bytes()


def texts(count=4):
    return [tsp.from_text(d.text, d.dct.value, id=d.id) for d in tsp.corpus("sample:train")[6 : 6 + count]]


@pytest.mark.parametrize(
    "options", [{"method": "ap"}, {"method": "ibt"}, {"method": "ap", "recipe": "paper"}, {"recipe": "paper"}]
)
def test_each_method_fits_its_training_documents_and_carries_over(train, dev, options):
    model = tsp.learn(train, dev=dev, epochs=8, **options)

    def accuracy(corpus):
        definite = [replace(d, links=tuple(link for link in d.links if link.relation != "VAGUE")) for d in corpus]
        return tsp.evaluate(definite, [model.predict(d, links="relabel") for d in definite], "accuracy").f1

    assert accuracy(train) > 80
    assert accuracy(dev) > 55


def test_the_same_seed_gives_the_same_bytes_however_many_jobs(small, train, dev, tmp_path):
    first = saved(small, tmp_path / "a")
    assert saved(tsp.learn(train, dev=dev, epochs=4, jobs=2), tmp_path / "b") == first
    assert saved(tsp.learn(train, dev=dev, epochs=4, seed=1), tmp_path / "c") != first


def test_a_model_predicts_the_same_after_saving(small, dev, tmp_path):
    small.save(tmp_path / "m.tsp")
    loaded = tsp.load(tmp_path / "m.tsp")
    assert loaded.profiles == small.profiles
    assert [loaded.predict(d).links for d in dev] == [small.predict(d).links for d in dev]


def test_dev_documents_are_never_trained_on(train, caplog):
    model = tsp.learn(train, dev=train[:2], epochs=1)
    assert model.training_documents == {document.id for document in train[2:]}
    assert "2 documents are also in dev" in caplog.text


@pytest.mark.parametrize(("folds", "held"), [(0, 2), (2, 6)])
def test_with_no_dev_the_filter_is_tuned_on_documents_held_out(train, caplog, folds, held):
    caplog.set_level("INFO", "temporal_sp")
    model = tsp.learn(train, epochs=2, folds=folds, method="ap")
    assert f"on {held} held-out documents" in caplog.text
    assert "epoch 2/2" in caplog.text
    assert "dev accuracy" in caplog.text
    assert len(model.training_documents) == 6


def test_one_document_is_enough(harbour, caplog):
    model = tsp.learn(harbour)
    assert "too few documents" in caplog.text
    assert ("ei11", "t1", "IS_INCLUDED") in model.predict(tsp.read(harbour)).edges


def test_each_style_of_corpus_gets_its_own_profiles(train):
    def as_starts(document):
        links = (link for link in document.links if link.source[0] == link.target[0] == "e")
        return replace(
            document,
            scheme="start-point",
            links=tuple(replace(k, relation=START_POINT.coarse(k.relation)) for k in links),
        )

    model = tsp.learn([train, *map(as_starts, train)], method="ap", epochs=1)
    assert set(model.profiles) == {"dense", "dense-labels", "custom-start-point"}
    found = model.predict(train[0], profile="custom-start-point")
    assert found.links
    assert {link.relation for link in found.links} <= set(START_POINT.definite)


def test_a_model_can_carry_its_own_event_tagger(train, tmp_path):
    def only_reports(document):
        events = tuple(event for event in document.events if event.event_class == "REPORTING")
        links = tuple(tsp.Link(event.id, "t0", tsp.Relation.BEFORE) for event in events)
        return replace(document, events=events, links=links, markup=None)

    tsp.learn(map(only_reports, tsp.corpus("sample")), method="ap", epochs=1, events=True).save(tmp_path / "m.tsp")
    found = tsp.load(tmp_path / "m.tsp").predict(tsp.from_text("The bridge closed, a spokesman said."))
    assert [event.text for event in found.events] == ["said"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "svm"}, "choose from ap, ibt"),
        ({"depth": 3}, "no option depth"),
        ({"epochs": -1}, "epochs must be a number above 0"),
        ({"rate": "fast"}, "rate must be a number above 0"),
        ({"without": ["colour"]}, "no feature group"),
        ({"without": "colour"}, "no feature group is called 'colour'"),
        ({"train": [tsp.from_text("It rained.")]}, "no training document has links"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(InputError, match=message):
        tsp.learn(**options)


def test_codl_learns_words_that_only_the_unlabelled_text_has(small, caplog):
    caplog.set_level("INFO", "temporal_sp")
    adapted = tsp.codl(texts(), small, recipe="paper", rounds=2)
    assert len(adapted.scorer.vocabulary) > len(small.scorer.vocabulary)
    assert "round 1:" in caplog.text
    assert "can make a good model worse" in caplog.text
    assert adapted.training_documents == small.training_documents | {text.id for text in texts()}


def test_codl_with_gamma_one_changes_nothing_and_settles(small, dev):
    adapted = tsp.codl(texts(), small, gamma=1, rounds=9)
    assert adapted.settings["codl"]["round"] == 1
    assert adapted.predict(dev[0]).links == small.predict(dev[0]).links


def test_codl_ignores_links_and_parses_once(small, monkeypatch, tmp_path):
    from temporal_sp.language import annotator

    linked, calls, parse = tsp.corpus("sample:train")[6:9], [], annotator.parse
    monkeypatch.setattr(annotator, "parse", lambda text, nlp: calls.append(text) or parse(text, nlp))
    first = saved(tsp.codl(linked, small, gamma=0.2, rounds=2), tmp_path / "a")
    assert len(calls) == 3
    assert (
        saved(tsp.codl([replace(d, links=()) for d in linked], small, gamma=0.2, rounds=2, jobs=2), tmp_path / "b")
        == first
    )


def test_codl_follows_a_teacher_and_dev_rejects_a_bad_one(small, dev):
    head = small.scorer.heads["sample"]
    backwards = replace(head, weights=head.weights[:, [1, 0, 3, 2, 4, 5]])
    teacher = replace(small, scorer=replace(small.scorer, heads={"sample": backwards}))

    def score(model):
        return tsp.evaluate(dev, map(model.predict, dev)).f1

    assert score(tsp.codl(texts(), small, teacher=teacher, gamma=0)) < score(small) - 20
    kept = tsp.codl(texts(), small, teacher=teacher, gamma=0, dev=dev)
    assert kept.settings["codl"]["round"] == 0
    assert np.array_equal(kept.scorer.heads["sample"].weights, head.weights)


def test_codl_needs_something_to_learn_from(small):
    with pytest.raises(InputError, match="no pairs of events"):
        tsp.codl([tsp.from_text("")], small)
