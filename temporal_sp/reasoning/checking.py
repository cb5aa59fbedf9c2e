"""Finding what is wrong with a document's links, and saying it in the document's own words."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from temporal_sp.document import Document, require_document
from temporal_sp.errors import ContradictionError
from temporal_sp.graph.points import PointGraph, satisfiable
from temporal_sp.reasoning.network import Step, calendar_graph, link_graph, link_step, steps
from temporal_sp.reasoning.paths import shortest_cycle
from temporal_sp.reasoning.wording import counted, mention, one_line
from temporal_sp.values import Mark

log = logging.getLogger(__name__)

_ADVICE = "Correct the mistake, or remove the fewest links with `tsp check --repair FILE -o DIR`."
# In edges, summed over the rounds that each explain one clash between values and links.
_VALUE_WORK = 1_000_000


@dataclass(frozen=True, slots=True)
class Problem:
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
    warnings: tuple[Problem, ...] = ()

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


def check(document: Document) -> Report:
    """Check the links against each other and, if they agree, against the values of the timexes."""
    require_document(document, "check")
    links = link_graph(document)
    report = contradiction_report(document, links)
    warnings = list(_odd_links(document))
    if report.consistent:
        warnings += with_values(document, links + calendar_graph(document)[0])[1]
    return Report(document.id, report.cycle, report.shortest, tuple(warnings))


def _odd_links(document: Document) -> Iterator[Problem]:
    for link in (*(link for _, link in document.dangling), *document.links):
        missing = tuple(end for end in dict.fromkeys(link.edge[:2]) if end not in document.numbers)
        if missing or link.source == link.target:
            name = one_line(f"link {link.id or f'{link.source} {link.relation} {link.target}'}")
            if missing:
                ids = one_line(" and ".join(missing))
                yield Problem("dangling", missing, f"{name} is ignored: there is no event or time {ids}")
            else:
                impossible = "" if satisfiable([link.edge]) else f", and nothing is {link.relation} itself"
                message = f"{name} is ignored: it links {mention(document, link.source)} to itself{impossible}"
                yield Problem("self-link", (link.source,), message)


def with_values(document: Document, graph: PointGraph) -> tuple[PointGraph, list[Problem]]:
    """A graph of consistent links and the calendar, without the values that go against the links.

    Nothing tells which of two clashing values is wrong, so both yield, unless one is the creation time's.
    """
    problems: list[Problem] = []
    first = len(document.links)
    for _ in range(max(_VALUE_WORK // (len(graph.owner) + 1000), 1)):
        cycle, _ = shortest_cycle(graph, work=len(graph.owner))
        if not cycle:
            return graph, problems
        facts = tuple(steps(document, graph, cycle))
        timexes = [step.timex for step in facts if step.timex]
        yielding = [timex for timex in timexes if document[timex] is not document.dct] or timexes
        problems.append(_value_problem(document, yielding, facts))
        graph = graph.subgraph(~np.isin(graph.owner, [first + document.numbers[timex] for timex in yielding]))
    owners = np.unique(graph.owner[graph.tangled()])
    if len(owners := owners[owners >= first]):
        problems.append(_value_problem(document, [document.nodes[owner - first].id for owner in owners], ()))
    return graph.subgraph(~np.isin(graph.owner, owners)), problems


def _value_problem(document: Document, timexes: list[str], facts: tuple[Step, ...]) -> Problem:
    names = " and ".join(mention(document, timex) for timex in timexes) if len(timexes) < 4 else f"{len(timexes)} times"
    message = f"the links go against the {'values' if len(timexes) > 1 else 'value'} of {names}"
    return Problem("value", tuple(timexes), message, facts)


def dated_graph(document: Document, links: PointGraph) -> tuple[PointGraph, list[Mark], list[str]]:
    """Consistent links joined to the calendar; its marks; the timexes whose values yield, which are also logged."""
    calendar, marks = calendar_graph(document)
    graph, problems = with_values(document, links + calendar)
    if ids := [timex for problem in problems for timex in problem.ids]:
        log.warning(
            "%s: the links go against %s, left unused (%s); `tsp check` shows why",
            one_line(document.id),
            counted(len(ids), "timex value"),
            one_line(", ".join(ids), 60),
        )
    return graph, marks, ids
