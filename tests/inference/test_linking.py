from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from temporal_sp import Document, Event, Link, Relation, Timex, check
from temporal_sp.document.calendar import Calendar
from temporal_sp.document.values import compare, period
from temporal_sp.graph.points import PointGraph, satisfiable
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.inference.linking import Task
from temporal_sp.inference.problem import Solver
from temporal_sp.inference.profile import Profile
from temporal_sp.inference.vague import divergence
from tests.timelines import edge_lists, models

VALUES = ["2024", "2024-03", "2024-03-01", "2024-03-02", "2024-W09", "2024-03-01TMO", "2024-03-XX", "2023", "202", ""]


def document(*nodes):
    """An event for each None, and a timex for each value."""
    events = tuple(Event(f"n{n}", n, n + 1, "x") for n, value in enumerate(nodes) if value is None)
    timexes = tuple(Timex(f"n{n}", n, n + 1, "x", value=value) for n, value in enumerate(nodes) if value is not None)
    return Document("d", "x" * len(nodes), events, timexes)


def wanting(*labels, by=3.0):
    return by * np.eye(6)[[INTERVAL.labels.index(label) for label in labels]] - [0, 0, 0, 0, 0, 30]


def links(doc, pairs, scores, threshold=0.0, solver=Solver(), **options):
    task = Task.of(doc, np.array(pairs).reshape(-1, 2), INTERVAL, **options)
    return task.decide(scores, Profile("head"), solver).links(threshold)


def test_values_decide_a_pair_of_dates_against_the_model():
    found = links(document("2020", "2019"), [(0, 1)], wanting("BEFORE"), threshold=9)
    assert found == (Link("n0", "n1", Relation.AFTER, 1.0),)


def test_an_empty_value_leaves_the_pair_to_the_model():
    (link,) = links(document("", "2019-05"), [(0, 1)], wanting("INCLUDES"))
    assert (link.relation, link.confidence < 1) == ("INCLUDES", True)


def test_dates_that_share_no_pair_still_constrain_the_events_between_them():
    scores = wanting("INCLUDES", "BEFORE", "IS_INCLUDED")
    scores[1] = [1, 0.5, 0, 0, 0, -30]
    found = links(document("2020", None, None, "2019"), [(0, 1), (1, 2), (2, 3)], scores)
    assert [link.relation for link in found] == ["INCLUDES", "AFTER", "IS_INCLUDED"]


def test_a_week_across_two_months_gets_no_link_unless_a_label_is_required():
    doc = document("2024-W09", "2024-03")
    assert links(doc, [(0, 1)], wanting("IS_INCLUDED")) == ()
    assert [link.relation for link in links(doc, [(0, 1)], wanting("IS_INCLUDED"), definite=True)] == ["IS_INCLUDED"]


def test_kept_links_keep_their_exact_meaning():
    # Read coarsely, as IS_INCLUDED, these two would leave n0 free to be before n1. They start together.
    kept = Link("n0", "n2", Relation.BEGINS), Link("n1", "n2", Relation.BEGINS)
    scores = wanting("BEFORE", "AFTER", "AFTER")
    scores[0, 4] = 1
    found = links(document(None, None, None), [(0, 1), (0, 2), (1, 2)], scores, kept=kept)
    assert [link.edge for link in found] == [*(link.edge for link in kept), ("n0", "n1", "SIMULTANEOUS")]


def test_both_values_yield_to_kept_links_with_a_warning(caplog):
    kept = (Link("n0", "n1", Relation.BEFORE),)
    found = links(document("2020", "2019", "2021"), [(0, 1), (0, 2)], wanting("AFTER", "AFTER"), kept=kept)
    assert [link.edge for link in found] == [("n0", "n1", "BEFORE"), ("n0", "n2", "AFTER")]
    assert "the value of n0" in caplog.text
    assert "the value of n1" in caplog.text


@given(
    st.lists(st.sampled_from([None, None, *VALUES]), min_size=6, max_size=6),
    edge_lists(max_size=4).filter(lambda edges: models(4, edges)),
    st.integers(0, 10**6),
    st.sampled_from([0, 10**5]),
)
def test_output_is_satisfiable_with_any_kept_links_and_dates(nodes, edges, seed, limit):
    kept = tuple(Link(f"n{a}", f"n{b}", relation) for a, b, relation in edges)
    random = np.random.default_rng(seed)
    pairs = [pair for pair in combinations(range(6), 2) if random.random() < 0.7]
    doc, scores = document(*nodes), 2 * random.normal(size=(len(pairs), 6))
    found = links(doc, pairs, scores, solver=Solver(work_limit=limit), kept=kept)
    assert found[: len(kept)] == kept
    assert satisfiable(link.edge for link in found)
    if not kept:
        dated = combinations(doc.periods.items(), 2)
        by_value = [(a, b, compare(p, q) or Relation.VAGUE) for (a, p), (b, q) in dated]
        assert satisfiable([*by_value, *(link.edge for link in found)])


@given(
    st.lists(st.sampled_from([None, *VALUES]), min_size=6, max_size=6),
    st.integers(0, 10**6),
    st.sampled_from([0, 10**5]),
)
def test_required_labels_are_always_definite(nodes, seed, limit):
    pairs = list(combinations(range(6), 2))
    scores = 2 * np.random.default_rng(seed).normal(size=(len(pairs), 6))
    found = links(document(*nodes), pairs, scores, 9, Solver(work_limit=limit), definite=True)
    assert len(found) == len(pairs)
    assert satisfiable(link.edge for link in found)


