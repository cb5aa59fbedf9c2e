"""Single days."""

import re

from temporal_sp.language.times.lexicon import TIME_WORDS
from temporal_sp.language.times.meaning import OPERATION, OUTSET, SPEECH, STORY
from temporal_sp.language.times.rules.notation import (
    PREPOSITIONS,
    labelled,
    measures,
    not_a_name,
    real_month,
    rule,
    whole_phrase,
    words,
)
from temporal_sp.language.times.rules.periods import numeric, real_year
from temporal_sp.language.times.setting import Site

_SCORES = words("pain strength power score scored rated grade murmur vision bp scale")
_BEFORE_SLASHED = words("since until from admitted discharged seen")
_REST_OF_LIST = re.compile(r"(?:, \d\d?(?:st|nd|rd|th)?){1,8},? (?:and|or) \d\d?(?:st|nd|rd|th)? (?:of )?([A-Z][a-z]+)")


def _has_digits(site: Site) -> bool:
    return any(map(str.isdigit, site.phrase))


def _month_and_day(site: Site) -> bool:
    """Not "in March 20 people left", or "the May first edition"."""
    if site.phrase[-1].isdigit():
        return real_month(site) and not measures(site)
    return real_month(site) and (_has_digits(site) or whole_phrase(site))


def _day_and_month(site: Site) -> bool:
    return real_month(site) and not labelled(site)


def _ordinal_and_month(site: Site) -> bool:
    """Not "his first May in Paris"."""
    return real_month(site) and (_has_digits(site) or "of" in site.texts)


def _slashed(site: Site) -> bool:
    """As in "on 3/14", but not in "pain 7/10", "1/2 of" or "on 1/2 tablet"."""
    if not whole_phrase(site) or measures(site) or site.phrase == "24/7":
        return False
    if site.opens_line and site.after() == ":":
        return True
    return site.before() in ("on", "dated") or (site.before() in _BEFORE_SLASHED and _SCORES.isdisjoint(site.nearby(5)))


def _ordinal(site: Site) -> bool:
    """As in "on the 5th", but not in "on the 5th floor" or "on the second"."""
    introduced = site.before() in ("on", "until", "by", "since")
    return introduced and _has_digits(site) and whole_phrase(site) and site.next_tag not in ("CC", "NNP")


def _holiday(site: Site) -> bool:
    """Not "Christmas trees" or "Easter Island"."""
    if site.phrase.islower() or site.after() in ("island", "islands"):
        return False
    return (site.before() in PREPOSITIONS and site.next_tag not in ("NN", "NNS")) or not site.next_tag.startswith("NN")


def _weekday(site: Site) -> bool:
    """Not "the Sunday Times"."""
    return not (site.before() == "the" and site.next_tag.startswith("NNP"))


def _short_weekday(site: Site) -> bool:
    return site.before() in ("on", "since", "until") and site.phrase.istitle() and not site.next_tag.startswith("NN")


def _weekday_and_date(site: Site) -> bool:
    """Not "he sat 5 March out"."""
    dated = site.meaning.month or site.meaning.numbers or whole_phrase(site)
    return (site.phrase[0].isupper() or site.texts[0].endswith("day")) and bool(dated) and real_year(site)


def _has_month(site: Site) -> bool:
    return bool(site.meaning.month)


def _listed_day(site: Site) -> bool:
    """As in "on 9, 10 and 11 March"."""
    rest = _REST_OF_LIST.match(site.text, site.end)
    return bool(rest and rest[1].lower() in TIME_WORDS["MONTH"]) and not labelled(site)


def _weekday_and_number(site: Site) -> bool:
    """As in "Tuesday 9, Wednesday 10", but not in "on Tuesday 9 people died"."""
    return site.phrase[0].isupper() and (site.next_tag == "." or site.after() in (",", "and", "or", "to", "at"))


def _numbered_day(site: Site) -> bool:
    """As in "on day 3", but not in "a day 3 weeks later" or "on the third day of May"."""
    introduced = site.before() in ("on", "by", "at", "until", "from") or site.opens_line
    return introduced and not measures(site) and site.after(2) not in TIME_WORDS["MONTH"]


