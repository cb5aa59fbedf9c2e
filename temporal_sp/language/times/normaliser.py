"""Giving each time phrase of a text its TIMEX3 type, value and modifier, in reading order."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from temporal_sp.language.times.anchors import BACK, FORWARD, Anchors, is_narrative
from temporal_sp.language.times.dates import FIXED_HOLIDAYS, Lean, locate, steps
from temporal_sp.language.times.lengths import length_value, open_value, set_value
from temporal_sp.language.times.meaning import SPEECH, STORY, UNKNOWN, Meaning, Mention
from temporal_sp.language.times.points import SECONDS, Point, unknown_value
from temporal_sp.language.times.setting import PRESENT, Setting, Site
from temporal_sp.values import DAY

_HOUR = 3600
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
# What remains known of the story's date after "a few days later" and the like.
_AFTER_VAGUE = {"second": "day", "minute": "day", "hour": "day", "day": "month", "week": "year"}


class Normal(NamedTuple):
    """A phrase's attributes, and its place on the calendar if that is known."""

    type: str
    value: str
    mod: str = ""
    point: Point | None = None


def normalise(setting: Setting, mentions: Sequence[Mention], created: str, date_order: str | None) -> Iterator[Normal]:
    """One result for each mention. `created` is the value of the creation time, or empty."""
    mentions = [mention._replace(meaning=_spelt_out(mention.meaning, date_order)) for mention in mentions]
    anchors = Anchors(Point.of_value(created), is_narrative(mentions))
    for place, mention in enumerate(mentions):
        if mention.continues:
            continue
        if place + 1 < len(mentions) and mentions[place + 1].continues:
            yield from _range(mention, mentions[place + 1], setting, anchors)
        else:
            yield _single(mention.meaning, Site(setting, mention), anchors)


def _spelt_out(meaning: Meaning, date_order: str | None) -> Meaning:
    """With a month and a day in place of two numbers, or of a holiday that has a fixed date."""
    if meaning.holiday in FIXED_HOLIDAYS:
        month, day = FIXED_HOLIDAYS[meaning.holiday]
        return meaning._replace(holiday="", month=month, day=day)
    if not meaning.numbers:
        return meaning
    day_first = date_order == "day-first" if date_order else meaning.dotted
    month, day = meaning.numbers[::-1] if day_first else meaning.numbers
    return meaning._replace(month=month, day=day) if month <= 12 else meaning._replace(month=day, day=month)


def _single(meaning: Meaning, site: Site, anchors: Anchors) -> Normal:
    if meaning.value:
        if meaning.type in ("DATE", "TIME") and (point := Point.of_value(meaning.value)):
            anchors.note(point, meaning, site, site.tense())
        return Normal(meaning.type, meaning.value, meaning.mod)
    if meaning.type != "DATE":
        return Normal(meaning.type, (set_value if meaning.type == "SET" else length_value)(meaning), meaning.mod)
    tense = site.tense()
    if not meaning.names_date:
        normal = _timed(meaning, anchors.for_clock(site), "XXXX-XX-XX", follows=True)
        if normal.point:
            anchors.note(normal.point, meaning, site, tense)
        return normal
    if site.phrase.lower() == "today" and _means_nowadays(tense, anchors):
        return Normal("DATE", "PRESENT_REF")
    anchor, lean = anchors.for_date(meaning, site, tense)
    normal = _dated(meaning, anchor, lean)
    if normal.point:
        anchors.note(normal.point, meaning, site, tense)
    elif meaning.anchor == STORY:
        anchors.note(_left_of(anchor, meaning), meaning, site, tense)
    elif meaning.names_day or meaning.unit == "day":
        anchors.scene = None
    return normal


def _means_nowadays(tense: str, anchors: Anchors) -> bool:
    story, speech = anchors.story, anchors.speech
    long_ago = story is not None and (speech is None or speech.day - story.day > 2 * 365) and not story.within("day")
    return anchors.narrative and tense == PRESENT and long_ago


def _left_of(anchor: Point | None, meaning: Meaning) -> Point | None:
    """Roughly where the story stands after a move that could not be worked out."""
    if not anchor:
        return None
    if _is_short(meaning, anchor):
        return anchor
    grain = _AFTER_VAGUE.get(meaning.unit) if meaning.count == UNKNOWN else None
    return (anchor.widened(grain) if anchor.within(grain) else anchor) if grain else None


def _is_short(meaning: Meaning, anchor: Point) -> bool:
    """Whether the move is unlikely to leave the anchor, as with "the next day" from "May 1921"."""
    move = steps(meaning) if meaning.unit else None
    return move is not None and 10 * abs(move[0]) * SECONDS[move[1]] <= SECONDS[anchor.grain]


def _dated(meaning: Meaning, anchor: Point | None, lean: Lean) -> Normal:
    point = locate(meaning, anchor, lean)
    if point is None and meaning.month and meaning.day and _no_such_day(meaning):
        month = _dated(meaning._replace(day=0, weekday=0, hour=None, part="", grain=""), anchor, lean)
        return Normal("DATE", f"{month.value}-XX" if month.value[-1].isdigit() else month.value, meaning.mod)
    value = point.value if point else _open(meaning, anchor)
    if meaning.names_time and not value.endswith("_REF"):
        return _timed(meaning, point, value, follows=False)
    unit = (steps(meaning) or (0, meaning.unit))[1]
    kind = "TIME" if unit in ("hour", "minute", "second") and "T" in value[10:] else "DATE"
    return Normal(kind, value, _mod(meaning), point)


