"""Removing the fewest links that leave a document satisfiable.

    minimise  Σ x_l   subject to   Σ_{l ∈ C} x_l ≥ 1  for each contradicting cycle C,   x_l ∈ {0, 1}

Cycles are too many to list, so each round adds some that the last solution left. Every round's optimum is a lower
bound, so the first solution that leaves no cycle is a smallest one.
"""

from dataclasses import dataclass, field, replace
from itertools import accumulate

import highspy
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from temporal_sp.document.network import link_graph
from temporal_sp.document.records import Document, Link, require_document
from temporal_sp.graph.closure import Closure, Edge
from temporal_sp.graph.points import GIVEN, PointGraph, satisfiable
from temporal_sp.reasoning.wording import one_line
from temporal_sp.runtime.errors import InputError

# The limits count work, not seconds, so that a busy machine gives the same result. They hold for each tangle.
MAX_ROUNDS = 100
MAX_ITERATIONS = 100_000
MAX_CYCLES = 5_000
_MAX_NODES_A_ROUND = 200
_SEARCH_WORK_A_ROUND = 1_000_000
_MAX_GREEDY_ENTITIES = 3_000


@dataclass(frozen=True, slots=True)
class Repair:
    """`document` is the copy without the `removed` links. `optimal` is False if they are not proven the fewest."""

    document: Document = field(repr=False)
    removed: tuple[Link, ...]
    optimal: bool


def repair(document: Document) -> Repair:
    """A copy that some time line satisfies. Timex values play no part. A self-link goes only if it cannot hold."""
    require_document(document, "repair")
    links, optimal = document.links, True
    removed = {n for n, link in enumerate(links) if link.source == link.target and not satisfiable([link.edge])}
    for tangle in _tangles(document):
        found, proven = _fewest([links[position].edge for position in tangle], document.id)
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


def _solver(size: int) -> highspy.Highs:
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.setOptionValue("mip_max_nodes", _MAX_NODES_A_ROUND)
    columns = np.arange(size, dtype=np.int32)
    solver.addVars(size, np.zeros(size), np.ones(size))
    solver.changeColsCost(size, columns, np.ones(size))
    solver.changeColsIntegrality(size, columns, np.full(size, highspy.HighsVarType.kInteger))
    return solver


def _fewest(edges: list[Edge], name: str) -> tuple[list[int], bool]:
    """The positions to remove from one tangle, and whether no fewer would do."""
    graph, solver = PointGraph.of_edges(edges), _solver(len(edges))
    removed: list[int] = []
    at_least = iterations = 0
    for _ in range(MAX_ROUNDS):
        rest = graph.subgraph(~np.isin(graph.owner, removed))
        found = rest.cycles(tries=max(_SEARCH_WORK_A_ROUND // len(graph.owner), 1))
        if not found:
            return removed, True
        cycles = sorted({tuple(sorted(set(rest.owner[cycle].tolist()) - {GIVEN})) for cycle in found})
        if iterations > MAX_ITERATIONS or solver.getNumRow() + len(cycles) > MAX_CYCLES:
            break
        starts = np.array([0, *accumulate(map(len, cycles))], dtype=np.int32)
        columns, ones = np.concatenate(cycles).astype(np.int32), np.ones(len(cycles))
        solver.addRows(len(cycles), ones, ones * np.inf, len(columns), starts[:-1], columns, np.ones(len(columns)))
        solver.run()
        iterations += solver.getInfo().simplex_iteration_count
        removed = np.flatnonzero(np.array(solver.getSolution().col_value) > 0.5).tolist()
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            break
        at_least = len(removed)
    if graph.size // 2 > _MAX_GREEDY_ENTITIES:
        raise InputError(
            f"{one_line(name)}: contradictions tie {graph.size // 2:,} events and times together, too many to repair; "
            "split the document"
        )
    removed = min(_greedy(edges, set(removed)), _greedy(edges, set()), key=len)
    return removed, len(removed) == at_least


def _greedy(edges: list[Edge], suspects: set[int]) -> list[int]:
    """The positions of the links that contradict earlier ones, with the suspects taken last."""
    closure = Closure()
    return [n for n in sorted(range(len(edges)), key=suspects.__contains__) if not closure.add(*edges[n])]
