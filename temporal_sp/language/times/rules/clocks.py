"""Clock times and parts of the day, alone or with their day."""

import re

from temporal_sp.language.times.chart import Rule
from temporal_sp.language.times.meaning import SPEECH, STORY, Slots
from temporal_sp.language.times.rules.notation import (
    labelled,
    measures,
    no_object,
    not_a_name,
    rule,
    whole_phrase,
    words,
)
from temporal_sp.language.times.setting import Site

_BEFORE_CLOCK = words("at @ by until till from since before after around about approximately approx between past ~")
_LEVELS = words("closed valued priced stood peaked trading estimated")
_RATIOS = words("ratio ratios dilution diluted titer titre scale odds score scored verse verses psalm lap pace")


def introduced(site: Site) -> bool:
    return site.before() in _BEFORE_CLOCK or site.meaning.mod == "APPROX" or site.opens_line


def digital(site: Site) -> bool:
    """As in "at 3:16", but not in "John 3:16", "a 1:20 dilution" or "won in 13:05"."""
    if not _RATIOS.isdisjoint(site.nearby(3)) or measures(site):
        return False
    if introduced(site) or site.before() == "time" or site.before(2) == "time":
        return True
    return site.meaning.dial == "24" and site.previous_tag != "NNP" and site.before() not in ("in", "of")


def _clipped(site: Site) -> bool:
    """As in "11:21a", or "7p" on a line of its own, but not in "rose by 7p"."""
    return site.phrase[-2].isdigit() and (":" in site.phrase or (site.opens_line and site.next_tag == "."))


def _padded(site: Site) -> bool:
    return introduced(site) and not measures(site) and site.next_tag != "CD"


def _military(site: Site) -> bool:
    """As in "at 1430", but not in "at 1500 metres", "closed at 1430" or "by 1945"."""
    at = site.before() in ("at", "@") and site.before(2) not in _LEVELS
    return at and not measures(site) and whole_phrase(site) and site.next_tag != "NNP"


def _military_hours(site: Site) -> bool:
    """As in "at 1400 hours", but not in "after 1400 hours of flying"."""
    amount = site.before() in ("after", "about", "around", "approximately") and site.before(2) != "at"
    if site.meaning.mod == "APPROX":
        amount = site.before() != "at"
    padded = any(text.startswith("0") for text in site.texts)
    return padded or (introduced(site) and not amount and site.after() != "of")


def _bare_number(site: Site) -> bool:
    return whole_phrase(site) and not measures(site)


def _noon(site: Site) -> bool:
    return not_a_name(site) and site.before() != "high"


def _the_part(site: Site) -> bool:
    return site.before() in ("in", "during", "through", "by") and whole_phrase(site)


def _by_part(site: Site) -> bool:
    return site.before() == "by" and site.meaning.part != "NI" and whole_phrase(site)


def _past_the_hour(parts: list[Slots]) -> Slots | None:
    minutes, clock = parts[0]["amount"], parts[-1]
    return clock | {"minute": int(minutes)} if minutes in range(1, 31) and not clock.get("minute") else None


def _to_the_hour(parts: list[Slots]) -> Slots | None:
    clock = parts[-1]
    return None if clock.get("minute") else clock | {"hour": clock["hour"] - 1 or 12, "minute": 45}


def _first(parts: list[Slots]) -> Slots:
    """The same moment in another time zone adds nothing."""
    return parts[0]


def _ahead(parts: list[Slots]) -> Slots | None:
    """The size of an offset from UTC, which its sign precedes."""
    hour, minute = parts[-1]["hour"], parts[-1].get("minute", 0)
    sign = next(part["sign"] for part in parts if "sign" in part)
    return {"zone": f"{'-' if sign < 0 else '+'}{hour:02}:{minute:02}"} if hour <= 14 and minute % 15 == 0 else None


def _has_offset(site: Site) -> bool:
    """As in "5 March 10:15:00 -0800", but not in "5 March 10:15-11:00"."""
    return bool(re.search(r"\+[\d:]+$|-\d{4}$|:\d\d:[\d.]+-\d\d:\d\d$", site.phrase))


