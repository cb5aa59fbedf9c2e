"""The edges of a document's network as facts in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from temporal_sp.document.records import Document, Link
from temporal_sp.graph.points import GIVEN, PointGraph
from temporal_sp.reasoning.wording import mention, period_name, sentence, within


@dataclass(frozen=True, slots=True)
class Step:
    """One fact of a proof or of a contradiction: a `link` of the document, or the value of the timex `timex`."""

    text: str
    link: Link | None = None
    timex: str | None = None

    def __str__(self) -> str:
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
            timex = document.nodes[owner - len(document.links)].id
            period = document.periods[timex]
            when = period_name(period) if period.exact else f"some time {within(period)}"
            yield Step(f"{mention(document, timex)} is {when}", timex=timex)
        else:
            link = document.links[owner]
            origin = document.nodes[(graph.late if backwards else graph.early)[edge] // 2].id
            yield link_step(document, link, turned=origin != link.source)


def link_step(document: Document, link: Link, turned: bool = False) -> Step:
    turned = turned and not link.relation.converse.backwards
    edge = (link.target, link.source, link.relation.converse) if turned else link.edge
    return Step(sentence(document, *edge), link)
