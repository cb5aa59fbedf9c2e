from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from hypothesis import given

from temporal_sp.corpora.corpus import corpus
from temporal_sp.document import network
from temporal_sp.document.network import link_graph
from temporal_sp.formats.validation import validated
from temporal_sp.graph.paths import shortest_cycle
from temporal_sp.reasoning.checking import check, require_consistent
from temporal_sp.runtime.errors import ContradictionError
from tests.reasoning.documents import document, edges_of, of_edges, worlds
from tests.timelines import edge_lists, models


@given(edge_lists())
def test_the_cycle_is_a_smallest_set_of_links_that_no_time_line_satisfies(edges):
    report = check(of_edges(edges))
    assert report.consistent == bool(models(4, edges))
    if not report.consistent:
        assert report.shortest
        assert not models(4, edges_of(step.link for step in report.cycle))
        assert all(models(4, fewer) for fewer in combinations(edges, len(report.cycle) - 1))


def test_the_error_reads_round_the_cycle_and_points_to_repair():
    story = document("ate slept woke left", "ate BEFORE slept, woke AFTER slept 0.5, woke IBEFORE ate, left AFTER ate")
    with pytest.raises(ContradictionError) as caught:
        require_consistent(story)
    title, *cycle, advice = str(caught.value).split("\n")
    assert title == "story: these 3 links cannot all be true:"
    assert cycle == [
        "  “ate” (ate) is before “slept” (slept)  [BEFORE]",
        "  “slept” (slept) is before “woke” (woke)  [AFTER 50%]",
        "  “woke” (woke) is immediately before “ate” (ate)  [IBEFORE]",
    ]
    assert "tsp check --repair" in advice


def test_an_impossible_self_link_cannot_be_held_as_a_constraint():
    with pytest.raises(ContradictionError, match=r"(?s)“b” \(b\) is before “b”.*--repair"):
        require_consistent(document("a b", "a IDENTITY a, b BEFORE b"))


def test_a_search_that_is_cut_short_says_so():
    ring = [(a, b, "BEFORE") for a, b in pairwise([*range(100), 0])]
    story = of_edges([*ring, (99, 97, "BEFORE")], 100)
    assert len(check(story).cycle) == 3
    graph = link_graph(story)
    cycle, shortest = shortest_cycle(graph, work=1)
    assert (int((graph.owner[cycle] >= 0).sum()), shortest) == (100, False)
    assert str(check(of_edges(ring, 100))).endswith("and 60 more")


def test_dangling_ids_and_self_links_are_only_warnings():
    story = document("a b", "a BEFORE gone, a SIMULTANEOUS a, b BEFORE b")
    for report in check(story), check(validated(story, "story")):
        assert report.consistent
        assert [(w.kind, w.ids) for w in report.warnings] == [
            ("dangling", ("gone",)),
            ("self-link", ("a",)),
            ("self-link", ("b",)),
        ]
        assert ["nothing is" in w.message for w in report.warnings] == [False, False, True]


@pytest.mark.parametrize(
    ("first", "second", "accepted"),
    [
        ("2024-03-04", "2024-03-05", {"BEFORE", "IBEFORE"}),
        ("2024-03-04", "2024-03-06", {"BEFORE"}),
        ("2024-03", "2024-03-01", {"INCLUDES", "BEGUN_BY"}),
        ("2024-03-31", "2024-03", {"IS_INCLUDED", "ENDS"}),
        ("2024-03", "2024-03-05", {"INCLUDES"}),
        ("2024-03", "2024-03", {"SIMULTANEOUS"}),
        ("2024-03-05TMO", "2024-03-05", {"IS_INCLUDED", "BEGINS"}),
        ("2024-XX", "2024", {"IS_INCLUDED", "BEGINS", "ENDS", "SIMULTANEOUS"}),
    ],
)
def test_values_admit_both_the_strict_and_the_calendar_reading(first, second, accepted):
    labels = "BEFORE AFTER IBEFORE IAFTER INCLUDES IS_INCLUDED BEGINS BEGUN_BY ENDS ENDED_BY SIMULTANEOUS".split()
    assert {r for r in labels if not check(document("a b", f"a {r} b", a=first, b=second)).warnings} == accepted


@given(worlds())
def test_true_links_and_values_draw_no_warning(world):
    report = check(world[0])
    assert report.consistent
    assert not report.warnings


def test_a_clash_with_values_shows_its_chain_and_spares_the_creation_time():
    story = document("May met June", "June BEFORE met, met BEFORE May", May="2024-05", June="2024-06")
    (warning,) = check(story).warnings
    assert (warning.kind, set(warning.ids), len(warning.steps)) == ("value", {"May", "June"}, 4)
    assert "“May” (May) is May 2024  [its value]" in str(warning)
    (warning,) = check(document("May", "May AFTER t0", dct="2024-07-01", May="2024-05")).warnings
    assert warning.ids == ("May",)


def test_past_the_work_limit_all_tangled_values_yield_together(monkeypatch):
    story = document("a b c d e", "b BEFORE a, d BEFORE c", a="2001", b="2003", c="2005", d="2007", e="2009")
    assert [set(w.ids) for w in check(story).warnings] in ([{"a", "b"}, {"c", "d"}], [{"c", "d"}, {"a", "b"}])
    monkeypatch.setattr(network, "_CLASH_WORK", 0)
    first, rest = check(story).warnings
    assert {*first.ids, *rest.ids} == set("abcd")
    assert not rest.steps


def test_control_characters_never_reach_a_terminal():
    story = document("a\x1b[2J b", "a\x1b[2J BEFORE b, b BEFORE a\x1b[2J")
    assert "\x1b" not in str(check(replace(story, id="\x1b]0;x")))


@pytest.mark.parametrize(("folder", "contradictory"), [("timebank", 13), ("aquaint", 26), ("platinum", 0)])
def test_contradictory_documents_in_tempeval(data, folder, contradictory):
    assert sum(not check(story).consistent for story in corpus(data / "te3" / folder)) == contradictory
