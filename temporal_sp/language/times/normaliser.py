"""Giving each time phrase of a text its TIMEX3 type, value and modifier, in reading order."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from temporal_sp.document.zones import zoned
from temporal_sp.language.parsing import Words
from temporal_sp.language.times.anchors import BACK, FORWARD, Anchors
from temporal_sp.language.times.clock import on_day, stamped
from temporal_sp.language.times.dates import Lean, locate, steps
from temporal_sp.language.times.layout import Layout
from temporal_sp.language.times.meaning import QUARTER, SPEECH, STORY, UNKNOWN, Meaning, Mention
from temporal_sp.language.times.setting import PRESENT, Site
from temporal_sp.language.times.spelling import length_value, open_value, set_value
from temporal_sp.language.times.stretches import SECONDS, Stretch, unknown_value

_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_SOME_DAY = "XXXX-XX-XX"
_WHOLE_DAY = re.compile(r"[\dX]{4}-[\dX]{2}-[\dX]{2}")
_ENTRY = re.compile(r"[ \t]*(?:[:–—]|-+\s|\r?\n)")
# How many times are looked at to tell whether a message of a thread is a narrative.
_GLANCE = 10
# What remains known of the story's date after "a few days later" and the like.
_AFTER_VAGUE = {"second": "day", "minute": "day", "hour": "day", "day": "month", "week": "year"}


class Normal(NamedTuple):
    """A phrase's attributes, and its place on the calendar if that is known."""

    type: str
    value: str
    mod: str = ""
    point: Stretch | None = None


# In characters: how far into a text a dateline stands, and how long its line is.
_HEAD, _SHORT_LINE = 300, 80


def normalise(text: str, words: Words, mentions: Sequence[Mention], created: str, layout: Layout) -> Iterator[Normal]:
    """One result for each mention. `created` is the value of the creation time, or empty."""
    sites = [Site(text, words, mention, mention) for mention in mentions]
    written = Stretch.of_value(created) or _dateline(text, sites)
    anchors, entries = Anchors(written, sites), _entries(sites, written)
    message, stamp_ends = None, 0
    for place, mention in enumerate(mentions):
        if mention.continues:
            continue
        if (current := layout.message_at(mention.start)) != message:
            message = current
            anchors = Anchors((message and Stretch.of_value(message.date)) or written, sites[place : place + _GLANCE])
        anchors.speech = entries.get(place, anchors.speech)
        stamp = layout.stamp_at(mention.start, mention.end)
        if mention.start >= stamp_ends and not stamp:
            anchors.stamp = None
        if place + 1 < len(mentions) and mentions[place + 1].continues:
            found = [*_range(Site(text, words, mention, mentions[place + 1]), anchors, bool(stamp))]
        else:
            found = [_single(mention.meaning, sites[place], anchors, bool(stamp))]
        if stamp and (point := found[0].point):
            anchors.stamp, stamp_ends = point if point.within("day") else None, layout.reach(stamp)
        yield from found


def _dateline(text: str, sites: Sequence[Site]) -> Stretch | None:
    """A date on a short line of its own at the head of a text that goes on by weekdays, as news does."""
    if not any(site.meaning.weekday and not site.meaning.day for site in sites):
        return None
    for site in (site for site in sites[:3] if site.start < _HEAD and site.meaning.year and site.meaning.day):
        line = text[text.rfind("\n", 0, site.start) + 1 :].partition("\n")[0].strip()
        if len(line) <= _SHORT_LINE and not line.endswith((".", ")")):
            point = locate(site.meaning, None, BACK)
            return point and point.widened("day")
    return None


def _entries(sites: Sequence[Site], written: Stretch | None) -> dict[int, Stretch]:
    """The headings of a diary or chart, under each of which "today" is the heading's day.

    They are two or more dates that open a line, in the year up to the creation time.
    """
    entries = {}
    for place, site in enumerate(sites):
        if written and site.meaning.day and _ENTRY.match(site.text, site.end) and site.opens_line:
            # A report may be added to for some days after its date.
            point = locate(site.meaning, written, Lean(1, 10))
            if point and point.grain == "day" and 0 <= written.day - point.day <= 365:
                entries[place] = point
    return entries if len(entries) > 1 else {}


