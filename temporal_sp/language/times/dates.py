"""Placing a date on the calendar, given the anchor that it is reckoned from."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from dateutil.easter import easter

from temporal_sp.document.values import full_year
from temporal_sp.language.times.meaning import UNKNOWN, Meaning
from temporal_sp.language.times.spelling import MULTIPLES, SMALLER
from temporal_sp.language.times.stretches import SECONDS, SECTIONS, Stretch

_FIXED_HOLIDAYS = {
    "new year's day": (1, 1),
    "valentine's day": (2, 14),
    "halloween": (10, 31),
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
}
_FROM_EASTER = {"good friday": -2, "easter": 0, "easter monday": 1}
_GREGORIAN_EASTERS = range(1583, 4100)


class Lean(NamedTuple):
    """The cost of each day's distance back from the anchor, and forward. The cheapest candidate is taken."""

    back: float
    forward: float


def spelt_out(meaning: Meaning, date_order: str | None) -> Meaning:
    """With a month and a day in place of two numbers, or of a holiday that has a fixed date."""
    if meaning.holiday in _FIXED_HOLIDAYS:
        month, day = _FIXED_HOLIDAYS[meaning.holiday]
        return meaning._replace(holiday="", month=month, day=day)
    if not meaning.numbers:
        return meaning
    day_first = date_order == "day-first" if date_order else meaning.dotted
    month, day = meaning.numbers[::-1] if day_first else meaning.numbers
    return meaning._replace(month=month, day=day) if month <= 12 else meaning._replace(month=day, day=month)


def locate(meaning: Meaning, anchor: Stretch | None, lean: Lean) -> Stretch | None:
    """None if the anchor is missing or too coarse, or if there is no such date."""
    if meaning.year is not None:
        found = _in_year(meaning, _year(meaning, anchor))
    elif anchor is None:
        return None
    elif meaning.unit:
        found = _shifted(meaning, anchor)
    else:
        found = _recurring(meaning, anchor, lean)
    return found.widened(meaning.grain) if found and meaning.grain in ("week", "weekend") else found


def steps(meaning: Meaning) -> tuple[int, str] | None:
    """How many of which unit a phrase such as "two years later" moves by; None if it does not say."""
    count, unit = meaning.amount, meaning.unit
    if count is None:
        return (meaning.sign or 0, unit) if unit in SECONDS and unit != "millennium" else None
    if count == UNKNOWN:
        return None
    if unit in MULTIPLES:
        count, unit = count * MULTIPLES[unit][0], MULTIPLES[unit][1]
    if (count % 1 or meaning.rest) and unit in SMALLER:
        count, unit = count * SMALLER[unit][0] + (meaning.rest[0] if meaning.rest else 0), SMALLER[unit][1]
    elif meaning.rest or count % 1:
        return None
    return round(count) * (meaning.sign or 0), unit


def _year(meaning: Meaning, anchor: Stretch | None) -> int:
    """Two digits name the latest such year that is at most ten years past the anchor; with none, 1950 to 2049."""
    year = meaning.year or 0
    if meaning.bc:
        return 1 - year - 99 * (meaning.grain == "century")
    if not meaning.short_year:
        return year
    if meaning.grain == "decade":
        # "The twenties" are not those now under way.
        return full_year(year, anchor.date[0] + 10 if anchor and anchor.date[0] < 2000 else 1999)
    return full_year(year, anchor.date[0] + 10) if anchor else full_year(year)


def _in_year(meaning: Meaning, year: int) -> Stretch | None:
    if meaning.holiday in _FROM_EASTER:
        if year not in _GREGORIAN_EASTERS:
            return None
        return Stretch(easter(year).toordinal() - 1 + _FROM_EASTER[meaning.holiday])
    if meaning.holiday == "thanksgiving":
        return _nth_weekday(year, 11, weekday=4, nth=4)
    if meaning.nth and meaning.month:
        return _nth_weekday(year, meaning.month, meaning.weekday, meaning.nth)
    if meaning.week:
        with suppress(ValueError):
            return Stretch(date.fromisocalendar(year, meaning.week, 1).toordinal() - 1, "week")
    if meaning.section:
        grain, month = SECTIONS[meaning.section]
        return Stretch.of(year, month, grain=grain)
    if meaning.month and meaning.day:
        with suppress(ValueError):
            return Stretch.of(year, meaning.month, meaning.day)
        return None
    if meaning.month:
        return Stretch.of(year, meaning.month, grain="month")
    return Stretch.of(year, grain=meaning.grain if meaning.grain in ("decade", "century") else "year")


def _nth_weekday(year: int, month: int, weekday: int, nth: int) -> Stretch:
    first = Stretch.of(year, month + (nth < 0)).day
    return Stretch(first + (weekday - 1 - first) % 7 + 7 * (nth - (nth > 0)))


def _shifted(meaning: Meaning, anchor: Stretch) -> Stretch | None:
    move = steps(meaning)
    if move is None or not anchor.within("week" if move[1] == "weekend" else move[1]):
        return None
    found = anchor.after(*move) if meaning.to_the_day and anchor.within("day") else anchor.moved(*move)
    if meaning.month or meaning.section or meaning.holiday:
        return _in_year(meaning, found.date[0])
    if meaning.day:
        return _in_year(meaning._replace(month=found.date[1]), found.date[0])
    return Stretch(found.day + meaning.weekday - 1) if meaning.weekday else found


def _recurring(meaning: Meaning, anchor: Stretch, lean: Lean) -> Stretch | None:
    """A month, day or season with no year: the one that `sign` points to, or else the cheapest."""
    yearly = meaning.month or meaning.section or meaning.holiday
    if not anchor.within("year" if yearly else "month" if meaning.day else "week"):
        return None
    if yearly and anchor.grain == "year":
        return _in_year(meaning, anchor.date[0] + (meaning.sign or 0))
    if meaning.sign == 0 and meaning.month:
        return _in_year(meaning, anchor.middle.date[0])
    candidates = [point for point in _candidates(meaning, anchor) if point]
    if meaning.weekday and meaning.day:
        candidates = [point for point in candidates if point.day % 7 == meaning.weekday - 1] or candidates
    if meaning.sign:
        candidates = [point for point in candidates if _gap(anchor, point) * meaning.sign > 0]
    return min(candidates, key=lambda point: _cost(_gap(anchor, point), lean), default=None)


def _candidates(meaning: Meaning, anchor: Stretch) -> Iterator[Stretch | None]:
    if meaning.month or meaning.section or meaning.holiday:
        year = anchor.date[0]
        yield from (_in_year(meaning, year + years) for years in (0, -1, 1, -2)[: 3 + (meaning.section == "WI")])
    elif meaning.day:
        for months in (0, -1, 1):
            year, month, _ = anchor.moved(months, "month").date
            yield _in_year(meaning._replace(month=month), year)
    else:
        day = anchor.day - anchor.day % 7 + meaning.weekday - 1
        yield from (Stretch(day + days) for days in (0, -7, 7))


def _gap(anchor: Stretch, point: Stretch) -> int:
    """Days from the anchor to the point; 0 if one holds the other."""
    inner, outer = (anchor, point) if anchor.days <= point.days else (point, anchor)
    if outer.grain != "season" and inner.widened(outer.grain).day == outer.day:
        return 0
    if point.day > anchor.day:
        return max(point.day - anchor.day - anchor.days + 1, 1)
    gap = point.day + point.days - 1 - anchor.day
    return min(gap, 0 if outer.grain == "season" else -1)


def _cost(gap: int, lean: Lean) -> float:
    return gap * lean.forward if gap > 0 else -gap * lean.back
