"""Temporal awareness (UzZaman and Allen 2011), counted as in TempEval-3, with sound and complete reasoning."""

from collections.abc import Sequence

from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.timegraph import Timegraph
from temporal_sp.graph.closure import Edge, reduction
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.searching import empty_closure

_SAME = {Relation.DURING, Relation.DURING_INV, Relation.IDENTITY}


class Side:
    """One side's links: those that count, and the test of whether it bears out a link of the other side.

    In the order given, a link that earlier ones imply is not counted. One that contradicts them is counted, and
    bears out its own twin on the other side, but nothing is inferred from it.
    """

    def __init__(self, edges: Sequence[Edge]) -> None:
        links = dict.fromkeys(map(_plain, edges))
        self.closure = empty_closure([*links])
        self.counted = reduction(links, self.closure)
        self.stated = {*links, *((target, source, relation.converse) for source, target, relation in links)}

    def verifies(self, edge: Edge) -> bool:
        return edge in self.stated or self.closure.entails(*edge)


def _plain(edge: Edge) -> Edge:
    return (edge[0], edge[1], Relation.SIMULTANEOUS) if isinstance(edge[2], Relation) and edge[2] in _SAME else edge


def verdicts(gold: Side | Timegraph, system: Side | Timegraph) -> list[tuple[Edge, Counts]]:
    """Each counted link of either side, with what it adds to precision or to recall."""
    precision = [(edge, Counts(gold.verifies(edge), 1, 0, 0)) for edge in system.counted]
    return precision + [(edge, Counts(0, 0, system.verifies(edge), 1)) for edge in gold.counted]


def compare(gold: Side | Timegraph, system: Side | Timegraph) -> Counts:
    return Counts.total(counts for _, counts in verdicts(gold, system))