@pytest.mark.parametrize(("first", "second"), list(combinations(VALUES[:-1], 2)))
def test_the_calendar_allows_what_values_say_and_no_other_label(first, second):
    calendar = Calendar.of(document(first, second))
    dates = calendar.ties + calendar.order()
    possible = [
        label for label in INTERVAL.definite if not len((PointGraph.of_edges([(0, 1, label)]) + dates).tangled())
    ]
    said = compare(period(first), period(second))
    if said is None:
        assert len(possible) > 1
    elif period(first).exact and period(second).exact:
        assert possible == [said] * (said != "VAGUE")
    else:
        # "Some time in March" may be the whole of it.
        assert said in possible
        assert set(possible) <= {said, "SIMULTANEOUS"}


@pytest.mark.parametrize(
    "kept", [[("n0", "n1", "IBEFORE")], [("n0", "n2", "IBEFORE"), ("n2", "n1", "BEGINS")]], ids=["direct", "by a chain"]
)
def test_monday_may_touch_tuesday_in_decoding_as_in_checking(kept, caplog):
    doc = replace(document("2024-03-04", "2024-03-05", None, "2024-03-06"), links=tuple(Link(*edge) for edge in kept))
    found = links(doc, [(0, 1), (1, 3)], wanting("AFTER", "AFTER"), kept=doc.links)
    assert found == (*doc.links, Link("n1", "n3", "BEFORE", 1.0))
    assert found[-1].origin == "dates"
    assert not check(doc).warnings
    assert not caplog.text


@given(st.lists(st.sampled_from([None, *VALUES]), min_size=6, max_size=6), edge_lists(max_size=4), st.integers(0, 99))
def test_decoding_and_reasoning_leave_the_same_values_unused(nodes, edges, seed):
    assume(models(4, edges))
    doc = replace(document(*nodes), links=tuple(Link(f"n{a}", f"n{b}", relation) for a, b, relation in edges))
    pairs = list(combinations(range(6), 2))
    task = Task.of(doc, np.array(pairs), INTERVAL, kept=doc.links)
    tied = {f"n{node}" for node in task.problem.given.calendar.ties.owner.tolist()}
    scores = np.random.default_rng(seed).normal(size=(len(pairs), 6))
    predicted = replace(doc, links=task.decide(scores, Profile("head"), Solver()).links(0))
    for each in (doc, predicted):
        assert {node for warning in check(each).warnings for node in warning.ids} == doc.periods.keys() - tied


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("limit", [0, 10**5])
def test_dates_hold_across_the_blocks_and_windows_of_a_long_document(seed, limit, monkeypatch):
    monkeypatch.setattr("temporal_sp.inference.greedy._BLOCK", 2)
    monkeypatch.setattr("temporal_sp.inference.cycles._WINDOW", 4)
    random = np.random.default_rng(seed)
    doc = document(*(str(random.integers(2000, 2012)) if random.random() < 0.3 else None for _ in range(40)), None)
    pairs = [(i, j) for i, j in combinations(range(41), 2) if j == i + 1 or (j == 40 and random.random() < 0.3)]
    scores = random.normal(size=(len(pairs), 6)) + np.array([2, 0, 0, 0, 1, 0])
    kept = (Link("n3", "n30", Relation.AFTER),) if seed % 2 and not {"n3", "n30"} & doc.periods.keys() else ()
    found = links(doc, pairs, scores, solver=Solver(work_limit=limit), kept=kept)
    by_value = [(a, b, compare(p, q)) for (a, p), (b, q) in combinations(doc.periods.items(), 2)]
    assert len(found) > 40
    assert satisfiable([*by_value, *(link.edge for link in found)])


@pytest.mark.parametrize("seed", range(30))
def test_the_fallback_yields_to_chains_of_kept_links_that_run_far_ahead(seed, monkeypatch):
    monkeypatch.setattr("temporal_sp.inference.greedy._BLOCK", 2)
    random = np.random.default_rng(seed)
    doc, order = document(*[None] * 30), random.permutation(30)
    kept = tuple(Link(f"n{a}", f"n{b}", Relation.BEFORE) for a, b in pairwise(order) if random.random() < 0.8)
    pairs = [(i, j) for i, j in combinations(range(30), 2) if j - i < 4]
    found = links(doc, pairs, random.normal(size=(len(pairs), 6)), solver=Solver(work_limit=0), kept=kept)
    assert found[: len(kept)] == kept
    assert len(found) > len(kept)
    assert satisfiable(link.edge for link in found)


def test_the_filter_drops_unsure_pairs_only():
    scores = np.concatenate([wanting("BEFORE", by=5), wanting("BEFORE", by=0.5)])
    assert [link.source for link in links(document(None, None, None), [(0, 1), (1, 2)], scores, 0.3)] == ["n0"]


def test_divergence_is_the_papers_and_shrinks_with_a_learnt_vague_share():
    sure, flat = np.eye(5)[0], np.full(5, 0.2)
    found = divergence(np.array([sure, flat, sure, sure]), np.array([1, 1, 0, 0.5]))
    assert found == pytest.approx([np.log(5), 0, 0, 0.6 * np.log(3) + 0.4 * np.log(0.5)])
