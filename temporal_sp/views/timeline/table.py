"""A timeline as plain text that fits the terminal."""

from collections.abc import Iterator
from shutil import get_terminal_size

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from temporal_sp.reasoning.timeline.records import Entry, Timeline
from temporal_sp.reasoning.wording import one_line
from temporal_sp.views.timeline.rows import plain
from temporal_sp.views.timeline.wording import LEGEND, conflict_numbers, counts, places, title, what, when

_USUAL_WIDTH, _NARROW, _ORDER_WIDTH, _PLACES_SHOWN = 100, 64, 8, 3


def write_table(timeline: Timeline, width: int = _USUAL_WIDTH) -> bytes:
    """A file always has the usual width, so that its bytes do not depend on the terminal it was written from."""
    wrap = _Wrapper()
    lines = [*wrap(f"{title(timeline)}: {counts(timeline)}", width)]
    if timeline.entries:
        lines += ["", *_rows(timeline, width, wrap), "", *wrap(LEGEND, width)]
    if timeline.left_out:
        lines += wrap("--all also shows the minor, denied, planned and possible events.", width)
    notes = {
        "Conflicts": [f"{c.text} ({', '.join(c.entries)})" if c.entries else c.text for c in timeline.conflicts],
        "Skipped": [f"{each.file}: {each.cause}" for each in timeline.skipped],
    }
    for heading, items in notes.items():
        lines += ["", heading] * bool(items)
        for number, item in enumerate(items, 1):
            lines += _side_by_side([[f"{number}."], wrap(plain(item), width - 5)], [3, 0])
    return ("\n".join(lines) + "\n").encode(errors="replace")


def write_for_the_terminal(timeline: Timeline) -> bytes:
    return write_table(timeline, min(max(get_terminal_size((_USUAL_WIDTH, 0)).columns, 30), 160))


class _Wrapper:
    """Wraps by the cells that characters take on a screen."""

    def __init__(self) -> None:
        self._console = Console(width=_USUAL_WIDTH)

    def __call__(self, text: str, width: int) -> list[str]:
        if cell_len(text) <= width:
            return [text]
        return [line.plain.rstrip() for line in Text(text).wrap(self._console, width, overflow="fold")]


def _rows(timeline: Timeline, width: int, wrap: _Wrapper) -> Iterator[str]:
    conflicts = conflict_numbers(timeline)
    widths = [
        max(len(entry.id) for entry in timeline.entries),
        min(max(cell_len(when(e)) for e in timeline.entries), width // 4),
        _ORDER_WIDTH,
    ]
    narrow = width < _NARROW
    rest = width - (widths[0] + 2 if narrow else sum(widths) + 6)
    if not narrow:
        yield from _side_by_side([["#"], ["When"], ["Order"], ["What happened"]], [*widths, 0])
    for entry in timeline.entries:
        mark = "".join(f" [conflict {number}]" for number in conflicts.get(entry.id, ()))
        told = wrap(one_line(what(entry), 500) + mark, rest) + [
            "  " + line for line in wrap(_source(timeline, entry), rest - 2)
        ]
        if narrow:
            known = when(entry) + (f"; order {entry.order_basis}" if entry.order_basis else "")
            yield from _side_by_side([[entry.id], wrap(known, rest) + told], [widths[0], 0])
        else:
            yield from _side_by_side(
                [[entry.id], wrap(when(entry), widths[1]), [entry.order_basis or ""], told], [*widths, 0]
            )


def _source(timeline: Timeline, entry: Entry) -> str:
    first, *others = places(timeline, entry)
    more = f" and {len(others) - _PLACES_SHOWN} more" * (len(others) > _PLACES_SHOWN)
    also = f" Also in {'; '.join(others[:_PLACES_SHOWN])}{more}." * bool(others)
    # With one file, the title has named it.
    place = (
        f"{first}: " if len(timeline.documents) > 1 else f"p. {entry.mentions[0].page}: " * bool(entry.mentions[0].page)
    )
    return f"{place}“{plain(entry.mentions[0].quote)}”{also}"


def _side_by_side(columns: list[list[str]], widths: list[int]) -> Iterator[str]:
    for row in range(max(map(len, columns))):
        cells = (column[row] if row < len(column) else "" for column in columns)
        yield "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)
        ).rstrip()
