"""A table of documents' names and creation times, as a spreadsheet saves it or a person types it."""

import csv
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from temporal_sp.formats.cells import name_key
from temporal_sp.formats.dates import DAY, MONTH, date_value, is_date, year_first
from temporal_sp.formats.source import ReadOptions
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import read_text

log = logging.getLogger(__name__)

_OPEN_QUOTE = "a quote opens in this row and is not closed; close it or remove it"
_DATE_HEADING = re.compile(r"(date|dct|creat|publi)(?!.*\.\w{2,4}$)", re.IGNORECASE)
_NAME_HEADING = re.compile(r"file|name|path|doc|\bid\b", re.IGNORECASE)
_NUMERIC = re.compile(r"(?<![\w./-])(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?![\w./-])")
_BEFORE_YEAR = re.compile(rf"{MONTH} {DAY}", re.IGNORECASE)
_MONTHS = 12


class _Row(NamedTuple):
    """`text` holds the row's lines, of which `line` numbers the first. Without a separator, it is parted at a space."""

    line: int
    text: list[str]
    cells: list[str]
    separated: bool


def read_dates(path: Path, options: ReadOptions) -> dict[str, str]:
    """Values by name."""
    if not path.is_file():
        raise InputError(f"--dct-from {path}: expected 'filename', 'header' or a table of names and dates")
    rows = list(_dated_rows(path, read_text(path, options.encoding)))
    order = options.date_order or _order(path, [written for *_, written in rows])
    dates: dict[str, str] = {}
    for line, name, written in rows:
        try:
            key, value = name_key(PurePosixPath(name.replace("\\", "/")).as_posix()), date_value(written, order)
            if dates.setdefault(key, value) != value:
                raise InputError(f"{name} has two dates")
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from error
    if not dates:
        raise InputError(f"{path}: holds no dates; each row should be 'name,date', as in 'story.txt,2024-03-05'")
    return dates


def _order(path: Path, column: list[str]) -> str | None:
    """Dates that read only one way show how the whole column is written, unless they disagree."""
    numeric = [match for match in map(_NUMERIC.search, column) if match]
    day_first = [match[0] for match in numeric if _MONTHS < int(match[1]) <= 31]
    month_first = any(int(match[1]) <= _MONTHS < int(match[2]) for match in numeric)
    if bool(day_first) == month_first:
        return None
    if day_first and all(year_first(match[0]) for match in numeric):
        advice = f"if {day_first[0]} means {year_first(day_first[0])}, write the years in full"
        log.warning("%s: the dates are ambiguous, and are read day-first; %s", path, advice)
    return "day-first" if day_first else "month-first"


def _dated_rows(path: Path, text: str) -> Iterator[tuple[int, str, str]]:
    """The line on which each row begins, its name, and its date as written."""
    unquoted = re.sub(r'"[^"]*"', "", text).splitlines()
    separator = max("\t;|,", key=lambda mark: (sum(mark in line for line in unquoted), mark in text))
    header, rows = _header_and_body(list(_rows(path, text, separator)))
    begun = False
    for row in rows:
        try:
            name, written = _name_and_date(row.cells, header)
            if len(name.splitlines()) > 1 or _swallows_rows(row, separator, header):
                raise InputError(_OPEN_QUOTE)
        except InputError as error:
            raise InputError(f"{path}:{row.line}: {error}") from error
        if not (name and written):
            continue
        if not begun and not _NUMERIC.search(written) and not re.search(r"\d{4}", written) and not is_date(written):
            # It may describe the columns.
            log.warning("%s:%d: %r is not a date, so the row is passed over", path, row.line, written)
            continue
        if not begun and not header and sum(map(_is_day, row.cells[1:])) > 1:
            log.warning("%s: the last of each row's dates is taken; to choose, head a column 'date'", path)
        begun = True
        yield row.line, name, written


def _rows(path: Path, text: str, separator: str) -> Iterator[_Row]:
    """Without empty rows and comments."""
    lines, done = io.StringIO(text, newline="").readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            own = lines[done : reader.line_num]
            if len(own) > 1:
                _require_closed_quotes(own, separator)
            if any(cells := _cells(row)) and not cells[0].startswith("#"):
                yield _Row(done + 1, own, cells, sum(map(bool, row)) > 1)
            done = reader.line_num
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}:{done + 1}: {error}") from error


def _cells(row: list[str]) -> list[str]:
    """Typed without quotes, "March 5, 2024" falls into two."""
    cells: list[str] = []
    for cell in map(str.strip, row):
        if cells and re.match(r"\d{4}\b(?!-)", cell) and _BEFORE_YEAR.fullmatch(" ".join(cells[-1].split()[-2:])):
            cells[-1] += f", {cell}"
        else:
            cells.append(cell)
    return cells[0].split(None, 1) if len(cells) == 1 else cells


def _header_and_body(rows: list[_Row]) -> tuple[list[str], list[_Row]]:
    """The header is the last row of headings before the first day. A title above it may hold a day too."""
    places = sorted(range(len(rows)), key=lambda place: not rows[place].separated)
    first = next((place for place in places if any(map(_is_day, rows[place].cells))), len(rows))
    separated = first < len(rows) and rows[first].separated
    for place in reversed(range(first)):
        cells = rows[place].cells
        if (
            rows[place].separated >= separated
            and any(map(_DATE_HEADING.search, cells))
            and not any(map(is_date, cells))
        ):
            return cells, rows[place + 1 :]
    body = [row for place, row in enumerate(rows) if place >= first or any(map(is_date, row.cells[1:]))]
    # If no row has a date, the first that has a number shows why.
    return [], body or rows


def _is_day(cell: str) -> bool:
    return is_date(cell) and len(date_value(cell, "month-first")) >= len("2024-03-05")


def _require_closed_quotes(lines: list[str], separator: str) -> None:
    """A row of several lines is a quoted cell, or a stray quote that has swallowed other rows."""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(_OPEN_QUOTE) from error


def _swallows_rows(row: _Row, separator: str, header: list[str]) -> bool:
    """A later quote, such as an inch mark, can close a stray one. The lines between then read as rows."""
    if len(row.text) == 1:
        return False
    alone = ([cell.strip(' "\r\n') for cell in line.split(separator)] for line in row.text)
    return sum(is_date(_name_and_date(cells, header)[1]) for cells in alone if any(cells)) > 1


def _name_and_date(cells: list[str], header: list[str]) -> tuple[str, str]:
    """By their headings, or else the first cell and the last."""
    if not header:
        filled = [cell for cell in cells if cell]
        return filled[0], filled[-1] if len(filled) > 1 else ""
    named = [(heading, cell) for heading, cell in zip(header, cells, strict=False) if heading]
    dates = [(heading, cell) for heading, cell in named if _DATE_HEADING.search(heading)]
    dates = [pair for pair in dates if pair[0].lower() in ("date", "dct")] or dates
    if len(dates) > 1:
        raise InputError(f"both {dates[0][0]} and {dates[1][0]} could be the date; head the right column 'date'")
    others = sorted((pair for pair in named if pair not in dates), key=lambda pair: not _NAME_HEADING.search(pair[0]))
    return (others[0][1], dates[0][1]) if others and dates else ("", "")