CLOCKS = (
    rule("FACE", "HOUR|DIGITAL DIAL", guard=lambda site: not labelled(site)),
    rule("FACE", "DIGITAL a", dial="am", guard=_clipped),
    rule("FACE", "HOUR|DIGITAL p", dial="pm", guard=_clipped),
    rule("FACE", "HOUR o'clock DIAL?"),
    rule("FACE", "12|twelve? NOON", guard=_noon),
    rule("FACE", "DIGITAL", guard=digital),
    rule("FACE", "DIGITAL h|hrs|hours", dial="24", guard=introduced),
    rule("FACE", "MILITARY|PADDED h|hrs|hours", guard=_military_hours),
    rule("FACE", "PADDED", guard=_padded),
    rule("MINUTES", "half", amount=30),
    rule("MINUTES", "a? quarter", amount=15),
    rule("MINUTES", "COUNT minutes?"),
    Rule("FACE", "MINUTES -? past HOUR", {"guard": introduced}, _past_the_hour),
    Rule("FACE", "a? quarter to HOUR", {"guard": introduced}, _to_the_hour),
    rule("LOCAL", "FACE"),
    rule("SIGN", "+", sign=1),
    rule("SIGN", "-", sign=-1),
    Rule("OFFSET", "SIGN DIGITAL|MILITARY|PADDED", {}, _ahead),
    Rule("NAMED_ZONE", "utc|gmt SIGN HOUR|DIGITAL|PADDED|MILITARY", {}, _ahead),
    rule("NAMED_ZONE", "ZONE"),
    rule("NAMED_ZONE", "local time"),
    rule("NAMED_ZONE", "coordinated? REGION standard|daylight|mean? time"),
    rule("NAMED_ZONE", "central european summer? time", zone="Europe/Paris"),
    rule("NAMED_ZONE", "british summer time", zone="+01:00"),
    rule("LOCAL", "FACE|MILITARY NAMED_ZONE", guard=None),
    rule("LOCAL", "FACE ( NAMED_ZONE )", guard=None),
    rule("LOCAL", "FACE eastern", zone="et", guard=None),
    rule("LOCAL", "FACE pacific", zone="pt", guard=None),
    rule("CLOCK", "LOCAL"),
    Rule("CLOCK", "LOCAL ( LOCAL )", {"guard": None}, _first),
    rule("CLOCK", "FACE in the PART", guard=None),
    rule("CLOCK", "FACE at night", part="NI", guard=None),
    rule("CLOCK", "HOUR in the PART", guard=introduced),
    rule("CLOCK", "HOUR at night", part="NI", guard=introduced),
    rule("DAY_PART", "DAY PART", guard=None),
    rule("DAY_PART", "the PART of DAY", guard=None),
    rule("DAY_PART", "PHASE - PART DAY", guard=None),
    rule("DAY_PART", "the early hours of DAY", part="MO", guard=None),
    rule("DAY_PART", "the early hours of DAY morning", part="MO", guard=None),
    rule("DAY_PART", "CHOICE PART", unit="day", guard=lambda site: site.previous_tag not in ("PRP$", "DT")),
    rule("DAY_PART", "tonight", sign=0, unit="day", anchor=SPEECH, part="NI", guard=not_a_name),
    rule("DAY_PART", "the PART before", sign=-1, unit="day", anchor=STORY, guard=no_object),
    rule("DAY_PART", "the PART after", sign=1, unit="day", anchor=STORY, guard=no_object),
    rule("TIME", "next PART", sign=1, unit="day", anchor=STORY),
    rule("TIME", "CLOCK|DAY_PART"),
    rule("TIME", "the PART", guard=_the_part),
    rule("TIME", "PART", guard=_by_part),
    rule("TIME", "CLOCK ,|on? DAY|DAY_PART", guard=None),
    rule("TIME", "HOUR on? DAY_PART", guard=introduced),
    rule("TIME", "DAY|DAY_PART ,? at|@? CLOCK", guard=None),
    rule("TIME", "DAY|DAY_PART ,? at|@ ROUGHLY? HOUR|MILITARY", guard=_bare_number),
    rule("TIME", "DAY -|: CLOCK", guard=lambda site: site.opens_line and site.meaning.names_day),
    rule("TIME", "FULL_DATE MILITARY", guard=_bare_number),
    # These are not TIMEs, so that no longer phrase can take a year for a clock time.
    rule("DATE", "ROUGHLY? MILITARY", guard=_military),
    rule("DATE", "ROUGHLY? MILITARY on DAY", guard=_military),
    rule("TIME", "DAY|DAY_PART ,? at ROUGHLY CLOCK", guard=None),
    rule("TIME", "FULL_DATE t DIGITAL ZONE|OFFSET?", dial="24"),
    rule("TIME", "DAY ,|:? DIGITAL OFFSET", dial="24", guard=_has_offset),
    rule("TIME", "SHORT_WEEKDAY? MONTH DAY_NUMBER DIGITAL ZONE? YEAR", dial="24", guard=None),
)