def _single(meaning: Meaning, site: Site, anchors: Anchors, is_stamp: bool = False) -> Normal:
    if meaning.value:
        if meaning.type in ("DATE", "TIME") and (point := Stretch.of_value(meaning.value)):
            anchors.note(point, meaning, site, site.tense())
        return Normal(meaning.type, meaning.value, meaning.mod)
    if meaning.type != "DATE":
        return Normal(meaning.type, (set_value if meaning.type == "SET" else length_value)(meaning), meaning.mod)
    tense = site.tense()
    if not meaning.names_date:
        if is_stamp and (above := anchors.for_stamp(site)):
            # A time in the prose above the log is no stamp to go on from.
            normal = _timed(*stamped(meaning, above if anchors.stamp else Stretch(above.day)), "", follows=False)
        else:
            normal = _timed(meaning, anchors.for_clock(site), anchors.open_scene, follows=not anchors.stamp)
        if normal.point:
            anchors.note(normal.point, meaning, site, tense)
        return normal
    if tense == PRESENT and site.phrase.lower() == "today" and anchors.in_history:
        return Normal("DATE", "PRESENT_REF")
    if (quarter := anchors.quarter(meaning, site)) or meaning.anchor == QUARTER:
        point = quarter and quarter.moved(4 * (meaning.sign or 0), "quarter")
        return Normal("DATE", point.value if point else "XXXX-QX", meaning.mod, point)
    anchor, lean = anchors.for_date(meaning, site, tense)
    if is_stamp and anchors.stamp and not meaning.anchor:
        anchor, lean = anchors.stamp, Lean(1.5, 1)
    if meaning.origin:
        anchor = anchors.numbered_day(meaning, site)
        meaning = meaning._replace(amount=None, sign=0)
    normal = _dated(meaning, anchor, lean)
    if normal.point or meaning.anchor == STORY:
        anchors.note(normal.point or _left_of(anchor, meaning), meaning, site, tense)
    if not normal.point and (meaning.names_day or meaning.unit == "day"):
        anchors.scene, anchors.open_scene = None, normal.value
    return normal


def _left_of(anchor: Stretch | None, meaning: Meaning) -> Stretch | None:
    """Roughly where the story stands after a move that could not be worked out."""
    if not anchor or _is_short(meaning, anchor):
        return anchor
    grain = _AFTER_VAGUE.get(meaning.unit) if meaning.amount == UNKNOWN else None
    return (anchor.widened(grain) if anchor.within(grain) else anchor) if grain else None


def _is_short(meaning: Meaning, anchor: Stretch) -> bool:
    """Whether the move is unlikely to leave the anchor, as with "the next day" from "May 1921"."""
    move = steps(meaning) if meaning.unit else None
    return move is not None and 10 * abs(move[0]) * SECONDS[move[1]] <= SECONDS[anchor.grain]


def _dated(meaning: Meaning, anchor: Stretch | None, lean: Lean) -> Normal:
    point = locate(meaning, anchor, lean)
    if point is None and meaning.month and meaning.day and _no_such_day(meaning):
        dayless = meaning._replace(day=0, numbers=None, weekday=0, hour=None, part="", grain="")
        month = _dated(dayless, anchor, lean).value
        return Normal("DATE", month if month.endswith("_REF") else f"{month}-XX", meaning.mod)
    value = point.value if point else _open(meaning, anchor)
    if meaning.names_time and _WHOLE_DAY.match(value):
        return _timed(meaning, point, value, follows=False)
    return Normal("TIME" if value[10:11] == "T" else "DATE", value, _mod(meaning), point)


def _no_such_day(meaning: Meaning) -> bool:
    """For a day that could not be placed: with a year given, that can only be 29 February."""
    return meaning.day > _LONGEST_MONTHS[meaning.month - 1] or meaning.year is not None


