"""A timeline as an Excel workbook."""

import io
from collections.abc import Sequence
from datetime import date, datetime
from math import ceil

from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from temporal_sp.reasoning.timeline.records import Timeline
from temporal_sp.runtime.errors import InputError
from temporal_sp.views.timeline.moments import NO_CLOCK, first_moment, names_a_day
from temporal_sp.views.timeline.rows import Row, disputes, notes, plain, rows, sources
from temporal_sp.views.timeline.wording import counts, status_mark, title

Cell = str | int | date | None

# Each sheet's columns, with the most characters that each is wide.
_TIMELINE = {
    "No.": 8,
    "Date": 19,
    "When": 23,
    "Date is": 11,
    "What happened": 40,
    "Status": 16,
    "Order is": 12,
    "Conflict": 12,
    "File": 22,
    "Page": 9,
    "Quotation": 56,
    "Also in": 22,
    "Id": 8,
}
_OFTEN_EMPTY = {"Conflict", "Page", "Also in"}
_CONFLICTS = {"Conflict": 12, "Rows": 12, "Finding": 60, "File": 30, "Page": 9, "Quotation": 70}
_QUOTATIONS = {"No.": 8, "What happened": 46, "File": 30, "Page": 9, "Quotation": 90}
_SOURCES = {"File": 70, "Dated": 30, "Rows": 10}
_SKIPPED = {"File": 50, "Cause": 90}
# Excel has no dates before 1900. It counts a 29 February in that year, so other programs misread the days before it.
_FIRST_DAY = date(1900, 3, 1)
_MOST_ROWS, _LINE_POINTS, _MOST_POINTS, _FILTER_BUTTON, _A4 = 1_048_575, 15, 409, 4, 9
_BODY = {"valign": "top", "align": "left", "text_wrap": True, "border": 1, "border_color": "#D0D5DB"}


def write_excel(timeline: Timeline) -> bytes:
    shown, output = rows(timeline), io.BytesIO()
    book = Workbook(output, {"in_memory": True, "remove_timezone": True})
    book.set_properties({"title": title(timeline), "created": NO_CLOCK})
    sheet = _Sheets(book)
    first = sheet("Timeline", _TIMELINE, [_cells(row, timeline.zone) for row in shown])
    marked = book.add_format({"font_color": "#9C1C1C", "bg_color": "#FBEAEA", "bold": True})
    for heading, usual in (("Status", '"happened"'), ("Conflict", '""')):
        column, rule = list(_TIMELINE).index(heading), {"type": "cell", "criteria": "!=", "value": usual}
        if shown:
            first.conditional_format(1, column, len(shown), column, rule | {"format": marked})
    first.print_area(0, 0, len(shown), list(_TIMELINE).index("Quotation"))
    conflicts: list[Sequence[Cell]] = [
        (each.number, ", ".join(map(str, each.rows)), each.finding, *side)
        for each in disputes(timeline)
        for side in each.sides or [("", None, "")]
    ]
    sheet("Conflicts", _CONFLICTS, conflicts)
    sheet("Quotations", _QUOTATIONS, [(row.number, row.what, *each) for row in shown for each in row.quotations])
    sheet("Sources", _SOURCES, sources(timeline))
    sheet("Skipped files", _SKIPPED, [(plain(each.file), plain(each.cause)) for each in timeline.skipped])
    sheet("Notes", {"Notes": 110}, [(note,) for note in (f"{title(timeline)}: {counts(timeline)}", *notes(timeline))])
    book.close()
    return output.getvalue()


def _cells(row: Row, zone: str) -> tuple[Cell, ...]:
    entry, ((first,), others) = row.entry, row.cited(1)
    return (
        *(row.number, _date(entry.when, zone), row.when, entry.when_basis),
        *(plain(entry.summary), status_mark(entry) or "happened", entry.order_basis),
        *(", ".join(map(str, row.conflicts)), *first, others, plain(entry.id)),
    )


def _date(value: str | None, zone: str) -> Cell:
    """On the clock of the words beside it. A month or a year stays text, since a date cell would make up a day."""
    moment = first_moment(value, zone)
    if moment and names_a_day(value) and moment.toordinal() >= _FIRST_DAY.toordinal():
        return moment
    return plain(value or "")


class _Sheets:
    """Adds sheets that have a frozen header with filters, and print one page wide."""

    def __init__(self, book: Workbook) -> None:
        self._book = book
        self._header = book.add_format({"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F"})
        # A cell formatted as text does not turn into a formula when someone edits it.
        self._formats: dict[type, object] = {
            kind: book.add_format(_BODY | {"num_format": pattern})
            for kind, pattern in ((str, "@"), (int, "0"), (date, "yyyy-mm-dd"), (datetime, "yyyy-mm-dd hh:mm"))
        }

    def __call__(self, name: str, columns: dict[str, int], body: Sequence[Sequence[Cell]]) -> Worksheet:
        if len(body) > _MOST_ROWS:
            raise InputError(f"an Excel sheet holds {_MOST_ROWS:,} rows, not {len(body):,}; select fewer, or write CSV")
        sheet, widths = self._book.add_worksheet(name), []
        for column, (heading, most) in enumerate(columns.items()):
            widest = max((cell_len(str(cells[column] or "")) for cells in body), default=most)
            widths.append(min(max(widest + 2, len(heading) + _FILTER_BUTTON), most))
            # An empty column keeps its place for scripts, and takes no room on the screen or the page.
            sheet.set_column(column, column, widths[-1], options={"hidden": not widest and heading in _OFTEN_EMPTY})
            sheet.write_string(0, column, heading, self._header)
        for number, cells in enumerate(body, 1):
            for column, cell in enumerate(cells):
                # `write` would take text for a formula or a link.
                write = sheet.write_string if cell and isinstance(cell, str) else sheet.write
                write(number, column, cell, self._formats.get(type(cell), self._formats[str]))
            sheet.set_row(number, _height(cells, widths))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(body), len(columns) - 1)
        sheet.set_landscape()
        sheet.set_paper(_A4)
        sheet.set_margins(0.4, 0.4, 0.5, 0.7)
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
        sheet.set_footer("&L&A&RPage &P of &N")
        return sheet


def _height(cells: Sequence[Cell], widths: list[int]) -> int:
    """Previews do not fit a row to its wrapped text. The 2 allows for words that go to the next line whole."""
    lines = (ceil(cell_len(c) / (width - 2)) for c, width in zip(cells, widths, strict=True) if isinstance(c, str))
    return min(_LINE_POINTS * max([1, *lines]) + 3, _MOST_POINTS)
