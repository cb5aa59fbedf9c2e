"""Time zones: their names, and the offset that a TIMEX3 value ends in."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from temporal_sp.runtime.errors import InputError

# An abbreviation for one half of the year is an offset. One for both halves is a place, whose offset the day decides.
_READINGS = """
    Z utc gmt z zulu wet; +01:00 bst cet wat; +02:00 cest eet sast; +03:00 eest msk; +05:00 pkt; +05:30 ist;
    +08:00 sgt hkt awst; +09:00 jst kst; +09:30 acst; +10:00 aest; +10:30 acdt; +11:00 aedt; +12:00 nzst; +13:00 nzdt;
    -03:00 adt brt; -04:00 edt; -05:00 est cdt; -06:00 cst mdt; -07:00 mst pdt; -08:00 pst akdt; -09:00 akst;
    -10:00 hst; America/New_York et; America/Chicago ct; America/Denver mt; America/Los_Angeles pt"""
ABBREVIATIONS = {name: zone for zone, *names in map(str.split, _READINGS.split(";")) for name in names}
AMBIGUOUS = {"bst": "British Summer Time", "cst": "US Central Standard Time", "ist": "India Standard Time"}

_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?", re.ASCII | re.IGNORECASE)
_CLOCK_VALUE = re.compile(r"(.*T[\d:X]+(?:\.\d+)?)(Z|[+-]\d\d(?::?\d\d)?)", re.ASCII)
_PLACED_CLOCK = re.compile(r"\d{4}-\d\d-\d\dT\d\d(:\d\d){0,2}", re.ASCII)
_FURTHEST_HOURS = 14


@lru_cache(maxsize=256)
def zone_named(name: str) -> tzinfo:
    """A place such as Europe/Paris, an abbreviation such as PST, or an offset such as +05:30."""
    meant = ABBREVIATIONS.get(name.strip().lower(), name.strip())
    if (match := _OFFSET.fullmatch("+0" if meant == "Z" else meant)) and int(match[2]) <= _FURTHEST_HOURS:
        return timezone(int(f"{match[1]}1") * timedelta(hours=int(match[2]), minutes=int(match[3] or 0)))
    try:
        return ZoneInfo(meant)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise InputError(f"{name!r} is no time zone; give one such as Europe/Paris, UTC, PST or +05:30") from error


def require_timezone(name: str | None) -> None:
    if name is not None:
        zone_named(str(name))


def offset_seconds(offset: str) -> int:
    """How far a clock is ahead of UTC, given `Z` or an offset such as `-08:00`."""
    digits = offset[1:].replace(":", "").ljust(4, "0")
    return (3600 * int(digits[:2]) + 60 * int(digits[2:])) * (-1 if offset[0] == "-" else 1)


def split_offset(value: str) -> tuple[str, str]:
    """A value as its own clock shows it, and its offset, which is empty if it has none."""
    match = _CLOCK_VALUE.fullmatch(value)
    return (match[1], match[2]) if match else (value, "")


def zoned(value: str, zone: str | None) -> str:
    """A clock time on a known day with the zone's offset at that time. Any other value comes back as it is."""
    if not zone or not _PLACED_CLOCK.fullmatch(value):
        return value
    known = zone_named(zone)
    try:
        ahead = known.utcoffset(datetime.fromisoformat(value.replace("T24", "T23")))
    except ValueError:
        return value
    minutes = round(ahead.total_seconds() / 60) if ahead else 0
    return value + (f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}" if minutes else "Z")


def in_utc(value: str) -> str:
    """The same instant, ending in `Z`. A value without an offset comes back as it is."""
    local, offset = split_offset(value)
    if offset in ("", "Z") or not _PLACED_CLOCK.fullmatch(local):
        return value
    try:
        clock = (local + ":00:00")[11:19].split(":")
        seconds = 3600 * int(clock[0]) + 60 * int(clock[1]) + int(clock[2]) - offset_seconds(offset)
        moment = datetime.fromisoformat(local[:10]) + timedelta(seconds=seconds)
    except (ValueError, OverflowError):
        return value
    return moment.isoformat()[: max(len(local), len("2024-03-05T14:30"))] + "Z"
