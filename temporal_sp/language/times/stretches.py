"""A place on the calendar at some grain: arithmetic on it, and its TIMEX3 value."""

from datetime import date
from typing import NamedTuple

from temporal_sp.document.values import DAY, calendar_day, instant, period
from temporal_sp.document.zones import split_offset

# Typical lengths, for comparing grains. Arithmetic on months and years is exact.
SECONDS = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": DAY,
    "weekend": 2 * DAY,
    "week": 7 * DAY,
    "month": 30 * DAY,
    "quarter": 91 * DAY,
    "season": 91 * DAY,
    "half": 182 * DAY,
    "year": 365 * DAY,
    "decade": 3652 * DAY,
    "century": 36524 * DAY,
    "millennium": 365242 * DAY,
}
MONTHS = {"month": 1, "quarter": 3, "season": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}
# The grain and first month of each section of a year. A winter is named for the year of its December.
SECTIONS = {
    **{f"Q{number + 1}": ("quarter", 3 * number + 1) for number in range(4)},
    **{f"H{number + 1}": ("half", 6 * number + 1) for number in range(2)},
    **{name: ("season", 3 * number + 3) for number, name in enumerate(("SP", "SU", "FA", "WI"))},
}
_SECTION_NAMES = {place: name for name, place in SECTIONS.items()}
_UNKNOWN = {
    "day": "XXXX-XX-XX",
    "weekend": "XXXX-WXX-WE",
    "week": "XXXX-WXX",
    "month": "XXXX-XX",
    "quarter": "XXXX-QX",
    "half": "XXXX-HX",
    "decade": "XXX",
    "century": "XX",
}


class Stretch(NamedTuple):
    """The day, week, month or other grain that begins on `day`, counted from Monday 0001-01-01.

    `clock` is the second of that day, for the grains below a day.
    """

    day: int
    grain: str = "day"
    clock: int = 0

    @classmethod
    def of(cls, year: int, month: int = 1, day: int = 1, grain: str = "day") -> "Stretch":
        """Year 0 is 1 BC. Raises ValueError if the month has no such day."""
        return cls(instant(year, month, day) // DAY, grain)

    @classmethod
    def of_value(cls, value: str) -> "Stretch | None":
        """The point that a TIMEX3 value names, on its own clock; for a part of a day, the day."""
        value = split_offset(value)[0]
        found = period(value)
        if found and not found.exact:
            found = period(value.partition("T")[0])
        if not found:
            return None
        if (name := value[-2:]) in SECTIONS and value[:4].isdigit():
            return cls.of(int(value[:4]), SECTIONS[name][1], grain=SECTIONS[name][0])
        grain = min(SECONDS, key=lambda name: abs(SECONDS[name] - (found.end - found.start)))
        return cls(found.start // DAY, grain, found.start % DAY)

    @property
    def date(self) -> tuple[int, int, int]:
        return calendar_day(self.day * DAY)

    @property
    def days(self) -> int:
        """Its length, to within a day or two."""
        return max(SECONDS[self.grain] // DAY, 1)

    @property
    def middle(self) -> "Stretch":
        return Stretch(self.day + self.days // 2)

    def within(self, grain: str) -> bool:
        """Whether it is as fine as that grain."""
        return SECONDS[self.grain] <= SECONDS[grain]

    def widened(self, grain: str) -> "Stretch":
        """The day, week, month or longer stretch that it lies in."""
        day = self.middle.day
        if grain in ("week", "weekend"):
            return Stretch(day - day % 7 + 5 * (grain == "weekend"), grain)
        if grain not in MONTHS:
            return Stretch(day)
        year, month, _ = calendar_day(day * DAY)
        months = 12 * year + month - 1
        return Stretch.of(0, months - months % MONTHS[grain] + 1, grain=grain)

    def moved(self, count: int, unit: str) -> "Stretch":
        """So many units on. The result is as fine as the unit, except that a clock time stays one."""
        if SECONDS[unit] < DAY:
            days, clock = divmod(self.clock + count * SECONDS[unit], DAY)
            return Stretch(self.day + days, "second" if unit == "second" else self.grain, clock)
        start = self.widened(unit)
        if unit not in MONTHS:
            return start._replace(day=start.day + count * (1 if unit == "day" else 7))
        year, month, _ = start.date
        return Stretch.of(year, month + count * MONTHS[unit], grain=unit)

    def after(self, count: int, unit: str) -> "Stretch":
        """The day that lies so many days, weeks, months or years on. The 31st becomes a shorter month's last day."""
        if unit not in MONTHS:
            return Stretch(self.day + count * (SECONDS[unit] // DAY))
        year, month, day = self.date
        first, following = (Stretch.of(year, month + count * MONTHS[unit] + more).day for more in (0, 1))
        return Stretch(min(first + day, following) - 1)

    @property
    def value(self) -> str:
        """The TimeML schema has no weeks, seasons or clock times before Christ, so those are left open."""
        year, month, day = self.middle.date if self.grain in ("decade", "century") else self.date
        if not -9998 <= year <= 9999:
            return "PAST_REF" if year < 0 else "FUTURE_REF"
        written = f"{year:04}" if year > 0 else f"BC{1 - year:04}"
        if self.grain in ("year", "decade", "century"):
            return written[: {"year": None, "decade": -1, "century": -2}[self.grain]]
        if self.grain == "month":
            return f"{written}-{month:02}"
        if self.within("day"):
            whole_day = f"{written}-{month:02}-{day:02}"
            return whole_day if self.grain == "day" or year <= 0 else f"{whole_day}T{self.time}"
        if year <= 0:
            return f"{written}-XX"
        if self.grain in MONTHS:
            return f"{written}-{_SECTION_NAMES[self.grain, month]}"
        year, week, _ = date(year, month, day).isocalendar()
        return f"{year:04}-W{week:02}" + "-WE" * (self.grain == "weekend")

    @property
    def time(self) -> str:
        minutes, second = divmod(self.clock, 60)
        return f"{minutes // 60:02}:{minutes % 60:02}" + f":{second:02}" * (self.grain == "second")


def unknown_value(grain: str, around: Stretch | None = None) -> str:
    """Some day, week or other grain, with as much filled in as is given by the month or year it lies in."""
    if SECONDS[grain] < DAY:
        known = around.widened("day").value if around and around.within("day") else ""
        return f"{known if known[:1].isdigit() else 'XXXX-XX-XX'}TXX:XX"
    blank = _UNKNOWN.get(grain, "XXXX")
    if not around or not around.within("year") or around.grain == "season" or not around.value[:4].isdigit():
        return blank
    known = around.widened("month" if around.grain == "month" and grain == "day" else "year").value
    return known + blank[len(known) :]
