import random
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from temporal_sp.corpora.corpus import corpus
from temporal_sp.document.records import Prediction
from temporal_sp.formats.timeml.reader import read_timeml
from temporal_sp.formats.timeml.writer import write_timeml
from temporal_sp.graph.points import satisfiable
from temporal_sp.reasoning import repair as repairing
from temporal_sp.reasoning.repair import repair
from temporal_sp.runtime.errors import InputError
from tests.reasoning.documents import document, edges_of, of_edges
from tests.timelines import edge_lists, models


@given(edge_lists(max_size=10))
def test_repair_equals_brute_force(edges):
    result = repair(of_edges(edges))
    most = max(size for size in range(len(edges) + 1) if any(models(4, kept) for kept in combinations(edges, size)))
    assert result.optimal
    assert len(result.removed) == len(edges) - most
    assert models(4, edges_of(result.document.links))
    assert sorted(edges_of(result.document.links + result.removed)) == sorted(edges)


TRUST = [(None, "user"), (0.3, "user"), (1.0, "dates"), (0.0, "model"), (0.4, "model"), (0.55, "model"), (0.9, "model")]


def lost(links):
    """By the definition: the confidence lost from people's links, then from the dates', then from a model's."""
    return [
        round(
            sum(1 if link.confidence is None else link.confidence or 1e-4 for link in links if link.origin == origin), 4
        )
        for origin in ("user", "dates", "model")
    ]


@given(edge_lists(max_size=8), st.lists(st.sampled_from(TRUST), min_size=8, max_size=8))
def test_repair_by_trust_equals_brute_force(edges, trust):
    story = of_edges(edges)
    links = [replace(link, confidence=c, origin=o) for link, (c, o) in zip(story.links, trust, strict=False)]
    result = repair(replace(story, links=tuple(links)))
    choices = (gone for size in range(len(links) + 1) for gone in combinations(range(len(links)), size))
    ranked = sorted((lost([links[n] for n in gone]), gone) for gone in choices)
    least = next(cost for cost, gone in ranked if models(4, [e for n, e in enumerate(edges) if n not in gone]))
    assert result.optimal
    assert lost(result.removed) == least
    assert models(4, edges_of(result.document.links))


def test_many_sure_links_of_a_model_go_before_one_of_a_person():
    story = document("a b c d", "d BEFORE a, a BEFORE b 0.99, b BEFORE d 1, a BEFORE c 1, c BEFORE d 0.98")
    assert repair(story).removed == (story.links[1], story.links[4])


def test_a_link_whose_confidence_was_taken_away_is_a_persons():
    story = document("a b c", "a BEFORE b 0.5, b BEFORE c 1, c BEFORE a 0.9")
    links = (replace(story.links[0], confidence=None), *story.links[1:])
    assert repair(replace(story, links=links)).removed == links[2:]


def test_at_a_limit_peoples_links_still_come_first(monkeypatch):
    monkeypatch.setattr(repairing, "MAX_ROUNDS", 1)
    links = tournament().links
    mixed = tuple(link if link.source == "x5" else replace(link, confidence=0.9, origin="model") for link in links)
    result = repair(replace(tournament(), links=mixed))
    assert not result.optimal
    assert {link.origin for link in result.removed} == {"model"}
    assert satisfiable(result.document.edges)


def test_one_early_link_goes_rather_than_the_many_that_it_contradicts():
    story = document("a b c d", "d BEFORE a, a BEFORE b, b BEFORE d, a BEFORE c, c BEFORE d")
    result = repair(replace(story, prediction=Prediction("m", "dense", False, False)))
    assert result.removed == story.links[:1]
    assert result.document.prediction == Prediction("m", "dense", False, True)


def test_a_self_link_goes_only_if_it_cannot_hold():
    story = document("a b", "a IDENTITY a, b BEFORE b")
    assert repair(story).removed == story.links[1:]


def tournament():
    choose = random.Random(0).choice
    return of_edges([(a, b, choose(["BEFORE", "AFTER"])) for a, b in combinations(range(12), 2)], 12)


@pytest.mark.parametrize(("limit", "value"), [("MAX_ROUNDS", 1), ("MAX_ITERATIONS", -1), ("MAX_CYCLES", 5)])
def test_at_a_limit_the_copy_is_consistent_but_not_called_smallest(monkeypatch, limit, value):
    best = repair(tournament())
    monkeypatch.setattr(repairing, limit, value)
    result = repair(tournament())
    assert (best.optimal, result.optimal) == (True, False)
    assert len(result.removed) >= len(best.removed)
    assert satisfiable(result.document.edges)
    assert not any(satisfiable([*result.document.edges, link.edge]) for link in result.removed)


def test_a_vast_tangle_is_refused(monkeypatch):
    monkeypatch.setattr(repairing, "MAX_ROUNDS", 1)
    monkeypatch.setattr(repairing, "_MAX_GREEDY_ENTITIES", 5)
    with pytest.raises(InputError, match="too many to repair"):
        repair(tournament())


@pytest.mark.parametrize(("folder", "fewest"), [("timebank", 13), ("aquaint", 57)])
def test_repaired_tempeval_reads_back_consistent(data, folder, fewest):
    results = [result for story in corpus(data / "te3" / folder) if (result := repair(story)).removed]
    assert sum(len(result.removed) for result in results) == fewest
    for result in results:
        copy = read_timeml(write_timeml(result.document), "copy")
        assert result.optimal
        assert len(copy.links) == len(result.document.links)
        assert satisfiable(copy.edges)
