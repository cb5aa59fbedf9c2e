"""A TIMEX3 value as a period of the proleptic Gregorian calendar."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from temporal_sp.document.zones import offset_seconds
from temporal_sp.graph.relations import Relation
from temporal_sp.runtime.errors import InputError

DAY = 86_400
DATE_ORDERS = ("month-first", "day-first")
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097

# First month and number of months. Seasons are northern and wide, to cover both the weather's and the sun's.
# A winter may be named for the year of either its December or its January.
_PARTS_OF_YEAR = {"Q1": (1, 3), "Q2": (4, 3), "Q3": (7, 3), "Q4": (10, 3), "H1": (1, 6), "H2": (7, 6)}
_SEASONS = {"SP": (3, 4), "SU": (6, 4), "FA": (9, 4), "WI": (0, 16)}
# First and last hour.
_PARTS_OF_DAY = {"MO": (0, 12), "MI": (11, 14), "AF": (12, 19), "EV": (16, 24), "NI": (0, 24), "DT": (5, 21)}
_MODS_WITHIN = {"START", "MID", "END"}

_VALUE = re.compile(
    r"(?P<bc>BC)?(?P<year>\d{4}|\d{2,3}X{0,2})"
    r"(?:-(?P<part>W[\dX]{1,2}|[\dX]{1,2}|[A-Z][A-Z\d])(?:-(?P<day>[\dX]{1,2}|WE))?)?"
    r"(?:T(?P<time>[A-Z]{2}|[\dX]{1,2}(?::[\dX]{2}){0,2})(?:\.\d+)?(?P<zone>Z|[+-]\d\d(?::?\d\d)?)?)?",
    re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Period:
    """From `start` up to `end`, in seconds since 0001-01-01.

    The timex is the whole period if `exact`, else some stretch inside it ("early 2018", "Friday morning"). `zone` is
    the offset of the clock that the seconds are counted on, such as `Z` or `-08:00`; it is empty if the value has none.
    """

    start: int
    end: int
    exact: bool = True
    zone: str = field(default="", compare=False)

    @property
    def loose(self) -> "Period":
        return replace(self, exact=False)

    def on_clock(self, zone: str) -> "Period":
        """The same instants, counted on another clock. A period without a zone is taken to be on it already."""
        if not self.zone or not zone:
            return self
        shift = offset_seconds(zone) - offset_seconds(self.zone)
        return Period(self.start + shift, self.end + shift, self.exact, zone)

    @property
    def marks(self) -> tuple["Mark", "Mark"]:
        return Mark(self.start, True, -self.end, self.zone), Mark(self.end, False, -self.start, self.zone)


class Mark(NamedTuple):
    """Where a period starts or ends. Marks sort in the order of time.

    Within one instant, ends come before starts, a day's end before its month's, and a month's start before its first
    day's, which agrees with `compare`.
    """

    instant: int
    opens: bool
    minus_other_end: int
    zone: str = ""

    @property
    def period(self) -> Period:
        start, end = sorted((self.instant, -self.minus_other_end))
        return Period(start, end, zone=self.zone)


def require_date_order(date_order: str | None) -> None:
    if date_order not in (None, *DATE_ORDERS):
        raise InputError(f"the date order must be one of {', '.join(DATE_ORDERS)}, not {date_order!r}")


def full_year(digits: int, latest: int = 2049) -> int:
    """The last year up to `latest` that ends in these two digits. The clock is never read."""
    return latest - (latest - digits) % 100


def instant(year: int, month: int = 1, day: int = 1) -> int:
    """The first second of a day. Year 0 is 1 BC; months past 12 run on into later years."""
    years, month = divmod(month - 1, 12)
    cycles, year = divmod(year + years - 1, _CYCLE_YEARS)
    return (date(year + 1, month + 1, day).toordinal() - 1 + cycles * _CYCLE_DAYS) * DAY


def calendar_day(second: int) -> tuple[int, int, int]:
    """Year, month and day of a second: the inverse of `instant`."""
    cycles, days = divmod(second // DAY, _CYCLE_DAYS)
    day = date.fromordinal(days + 1)
    return day.year + cycles * _CYCLE_YEARS, day.month, day.day


@lru_cache(maxsize=4096)
def period(value: str, mod: str = "") -> Period | None:
    """The period that a value names, or None: durations, references such as PAST_REF, unknown years, bad dates.

    Modifiers other than START, MID and END move a timex out of its value by an unknown amount, so they give None.
    A clock time with an offset is counted in UTC.
    """
    match = _VALUE.fullmatch(value.strip().upper())
    if not match or (mod and mod not in _MODS_WITHIN):
        return None
    try:
        found = _date(bool(match["bc"]), match["year"], match["part"], match["day"])
        if found and match["time"]:
            whole_day = found.exact and found.end - found.start == DAY
            found = _time(found, match["time"]) if whole_day else found.loose
            if found and match["zone"] and found.end - found.start < DAY:
                found = replace(found, zone=match["zone"]).on_clock("Z")
    except ValueError:
        return None
    return found.loose if found and mod else found


def _date(bc: bool, digits: str, part: str | None, day: str | None) -> Period | None:
    known = digits.rstrip("X")
    span = 10 ** (4 - len(known))
    year = 1 - (int(known) * span + span - 1) if bc else int(known) * span
    years = Period(instant(year), instant(year + span))
    if part is None:
        return years
    if span > 1 or "X" in part:
        return years.loose
    if part in _SEASONS or part in _PARTS_OF_YEAR:
        month, months = (_SEASONS | _PARTS_OF_YEAR)[part]
        return Period(instant(year, month), instant(year, month + months), exact=part in _PARTS_OF_YEAR)
    if part.startswith("W"):
        return _week(year, int(part[1:]), day)
    if not part.isdigit() or not 1 <= int(part) <= 12:
        return None
    whole_month = Period(instant(year, int(part)), instant(year, int(part) + 1))
    if day is None or not day.isdigit():
        return whole_month.loose if day else whole_month
    start = instant(year, int(part), int(day))
    return Period(start, start + DAY)


def _week(year: int, week: int, day: str | None) -> Period:
    monday = (date.fromisocalendar(year, week, 1).toordinal() - 1) * DAY
    if day == "WE":
        return Period(monday + 5 * DAY, monday + 7 * DAY)
    if day is None or not day.isdigit():
        return Period(monday, monday + 7 * DAY, exact=day is None)
    start = (date.fromisocalendar(year, week, int(day)).toordinal() - 1) * DAY
    return Period(start, start + DAY)


def _time(day: Period, time: str) -> Period | None:
    if time in _PARTS_OF_DAY:
        first, last = _PARTS_OF_DAY[time]
        return Period(day.start + 3600 * first, day.start + 3600 * last, exact=False)
    found = day
    for digits, unit, limit in zip(time.split(":"), (3600, 60, 1), (24, 59, 60), strict=False):
        if not digits.isdigit():
            return found.loose
        if int(digits) > limit:
            return None
        start = found.start + int(digits) * unit
        found = Period(start, start + unit)
    return found


def compare(first: Period, second: Period) -> Relation | None:
    """How two timexes stand, as annotators would say it: Monday is BEFORE Tuesday, and March INCLUDES 1 March.

    VAGUE means that they overlap in part, as a week can a month. None means that their values do not tell.
    """
    if first.end <= second.start:
        return Relation.BEFORE
    if second.end <= first.start:
        return Relation.AFTER
    if first.exact and first == second:
        return Relation.SIMULTANEOUS
    if first.exact and first.start <= second.start and second.end <= first.end:
        return Relation.INCLUDES
    if second.exact and second.start <= first.start and first.end <= second.end:
        return Relation.IS_INCLUDED
    return Relation.VAGUE if first.exact and second.exact else None
