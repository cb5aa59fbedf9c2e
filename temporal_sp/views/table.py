"""A document as plain text for people: its events in an order of time with their dates, then its links."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from temporal_sp.document.records import Document
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.arrangement import Arrangement, arranged, caveats, date_and_basis
from temporal_sp.reasoning.wording import (
    counted,
    mention,
    offset_words,
    one_line,
    period_name,
    phrase,
    status_words,
    words,
)


def write_table(document: Document) -> bytes:
    line = arranged(document)
    links = [link for link in document.links if link.relation.orders]
    created = document.periods.get(document.dct.id) if document.dct else None
    title = f"{one_line(document.id)}: {counted(len(document.events), 'event')}, {counted(len(links), 'link')}"
    blocks = [
        [title + (f", written {period_name(created)}" if created else ""), *caveats(document, line.unused_values)]
    ]
    if not line.report.consistent:
        blocks.append(
            [
                f"The links contradict each other, so there is no order and no dates; {line.report.verdict}",
                "`tsp check --repair` removes the least trusted links to mend it.",
            ]
        )
    elif document.events:
        blocks.append(
            _aligned(("#", "Event", "Id", "When", "Known", "Order", "Note"), list(_event_rows(document, line)))
        )
    if links:
        names = {node.id: mention(document, node.id) for node in document.nodes}
        rows = [
            (names[link.source], phrase(link.relation), names[link.target], _percent(link.confidence)) for link in links
        ]
        blocks.append(_aligned(("Link", "", "", "Confidence"), rows))
    if vague := len(document.links) - len(links):
        blocks.append([f"{counted(vague, 'pair')} marked vague, with no known order, not listed."])
    return ("\n\n".join("\n".join(block) for block in blocks) + "\n").encode()


def _percent(confidence: float | None) -> str:
    return "" if confidence is None else f"{confidence:4.0%}"


def _event_rows(document: Document, line: Arrangement) -> Iterator[tuple[str, ...]]:
    """A row's place could be taken for knowledge, so each says what is known of it against the row above."""
    events = {document.numbers[event.id]: event for event in document.events}
    nodes = [node for node in line.rows if node in events]
    started = line.ordering.last_before([2 * node for node in nodes], ties=False)
    ended = line.ordering.last_before([2 * node + 1 for node in nodes])
    inside = {(link.source, link.target) for link in document.links if link.relation is Relation.IS_INCLUDED}
    inside |= {(link.target, link.source) for link in document.links if link.relation is Relation.INCLUDES}
    moment = line.ordering.moment
    for row, node in enumerate(nodes):
        event, above = events[node], nodes[row - 1]
        last_ended, _ = ended[2 * node]
        if not row:
            order = ""
        elif moment[2 * node] == moment[2 * above]:
            order = f"{'same time as' if moment[2 * node + 1] == moment[2 * above + 1] else 'starts with'} #{row}"
        elif last_ended == row - 1:
            order = f"after #{row}"
        elif (event.id, document.nodes[above].id) in inside:
            order = f"during #{row}"
        elif started[2 * node][0] == row - 1:
            order = f"starts {'later' if started[2 * node][1] else 'no earlier'} than #{row}"
        else:
            order = f"after #{last_ended + 1}; " * (last_ended >= 0) + f"may start before or after #{row}"
        when, basis = date_and_basis(document, line, event)
        if offset := offset_words(event):
            when, basis = (f"{when} ({offset})", basis) if when else (offset, "stated")
        name = words(document, event)
        yield str(row + 1), name, one_line(event.id), when or "no date", basis, order, status_words(event)


def _aligned(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines of padded columns. One with nothing in it is left out."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    padded = []
    for column in columns:
        widths = {cell: cell_len(cell) for cell in set(column)}
        width = max(widths.values())
        padded.append([cell + " " * (width - widths[cell]) for cell in column])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
