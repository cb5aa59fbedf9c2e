from itertools import combinations

from hypothesis import given

from temporal_sp.document.network import link_graph
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.reasoning import reduction
from temporal_sp.reasoning.reduction import essential_links
from tests.reasoning.documents import of_edges
from tests.timelines import edge_lists, entailed, models


def reduced(edges, nodes=4):
    return [edges[position] for position in sorted(essential_links(link_graph(of_edges(edges, nodes))))]


@given(edge_lists().filter(lambda edges: models(4, edges)))
def test_the_reduced_links_have_the_same_time_lines(edges):
    assert models(4, reduced(edges)) == models(4, edges)


@given(edge_lists(relations=INTERVAL.labels).filter(lambda edges: models(4, edges)))
def test_no_predicted_link_that_stays_is_implied_by_the_rest(edges):
    kept = reduced(edges)
    assert not any(entailed(4, kept[:n] + kept[n + 1 :], edge) for n, edge in enumerate(kept))


def test_links_that_reach_past_the_window_stay(monkeypatch):
    edges = [(a, b, "BEFORE") for a, b in combinations(range(6), 2)]
    assert reduced(edges, 6) == [edge for edge in edges if edge[1] - edge[0] == 1]
    monkeypatch.setattr(reduction, "WINDOW", 6)
    assert reduced(edges, 6) == [edge for edge in edges if edge[1] - edge[0] in (1, 4, 5)]
