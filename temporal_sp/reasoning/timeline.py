"""What every view of a document needs: its entities in an order of time with their dates, or its contradiction."""

from dataclasses import dataclass
from math import inf

from temporal_sp.document import Document
from temporal_sp.graph.points import PointGraph
from temporal_sp.reasoning.bounds import Limits, limits
from temporal_sp.reasoning.checking import Report, contradiction_report, dated_graph
from temporal_sp.reasoning.network import Mark, link_graph
from temporal_sp.reasoning.ordering import Ordering


@dataclass(frozen=True)
class Timeline:
    """`rows` lists the node numbers so that none starts before an earlier one; `limits` is by node number.

    If `report` shows a contradiction, the graph holds no links, so the rows are in text order and have no limits.
    """

    report: Report
    graph: PointGraph
    marks: list[Mark]
    ordering: Ordering
    limits: list[Limits]
    rows: list[int]


def timeline(document: Document) -> Timeline:
    """Where the links leave the order open, rows go by their nearest date, then by their place in the text."""
    links, nodes = link_graph(document), range(len(document.nodes))
    report = contradiction_report(document, links)
    graph, marks = dated_graph(document, links) if report.consistent else (PointGraph.of_intervals(len(nodes)), [])
    ordering = Ordering(graph)
    found = limits(ordering, marks)

    def nearest_date(node: int) -> float:
        mark = found[node].before_start or found[node].after_start
        return mark.instant - (mark is not found[node].before_start) if mark else inf

    priority = [-1] * len(ordering.later)
    for place, node in reversed(list(enumerate(sorted(nodes, key=nearest_date)))):
        priority[ordering.moment[2 * node]] = place
    rank = {moment: place for place, moment in enumerate(ordering.sorted_by(priority))}
    rows = sorted(nodes, key=lambda node: rank[ordering.moment[2 * node]])
    return Timeline(report, graph, marks, ordering, found, rows)


def caveats(document: Document) -> list[str]:
    """What a reader should know of how the links were made."""
    if document.prediction and document.prediction.optimal is False:
        return ["The solver stopped at its limit, so these links are not proven to be the best-scoring ones."]
    return []
