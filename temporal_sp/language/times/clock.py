"""A time of day on its day."""

from temporal_sp.language.times.meaning import Meaning
from temporal_sp.language.times.stretches import Stretch

_HOUR = 3600
_EVENING, _NIGHT = 18 * _HOUR, 6 * _HOUR


def on_day(meaning: Meaning, day: Stretch | None, follows: bool) -> tuple[str, Stretch | None]:
    """What stands after the T of the value, and the point, whose day is the one to write before it.

    If the time `follows`, then `day` is the last day or clock time mentioned, and may have ended since.
    """
    previous = day.clock if day and day.grain != "day" else None
    hour = _hour(meaning, previous)
    if follows and previous is not None and previous >= _EVENING:
        past_midnight = meaning.part == "MO" if hour is None else (hour + 12) * _HOUR <= previous
    else:
        past_midnight = meaning.part == "NI" and hour is not None and hour < 6
    day = day and Stretch(day.day + past_midnight)
    if hour is None:
        return meaning.part if meaning.hour is None else f"XX:{meaning.minute:02}", day
    clock = hour * _HOUR + 60 * meaning.minute + (meaning.second or 0)
    point = Stretch(day.day if day else 0, "minute" if meaning.second is None else "second", clock)
    return point.time, point if day else None


def stamped(meaning: Meaning, previous: Stretch) -> tuple[Meaning, Stretch]:
    """A log's clock time and its day, given the stamp above it.

    01:15 after 12:40 is that afternoon. Otherwise a clock that goes far back has passed midnight; one that goes back a
    little belongs to a log that is out of order, or has its newest entry first.
    """
    hour = _hour(meaning, None if previous.grain == "day" else previous.clock)
    if hour is None or previous.grain == "day":
        return meaning, previous
    if meaning.dial != "am" and 1 <= hour <= 6 and previous.clock // _HOUR in range(10, hour + 13):
        hour += 12
    back = previous.clock - hour * _HOUR - 60 * meaning.minute
    return meaning._replace(hour=hour, dial="24", part=""), Stretch(previous.day + (back >= _NIGHT))


def _hour(meaning: Meaning, previous: int | None) -> int | None:
    """On the 24-hour clock. A bare "3:30" is the first such time after the previous one, or else unknown."""
    hour = meaning.hour
    if hour is None or hour > 12 or meaning.dial == "24":
        return hour
    if meaning.dial:
        return hour % 12 + 12 * (meaning.dial == "pm")
    if meaning.part == "NI":
        return hour + 12 if hour >= 6 and (hour < 12 or not meaning.minute) else hour % 12
    if meaning.part:
        return hour % 12 + 12 * (meaning.part != "MO")
    if previous is not None and hour < 10:
        passed = hour * _HOUR + 60 * meaning.minute < previous <= (hour + 12) * _HOUR + 60 * meaning.minute
        return hour + 12 * passed
    return hour if hour >= 7 else None
