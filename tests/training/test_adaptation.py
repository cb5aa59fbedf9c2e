from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.runtime.errors import InputError
from temporal_sp.training.lessons import Teacher

VERBS = ["sutured", "intubated", "sedated", "biopsied", "catheterised", "anaesthetised"]


@pytest.fixture(scope="module")
def sparse():
    return tsp.load("sparse")


@pytest.fixture(scope="module")
def teacher(sparse):
    return replace(sparse, name="teacher", training_documents=frozenset({"the teacher's"}))


@pytest.fixture(scope="module")
def student():
    """It has met one sentence, and takes everything to happen in the order of the text."""
    text = tsp.from_text("The pump failed and the cellar flooded.", id="the student's")
    events = tuple(tsp.Event(w, text.text.index(w), text.text.index(w) + len(w), w) for w in ("failed", "flooded"))
    document = replace(text, events=events, links=(tsp.Link("failed", "flooded", tsp.Relation.BEFORE),))
    model = tsp.learn([document], epochs=2)
    return replace(model, profiles={n: replace(p, temperature=1.0) for n, p in model.profiles.items()})


def notes(pairs):
    return [
        tsp.from_text(f"We {later} him after we had {earlier} him.", id=f"{later} {earlier}")
        for later, earlier in pairs
    ]


@pytest.fixture(scope="module")
def texts():
    return notes(permutations(VERBS, 2))


@pytest.fixture(scope="module")
def adapted(texts, student, teacher):
    return tsp.codl(texts, student, teacher=teacher)


def weights(model):
    scorer = getattr(model.scorer, "sparse", model.scorer)
    return [scorer.vocabulary.tobytes(), *(head.weights.tobytes() for head in scorer.heads.values())]


def test_with_no_dev_a_teacher_mends_what_the_model_gets_wrong_in_a_new_genre(student, adapted, tmp_path):
    adapted.save(tmp_path / "adapted.tsp")
    (new,) = notes([("discharged", "examined")])
    answers = [tsp.ask(m.predict(new), "discharged", "examined") for m in (student, tsp.load(tmp_path / "adapted.tsp"))]
    assert [answer.relation == tsp.Relation.AFTER for answer in answers] == [False, True]
    assert adapted.settings["codl"]["update"] == "new features"
    old = np.isin(adapted.scorer.vocabulary, student.scorer.vocabulary)
    for name, head in student.scorer.heads.items():
        assert np.array_equal(adapted.scorer.heads[name].weights[old], head.weights)


def test_it_records_what_it_and_its_teacher_learnt_from(texts, adapted):
    assert adapted.training_documents == {"the student's", "the teacher's", *(text.id for text in texts)}
    assert adapted.settings["codl"]["also_seen"] == []


def test_documents_that_only_decided_are_recorded_apart_and_passed_on(texts, student, teacher):
    dev = tsp.corpus("sample:dev")[:1]
    first = tsp.codl(texts[:1], student, teacher=teacher)
    assert first.training_documents == student.training_documents
    assert set(first.settings["codl"]["also_seen"]) == {texts[0].id, "the teacher's"}
    second = tsp.codl(texts[1:2], first, dev=dev)
    recorded = second.training_documents | set(second.settings["codl"]["also_seen"])
    assert recorded == {"the student's", "the teacher's", texts[0].id, texts[1].id, dev[0].id}
    assert dev[0].id not in second.training_documents


@pytest.mark.parametrize(("name", "profile"), [("sparse", "dense"), ("sparse", "matres"), ("default", "dense")])
def test_with_no_gain_a_shipped_model_keeps_its_weights_and_says_so(texts, model, sparse, name, profile, caplog):
    start = sparse if name == "sparse" else model
    kept = tsp.codl(texts[:3], start, profile=profile)
    assert "No gain was found" in caplog.text
    assert weights(kept) == weights(start)
    assert (kept.settings["codl"]["update"], kept.settings["codl"]["teacher"]) == ("none", "default")


def test_dev_documents_choose_among_both_updates(texts, student, teacher, caplog):
    caplog.set_level("INFO", "temporal_sp")
    dev = [teacher.predict(note) for note in notes([("discharged", "examined")])]
    kept = tsp.codl(texts, student, teacher=teacher, dev=dev)
    assert "new features only; dev awareness" in caplog.text
    assert "of pairs labelled; dev awareness" in caplog.text
    assert kept.settings["codl"]["round"] == 1


def test_a_teachers_timeline_head_adds_its_order_of_starts(model):
    parsed = model.annotator()(notes([("discharged", "examined")])[0])
    teacher = Teacher.of(model, "dense", model.profiles["dense"], timeline=True)
    before, after, includes, included, _, vague = teacher.with_starts(np.zeros((1, 6)), parsed, np.array([[0, 1]]))[0]
    assert min(after, included) > max(before, includes)
    assert vague == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recipe": "best"}, "no recipe is called 'best'"),
        ({"recipe": "tuned", "gamma": 0.5}, "leave out gamma"),
        ({"gamma": 1.5}, "between 0 and 1"),
        ({"gamma": float("nan")}, "not nan"),
        ({"rounds": 0}, "at least 1"),
        ({"profile": "timeline"}, "these do: dense, dense-labels, te3, matres"),
    ],
)
def test_bad_arguments(texts, model, options, message):
    with pytest.raises(InputError, match=message):
        tsp.codl(texts, model, **options)
