"""Finding what is wrong with a document's links, and saying it in the document's own words."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from temporal_sp.document.network import Clash, Network, link_graph, network
from temporal_sp.document.records import Document
from temporal_sp.document.soundness import require_document
from temporal_sp.graph.paths import shortest_cycle
from temporal_sp.graph.points import PointGraph, satisfiable
from temporal_sp.reasoning.steps import Step, link_step, steps
from temporal_sp.reasoning.wording import counted, mention, one_line
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import ContradictionError

log = logging.getLogger(__name__)

_ADVICE = "Correct the mistake, or remove the least trusted links with `tsp check --repair FILE -o DIR`."


@dataclass(frozen=True, slots=True)
class Finding:
    """A warning of `kind` "dangling", "self-link" or "value", about `ids`. `steps` shows a value's clash."""

    kind: str
    ids: tuple[str, ...]
    message: str
    steps: tuple[Step, ...] = ()

    def __str__(self) -> str:
        return f"{self.message}:\n{listed(self.steps)}" if self.steps else self.message


@dataclass(frozen=True, slots=True)
class Report:
    """`cycle` holds links that cannot all be true. `shortest` is False if the search for fewer met its limit."""

    document: str
    cycle: tuple[Step, ...] = ()
    shortest: bool = True
    warnings: tuple[Finding, ...] = ()

    @property
    def consistent(self) -> bool:
        return not self.cycle

    def __bool__(self) -> bool:
        return self.consistent

    @property
    def verdict(self) -> str:
        if self.consistent:
            return "no contradiction"
        caveat = "" if self.shortest else " (there may be a shorter cycle)"
        return f"these {counted(len(self.cycle), 'link')} cannot all be true{caveat}:\n{listed(self.cycle)}"

    def __str__(self) -> str:
        return "\n".join([f"{one_line(self.document)}: {self.verdict}", *(f"warning: {w}" for w in self.warnings)])


def listed(facts: Sequence[Step], limit: int | None = 40) -> str:
    lines = [f"  {step}" for step in facts[:limit]]
    return "\n".join(lines + [f"  and {len(facts) - len(lines):,} more"] * (len(facts) > len(lines)))


def contradiction_report(document: Document, links: PointGraph) -> Report:
    """The report on the document's `link_graph`, without warnings."""
    cycle, shortest = shortest_cycle(links)
    return Report(document.id, tuple(steps(document, links, cycle)), shortest)


def require_consistent(document: Document) -> None:
    """Raise ContradictionError, showing a shortest contradicting cycle, unless some time line satisfies the links."""
    consistent_graph(document)
    for link in document.links:
        if link.source == link.target and link.source in document.numbers and not satisfiable([link.edge]):
            step = link_step(document, link)
            raise ContradictionError(f"{one_line(document.id)}: this link cannot be true:\n  {step}\n{_ADVICE}")


def consistent_graph(document: Document) -> PointGraph:
    """The document's `link_graph`, which leaves out self-links, or ContradictionError."""
    links = link_graph(document)
    report = contradiction_report(document, links)
    if not report.consistent:
        raise ContradictionError(f"{report}\n{_ADVICE}")
    return links


@checked
def check(document: Document) -> Report:
    """Check the links against each other and, if they agree, against the values of the timexes."""
    require_document(document, "check")
    links = link_graph(document)
    report = contradiction_report(document, links)
    warnings = list(_odd_links(document))
    if report.consistent:
        warnings += [_value_finding(document, clash) for clash in network(document, links).clashes]
    return Report(document.id, report.cycle, report.shortest, tuple(warnings))


def _odd_links(document: Document) -> Iterator[Finding]:
    for link in (*(link for _, link in document.dangling), *document.links):
        missing = tuple(end for end in dict.fromkeys(link.edge[:2]) if end not in document.numbers)
        if missing or link.source == link.target:
            name = one_line(f"link {link.id or f'{link.source} {link.relation} {link.target}'}")
            if missing:
                ids = one_line(" and ".join(missing))
                yield Finding("dangling", missing, f"{name} is ignored: there is no event or time {ids}")
            else:
                impossible = "" if satisfiable([link.edge]) else f", and nothing is {link.relation} itself"
                message = f"{name} is ignored: it links {mention(document, link.source)} to itself{impossible}"
                yield Finding("self-link", (link.source,), message)


def _value_finding(document: Document, clash: Clash) -> Finding:
    ids = clash.ids
    names = " and ".join(mention(document, node) for node in ids) if len(ids) < 4 else f"{len(ids)} times"
    message = f"the links go against the {'values' if len(ids) > 1 else 'value'} of {names}"
    return Finding("value", ids, message, tuple(steps(document, clash.cycle, list(range(len(clash.cycle.owner))))))


def dated_network(document: Document, links: PointGraph) -> Network:
    """The `network`, with a warning if any dates yield."""
    found = network(document, links)
    if ids := found.unused:
        log.warning(
            "%s: the links go against %s, left unused (%s); `tsp check` shows why",
            one_line(document.id),
            counted(len(ids), "timex value" if set(ids) <= document.periods.keys() else "date"),
            one_line(", ".join(ids), 60),
        )
    return found
