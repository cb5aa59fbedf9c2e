"""The dates between which each event must start and end."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from temporal_sp.document.network import sure_part
from temporal_sp.document.records import Document
from temporal_sp.document.soundness import require_document
from temporal_sp.document.values import DAY, Mark, Period, calendar_day
from temporal_sp.document.zones import offset_seconds
from temporal_sp.reasoning.checking import consistent_graph, dated_network
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.wording import first_and_last, period_name, within, zone_name
from temporal_sp.runtime.arguments import checked


@dataclass(frozen=True, slots=True)
class Bounds:
    """Each is a day (`2024-03-05`), a second (`2024-03-05T14:30:00`), or None where nothing follows.

    They are inclusive: an earliest bound counts from the beginning of its day or second, a latest one to its end.
    One that comes from a time with a zone is a second in UTC (`2024-03-05T22:30:00Z`).
    """

    earliest_start: str | None = None
    latest_start: str | None = None
    earliest_end: str | None = None
    latest_end: str | None = None


class Limits(NamedTuple):
    """The nearest calendar marks on both sides of an entity's start and of its end."""

    before_start: Mark | None
    after_start: Mark | None
    before_end: Mark | None
    after_end: Mark | None

    @property
    def bounds(self) -> Bounds:
        first, start_by, end_from, last = self
        # A point pinned to the turn of a day is dated to the day on its event's side, so no range comes out empty.
        if _coincide(first, last):
            return Bounds(_until(first), _from(first), _until(first), _from(first))
        return Bounds(
            _from(first),
            _from(start_by) if _coincide(start_by, first) else _until(start_by),
            _until(end_from) if _coincide(end_from, last) else _from(end_from),
            _until(last),
        )

    @property
    def _start(self) -> tuple[float, float]:
        low, high = self.before_start, self.after_start
        return low.instant if low else -inf, high.instant if high else inf

    def allows(self, period: Period) -> bool:
        """Whether the start may lie in the period."""
        low, high = self._start
        return low < period.end and period.start < high

    def narrows_to(self, period: Period) -> bool:
        """Whether it may, and is not already known to."""
        low, high = self._start
        return self.allows(period) and not period.start <= low <= high <= period.end

    @property
    def words(self) -> str:
        """Such as `on 5 March 2024` or `starts in 1921, ends before May 1958`. Empty if nothing is known."""
        first, start_by, end_from, last = self
        if start_by == last and end_from == first:
            return _range(first, last)
        if start_by and end_from and start_by.instant < end_from.instant:
            core = period_name(Period(start_by.instant, end_from.instant))
            if first == start_by and last == end_from:
                return f"all of {core}"
            if not first and not last:
                return f"under way throughout {core}"
        # That it ends after it starts, or starts before it ends, goes without saying.
        starts = "" if not first and start_by == last else _range(first, start_by)
        parts = ("starts", starts), ("ends", "" if not last and end_from == first else _range(end_from, last))
        return ", ".join(f"{verb} {when}" for verb, when in parts if when)


def _coincide(first: Mark | None, second: Mark | None) -> bool:
    return bool(first and second and first.instant == second.instant)


def _from(mark: Mark | None, back: int = 0) -> str | None:
    if mark and mark.zone:
        return _written(mark.instant - back - offset_seconds(mark.zone), whole_day=False) + "Z"
    return _written(mark.instant - back, mark.instant % DAY == 0) if mark else None


def _until(mark: Mark | None) -> str | None:
    return _from(mark, back=1)


def _written(second: int, whole_day: bool) -> str:
    year, month, day = calendar_day(second)
    date = f"{year:04}-{month:02}-{day:02}" if year > 0 else f"BC{1 - year:04}-{month:02}-{day:02}"
    return date if whole_day else f"{date}T{second % DAY // 3600:02}:{second % 3600 // 60:02}:{second % 60:02}"


def _name(mark: Mark) -> str:
    return first_and_last(mark.period)[not mark.opens] + zone_name(mark.zone)


def _range(low: Mark | None, high: Mark | None) -> str:
    """It names the periods that the text names, where it can: "after 2016", not "2017 or later"."""
    if not low:
        return "" if not high else f"before {_name(high)}" if high.opens else f"{_name(high)} or earlier"
    if not high:
        return f"{_name(low)} or later" if low.opens else f"after {_name(low)}"
    if low == high:
        return f"at the {'start' if low.opens else 'end'} of {_name(low)}"
    gap = Period(low.instant, high.instant, zone=low.zone or high.zone)
    # Links may put an event after Monday and before Tuesday, where the calendar has no room.
    if gap.start == gap.end:
        return f"between {_name(low)} and {_name(high)}"
    if low.opens or len(set(first_and_last(gap))) == 1:
        return within(gap)
    return f"after {_name(low)} and {'before' if high.opens else 'no later than'} {_name(high)}"


def limits(ordering: Ordering, marks: list[Mark]) -> list[Limits]:
    """The limits of each node, given the ordering of a graph whose last points are `marks`."""
    points = range(len(ordering.moment) - len(marks), len(ordering.moment))
    # Both -1 and len(marks) mean that there is none.
    found = [*marks, None]
    low = [found[place] for place, _ in ordering.last_before(points)]
    high = [found[place] for place in ordering.first_after(points)]
    return [Limits(low[start], high[start], low[start + 1], high[start + 1]) for start in range(0, points.start, 2)]


@checked
def date_bounds(document: Document) -> dict[str, Bounds]:
    """The bounds that follow from the dates and the links, by event id. Takes linear time.

    Of a model's links only the sure ones count, and a date that is only likely does not.

    A value that goes against the links yields, with a logged warning. Contradictory links raise ContradictionError.
    """
    require_document(document, "date_bounds")
    dated = dated_network(document, consistent_graph(document))
    found = limits(Ordering(sure_part(document, dated.graph)), dated.marks)
    return {event.id: found[document.numbers[event.id]].bounds for event in document.events}
