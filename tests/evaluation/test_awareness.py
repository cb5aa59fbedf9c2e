import csv
import random
from functools import cache
from itertools import combinations, permutations, product
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from temporal_sp.corpora.corpus import corpus
from temporal_sp.evaluation.awareness import Side, compare
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.report import evaluate
from temporal_sp.evaluation.timegraph import Timegraph
from temporal_sp.evaluation.timegraph_search import Chains, Place
from temporal_sp.graph import searching
from temporal_sp.graph.relations import Relation
from tests.timelines import HOLDS, edge_lists, entailed, models


def awareness(gold, system):
    return compare(Side(gold), Side(system))


def official_awareness(gold, system):
    return compare(Timegraph(gold), Timegraph(system))


TIMEML = [relation for relation in Relation if relation != "VAGUE" and not relation.startswith("STARTS")]
SCORERS = {"official": official_awareness, "exact-closure": awareness}
both_scorers = pytest.mark.parametrize("scorer", SCORERS.values())


def links(text):
    rows = (link.replace("<", " BEFORE ").split() for link in text.split(", ") if link)
    return [(source, target, Relation(label)) for source, label, target in rows]


@cache
def documents_in(folder):
    return corpus(folder)


@pytest.mark.parametrize("name", SCORERS)
def test_every_published_count(data, name):
    with (data / "system-outputs" / "expected-scores.tsv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["scorer"] == name]
    expected = {
        (row["gold"], row["system"], row["document"]): Counts(
            *(int(row[key]) for key in ("sys_matched", "sys_total", "gold_matched", "gold_total"))
        )
        for row in rows
    }
    found = {}
    for gold, system in {key[:2] for key in expected}:
        metric = "awareness-te3" if name == "official" else "awareness"
        score = evaluate(documents_in(data / gold), documents_in(data / system), metric)
        counts = {(gold, system, document): measured.counts for document, measured in score.documents.items()}
        found |= counts | {(gold, system, "ALL"): Counts.total(counts.values())}
    assert len(expected) == len(rows) > 80
    assert found == expected
    for row in rows:
        assert found[row["gold"], row["system"], row["document"]].f1 == pytest.approx(float(row["f1"]), abs=1e-4)


@both_scorers
@pytest.mark.parametrize(
    ("gold", "system", "counts"),
    [
        ("1<2, 2<3, 1<3", "1<3", (1, 1, 0, 2)),
        ("1<3, 1<2, 2<3", "1<3", (1, 1, 1, 3)),
        ("1<2", "1<2, 1 AFTER 2", (1, 2, 1, 1)),
        ("1<2", "1<2, 2 AFTER 1", (1, 1, 1, 1)),
        ("1<2", "1<2, 2<1, 2<1", (1, 2, 1, 1)),
        ("1 BEGINS 2, 2 BEGINS 3", "3 BEGUN_BY 1", (1, 1, 0, 2)),
        ("1 DURING 2", "2 IDENTITY 1", (1, 1, 1, 1)),
        ("1 DURING 2", "1 IS_INCLUDED 2", (0, 1, 0, 1)),
        ("1 IBEFORE 2", "1<2", (0, 1, 0, 1)),
        ("1<2", "1<2, 2 SIMULTANEOUS 2, 1<1", (1, 2, 1, 1)),
        ("1<2", "3<4", (0, 1, 0, 1)),
        ("1<2", "", (0, 0, 0, 1)),
        ("", "", (0, 0, 0, 0)),
    ],
)
def test_counting(scorer, gold, system, counts):
    assert scorer(links(gold), links(system)) == counts


@pytest.mark.parametrize(
    ("gold", "system", "official", "exact"),
    [
        ("1 BEGINS 2, 2 BEGINS 3", "1 BEGINS 3", (0, 1, 0, 2), (1, 1, 0, 2)),
        ("4<5, 3<4, 2<3, 1<2", "1 SIMULTANEOUS 2", (1, 1, 0, 4), (0, 1, 0, 4)),
    ],
)
def test_only_the_official_scorer_has_its_faults(gold, system, official, exact):
    assert official_awareness(links(gold), links(system)) == official
    assert awareness(links(gold), links(system)) == exact


def test_the_official_scorer_counts_a_vague_link_as_an_error():
    assert official_awareness(links("1<2, 2<3"), links("1<2, 1 VAGUE 3")) == (1, 2, 1, 2)


@pytest.mark.parametrize("known", ["", "y<z", "z<y", "z INCLUDES y", "z IS_INCLUDED y", "z IBEFORE y, w IAFTER y"])
@pytest.mark.parametrize("relation", [relation for relation in TIMEML if relation != "BEGINS"])
def test_each_placement_bears_out_its_own_link(known, relation):
    # Asking through a second name for y keeps the link from being merely stated.
    gold = links(f"{known}, x {relation} y, twin SIMULTANEOUS y")
    assert official_awareness(gold, [("x", "twin", relation)]).system_matched == 1


def brute_force_awareness(gold, system):
    def side(edges):
        plain = [(a, b, Relation.SIMULTANEOUS if HOLDS[r] is HOLDS["SIMULTANEOUS"] else r) for a, b, r in edges]
        graph, counted = [], []
        for edge in plain:
            if edge not in counted and not entailed(4, graph, edge):
                counted.append(edge)
                graph += [edge] if models(4, [*graph, edge]) else []
        return counted, lambda edge: entailed(4, graph, edge) or any(entailed(4, [one], edge) for one in plain)

    (gold_counted, gold_verifies), (system_counted, system_verifies) = side(gold), side(system)
    matched = sum(map(gold_verifies, system_counted)), sum(map(system_verifies, gold_counted))
    return matched[0], len(system_counted), matched[1], len(gold_counted)


@given(edge_lists(relations=TIMEML), edge_lists(relations=TIMEML))
def test_exact_awareness_agrees_with_brute_force(gold, system):
    assert awareness(gold, system) == (expected := brute_force_awareness(gold, system))
    with patch.object(searching, "_FEW_NODES", 0):
        assert awareness(gold, system) == expected


def some_path(edges, source, target, visited=frozenset()):
    """The official scorer's search, which tries every path."""
    if source.chain == target.chain:
        return source.position <= target.position
    visited |= {source.chain}
    return any(
        some_path(edges, landing, target, visited)
        for leaving, landing in edges
        if leaving.chain == source.chain and leaving.position >= source.position and landing.chain not in visited
    )


PLACES = [Place(*place) for place in product(range(5), range(3))]
# The only walk from chain 0 to chain 3 enters chain 1 at its top, and comes back through chain 2 to leave at its foot.
DETOUR = [(PLACES[a], PLACES[b]) for a, b in [(0, 5), (5, 6), (6, 3), (3, 9)]]


@settings(max_examples=200)
@example(DETOUR)
@example([*DETOUR, (PLACES[0], PLACES[12]), (PLACES[12], PLACES[6])])
@given(st.lists(st.tuples(st.sampled_from(PLACES), st.sampled_from(PLACES)), min_size=6, max_size=18))
def test_the_search_agrees_with_trying_every_path(edges):
    chains = Chains()
    for edge in edges:
        chains.add_edge(*edge)
    for source, target in permutations(PLACES, 2):
        if source.chain != target.chain:
            assert chains.reaches(source, target) == some_path(edges, source, target)


@both_scorers
@pytest.mark.parametrize("order", ["forward", "backward", "shuffled"])
def test_a_long_chain_against_itself(scorer, order):
    chain = [(node, node + 1, Relation.BEFORE) for node in range(400)]
    chain = {"forward": chain, "backward": chain[::-1], "shuffled": random.Random(0).sample(chain, len(chain))}[order]
    assert scorer(chain, chain) == (400, 400, 400, 400)


def test_a_path_through_thousands_of_chains():
    pairs = [(node, node + 1, Relation.BEFORE) for node in [*range(0, 4000, 2), *range(1, 3999, 2)]]
    assert official_awareness(pairs, [(0, 3999, Relation.BEFORE)]) == (1, 1, 0, 3999)


@both_scorers
def test_all_pairs_of_a_hundred_nodes(scorer):
    dense = [(first, second, Relation.BEFORE) for first, second in combinations(range(100), 2)]
    chain = [(node, node + 1, Relation.BEFORE) for node in range(99)]
    counts = scorer(chain, dense)
    assert (counts.f1, counts.gold_total) == (100, 99)