DAYS = (
    rule("MONTH_DAY", "MONTH DAY_NUMBER", guard=_month_and_day),
    rule("MONTH_DAY", "MONTH the? ORDINAL_DAY", guard=_month_and_day),
    rule("MONTH_DAY", "DAY_NUMBER MONTH", guard=_day_and_month),
    rule("MONTH_DAY", "DAY_NUMBER . MONTH", guard=lambda site: site.opens_line and site.next_tag in (",", ".", ":")),
    rule("MONTH_DAY", "the? ORDINAL_DAY of? MONTH", guard=_ordinal_and_month),
    rule("MONTH_DAY", "the ORDINAL_DAY day of MONTH", guard=real_month),
    rule("CALENDAR_DAY", "MONTH_DAY"),
    rule("CALENDAR_DAY", "MONTH_DAY ,|of|in? A_YEAR", guard=real_year),
    rule("CALENDAR_DAY", "DAY_NUMBER -|/ MONTH -|/ YEAR|TWO_DIGITS"),
    rule("CALENDAR_DAY", "DAY_NUMBER MONTH TWO_DIGITS", guard=lambda site: site.phrase.isalnum()),
    rule("CALENDAR_DAY", "YEAR -|/ MONTH -|/ DAY_NUMBER"),
    rule("CALENDAR_DAY", "FULL_DATE", guard=numeric),
    rule("CALENDAR_DAY", "DAY_AND_MONTH", guard=_slashed),
    rule("CALENDAR_DAY", "the ORDINAL_DAY", guard=_ordinal),
    rule("HOLIDAY", "FEAST", guard=_holiday),
    rule("HOLIDAY", "FEAST day"),
    rule("HOLIDAY", "easter sunday", holiday="easter"),
    rule("HOLIDAY", "easter monday", holiday="easter monday"),
    rule("HOLIDAY", "good friday", holiday="good friday", guard=_holiday),
    rule("HOLIDAY", "christmas eve", holiday="christmas eve"),
    rule("HOLIDAY", "boxing day", holiday="boxing day"),
    rule("HOLIDAY", "new year 's? day", holiday="new year's day"),
    rule("HOLIDAY", "new year 's? eve", holiday="new year's eve"),
    rule("HOLIDAY", "valentine 's day", holiday="valentine's day"),
    rule("DAY", "CALENDAR_DAY|HOLIDAY"),
    rule("DAY", "WEEKDAY|SHORT_WEEKDAY ,|.? CALENDAR_DAY", guard=_weekday_and_date),
    rule("DAY", "CHOICE WEEKDAY ,? MONTH_DAY", sign=None),
    rule("DAY", "CHOICE HOLIDAY|MONTH_DAY"),
    rule("DAY", "HOLIDAY ,|of? A_YEAR", guard=real_year),
    rule("DAY", "WEEKDAY the? DAY_NUMBER|ORDINAL_DAY", guard=_weekday_and_number),
    rule("DATE", "DAY_NUMBER|ORDINAL_DAY", guard=_listed_day),
    rule("DAY", "WEEKDAY", guard=_weekday),
    rule("DAY", "SHORT_WEEKDAY", guard=_short_weekday),
    rule("DAY", "CHOICE WEEKDAY"),
    rule("DAY", "WEEKDAY of? CHOICE week", unit="week"),
    rule("DAY", "the NTH WEEKDAY of|in PERIOD", guard=_has_month),
    rule("DAY", "the last WEEKDAY of|in PERIOD", nth=-1, guard=_has_month),
    rule("DAY", "the ORDINAL_DAY of CHOICE month", unit="month"),
    rule("DAY", "NEAR_DAY", guard=not_a_name),
    rule("DAY", "the? day before yesterday", sign=-1, amount=2, unit="day", anchor=SPEECH),
    rule("DAY", "the? day after tomorrow", sign=1, amount=2, unit="day", anchor=SPEECH),
    rule("DAY", "that same|very? day", sign=0, unit="day", anchor=STORY),
    rule("DAY", "the very? FURTHER day", unit="day", anchor=STORY),
    rule("DAY", "next day", sign=1, unit="day", anchor=STORY, guard=whole_phrase),
    rule("COURSE", "post -? operative|op|surgery|operation", origin=OPERATION),
    rule("DAY", "COURSE day #? COUNT", unit="day", anchor=STORY),
    rule("DAY", "the? RANK COURSE day", unit="day", anchor=STORY),
    rule("DAY", "pod #|-? COUNT", unit="day", anchor=STORY, origin=OPERATION, guard=lambda site: "POD" in site.phrase),
    rule("DAY", "day COUNT", unit="day", anchor=STORY, origin=OUTSET, guard=_numbered_day),
    rule("DAY", "the RANK day", unit="day", anchor=STORY, origin=OUTSET, guard=_numbered_day),
)
