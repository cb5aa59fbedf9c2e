"""Ranges. Each is two times, the rule's first part and its last, and each end takes what it lacks from the other.

A guard sees the first end as `site.meaning` and the second as `site.last_meaning`.
"""

from temporal_sp.language.times.chart import Rule
from temporal_sp.language.times.meaning import Slots
from temporal_sp.language.times.rules.clocks import digital, introduced
from temporal_sp.language.times.rules.notation import (
    PREPOSITIONS,
    labelled,
    measures,
    real_month,
    rule,
    whole_phrase,
    words,
)
from temporal_sp.language.times.rules.years import MODERN, era
from temporal_sp.language.times.setting import PRESENT, Site

# What is done to an amount: "raised from 1000 to 2000".
_ADJUSTING = words("raise increase reduce decrease lower cut titrate double halve adjust boost rise drop jump")


def _later_year(parts: list[Slots]) -> Slots | None:
    """1914-18, 1999-00 and 1337-1453, but not the 2024-17 of a serial number."""
    first, last = parts[0]["year"], parts[-1]["year"]
    ahead = last - first if last >= 100 else (last - first) % 100
    furthest = 600 if last >= 100 else 99 if last > first % 100 else 10
    return {"guard": _years} if 0 < ahead <= furthest else None


def _years(site: Site) -> bool:
    first, last = site.meaning.year or 0, site.last_meaning.year or 0
    if labelled(site) or measures(site):
        return False
    if first % 50 == 0 and last % 50 == 0 and any(site.words.lemmas[t] in _ADJUSTING for t in site.governors()[:2]):
        return False
    if first % 100 == 0 and last % 100 == 0:
        return site.before() in ("between", "from", "(") and site.next_tag in (".", ",", "DT", "PRP", "-RRB-")
    led = site.before() in PREPOSITIONS or site.before() in ("(", "the", ".", "r.", "reigned", "ruled", "years")
    return first in MODERN or (led and site.next_tag != "NNS")


def _era_years(site: Site) -> bool:
    return site.phrase[-1] in "CDE." and era(site) and site.last_meaning.year is not None and not site.last_meaning.mod


def _months(site: Site) -> bool:
    placed = site.before() in PREPOSITIONS or site.last_meaning.year is not None or "-" in site.phrase
    return bool(site.last_meaning.month) and real_month(site) and placed


def _days(site: Site) -> bool:
    """As in "3-5 March", but not in "rose from 3 to 5 March levels"."""
    first, last = site.meaning, site.last_meaning
    digits = site.phrase.removeprefix("the ")[0].isdigit()
    return first.day < last.day and bool(last.month) and digits and real_month(site) and not labelled(site)


def _last_day(site: Site) -> bool:
    """As in "March 3 to 5", but not in "on March 3 and 5 others"."""
    if not real_month(site) or site.last_meaning.day <= site.meaning.day:
        return False
    closed = site.last_meaning.names_year or (whole_phrase(site) and site.next_tag not in ("VBD", "VBP"))
    return not measures(site) and (closed or " " not in site.phrase[-3:])


def _hours(site: Site) -> bool:
    """As in "9 to 11 am"."""
    listed = "and" in site.texts or "or" in site.texts
    return site.last_meaning.dial in ("am", "pm") and not labelled(site) and (introduced(site) or not listed)


def _times(site: Site) -> bool:
    ends = site.meaning, site.last_meaning
    if any(end.hour is None for end in ends):
        return False
    if site.phrase[:4].isdigit() and not site.meaning.names_date:
        return introduced(site)
    sure = any(end.dial in ("am", "pm") or end.names_date for end in ends)
    hours = site.last_meaning.dial == "24" and site.previous_tag != "NNP"
    return sure or (":" in site.phrase and (hours or digital(site)))


def _two_days(site: Site) -> bool:
    """Each end must be a day by itself, unless a preposition vouches for both."""
    sure = all(end.month or end.weekday or end.names_year or end.unit for end in (site.meaning, site.last_meaning))
    introduced = site.before() in ("from", "between") and whole_phrase(site) and "/" not in site.phrase
    return real_month(site) and not measures(site) and (sure or introduced)


def _habit(site: Site) -> bool:
    """As in "open Monday to Friday", which is no particular week."""
    return site.phrase[0].isupper() and (site.tense() in (PRESENT, "") or "day" not in site.phrase.lower())


RANGES = (
    Rule("RANGE", "YEAR -|/ YEAR|TWO_DIGITS", {}, _later_year),
    rule("RANGE", "YEAR to|through|until|and|or YEAR", guard=_years),
    rule("RANGE", "ANY_YEAR TO A_YEAR", guard=_era_years),
    rule("RANGE", "A_YEAR - A_YEAR", guard=lambda site: site.meaning.bc and era(site)),
    rule("CENTURIES", "the? NTH_CENTURY centuries ERA?"),
    rule("FIRST_CENTURY", "the? NTH_CENTURY"),
    rule("RANGE", "FIRST_CENTURY TO CENTURIES"),
    rule("MONTH_IN_YEAR", "MONTH in YEAR"),
    rule("RANGE", "MONTH TO PERIOD|MONTH_IN_YEAR", guard=_months),
    rule("RANGE", "DAY_NUMBER|ORDINAL_DAY TO CALENDAR_DAY", guard=_days),
    rule("LAST_DAY", "DAY_NUMBER|ORDINAL_DAY"),
    rule("LAST_DAY", "DAY_NUMBER|ORDINAL_DAY ,? YEAR"),
    rule("LAST_DAY", "DAY_NUMBER|ORDINAL_DAY WHICH year", unit="year"),
    rule("RANGE", "MONTH_DAY TO LAST_DAY", guard=_last_day),
    rule("EACH_WEEKDAY", "WEEKDAY|SHORT_WEEKDAY", type="SET"),
    rule("RANGE", "EACH_WEEKDAY to|through|thru|-|/ EACH_WEEKDAY", guard=_habit),
    rule("RANGE", "FULL_DATE / FULL_DATE"),
    rule("RANGE", "DAY to|through|thru|until|till|- DAY", guard=_two_days),
    rule("RANGE", "MONTH_DAY and|or CALENDAR_DAY", guard=_two_days),
    rule("RANGE", "HOUR TO TIME", guard=_hours),
    rule("RANGE", "TIME TO TIME", guard=_times),
    rule("RANGE", "MILITARY TO FACE", guard=_times),
    rule("RANGE", "PADDED TO MILITARY", guard=_times),
)
