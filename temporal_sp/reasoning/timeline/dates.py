"""An event's date in a timeline: choosing among its sources' dates, and saying it in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from temporal_sp.document.kinds import BASES
from temporal_sp.document.values import DAY, Mark, Period, calendar_day, period
from temporal_sp.document.zones import in_utc, split_offset, zoned
from temporal_sp.reasoning.bounds import Limits
from temporal_sp.reasoning.timeline.records import Mention
from temporal_sp.reasoning.wording import first_and_last, zone_name

# The length of a value that names a minute, a day, a month and a year.
_UNITS = (16, 10, 7, 4)
_PARTS = {"MO": "morning", "MI": "midday", "AF": "afternoon", "EV": "evening", "NI": "night", "DT": "daytime"}
_SEASONS = {"SP": "spring", "SU": "summer", "FA": "autumn", "WI": "winter"}


@dataclass(frozen=True, slots=True)
class Dated:
    """A start, how it is known, and the mention that has it. One from an edit has no mention."""

    value: str
    basis: str
    period: Period
    mention: Mention | None = None

    @property
    def is_sure(self) -> bool:
        return self.basis != "likely"

    @property
    def rank(self) -> tuple[bool, bool, int, int, str]:
        """The best sorts first: the user's, then a sure one, then the finer."""
        return (
            self.mention is not None,
            not self.is_sure,
            self.period.end - self.period.start,
            BASES.index(self.basis),
            self.value,
        )


def gap(first: Period, second: Period) -> int:
    """The seconds between two periods; negative if they overlap."""
    second = second.on_clock(first.zone)
    return max(first.start, second.start) - min(first.end, second.end)


def clashes(first: Dated, second: Dated) -> bool:
    """Where only one has a zone, the other may be on any clock."""
    slack = 14 * 3600 if bool(first.period.zone) != bool(second.period.zone) else 0
    return first.is_sure and second.is_sure and gap(first.period, second.period) >= slack


def agreed(dates: Sequence[Dated]) -> tuple[Dated | None, list[Dated]]:
    """The date that fewest go against, and those that do. The user's own settles the matter."""
    distinct = list({date.value: date for date in sorted(dates, key=lambda date: date.rank, reverse=True)}.values())
    if not distinct:
        return None, []
    against = {date.value: sum(clashes(date, other) for other in dates) for date in distinct}
    best = min(distinct, key=lambda date: (*date.rank[:2], against[date.value], date.rank))
    return best, sorted((d for d in distinct if best.mention and clashes(best, d)), key=lambda date: date.rank)


def enclosing_value(found: Limits) -> str:
    """The minute, day, month or year that the start is known to lie in, if there is one."""
    low, high = found.bounds.earliest_start, found.bounds.latest_start
    if not low or not high or low.startswith("BC"):
        return ""
    return next(
        (low[:n] + "Z" * (n == 16 and low[-1] == "Z") for n in _UNITS if len(low) >= n and low[:n] == high[:n]), ""
    )


def offset_at(value: str, zone: str) -> str:
    """The offset of a zone at a time, for showing that time."""
    local = split_offset(in_utc(value))[0]
    guess = split_offset(zoned(local, zone))[1]
    # The clocks may change between the time in UTC and the same figures on the local clock.
    found = period(value)
    shown = found and found.on_clock(guess)
    return split_offset(zoned(_clock_value(shown), zone))[1] if shown else guess


def _clock_value(shown: Period) -> str:
    year, month, day = calendar_day(shown.start)
    return f"{year:04}-{month:02}-{day:02}T{shown.start % DAY // 3600:02}:{shown.start % 3600 // 60:02}"


def date_words(value: str, zone: str = "") -> str:
    """Such as `4 March 2024, 14:30`. A time with an offset is shown in the zone."""
    if not (found := period(value)):
        return value
    if found.zone and zone:
        found = found.on_clock(offset_at(value, zone))
    year, _, part = value.partition("-")
    if part in _SEASONS:
        return f"{_SEASONS[part]} {year}"
    if (part := value.partition("T")[2]) in _PARTS:
        return f"{date_words(value.partition('T')[0])}, {_PARTS[part]}"
    if len(known := value.rstrip("X")) == 3 and known.isdigit():
        return f"the {known}0s"
    first, last = (_with_comma(name) for name in first_and_last(replace(found, exact=True)))
    return (first if first == last or found.end - found.start == 3600 else f"{first} to {last}") + zone_name(found.zone)


def span_words(start: str, until: str, zone: str, stated: bool) -> str:
    """A start, and its end if that is another. An hour that the text does not name would read as its first minute."""
    found, end = period(start), period(until)
    first, last = date_words(start, zone), date_words(until, zone) if found and end and gap(found, end) >= 0 else ""
    if not stated and found and found.end - found.start == 3600:
        first = first.replace(", ", ", in the hour from ")
    (day, _, clock), (other_day, _, other_clock) = first.partition(", "), last.partition(", ")
    if day == other_day and clock[:2].isdigit() and other_clock[:2].isdigit():
        return f"{day}, {clock.split()[0]} to {other_clock}"
    return f"{first} to {last}" if last else first


def _with_comma(name: str) -> str:
    day, _, clock = name.rpartition(" ")
    return f"{day}, {clock}" if ":" in clock else name


def range_words(found: Limits, zone: str = "") -> str:
    """What is known of an undated start: `between 3 May 2024 and 9 May 2024`, or one side of that."""

    def name(mark: Mark | None, side: int) -> str:
        if mark is None:
            return ""
        shown = (
            mark.period.on_clock(offset_at(_clock_value(mark.period) + mark.zone, zone))
            if mark.zone and zone
            else mark.period
        )
        return _with_comma(first_and_last(shown)[side]) + zone_name(shown.zone if shown.end - shown.start < DAY else "")

    low, high = found.before_start, found.after_start
    first, last = name(low, 0 if low and low.opens else 1), name(high, 0 if high and high.opens else 1)
    if first and last:
        (day, _, clock), (other_day, _, other_clock) = first.partition(", "), last.partition(", ")
        if day == other_day and clock and other_clock:
            return f"{day}, between {clock.split()[0]} and {other_clock}" if first != last else first
        if day == other_day and (clock or other_clock):
            return f"{day}, from {clock}" if clock else f"{day}, by {other_clock}"
        return f"between {first} and {last}" if first != last else first
    if low:
        return f"{first} or later" if low.opens else f"after {first}"
    return "" if not high else f"before {last}" if high.opens else f"{last} or earlier"
