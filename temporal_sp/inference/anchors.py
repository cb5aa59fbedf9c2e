"""What is settled before the model speaks: the user's kept links first, then the order of timex values."""

import logging
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from temporal_sp.document import Document, Link
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.inference.given import Given
from temporal_sp.values import Period

log = logging.getLogger(__name__)


def date_ties(periods: Mapping[int, Period], nodes: int) -> PointGraph:
    """Each dated node tied to the ends of its period, which are new points numbered in the order of time.

    This orders dates however far apart they stand, with a number of edges that grows linearly. Even marks of one
    instant are strictly ordered, as the labels of `values.compare` need. A node's ties are owned by its number.
    """
    keys = {node: period.marks for node, period in periods.items()}
    points = {key: 2 * (nodes + n) for n, key in enumerate(sorted({key for ends in keys.values() for key in ends}))}
    rows = []
    for node, (first, last) in keys.items():
        start, end, exact = points[first], points[last], periods[node].exact
        rows += [(start, 2 * node, not exact, node), (2 * node + 1, end, not exact, node)]
        if exact:
            rows += [(2 * node, start, False, node), (end, 2 * node + 1, False, node)]
    return PointGraph.of_rows(2 * (nodes + len(points)), rows)


def anchors(
    document: Document, kept: Sequence[Link], periods: Mapping[int, Period]
) -> tuple[Given, Mapping[int, Period]]:
    """The satisfiable graph of kept links and dates, and the periods that it holds.

    The kept links must be satisfiable. A value that goes against them yields, with a warning.
    """
    numbers: dict[Hashable, int] = {node.id: number for number, node in enumerate(document.nodes)}
    links = _given(PointGraph.of_edges((link.edge for link in kept), numbers))
    periods = dict(periods)
    while True:
        graph = links + date_ties(periods, len(numbers))
        given = Given(_given(graph), len(numbers))
        if not kept:
            return given, periods
        graph = given.with_dates(graph)
        if not (cycles := [set(graph.owner[cycle].tolist()) - {GIVEN} for cycle in graph.cycles(100)]):
            return given, periods
        while cycles:
            blame = Counter(node for cycle in cycles for node in cycle)
            # Of equal suspects the later in the text yields, and the creation time last of all.
            node = max(blame, key=lambda n: (blame[n], document.nodes[n] is not document.dct, n))
            timex = document.nodes[node]
            log.warning("%s: the value of %s (%r) yields to the kept links", document.id, timex.id, timex.text)
            del periods[node]
            cycles = [cycle for cycle in cycles if node not in cycle]


def _given(graph: PointGraph) -> PointGraph:
    return replace(graph, owner=np.full(len(graph.owner), GIVEN))