def _open(meaning: Meaning, anchor: Stretch | None) -> str:
    """The value of a date that could not be placed."""
    if meaning.names_day or meaning.month or meaning.section:
        return open_value(meaning)
    if meaning.amount == UNKNOWN and meaning.anchor == SPEECH:
        return "PAST_REF" if meaning.sign == -1 else "FUTURE_REF"
    unit = (steps(meaning) or (0, meaning.unit if meaning.unit in SECONDS else "week"))[1]
    return unknown_value(unit, anchor if anchor and _is_short(meaning, anchor) else None)


def _mod(meaning: Meaning) -> str:
    """A bound on a distance, or a round one such as "a century ago", leaves the date itself approximate."""
    if meaning.amount is None or meaning.mod in ("START", "MID", "END"):
        return meaning.mod
    rough = meaning.unit in ("decade", "century", "millennium") or (meaning.amount >= 100 and meaning.amount % 50 == 0)
    return "APPROX" if (meaning.mod or rough) and meaning.amount != UNKNOWN else ""


def _timed(meaning: Meaning, day: Stretch | None, unplaced: str, follows: bool) -> Normal:
    """`unplaced` is what is known of the day if it is not on the calendar."""
    time, point = on_day(meaning, day if day and day.within("day") else None, follows)
    date = _WHOLE_DAY.match(Stretch(point.day).value if point else unplaced)
    value = zoned(f"{date[0] if date else _SOME_DAY}T{time}", meaning.zone)
    return Normal("TIME", value, meaning.mod, point if date else None)


def _range(site: Site, anchors: Anchors, is_stamp: bool) -> tuple[Normal, Normal]:
    """The end that says more is placed first, and the other is reckoned from it."""
    start, end = site.meaning, site.last_meaning
    start = start._replace(bc=start.bc or end.bc, zone=start.zone or end.zone)
    end = end._replace(zone=end.zone or start.zone)
    if start.hour is not None and not start.dial and end.dial in ("am", "pm"):
        same_half = start.hour % 12 <= (end.hour or 0) % 12
        start = start._replace(dial=end.dial if same_half else {"am": "pm", "pm": "am"}[end.dial])
    if start.month and end.day and not end.month:
        end = end._replace(month=start.month)
    if _completeness(end) > _completeness(start):
        closing = _single(end, site, anchors)
        return _beside(start, closing, BACK, site, anchors), closing
    opening = _single(start, site, anchors, is_stamp)
    apart = end.weekday and not end.day and start.day and not start.weekday
    closing = _single(end, site, anchors) if apart else _beside(end, opening, FORWARD, site, anchors)
    if closing.point:
        anchors.note(closing.point, end, site, site.tense())
    return opening, closing


def _completeness(meaning: Meaning) -> int:
    if meaning.names_year or (meaning.unit and not meaning.names_day):
        return 3 if meaning.short_year else 4
    return 2 if meaning.month or meaning.unit else int(meaning.names_date)


def _beside(meaning: Meaning, other: Normal, lean: Lean, site: Site, anchors: Anchors) -> Normal:
    """One end of a range, on the side of the other end that `lean` gives."""
    point = other.point
    if (
        meaning.type == "SET"
        or meaning.anchor
        or meaning.unit
        or (meaning.weekday and lean == BACK and site.last_meaning.unit)
    ):
        return _single(meaning, site, anchors)
    if not meaning.names_date:
        if point and lean == BACK:
            same_day = on_day(meaning, Stretch(point.day), follows=False)[1]
            point = Stretch(point.day - bool(same_day and point.grain != "day" and same_day.clock > point.clock))
        return _timed(meaning, point, other.value, follows=lean == FORWARD)
    if meaning.short_year and point and not meaning.month:
        year = point.date[0]
        meaning = meaning._replace(year=year + ((meaning.year or 0) - year) % 100, short_year=False)
    if not point and not meaning.month:
        meaning = meaning._replace(month=site.last_meaning.month * bool(meaning.day))
    return _dated(meaning, point or (anchors.speech if meaning.short_year else None), lean)
