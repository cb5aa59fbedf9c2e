"""Removing the least trusted links that leave a document satisfiable.

    minimise  Σ c_l·x_l   subject to   Σ_{l ∈ C} x_l ≥ 1  for each contradicting cycle C,   x_l ∈ {0, 1}

Cycles are too many to list, so each round adds some that the last solution left. Every round's optimum is a lower
bound, so the first solution that leaves no cycle is a cheapest one.

c is a link's confidence, or 1. People's links are solved for first, then those of the dates, then a model's, each with
the earlier costs held. So no number of a model's links outweighs one of a person's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

import highspy
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from temporal_sp.document.network import link_graph
from temporal_sp.document.records import Document, Link
from temporal_sp.document.soundness import require_document
from temporal_sp.graph.closure import Closure, Edge
from temporal_sp.graph.points import GIVEN, PointGraph, satisfiable
from temporal_sp.reasoning.wording import one_line
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.arrays import Floats
from temporal_sp.runtime.errors import InputError

# The limits count work, not seconds, so that a busy machine gives the same result. They hold for each tangle.
MAX_ROUNDS = 100
MAX_ITERATIONS = 100_000
MAX_CYCLES = 5_000
_MAX_NODES_A_ROUND = 200
_SEARCH_WORK_A_ROUND = 1_000_000
_MAX_GREEDY_ENTITIES = 3_000
_RANKS = {"user": 0, "dates": 1, "model": 2}
# Confidences count to four places. A link costs at least one unit, so that none goes needlessly.
_LEAST = 1e-4


@dataclass(frozen=True, slots=True)
class Repair:
    """`document` is the copy without the `removed` links. `optimal` is False if they are not proven the best."""

    document: Document = field(repr=False)
    removed: tuple[Link, ...]
    optimal: bool


@checked
def repair(document: Document) -> Repair:
    """A copy that some time line satisfies, without the least trusted links. One with no confidence is a person's.

    Timex values play no part. A self-link goes only if it cannot hold.
    """
    require_document(document, "repair")
    links, optimal = document.links, True
    removed = {n for n, link in enumerate(links) if link.source == link.target and not satisfiable([link.edge])}
    for tangle in _tangles(document):
        found, proven = _cheapest([links[position] for position in tangle], document.id)
        removed.update(tangle[number] for number in found)
        optimal &= proven
    if removed:
        prediction = document.prediction and replace(document.prediction, consistent=True)
        kept = tuple(link for position, link in enumerate(links) if position not in removed)
        document = replace(document, links=kept, prediction=prediction)
    return Repair(document, tuple(links[position] for position in sorted(removed)), optimal)


def _tangles(document: Document) -> list[list[int]]:
    """The positions of the links that may lie on a contradiction, in groups that share no entity."""
    graph = link_graph(document)
    graph = graph.subgraph(graph.tangled())
    if not len(graph.owner):
        return []
    ends = (graph.early // 2).astype(np.int32), (graph.late // 2).astype(np.int32)
    group = connected_components(csr_array((np.ones(len(graph.owner)), ends), (graph.size // 2,) * 2), False)[1]
    tangles: dict[int, set[int]] = {}
    for number, owner in zip(group[ends[0]].tolist(), graph.owner.tolist(), strict=True):
        tangles.setdefault(number, set()).add(owner)
    return [sorted(tangle - {GIVEN}) for tangle in tangles.values()]


def _costs(links: list[Link]) -> Floats:
    """[ranks, links]: what removing each link costs its own rank, for the ranks that occur, the most trusted first."""
    ranks = np.array([_RANKS["user" if link.confidence is None else link.origin] for link in links])
    sureness = [1.0 if link.confidence is None else max(round(link.confidence, 4), _LEAST) for link in links]
    return (ranks == np.unique(ranks)[:, None]) * np.array(sureness)


def _solver(size: int) -> highspy.Highs:
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.setOptionValue("mip_max_nodes", _MAX_NODES_A_ROUND)
    solver.addVars(size, np.zeros(size), np.ones(size))
    solver.changeColsIntegrality(size, np.arange(size, dtype=np.int32), np.full(size, highspy.HighsVarType.kInteger))
    return solver


def _cheapest(links: list[Link], name: str) -> tuple[list[int], bool]:
    """The positions to remove from one tangle, and whether nothing less would do."""
    edges, costs = [link.edge for link in links], _costs(links)
    graph, solver = PointGraph.of_edges(edges), _solver(len(edges))
    columns, at_least = np.arange(len(edges), dtype=np.int32), np.zeros(len(costs))
    removed: list[int] = []
    for rank, own in enumerate(costs):
        solver.changeColsCost(len(edges), columns, own)
        lower = np.flatnonzero(costs[rank + 1 :].any(axis=0))
        removed, at_least[rank], proven = _search(graph.subgraph(~np.isin(graph.owner, lower)), solver, own, removed)
        if not proven:
            break
        solver.addRow(-highspy.kHighsInf, at_least[rank] + _LEAST / 2, len(edges), columns, own)
    else:
        return removed, True
    if graph.size // 2 > _MAX_GREEDY_ENTITIES:
        raise InputError(
            f"{one_line(name)}: contradictions tie {graph.size // 2:,} events and times together, too many to repair; "
            "split the document"
        )

    def cost(positions: list[int]) -> list[float]:
        return costs[:, positions].sum(axis=1).round(4).tolist()

    removed = min(_greedy(edges, costs, set(removed)), _greedy(edges, costs, set()), key=cost)
    return removed, cost(removed) == at_least.round(4).tolist()


def _search(
    graph: PointGraph, solver: highspy.Highs, costs: Floats, removed: list[int]
) -> tuple[list[int], float, bool]:
    """From a solution that costs nothing: the last one, a lower bound on the cost, and whether it leaves no cycle."""
    at_least, iterations = 0.0, 0
    for _ in range(MAX_ROUNDS):
        rest = graph.subgraph(~np.isin(graph.owner, removed))
        found = rest.cycles(tries=max(_SEARCH_WORK_A_ROUND // len(graph.owner), 1))
        if not found:
            return removed, at_least, True
        cycles = sorted({tuple(sorted(set(rest.owner[cycle].tolist()) - {GIVEN})) for cycle in found})
        if iterations > MAX_ITERATIONS or solver.getNumRow() + len(cycles) > MAX_CYCLES:
            break
        starts = np.array([0, *accumulate(map(len, cycles))], dtype=np.int32)
        columns, ones = np.concatenate(cycles).astype(np.int32), np.ones(len(cycles))
        solver.addRows(len(cycles), ones, ones * np.inf, len(columns), starts[:-1], columns, np.ones(len(columns)))
        solver.run()
        iterations += solver.getInfo().simplex_iteration_count
        chosen = np.array(solver.getSolution().col_value) > 0.5
        removed = np.flatnonzero(chosen & np.isin(np.arange(len(costs)), graph.owner)).tolist()
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            break
        at_least = float(costs[removed].sum())
    return removed, at_least, False


def _greedy(edges: Sequence[Edge], costs: Floats, suspects: set[int]) -> list[int]:
    """The positions of the links that contradict more trusted ones. In each rank the suspects are taken last."""
    closure, ranks, sureness = Closure(), costs.argmax(axis=0).tolist(), costs.max(axis=0).tolist()
    order = sorted(range(len(edges)), key=lambda n: (ranks[n], n in suspects, -sureness[n]))
    return [n for n in order if not closure.add(*edges[n])]
