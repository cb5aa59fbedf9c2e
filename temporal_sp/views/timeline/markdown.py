"""A timeline as Markdown, with tables as GitHub has them."""

import re
from collections.abc import Iterable, Iterator

from temporal_sp.reasoning.timeline.records import Timeline
from temporal_sp.views.timeline.rows import Quotation, Row, disputes, notes, plain, rows, sources
from temporal_sp.views.timeline.wording import counts, title, when

# Inline marks, and the characters by which a bare address would become a link. No user's text starts a line.
_MARKS = re.compile(r"[\\`*_\[\]<>|~&#$@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def write_markdown(timeline: Timeline) -> bytes:
    return ("\n\n".join(_blocks(timeline)) + "\n").encode()


def _blocks(timeline: Timeline) -> Iterator[str]:
    yield f"# {_text(title(timeline))}"
    yield counts(timeline)
    if timeline.entries:
        yield _table(("No.", "When", "What happened", "Order", "Source"), map(_cells, rows(timeline)))
    yield " ".join(notes(timeline))
    if timeline.conflicts:
        yield "## Conflicts"
    for dispute in disputes(timeline):
        yield f"**{dispute.heading}.** {_text(dispute.finding)}"
        if dispute.sides:
            yield _table(("Source", "Quotation"), ((_text(s.place), f"“{_text(s.text)}”") for s in dispute.sides))
    if timeline.documents:
        yield "## Sources"
        yield _table(
            ("File", "Dated", "Rows"), ((_text(s.file), _text(s.date), str(s.rows)) for s in sources(timeline))
        )
    if timeline.skipped:
        yield "## Skipped files"
        yield _table(("File", "Cause"), ((_text(each.file), _text(each.cause)) for each in timeline.skipped))


def _cells(row: Row) -> tuple[str, ...]:
    quoted, others = row.cited()
    return (
        str(row.number),
        _text(when(row.entry)),
        _text(row.what) + f" **{row.conflict_mark}**" * bool(row.conflicts),
        _text(row.entry.order_basis or ""),
        " ".join(map(_cited, quoted)) + f" Also in {_text(others)}." * bool(others),
    )


def _cited(quotation: Quotation) -> str:
    return f"{_text(quotation.place)}: “{_text(quotation.text)}”"


def _table(header: tuple[str, ...], body: Iterable[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, ("---",) * len(header), *body))


def _text(text: str) -> str:
    return _MARKS.sub(r"\\\g<0>", plain(text))
