from dataclasses import astuple, replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from temporal_sp.formats.json_document import from_json, to_json
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.arrangement import arranged
from temporal_sp.reasoning.bounds import Bounds, date_bounds
from temporal_sp.reasoning.checking import check
from temporal_sp.reasoning.questions import ask
from temporal_sp.runtime.errors import ContradictionError
from tests.reasoning.documents import VALUES, day, document, of_edges, worlds
from tests.timelines import HOLDS, edge_lists, models

SLOTS = 5


@given(worlds())
def test_bounds_hold_of_the_true_time_line(world):
    story, truth = world
    for event, bounds in date_bounds(story).items():
        for point, earliest, latest in zip(truth[event], astuple(bounds)[::2], astuple(bounds)[1::2], strict=True):
            assert earliest is None or day(earliest) <= point
            assert latest is None or point <= day(latest) + 1


@settings(max_examples=40)
@given(st.lists(st.sampled_from(Relation), min_size=3, max_size=3), st.sampled_from([2, 3]))
def test_bounds_are_as_tight_as_brute_force(relations, anchor):
    """Two events anywhere on 1 to 5 March, with room for all four end points inside any one day."""
    fixed = {2: (SLOTS, 2 * SLOTS), 3: (3 * SLOTS, 4 * SLOTS)}
    intervals = list(combinations(range(5 * SLOTS + 1), 2))
    between, first, second = (HOLDS[relation] for relation in relations)
    others = [other for other in intervals if second(*other, *fixed[3])]
    found = [x for x in intervals if first(*x, *fixed[anchor]) and any(between(*x, *other) for other in others)]
    edges = [(0, 1, relations[0]), (0, anchor, relations[1]), (1, 3, relations[2])]
    story = of_edges(edges, x2="2024-03-02", x3="2024-03-04")
    report = check(story)
    assert bool(found) == (report.consistent and not report.warnings)
    if found:
        expected = []
        for end, points in enumerate(zip(*found, strict=True)):
            # What can move freely into the first or the last day has no bound on that side.
            for slot, bounded in (min(points), min(points) >= SLOTS), (max(points), max(points) <= 4 * SLOTS):
                expected.append(f"2024-03-0{(slot - end) // SLOTS + 1}" if bounded else None)
        assert date_bounds(story)["x0"] == Bounds(*expected)


@given(edge_lists(max_size=5).filter(lambda edges: models(4, edges)), st.tuples(*[st.sampled_from(list(VALUES))] * 3))
def test_bounds_are_never_empty_whatever_the_values(edges, values):
    story = of_edges(edges, **dict(zip(("x1", "x2", "x3"), values, strict=True)))
    first, start_by, end_from, last = astuple(date_bounds(story)["x0"])
    assert all(a <= b for a, b in ((first, start_by), (end_from, last), (first, last)) if a and b)


@pytest.mark.parametrize(
    ("links", "a", "b", "bounds", "words"),
    [
        ("x VAGUE a", "2024", "", "- - - -", ""),
        ("x IS_INCLUDED a", "2024-03-05", "", "2024-03-05 " * 4, "on 5 March 2024"),
        ("x IS_INCLUDED a", "1921", "", "1921-01-01 1921-12-31 " * 2, "in 1921"),
        ("x IS_INCLUDED a", "2024-Q2", "", "2024-04-01 2024-06-30 " * 2, "between April 2024 and June 2024"),
        ("x SIMULTANEOUS a", "2024-02", "", "2024-02-01 2024-02-01 2024-02-29 2024-02-29", "all of February 2024"),
        ("x INCLUDES a", "2024-03-05", "", "- 2024-03-04 2024-03-06 -", "under way throughout 5 March 2024"),
        ("x BEFORE a", "2024-03", "", "- 2024-02-29 - 2024-02-29", "before March 2024"),
        ("x AFTER a", "2024-SU", "", "2024-06-01 - 2024-06-01 -", "June 2024 or later"),
        ("x STARTS_BEFORE a", "2024", "", "- 2023-12-31 - -", "starts before 2024"),
        ("x BEGINS a", "2024", "", "2024-01-01 " * 3 + "2024-12-31", "starts at the start of 2024, ends in 2024"),
        ("x AFTER a, x BEFORE b", "2016", "2020", "2017-01-01 2019-12-31 " * 2, "after 2016 and before 2020"),
        ("x AFTER a, x BEFORE b", "2019", "2020", "2019-12-31 2020-01-01 " * 2, "between 2019 and 2020"),
        ("x BEFORE a", "BC0044-03-15", "", "- BC0044-03-14 " * 2, "before 15 March 44 BC"),
        ("x AFTER a", "9999", "", "10000-01-01 - " * 2, "after 9999"),
        ("x BEFORE a", "2024-03-05T14:30", "", "- 2024-03-05T14:29:59 " * 2, "before 5 March 2024 14:30"),
    ],
)
def test_bounds_and_their_words(links, a, b, bounds, words):
    story = document("x a b", links, a=a, b=b)
    assert [bound or "-" for bound in astuple(date_bounds(story)["x"])] == bounds.split()
    assert arranged(story).limits[0].words == words


