"""What every view of a document needs: its entities in an order of time with their dates, or its contradiction."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from temporal_sp.document.calendar import event_periods
from temporal_sp.document.network import Network, link_graph, sure_part
from temporal_sp.document.records import Document, Event
from temporal_sp.document.values import Mark
from temporal_sp.graph.points import PointGraph
from temporal_sp.reasoning.bounds import Limits, limits
from temporal_sp.reasoning.checking import Report, contradiction_report, dated_network
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.wording import mention, one_line, within


@dataclass(frozen=True)
class Arrangement:
    """`rows` lists the node numbers so that none starts before an earlier one; `limits` is by node number.

    If `report` shows a contradiction, the graph holds no links, so the rows are in text order and have no limits.
    """

    report: Report
    graph: PointGraph
    marks: list[Mark]
    ordering: Ordering
    limits: list[Limits]
    rows: list[int]
    unused_values: list[str]


def arranged(document: Document) -> Arrangement:
    """Where the links leave the order open, rows go by their nearest date, then by their place in the text."""
    links, nodes = link_graph(document), range(len(document.nodes))
    report = contradiction_report(document, links)
    dated = (
        dated_network(document, links) if report.consistent else Network(PointGraph.of_intervals(len(nodes)), [], [])
    )
    graph, marks, unused = dated.graph, dated.marks, dated.unused
    ordering = Ordering(graph)
    found = limits(Ordering(sure_part(document, graph)), marks)
    guessed = limits(ordering, marks)

    def nearest_date(node: int) -> float:
        if isinstance(event := document.nodes[node], Event) and marks and (start := document.period_of(event.when)):
            return start.start
        mark = guessed[node].before_start or guessed[node].after_start
        return mark.instant - (mark is not guessed[node].before_start) if mark else inf

    priority = [-1] * len(ordering.later)
    for place, node in reversed(list(enumerate(sorted(nodes, key=nearest_date)))):
        priority[ordering.moment[2 * node]] = place
    rank = {moment: place for place, moment in enumerate(ordering.sorted_by(priority))}
    rows = sorted(nodes, key=lambda node: rank[ordering.moment[2 * node]])
    return Arrangement(report, graph, marks, ordering, found, rows, unused)


def date_and_basis(document: Document, line: Arrangement, event: Event) -> tuple[str, str]:
    """An event's date in words and how it is known, or two empty strings. A likely date stands in for looser bounds."""
    known = line.limits[document.numbers[event.id]]
    if line.report.consistent and event.id not in line.unused_values:
        start, end = event_periods(document, event)
        if start:
            return known.words, event.when_basis
        if (likely := document.period_of(event.when)) and event.when_basis == "likely" and known.narrows_to(likely):
            return within(likely), "likely"
        if end and not known.before_start:
            return known.words, "stated"
    return known.words, "inferred" if known.words else ""


def caveats(document: Document, unused_values: Sequence[str] = ()) -> list[str]:
    """What a reader should know of how the links and the dates were made."""
    notes = []
    if document.prediction and document.prediction.optimal is False:
        notes.append("The solver stopped at its limit, so these links are not proven optimal.")
    if unused_values:
        names = one_line(", ".join(mention(document, timex) for timex in unused_values[:20]), 120)
        notes.append(f"The dates of these times are left unused, because the links go against them: {names}.")
    return notes
