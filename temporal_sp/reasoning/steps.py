"""The edges of a document's network as facts in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from temporal_sp.document.calendar import event_periods
from temporal_sp.document.records import Document, Entity, Event, Link
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.reasoning.wording import mention, period_name, sentence, within


@dataclass(frozen=True, slots=True)
class Step:
    """One fact of a proof or of a contradiction: a `link` of the document, or the date of the time or event `timex`."""

    text: str
    link: Link | None = None
    timex: str | None = None
    sources: tuple[str, ...] = ()

    def __str__(self) -> str:
        """Across documents, the `sources` that it is quoted from follow on lines of their own."""
        return "\n      ".join([self._line(), *self.sources])

    def _line(self) -> str:
        if self.link is None:
            return f"{self.text}  [its value]"
        confidence = "" if self.link.confidence is None else f"{self.link.confidence:.0%}"
        return f"{self.text}  [{' '.join(filter(None, (self.link.id, self.link.relation, confidence)))}]"


def steps(document: Document, graph: PointGraph, path: list[int], backwards: bool = False) -> Iterator[Step]:
    """The facts along a path of edges, each worded so that it goes on from the one before."""
    seen = {GIVEN}
    for edge in reversed(path) if backwards else path:
        owner = int(graph.owner[edge])
        if owner in seen:
            continue
        seen.add(owner)
        if owner >= len(document.links):
            node = document.nodes[owner - len(document.links)]
            yield Step(f"{mention(document, node.id)} {_dated(document, node)}", timex=node.id)
        else:
            link = document.links[owner]
            origin = document.nodes[(graph.late if backwards else graph.early)[edge] // 2].id
            yield link_step(document, link, turned=origin != link.source)


def _dated(document: Document, node: Entity) -> str:
    if isinstance(node, Event):
        start, end = event_periods(document, node)
        parts = [f"{verb} {within(period)}" for verb, period in (("starts", start), ("ends", end)) if period]
        when = f"is {within(start)}" if start and start == end else " and ".join(parts)
        return f"{when}, as {node.when_basis if start else 'stated'}"
    period = document.periods[node.id]
    return f"is {period_name(period)}" if period.exact else f"is some time {within(period)}"


def link_step(document: Document, link: Link, turned: bool = False) -> Step:
    turned = turned and not link.relation.converse.backwards
    edge = (link.target, link.source, link.relation.converse) if turned else link.edge
    return Step(sentence(document, *edge), link)
