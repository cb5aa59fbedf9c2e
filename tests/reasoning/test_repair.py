import random
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given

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
