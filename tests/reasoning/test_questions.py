from dataclasses import replace

import pytest
from hypothesis import given

from temporal_sp.formats.json_document import from_json
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.questions import ask, find
from temporal_sp.runtime.errors import ContradictionError, InputError
from tests.reasoning.documents import document, edges_of, of_edges, worlds
from tests.timelines import HOLDS, edge_lists, entailed, models, where

CORPORA = "BEFORE AFTER INCLUDES IS_INCLUDED SIMULTANEOUS IBEFORE IAFTER BEGINS BEGUN_BY ENDS ENDED_BY".split()


def possible(edges):
    lines = models(4, edges)
    masks = {name: where(4, 0, 1, name) for name in CORPORA}
    unnamed = lines & ~sum(masks.values())
    masks["OVERLAPS"] = unnamed & where(4, 0, 1, "STARTS_BEFORE")
    masks["OVERLAPPED_BY"] = unnamed & where(4, 0, 1, "STARTS_AFTER")
    return {name for name, mask in masks.items() if lines & mask}


@given(edge_lists(max_size=6).filter(lambda edges: models(4, edges)))
def test_the_answer_is_exact_and_its_proof_alone_gives_it(edges):
    answer = ask(of_edges(edges), "x0", "x1")
    proof = edges_of(step.link for step in answer.proof)
    assert set(proof) <= set(edges)
    assert set(answer.possible) == possible(edges) == possible(proof)
    assert entailed(4, proof, (0, 1, answer.relation))
    assert (answer.relation == Relation.VAGUE) == (not any(entailed(4, edges, (0, 1, r)) for r in Relation if r.orders))


@given(worlds())
def test_answers_that_use_values_are_true_and_need_only_the_values_that_they_cite(world):
    story, truth = world
    for a, b in ("x3", "x4"), ("x5", "x0"), ("x1", "x2"):
        answer = ask(story, a, b)
        assert HOLDS[answer.relation](*truth[a], *truth[b])
        assert {name for name in CORPORA if HOLDS[name](*truth[a], *truth[b])} <= set(answer.possible)
        cited = {step.timex for step in answer.proof}
        bare = replace(
            story,
            links=tuple(step.link for step in answer.proof if step.link),
            timexes=tuple(timex if timex.id in cited else replace(timex, value="") for timex in story.timexes),
        )
        assert ask(bare, a, b).possible == answer.possible


def test_a_proof_reads_from_the_first_entity_to_the_second_through_the_calendar():
    story = document("built 1921 razed 1958", "built IS_INCLUDED 1921 0.9, 1958 INCLUDES razed", **{"1921": "1921"})
    assert ask(story, "razed", "built").relation == Relation.VAGUE
    story = document(story.text, "built IS_INCLUDED 1921 0.9, 1958 INCLUDES razed", **{"1921": "1921", "1958": "1958"})
    assert str(ask(story, "razed", "built")).split("\n") == [
        "“razed” (razed) is after “built” (built).",
        "Relation: AFTER",
        "Because:",
        "  “razed” (razed) is during “1958” (1958)  [INCLUDES]",
        "  “1958” (1958) is 1958  [its value]",
        "  “1921” (1921) is 1921  [its value]",
        "  “1921” (1921) includes “built” (built)  [IS_INCLUDED 90%]",
    ]


@pytest.mark.parametrize(
    ("links", "text"),
    [
        ("a VAGUE b", "The order of “a” (a) and “b” (b) is unknown."),
        ("a STARTS_AFTER b", "“a” (a) starts later than “b” (b)."),
        ("a BEFORE c, c IS_INCLUDED b", "“a” (a) ends before “b” (b) ends."),
        ("a AFTER c, c IS_INCLUDED b", "“a” (a) starts later than “b” (b)."),
        ("a INCLUDES c, b INCLUDES c", "“a” (a) starts before “b” (b) ends, and ends after “b” (b) starts."),
    ],
)
def test_partial_knowledge_in_words(links, text):
    assert ask(document("a b c", links), "a", "b").text == text


def test_of_two_short_proofs_the_more_confident_is_given():
    story = document("a b c d", "a BEFORE b 0.5, b BEFORE d 0.5, a BEFORE c 0.9, c BEFORE d 0.8")
    assert [step.link for step in ask(story, "a", "d").proof] == list(story.links[2:])


def test_an_entity_is_simultaneous_with_itself():
    answer = ask(document("a"), "a", "a")
    assert (answer.relation, answer.proof) == (Relation.SIMULTANEOUS, ())


def test_contradictory_links_answer_nothing():
    with pytest.raises(ContradictionError, match="--repair"):
        ask(document("a b c", "b BEFORE c, c BEFORE b"), "a", "b")


def test_finding_by_id_and_by_words():
    record = {
        "text": "Ann said it Rained on March 4, 2024. Bo said no.",
        "dct": "2024-03-05",
        "events": [{"id": f"ei{n}", "start": a, "end": b} for n, (a, b) in enumerate([(4, 8), (12, 18), (40, 44)], 1)],
        "timexes": [{"id": "t1", "start": 22, "end": 35}],
    }
    story = from_json(record, "story", "story")
    names = {"ei3": "ei3", "EI3": "ei3", "e1": "ei1", " rained": "ei2", "march 4": "t1", "DCT": "t0"}
    names |= {"rain": "ei2", "Bo said": "ei3"}
    assert {name: find(story, name).id for name in names} == names
    with pytest.raises(InputError, match=r"(?s)give its id.*ei1  Ann \[said\] it.*ei3  ….*Bo \[said\] no"):
        find(story, "said")
    with pytest.raises(InputError, match="the nearest are rained"):
        find(story, "ruined")
    with pytest.raises(InputError, match="it has none"):
        find(document(""), "")
