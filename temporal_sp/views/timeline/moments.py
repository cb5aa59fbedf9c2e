"""A row's date as Python's date or time, for the views whose dates are not text."""

from datetime import UTC, date, datetime, timedelta, timezone

from temporal_sp.document.values import DAY, period
from temporal_sp.document.zones import offset_seconds
from temporal_sp.reasoning.timeline.dates import offset_at

# Where a format asks when the file was made. The clock would give the same timeline other bytes.
NO_CLOCK = datetime(1980, 1, 1, tzinfo=UTC)
_HOUR = 3600
# A day inside Python's calendar at both ends, so that a change of zone or a day's end cannot leave it.
_FIRST, _LAST = DAY, (date.max.toordinal() - 1) * DAY


def first_moment(value: str | None, zone: str = "") -> date | None:
    """The time that a value names, or else its first day. A time with an offset is on the clock of `zone`, if given.

    None for no value, and for years BC.
    """
    if not (found := period(value or "")) or not _FIRST <= found.start < _LAST:
        return None
    if found.zone and zone:
        found = found.on_clock(offset_at(value or "", zone))
    moment = datetime.min + timedelta(seconds=found.start)
    if found.end - found.start > _HOUR:
        return moment.date()
    return moment.replace(tzinfo=timezone(timedelta(seconds=offset_seconds(found.zone)))) if found.zone else moment


def names_a_day(value: str | None) -> bool:
    """Or a part of one."""
    found = period(value or "")
    return found is not None and found.end - found.start <= DAY
