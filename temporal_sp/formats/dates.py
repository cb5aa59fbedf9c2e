"""Creation times as people write them."""

import logging
import re
from collections.abc import Container
from contextlib import suppress
from datetime import date, datetime

from dateutil import parser

from temporal_sp.document.records import Timex, fresh_ids
from temporal_sp.document.values import DATE_ORDERS, full_year, period, require_date_order
from temporal_sp.runtime.errors import InputError

log = logging.getLogger(__name__)

_TIMEX_VALUE = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d)?)?)?|-(W\d\d|Q\d|H\d))?")
_MIDNIGHT = re.compile(r"T00:00(:00)?$")
_YEAR_FIRST = re.compile(r"\d{4}(?!\d\d$)")
_SHORT_YEAR = re.compile(r"[1-9]\d\d[-/.]\d\d?[-/.]\d")
_WEEK_DAY = re.compile(r"(\d{4})-?W(\d\d)-?([1-7])(?!\d)", re.IGNORECASE)
_THREE_PAIRS = re.compile(r"(\d\d)([-/.])(\d\d?)\2(\d\d)(?![\d/.-])|(\d\d)()(\d\d)(\d\d)$")
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
_UP_TO = r"\.?\s*(?:[-/&+]+|to|and|or|through|until)\s*"
_RANGE = re.compile(
    rf"""(?<![\w:/.-]){DAY}(?:{_UP_TO}|,\s*){DAY}\.?\s+(?:of\s+)?{MONTH}
    | {MONTH}\s+{DAY}{_UP_TO}{DAY}(?:,?\s+\d{{4}}|$) | {MONTH}\s+{DAY},\s*{DAY},\s*\d{{4}}
    | {MONTH}(?:\s+{DAY})?,?(?:\s+\d{{4}})?{_UP_TO}(?:{DAY}\s+)?{MONTH}
    | \d{{4}}-\d\d-\d\d\s*(?:/|--|-\s|to)\s*\d\d(?!\d?:)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_YEAR_AFTER_MONTH = re.compile(rf"{MONTH},?\s+(\d{{4}})\b", re.IGNORECASE)
_DOTTED = re.compile(r"\d\d?\.\d\d?\.\d")
_SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_LONGEST_DATE = 100


class _Calendar(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "the", "Tues", "Weds", "Thur", "Thurs"]  # noqa: RUF012

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """The library's own rule would read the clock."""
        return year if century_specified or year >= 100 else full_year(year)


def date_value(written: str | date, date_order: str | None = None) -> str:
    """The TIMEX3 value of a date, or of a date and time.

    A numeric date that reads both ways is month-first (day-first if dotted), with a warning, unless `date_order`
    settles it. A time zone is dropped: the text's own clock is the one that "today" refers to. So is a time of
    midnight, which is how spreadsheets and databases write a bare day.
    """
    require_date_order(date_order)
    return _MIDNIGHT.sub("", _value(str(written).strip().translate(_DASHES), date_order))


def _value(text: str, date_order: str | None) -> str:
    if _TIMEX_VALUE.fullmatch(text) and period(text):
        return text
    if _RANGE.search(text):
        raise InputError(f"{text!r} is a range of days; give the one on which the text was written")
    if _SERIAL.fullmatch(text):
        raise InputError(f"{text!r} looks like a spreadsheet's number for a date; format the cells as 2024-03-05")
    if week := _WEEK_DAY.match(text):
        with suppress(ValueError):
            return _parse(f"{date.fromisocalendar(*map(int, week.groups()))}{text[week.end() :]}", day_first=False)
    if _SHORT_YEAR.match(text):
        year, rest = text[:3], text[3:]
        # The library reads no year below 1000 in this place. The calendar repeats itself every 400 years.
        return f"0{year}{_parse(f'{int(year) + 2000}{rest}', day_first=False)[4:]}"
    if _YEAR_FIRST.match(text):
        return _parse(text, day_first=False)
    day_first = date_order == "day-first" if date_order else bool(_DOTTED.match(text))
    value = _parse(text, day_first)
    if date_order is None and (other := _parse(text, not day_first)) != value:
        order = DATE_ORDERS[not day_first]
        log.warning("the date %r is read as %s; if it means %s, pass --date-order %s", text, value, other, order)
    elif date_order is None and (day := year_first(text)) and not value.startswith(day):
        log.warning("the date %r is ambiguous, and is read as %s; if it means %s, write that", text, value, day)
    return value


def year_first(text: str) -> str | None:
    """The day that a date such as 24-03-17 names if it starts with its year."""
    if not (match := _THREE_PAIRS.match(text)):
        return None
    year, month, day = (int(part) for part in match.groups("") if part.isdecimal())
    return value if period(value := f"{full_year(year)}-{month:02}-{day:02}") else None


def is_date(text: str) -> bool:
    try:
        return len(text) <= _LONGEST_DATE and bool(date_value(text, "month-first"))
    except InputError:
        return False


def _parse(text: str, day_first: bool) -> str:
    # A field that the text leaves out shows as a difference between the two readings.
    defaults = datetime(2000, 1, 1, 0, 0, 0), datetime(2004, 3, 15, 1, 0, 1)
    try:
        first, second = (
            parser.parse(text, _Calendar(dayfirst=day_first), default=default, ignoretz=True) for default in defaults
        )
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"{text!r} is not a date; write one such as 2024-03-05 or '5 March 2024'") from error
    if first.year != second.year:
        raise InputError(f"the date {text!r} has no year; write one such as 2024-03-05 or '5 March 2024'")
    # The library takes a spare number for the year, and then the year for a time of day.
    if (year := _YEAR_AFTER_MONTH.search(text)) and int(year[1]) != first.year:
        raise InputError(f"{text!r} is not one date; write one such as 2024-03-05 or '5 March 2024'")
    given = ((4, "year"), (7, "month"), (10, "day"), (16, "hour"), (19, "second"))
    length = 0
    for end, unit in given:
        if getattr(first, unit) != getattr(second, unit):
            break
        length = end
    return first.isoformat()[:length]


def creation_time(written: str | date, taken: Container[str] = (), date_order: str | None = None) -> Timex:
    """A creation time that stands outside the text. Its id is t0 unless that is taken."""
    value = date_value(written, date_order)
    identifier = next(fresh_ids("t", taken)) if "t0" in taken else "t0"
    return Timex(identifier, 0, 0, written.strip() if isinstance(written, str) else value, _type(value), value)


def _type(value: str) -> str:
    return "TIME" if "T" in value else "DATE"
