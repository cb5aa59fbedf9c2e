"""Giving each document of a batch its creation time: one for all, or from its name, its header or a table."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from temporal_sp.document.records import Document
from temporal_sp.formats.cells import name_key
from temporal_sp.formats.date_table import read_dates
from temporal_sp.formats.dates import DAY, MONTH, creation_time, date_value, is_date
from temporal_sp.formats.source import ReadOptions, Source
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

_DATE = re.compile(
    rf"""(?<!\d)(?:
        \d{{4}}[-./]\d\d?[-./]\d\d?(?:[T ]\d\d:\d\d(?::\d\d)?)?
      | (?:1[89]|20)\d\d[01]\d[0-3]\d
      | (?<!\bv)(?<!\d\.)\d\d?[-./]\d\d?[-./](?:\d{{4}}|\d\d)
      | {DAY}[- ]?(?:of\ )?{MONTH},?[- ]?\d{{4}}
      | {MONTH}[- ]?{DAY},?[- ]\d{{4}}
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_LABEL = re.compile(
    r"""\W*(?:
        (?:(?:creation|document|issue|letter|note|publication|report)\ )?dated?
      | date\ of\ (?:issue|letter|note|publication|report|service)
      | dct | (?:published|posted|created|sent|written|issued)(?:\ on)?
    )(?:[\s*]*:|\ (?=\W*$))""",
    re.VERBOSE | re.IGNORECASE,
)
# What may stand before a date that has a line to itself: a weekday, or a dateline's place.
_LEAD = re.compile(r"\W*((Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\W+|[A-Z][A-Z .'-]+, ([A-Z][\w. ]+, )?)?")
_OTHER_DATE = re.compile(r"\bdate of\b|birth|\b(dob|due|deadline|expir\w+)\b", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}-\d\d-\d\d|(?:1[89]|20)\d\d[01]\d[0-3]\d)(?=(\d{4}|\d{6})?(?!\d))")
_HEADER_LINES, _LONGEST_HEADING = 12, 80


@dataclass(frozen=True)
class Dating:
    """`find` gives the creation time of a source's document as written, or None; `where` says where it looked."""

    find: Callable[[Source, Document], str | None]
    where: str
    date_order: str | None = None

    @classmethod
    def of(cls, dct: str | None, dct_from: str | None, options: ReadOptions) -> "Dating | None":
        order = options.date_order
        if dct and dct_from:
            raise InputError("give either --dct or --dct-from, not both")
        if dct is not None:
            value = date_value(dct, order)
            return cls(lambda *_: value, "--dct")
        if dct_from == "filename":
            return cls(lambda source, _: _name_date(source), "its file name", order)
        if dct_from == "header":
            return cls(_header_date, "its first lines", order)
        if dct_from:
            table = read_dates(Path(dct_from), options)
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
    return next((match[0] for line in lines for match in _dates(line)), None)


def _dates(line: str) -> Iterator[re.Match[str]]:
    return (match for match in _DATE.finditer(line) if is_date(match[0]))


def _header_date(source: Source, document: Document) -> str | None:
    """A labelled line ("Date: ...") first; then a date on its own or in a dateline; then, as a guess, a heading's."""
    lines = [line.strip() for line in document.text[:5000].splitlines() if line.strip()][:_HEADER_LINES]
    labelled = (match for line in lines for match in _dates(line) if _LABEL.match(line[: match.start()]))
    openings = (re.split(r" [-–—_]+ |—|--", line)[0] if _is_prose(line) else line for line in lines[:5])
    headings = [m for line in openings if not _is_prose(line) and not _OTHER_DATE.search(line) for m in _dates(line)]
    alone = (match for match in headings if _LEAD.fullmatch(match.string[: match.start()]))
    if sure := next(chain(labelled, alone), None):
        return sure[0]
    if headings and not document.dct:
        log.warning("%s: no line gives its date, so it is guessed from %r", source.name, headings[0].string)
    return headings[0][0] if headings else None


def _is_prose(line: str) -> bool:
    return len(line) > _LONGEST_HEADING or bool(re.search(r"\b[a-z]+ .*[.!?]$", line))


def _name_date(source: Source) -> str | None:
    """A date that starts with its year wins, since other numbers in a name can look like a day and a month."""
    name = (source.path or source.stem).name.replace("_", "-")
    return _first_date([*(match[1] for match in _YEAR_FIRST.finditer(name)), name])


def _names(source: Source, document: Document) -> list[str]:
    """The names that a table may know a document by, the most exact first."""
    suffix = source.path.suffix if source.path else ""
    stem = source.stem.as_posix()
    given = Path(source.name)
    names = [
        given.as_posix(),
        given.absolute().as_posix(),
        stem + suffix,
        stem,
        source.stem.name + suffix,
        source.stem.name,
    ]
    return [name_key(name) for name in (*names, document.id)]