def test_values_that_go_against_the_links_yield_with_a_warning(caplog):
    links = "June BEFORE met, met BEFORE May, met BEFORE t0"
    story = document("May met June", links, dct="2024-09-10", May="2024-05", June="2024-06")
    assert date_bounds(story) == {"met": Bounds(None, "2024-09-09", None, "2024-09-09")}
    assert "story: the links go against 2 timex values" in caplog.text


def test_contradictory_links_have_no_bounds():
    story = document("a b", "a BEFORE b, b BEFORE a")
    with pytest.raises(ContradictionError, match="--repair"):
        date_bounds(story)
    assert [event["bounds"] for event in to_json(story)["events"]] == [None, None]


def test_json_holds_the_bounds_and_reading_ignores_them():
    story = document("met", "met AFTER t0", dct="2024-09-10")
    record = to_json(story)
    assert record["events"][0]["bounds"] == {
        "earliest_start": "2024-09-11",
        "latest_start": None,
        "earliest_end": "2024-09-11",
        "latest_end": None,
    }
    assert from_json(record, "story", "story") == story


def dated(story, **events):
    return replace(story, events=tuple(replace(event, **events.get(event.id, {})) for event in story.events))


@pytest.mark.parametrize(
    ("basis", "earliest"), [("stated", "1836-03-01"), ("inferred", "1836-03-01"), ("likely", None)]
)
def test_a_date_that_is_only_likely_bounds_nothing(basis, earliest):
    story = dated(document("fell fled", "fell BEFORE fled"), fell={"when": "1836-03", "when_basis": basis})
    assert date_bounds(story)["fled"].earliest_start == earliest


def test_a_range_bounds_both_ends():
    story = dated(document("fell"), fell={"when": "2016-02", "when_basis": "stated", "until": "2016-05"})
    assert date_bounds(story)["fell"] == Bounds("2016-02-01", "2016-02-29", "2016-05-01", "2016-05-31")


@pytest.mark.parametrize(("confidence", "earliest"), [("", "1836-04-01"), ("0.95", "1836-03-01"), ("0.89", None)])
def test_a_model_s_link_counts_only_if_sure_and_not_past_a_whole_month(confidence, earliest):
    story = document("fled March", f"fled AFTER March {confidence}", March="1836-03")
    assert date_bounds(story)["fled"].earliest_start == earliest


def test_the_dates_of_events_prove_an_order_and_yield_to_the_user_s_links():
    days = {name: {"when": day, "when_basis": "stated", "until": day} for name, day in (("a", "1921"), ("b", "1958"))}
    answer = ask(dated(document("a b"), **days), "a", "b")
    assert (answer.relation, answer.proof[0].text) == ("BEFORE", "“a” (a) is in 1921, as stated")
    assert set(check(dated(document("a b", "b BEFORE a"), **days)).warnings[0].ids) == {"a", "b"}
