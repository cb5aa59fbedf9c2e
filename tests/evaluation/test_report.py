from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp import Document, Event, Link, Relation
from temporal_sp.document.records import Prediction
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.intervals import f1_interval, paired_test
from temporal_sp.runtime.errors import InputError


def chain(labels, name="d"):
    events = tuple(Event(f"e{n}", n, n + 1, "x") for n in range(len(labels) + 1))
    links = tuple(Link(f"e{n}", f"e{n + 1}", Relation(label)) for n, label in enumerate(labels))
    return Document(name, "x" * len(events), events, links=links)


def test_what_vague_counts_as():
    gold, system = chain(["BEFORE", "AFTER", "VAGUE", "VAGUE"]), chain(["BEFORE", "VAGUE", "BEFORE", "BEFORE"])
    accuracy, f1 = tsp.evaluate(gold, system, "accuracy"), tsp.evaluate(gold, system, "f1")
    assert (accuracy.f1, f1.precision, f1.recall, f1.f1) == pytest.approx((25, 100 / 3, 50, 40))
    assert accuracy.signature == f"metric:accuracy|scheme:interval|pairs:all|vague:label|version:{tsp.__version__}"
    assert "vague:no-answer" in f1.signature
    assert f1.to_json()["confusion"]["VAGUE"] == {"BEFORE": 2, "AFTER": 0, "VAGUE": 0}
    assert f1.to_json()["breakdown"]["label"]["BEFORE"]["precision"] == pytest.approx(100 / 3)


@pytest.mark.parametrize("metric", ["awareness", "awareness-te3", "accuracy", "f1"])
def test_a_long_chain_against_itself_in_either_direction(metric):
    gold = chain(["BEFORE"] * 399)
    turned = replace(gold, links=tuple(Link(link.target, link.source, Relation.AFTER) for link in gold.links))
    assert tsp.evaluate(gold, gold, metric).f1 == tsp.evaluate(gold, turned, metric).f1 == 100


def test_breakdown_and_restriction_by_pair_type(harbour):
    gold = tsp.read(harbour)
    system = replace(gold, links=(gold.links[0], gold.links[1], Link("t0", "ei14", Relation.AFTER)))
    parts = tsp.evaluate(gold, system).to_json()["breakdown"]["pair_type"]
    assert {
        name: (part["system_matched"], part["system_total"], part["gold_total"]) for name, part in parts.items()
    } == {
        "event-event": (1, 1, 2),
        "event-timex": (1, 1, 2),
        "event-dct": (0, 1, 0),
    }
    only = tsp.evaluate(gold, system, pair_types=["event-event"])
    assert (only.precision, only.recall, "pairs:event-event" in only.signature) == (100, 50, True)


def test_entities_are_matched_by_span_when_ids_differ(harbour):
    gold = tsp.read(harbour)
    # The same ids on other words: taking them at face value would give the wrong links.
    names = dict(zip([event.id for event in gold.events], [event.id for event in reversed(gold.events)], strict=True))
    system = replace(
        gold,
        events=tuple(replace(event, id=names[event.id]) for event in gold.events if event.text != "sank"),
        links=tuple(Link(names.get(a, a), names.get(b, b), r) for a, b, r in gold.edges if b != "ei13"),
    )
    score = tsp.evaluate(gold, system)
    assert (score.precision, score.recall) == (100, 75)
    assert tsp.evaluate(gold, system, "events").recall == 80


def test_missing_seen_and_contradictory_answers_are_reported(caplog):
    gold = [chain(["BEFORE"], name) for name in "abc"]
    seen = replace(gold[0], prediction=Prediction("m", "dense", trained_on_document=True))
    loop = replace(gold[1], links=(*gold[1].links, Link("e1", "e0", Relation.BEFORE)))
    score = tsp.evaluate(gold, [seen, loop])
    assert (score.missing, score.trained_on, score.contradictory) == (("c",), ("a",), ("b",))
    assert score.recall == pytest.approx(200 / 3)
    assert "1 of 3 gold documents have no system output" in caplog.text
    assert "among the training documents" in caplog.text


def test_scores_of_different_things_cannot_be_compared():
    gold = chain(["BEFORE"])
    with pytest.raises(InputError, match="share their metric"):
        tsp.evaluate(gold, gold).against(tsp.evaluate(gold, gold, "f1"))


def test_the_interval_is_that_of_a_binomial_share():
    low, high = f1_interval([Counts(n % 2, 1, n % 2, 1) for n in range(400)])
    assert (low, high) == pytest.approx((50 - 4.9, 50 + 4.9), abs=0.3)


COUNTS = st.builds(lambda a, b, c: Counts(a, a + b, a, a + c), *[st.integers(0, 9)] * 3)


@settings(max_examples=25)
@given(st.lists(st.tuples(COUNTS, COUNTS), min_size=1, max_size=6))
def test_the_paired_test_agrees_with_trying_every_swap(documents):
    def difference(swaps):
        sides = [[pair[side ^ swap] for pair, swap in zip(documents, swaps, strict=True)] for side in (0, 1)]
        return Counts.total(sides[0]).f1 - Counts.total(sides[1]).f1

    differences = np.array([difference(swaps) for swaps in product((0, 1), repeat=len(documents))])
    result = paired_test(*zip(*documents, strict=True))
    assert result.difference == pytest.approx(differences[0], abs=1e-9)
    assert result.p_value == pytest.approx(np.mean(abs(differences) >= abs(differences[0]) - 1e-9))


def test_a_clear_gain_on_many_documents_is_significant():
    result = paired_test([Counts(8, 10, 8, 10)] * 30, [Counts(6, 10, 6, 10)] * 30)
    assert (result.difference, *result.interval) == pytest.approx((20, 20, 20))
    assert 0 < result.p_value < 0.001


def test_output_that_cannot_be_meant_gets_a_warning(caplog):
    gold = chain(["BEFORE", "VAGUE"])
    tsp.evaluate(gold, gold, "accuracy")
    assert not caplog.text
    tsp.evaluate(gold, replace(gold, links=()), "accuracy")
    assert "has no links" in caplog.text
    tsp.evaluate(gold, replace(gold, links=(Link("0", "1", Relation.BEFORE),)))
    assert "2 of the 2 ends of the system's links match nothing in gold" in caplog.text


def test_either_side_may_be_a_path(harbour, tmp_path):
    (answers := tmp_path / "answers.tsv").write_text("harbour e2 e3 a\n")
    for gold in (harbour, tsp.read(harbour)):
        score = tsp.evaluate(gold, answers, "accuracy", pair_types="event-event")
        assert score.counts[0].system_matched == 1
    assert tsp.evaluate("sample:dev", tsp.corpus("sample:dev")).f1 == 100
