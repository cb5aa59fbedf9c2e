"""Giving each document of a batch its creation time: one for all, or from its name, its header or a table."""

import csv
import logging
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path, PurePath, PurePosixPath

from temporal_sp.document import Document
from temporal_sp.errors import InputError
from temporal_sp.files import read_text
from temporal_sp.formats.cells import name_key
from temporal_sp.formats.dates import creation_time, date_value
from temporal_sp.formats.sources import Reading, Source

log = logging.getLogger(__name__)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?<!\d)(?:
        \d{{4}}[-./]\d\d?[-./]\d\d?(?:[T ]\d\d:\d\d(?::\d\d)?)?
      | (?:1[89]|20)\d\d[01]\d[0-3]\d
      | \d\d?[-./]\d\d?[-./](?:\d{{4}}|\d\d)
      | {_DAY}[- ]?(?:of\ )?{_MONTH},?[- ]?\d{{4}}
      | {_MONTH}[- ]?{_DAY},?[- ]\d{{4}}
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_DAY_FIRST = re.compile(r"(?<![\w./-])(1[3-9]|2\d|3[01])[-/]\d\d?[-/](\d{4}|\d\d)(?![\w./-])")
_LABEL = re.compile(r"\W*(date|dated|dct|published|posted|created|sent|written)\b", re.IGNORECASE)
_HEADER_LINES, _LONGEST_HEADING = 12, 80
_DATE_HEADINGS = {"date", "dct", "created", "creation time", "creation_time", "published"}


@dataclass(frozen=True)
class Dating:
    """`find` gives the creation time of a source's document as written, or None; `where` says where it looked."""

    find: Callable[[Source, Document], str | None]
    where: str
    date_order: str | None = None

    @classmethod
    def of(cls, dct: str | None, dct_from: str | None, reading: Reading) -> "Dating | None":
        order = reading.date_order
        if dct and dct_from:
            raise InputError("give either --dct or --dct-from, not both")
        if dct is not None:
            value = date_value(dct, order)
            return cls(lambda *_: value, "--dct")
        if dct_from == "filename":
            return cls(lambda source, _: _first_date([source.stem.name.replace("_", "-")]), "its file name", order)
        if dct_from == "header":
            return cls(lambda _, document: _header_date(document.text), "its first lines", order)
        if dct_from:
            table = read_dates(Path(dct_from), reading)
            return cls(lambda *both: next((table[name] for name in _names(*both) if name in table), None), dct_from)
        return None

    def apply(self, source: Source) -> Source:
        """A creation time that the document already has stays."""

        def dated(document: Document) -> Document:
            written = self.find(source, document)
            if written is None:
                if not document.dct:
                    log.warning("%s: no date in %s, so it has no creation time", source.name, self.where)
                return document
            dct = creation_time(written, document.numbers, self.date_order)
            if document.dct is None:
                return replace(document, dct=dct)
            if not document.dct.value:
                return replace(document, dct=replace(document.dct, value=dct.value, type=dct.type))
            if not document.dct.value.startswith(dct.value):
                log.warning("%s: keeps its own creation time, %s", source.name, document.dct.value)
            return document

        return source.then(dated)


def _first_date(lines: Iterable[str]) -> str | None:
    for match in (match for line in lines for match in _DATE.finditer(line)):
        try:
            date_value(match[0], "month-first")
        except InputError:
            continue
        return match[0]
    return None


def _header_date(text: str) -> str | None:
    """A labelled line ("Date: ...") first; else a line too short to be prose, or a dateline before a dash."""
    lines = [line.strip() for line in text[:5000].splitlines() if line.strip()][:_HEADER_LINES]
    openings = (re.split(r" [-–—_]+ |—|--", line)[0] if len(line) > _LONGEST_HEADING else line for line in lines[:5])
    headings = (
        line for line in openings if len(line) <= _LONGEST_HEADING and not re.search(r"\b[a-z]+ .*[.!?]$", line)
    )
    labelled = (line for line in lines if _LABEL.match(line) and "birth" not in line.lower())
    return _first_date(labelled) or _first_date(line for line in headings if not re.search(r"(?i)birth|\bdob\b", line))


def _names(source: Source, document: Document) -> list[str]:
    """The names that a table may know a document by, the most exact first."""
    suffix = source.path.suffix if source.path else ""
    stem = source.stem.as_posix()
    names = [PurePath(source.name).as_posix(), stem + suffix, stem, source.stem.name + suffix, source.stem.name]
    return [name_key(name) for name in (*names, document.id)]


def read_dates(path: Path, reading: Reading) -> dict[str, str]:
    """Values by name. The name is the first column that is not the date's."""
    if not path.is_file():
        raise InputError(f"--dct-from {path}: expected 'filename', 'header' or a table of names and dates")
    lines = read_text(path, reading.encoding).splitlines()
    separator = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    # One date that can only be day-first shows how the whole table is written.
    order = reading.date_order or ("day-first" if any(map(_DAY_FIRST.search, lines)) else None)
    dates: dict[str, str] = {}
    column = None
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in rows:
            cells = [cell.strip() for cell in (row[0].split(None, 1) if len(row) == 1 else row)]
            headings = [number for number, cell in enumerate(cells) if cell.lower() in _DATE_HEADINGS]
            if headings and not dates:
                column = headings[0]
            if not any(cells) or cells[0].startswith("#") or headings:
                continue
            place = column if column is not None else max(number for number, cell in enumerate(cells) if cell)
            name = next((cell for number, cell in enumerate(cells) if cell and number != place), None)
            written = cells[place] if place < len(cells) else ""
            if not name or not written or (not dates and column is None and not _DATE.search(written)):
                continue
            key, value = name_key(PurePosixPath(name.replace("\\", "/")).as_posix()), date_value(written, order)
            if dates.setdefault(key, value) != value:
                raise InputError(f"{name} has two dates")
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}:{rows.line_num}: {error}") from error
    if not dates:
        raise InputError(f"{path}: holds no dates; each row should be 'name,date', as in 'story.txt,2024-03-05'")
    return dates
