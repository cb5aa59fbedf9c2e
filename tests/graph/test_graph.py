import random
from itertools import combinations, permutations, product
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from temporal_sp.graph import searching
from temporal_sp.graph.closure import Closure, reduction
from temporal_sp.graph.points import GIVEN, PointGraph, satisfiable
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import INTERVAL, START_POINT, paper_table
from tests.timelines import HOLDS, edge_lists, entailed, models, where


@pytest.mark.parametrize("relation", Relation)
def test_converse_holds_exactly_where_the_relation_does(relation):
    assert where(2, 0, 1, relation) == where(2, 1, 0, relation.converse)
    assert relation.converse.converse == relation


def searched(edges, links_of_a_hub):
    with patch.object(searching, "_LINKS_OF_A_HUB", links_of_a_hub):
        return searching.SearchedClosure(edges)


@pytest.mark.parametrize("is_searched", [False, True])
@given(edge_lists(), st.integers(1, 8))
def test_closure_agrees_with_brute_force(is_searched, edges, links_of_a_hub):
    closure, accepted = searched(edges, links_of_a_hub) if is_searched else Closure(), []
    for edge in edges:
        assert closure.add(*edge) == bool(models(4, [*accepted, edge]))
        accepted += [edge] if models(4, [*accepted, edge]) else []
    for (source, target), relation in product(product(range(4), repeat=2), Relation):
        assert closure.entails(source, target, relation) == entailed(4, accepted, (source, target, relation))
        assert closure.allows(source, target, relation) == bool(models(4, [*accepted, (source, target, relation)]))


@pytest.mark.parametrize("seed", range(12))
def test_the_searched_closure_agrees_with_the_stored_one(seed):
    """On links between neighbours and to a hub, of which some are true of a time line and the rest are noise."""
    chance, relations = random.Random(seed), list(Relation)
    spans = [(start := node // 2 + chance.randrange(4), start + chance.randrange(1, 4)) for node in range(40)]
    pairs = [(a, b) for a, b in permutations(range(40), 2) if (abs(a - b) < 4 or b == 20) and chance.random() < 0.4]
    edges = [
        (
            a,
            b,
            chance.choice([r for r in relations if HOLDS[r](*spans[a], *spans[b]) or chance.random() < seed % 3 / 20]),
        )
        for a, b in (chance.sample(pairs, len(pairs)) if seed % 2 else pairs)
    ]
    stored, found = Closure(), searched(edges, 12)
    assert reduction(edges, found) == reduction(edges, stored)
    assert all(found.possible(*pair) == stored.possible(*pair) for pair in combinations(range(41), 2))


@given(edge_lists(), edge_lists())
def test_forgetting_a_node_keeps_what_it_implied(first, second):
    renamed = [(source or 4, target or 4, relation) for source, target, relation in second]
    whole, forgetful = Closure(first + renamed), Closure(first)
    forgetful.forget([0])
    for edge in renamed:
        forgetful.add(*edge)
    for pair, relation in product(permutations(range(1, 5), 2), Relation):
        assert forgetful.entails(*pair, relation) == whole.entails(*pair, relation)


@given(edge_lists())
def test_contradiction_is_a_smallest_unsatisfiable_set(edges):
    assert satisfiable(edges) == bool(models(4, edges))
    sizes = (size for size in range(len(edges) + 1) for part in combinations(edges, size) if not models(4, part))
    graph = PointGraph.of_edges(edges)
    cycle = [edges[owner] for found in graph.cycles()[:1] for owner in set(graph.owner[found]) - {GIVEN}]
    assert len(cycle) == next(sizes, 0)
    assert bool(models(4, cycle)) == (not cycle)


@given(edge_lists().filter(lambda edges: models(4, edges)))
def test_reduction_drops_just_what_earlier_links_imply(edges):
    assert reduction(edges, Closure()) == [edge for n, edge in enumerate(edges) if not entailed(4, edges[:n], edge)]


@pytest.mark.parametrize("scheme", [INTERVAL, START_POINT])
def test_table_is_what_time_lines_allow(scheme):
    for numbers in np.ndindex(scheme.table.shape):
        sides = [(*pair, scheme.labels[n]) for pair, n in zip([(0, 1), (1, 2), (0, 2)], numbers, strict=True)]
        hidden = any(
            entailed(3, sides, (i, j, label)) for i, j, side in sides if side == "VAGUE" for label in scheme.definite
        )
        assert scheme.table[numbers] == (bool(models(3, sides)) and not hidden)


def test_paper_table_is_the_published_one():
    rows = [
        "b | b a i ii s v | b i v | b ii v | b | b i ii v",
        "b a i ii s v | a | a i v | a ii v | a | a i ii v",
        "b i v | a i v | i | b a i ii s v | i | b a i v",
        "b ii v | a ii v | b a i ii s v | ii | ii | b a ii v",
        "b | a | i | ii | s | v",
        "b i ii v | a i ii v | b a i v | b a ii v | v | b a i ii s v",
    ]
    names = np.array(["b", "a", "i", "ii", "s", "v"])
    assert [" | ".join(" ".join(names[cell]) for cell in row) for row in paper_table()] == rows


@pytest.mark.parametrize(
    ("relation", "coarse", "start"),
    [
        ("IBEFORE", "BEFORE", "STARTS_BEFORE"),
        ("BEGINS", "IS_INCLUDED", "STARTS_WITH"),
        ("ENDED_BY", "INCLUDES", "STARTS_BEFORE"),
        ("DURING_INV", "SIMULTANEOUS", "STARTS_WITH"),
        ("STARTS_AFTER", "VAGUE", "STARTS_AFTER"),
    ],
)
def test_coarse_labels(relation, coarse, start):
    assert (INTERVAL.coarse(Relation(relation)), START_POINT.coarse(Relation(relation))) == (coarse, start)