def _no_such_day(meaning: Meaning) -> bool:
    return meaning.day > _LONGEST_MONTHS[meaning.month - 1] or meaning.year is not None


def _open(meaning: Meaning, anchor: Point | None) -> str:
    """The value of a date that could not be placed."""
    if meaning.names_day or meaning.month or meaning.section:
        return open_value(meaning)
    if meaning.count == UNKNOWN and meaning.anchor == SPEECH:
        return "PAST_REF" if meaning.sign == -1 else "FUTURE_REF"
    unit = (steps(meaning) or (0, meaning.unit if meaning.unit in SECONDS else "week"))[1]
    return unknown_value(unit, anchor if anchor and _is_short(meaning, anchor) else None)


def _mod(meaning: Meaning) -> str:
    """A bound on a distance, or a round one such as "a century ago", leaves the date itself approximate."""
    if meaning.count is None or meaning.count == UNKNOWN or meaning.mod in ("START", "MID", "END"):
        return meaning.mod
    rough = meaning.unit in ("decade", "century", "millennium") or (meaning.count >= 100 and meaning.count % 50 == 0)
    return "APPROX" if meaning.mod or rough else ""


def _timed(meaning: Meaning, day: Point | None, unplaced: str, follows: bool) -> Normal:
    """A time of day. If it `follows`, then `day` is the last day or clock time mentioned, and may have ended."""
    if day and not (day.within("day") and day.value[0].isdigit()):
        return Normal("DATE", day.value, meaning.mod, day)
    previous = day.clock if day and day.grain != "day" else None
    hour = _hour(meaning, previous)
    if day and follows and previous is not None and previous >= 18 * _HOUR:
        past_midnight = meaning.part == "MO" if hour is None else hour * _HOUR + 12 * _HOUR <= previous
        day = day.moved(1, "day") if past_midnight else day
    elif day and meaning.part == "NI" and hour is not None and hour < 6:
        day = day.moved(1, "day")
    date = day.widened("day").value if day else unplaced if unplaced.count("-") == 2 and "W" not in unplaced else ""
    date = date.partition("T")[0] if date[:1].isdigit() or date.startswith("X") else "XXXX-XX-XX"
    if hour is None:
        time = meaning.part if meaning.hour is None else f"XX:{meaning.minute:02}"
        return Normal("TIME", f"{date}T{time}", meaning.mod, day and day.widened("day"))
    clock = hour * _HOUR + 60 * meaning.minute + (meaning.second or 0)
    point = Point(day.day if day else 0, "minute" if meaning.second is None else "second", clock)
    return Normal("TIME", f"{date}T{point.time}", meaning.mod, point if day else None)


def _hour(meaning: Meaning, previous: int | None) -> int | None:
    """On the 24-hour clock. A bare "3:30" is the first such time after the previous one, or else unknown."""
    hour = meaning.hour
    if hour is None or hour > 12 or meaning.dial == "24":
        return 0 if hour == 24 and meaning.minute else hour
    if meaning.dial:
        return hour % 12 + 12 * (meaning.dial == "pm")
    if meaning.part == "NI":
        return hour + 12 if hour >= 6 and (hour < 12 or not meaning.minute) else hour % 12
    if meaning.part:
        return hour % 12 + 12 * (meaning.part != "MO")
    if previous is not None and hour < 10:
        return hour if hour * _HOUR + 60 * meaning.minute >= previous or previous >= DAY - 2 * _HOUR else hour + 12
    return hour if hour >= 7 else None


def _range(first: Mention, last: Mention, setting: Setting, anchors: Anchors) -> tuple[Normal, Normal]:
    """The end that says more is placed first, and the other is reckoned from it."""
    start, end = first.meaning, last.meaning
    start = start._replace(bc=start.bc or end.bc)
    if start.hour is not None and not start.dial and end.dial in ("am", "pm"):
        same_half = start.hour % 12 <= (end.hour or 0) % 12
        start = start._replace(dial=end.dial if same_half else {"am": "pm", "pm": "am"}[end.dial])
    if start.month and end.day and not end.month:
        end = end._replace(month=start.month)
    site = Site(setting, first, last)
    if _completeness(end) > _completeness(start):
        closing = _single(end, site, anchors)
        return _beside(start, closing, BACK, site, anchors), closing
    opening = _single(start, site, anchors)
    closing = _beside(end, opening, FORWARD, site, anchors)
    if closing.point:
        anchors.note(closing.point, end, site, site.tense())
    return opening, closing


def _completeness(meaning: Meaning) -> int:
    if meaning.year is not None or meaning.unit:
        return 4 - meaning.short_year
    return 2 if meaning.month else 1 if meaning.names_date else 0


def _beside(meaning: Meaning, other: Normal, lean: Lean, site: Site, anchors: Anchors) -> Normal:
    point = other.point
    if meaning.value or meaning.anchor or meaning.unit:
        return _single(meaning, site, anchors)
    if not meaning.names_date:
        date = other.value.partition("T")[0]
        return _timed(meaning, point if lean == FORWARD else point and point.widened("day"), date, lean == FORWARD)
    if meaning.short_year and point and not meaning.month:
        year = point.date[0]
        meaning = meaning._replace(year=year + ((meaning.year or 0) - year) % 100, short_year=False)
    return _dated(meaning, point or (anchors.speech if meaning.short_year else None), lean)
