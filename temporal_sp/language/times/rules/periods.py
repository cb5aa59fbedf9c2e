"""Weeks, months, seasons, quarters and halves."""

from temporal_sp.language.times.chart import Rule
from temporal_sp.language.times.meaning import QUARTER, SPEECH, STORY, Slots
from temporal_sp.language.times.rules.notation import (
    PREPOSITIONS,
    TIME_PREPOSITIONS,
    counts,
    labelled,
    measures,
    not_a_name,
    real_month,
    rule,
    whole_phrase,
    words,
)
from temporal_sp.language.times.rules.years import chosen_unit
from temporal_sp.language.times.setting import Site

_NEVER_NAMES = words("january february july september october november december")
_BEFORE_SEASON = TIME_PREPOSITIONS | words("by through over for all into")
_SPORT = words("touchdown touchdowns halftime rebounds quarterback scored yards game foul")


def _month(site: Site) -> bool:
    """A month on its own, and not "Theresa May", "April said" or "the March for Life"."""
    word, before = site.phrase.lower(), site.before()
    if word in _NEVER_NAMES:
        return not site.phrase.islower() or before in PREPOSITIONS
    shortened = len(word) <= 4 and word not in ("may", "june")
    if before in TIME_PREPOSITIONS:
        surname_follows = site.next_tag == "NNP" and (shortened or before != "in")
        return real_month(site) and not surname_follows and site.after() not in ("'s", "’s")
    if not site.phrase.istitle() or site.next_tag in ("NNP", "POS") or (shortened and not word.endswith(".")):
        return False
    if before in PREPOSITIONS:
        return True
    acts = site.words.deps[site.first].startswith(("nsubj", "aux", "ROOT", "dobj", "dative"))
    return not acts and site.previous_tag != "NNP" and site.after() not in ("on", "for", "of")


def real_year(site: Site) -> bool:
    """The number that ends a date is its year, unlike that of "on 5 March, 1200 people left"."""
    year = site.meaning.year
    if year is None or not site.phrase[-1].isdigit() or site.meaning.short_year:
        return True
    if year < 1000:
        listed = "," in site.texts and site.next_tag != ","
        return "AD" in site.texts or (site.next_tag in (".", ",", "DT", "PRP", "IN") and not listed)
    return 1900 <= year <= 2060 or not (measures(site) or (counts(site) and year % 50 == 0))


def _month_and_year(site: Site) -> bool:
    return real_month(site) and real_year(site)


def numeric(site: Site) -> bool:
    return (not labelled(site) or site.before() == "=") and not measures(site)


def _season(site: Site) -> bool:
    """Not "the fall of Rome", "a coiled spring" or "the Winter Olympics"."""
    if not whole_phrase(site) or (site.texts[-1].istitle() and site.next_tag.startswith("NNP")):
        return False
    if site.texts[-1].lower() == "fall":
        return site.before() in ("in", "until") and site.after() not in ("in", "from")
    return site.before() in _BEFORE_SEASON


def _chosen_season(site: Site) -> bool:
    """Not "prices that fall", or "his last fall"."""
    verb = site.words.tags[site.last].startswith("VB") and site.texts[0] == "that"
    return not verb and site.after() != "of" and site.previous_tag != "PRP$"


def quarter(site: Site) -> bool:
    part_of = site.after() == "of" and site.after(2) not in ("$", "£", "€")
    return not part_of and _SPORT.isdisjoint(site.nearby(15))


def _the_quarter(site: Site) -> bool:
    """Not "the quarter-final", or "the quarter where she lived"."""
    return quarter(site) and whole_phrase(site) and site.next_tag != "WRB"


def _chosen(site: Site) -> bool:
    return chosen_unit(site) and not_a_name(site)


def _the_unit(site: Site) -> bool:
    """As in "during the week", but not in "the week she left" or "book of the month"."""
    alone = whole_phrase(site) and site.next_tag not in ("PRP", "WRB", "WDT", "DT") and site.before() != "of"
    return site.meaning.unit in ("week", "month") and alone and site.after() not in ("before", "after")


def _year_and_month(parts: list[Slots]) -> Slots | None:
    """2019-05 is a month; 2011-12 could be two years, and is left to the ranges."""
    year, month = parts[0]["year"], parts[-1]["year"]
    return {"year": year, "month": month} if 1 <= month <= min(12, year % 100) and year >= 1000 else None


def _week_number(parts: list[Slots]) -> Slots | None:
    year, week = parts[0]["year"], parts[-1]["year"]
    return {"year": year, "week": week} if 1 <= week <= 53 and year >= 1000 else None


def _first_year(parts: list[Slots]) -> Slots:
    return {"section": "WI", "year": parts[-3]["year"], "short_year": parts[-3].get("short_year", False)}


# Which March, or which Friday.
CHOICES = (
    rule("CHOICE", "WHICH"),
    rule("CHOICE", "this past", sign=-1, anchor=SPEECH),
    rule("CHOICE", "this|the coming", sign=1, anchor=SPEECH),
    rule("CHOICE", "the current", sign=0, anchor=SPEECH),
    rule("CHOICE", "that same|very?", sign=0, anchor=STORY),
    rule("CHOICE", "the very? FURTHER", anchor=STORY),
)

PERIODS = (
    rule("PERIOD", "MONTH", guard=_month),
    rule("PERIOD", "CHOICE MONTH", guard=real_month),
    rule("PERIOD", "MONTH ,|of|-? A_YEAR", guard=_month_and_year),
    rule("PERIOD", "MONTH_AND_YEAR", guard=numeric),
    Rule("PERIOD", "YEAR - TWO_DIGITS", {"guard": numeric}, _year_and_month),
    Rule("PERIOD", "YEAR - w TWO_DIGITS", {}, _week_number),
    rule("PERIOD", "the? SEASON", guard=_season),
    rule("PERIOD", "CHOICE SEASON", guard=_chosen_season),
    rule("PERIOD", "the? SEASON of? A_YEAR", guard=real_year),
    Rule("PERIOD", "the? winter of? YEAR -|/ YEAR|TWO_DIGITS", {}, _first_year),
    rule("SECTION", "NTH_QUARTER -? quarter"),
    rule("SECTION", "NTH_QUARTER fiscal quarter", mod="APPROX"),
    rule("SECTION", "fiscal -? NTH_QUARTER -? quarter", mod="APPROX"),
    rule("PERIOD", "the? SECTION", guard=quarter),
    rule("PERIOD", "the? SECTION|QUARTER_CODE of? A_YEAR", guard=None),
    rule("PERIOD", "the? A_YEAR 's|-? SECTION|QUARTER_CODE", guard=None),
    rule("PERIOD", "the? NTH_HALF -? half of A_YEAR", guard=None),
    rule("PERIOD", "the last|final quarter of A_YEAR", section="Q4", guard=None),
    rule("PERIOD", "the last|latter half of A_YEAR", section="H2", guard=None),
    rule("PERIOD", "the latest? quarter", sign=0, unit="quarter", anchor=QUARTER, guard=_the_quarter),
    rule("PERIOD", "the latest period", sign=0, unit="quarter", anchor=QUARTER),
    # A weekend is found as its Saturday is.
    rule("PERIOD", "the weekend", weekday=6, grain="weekend", guard=lambda site: site.after() != "of"),
    rule("PERIOD", "CHOICE UNIT", guard=_chosen),
    rule("PERIOD", "the UNIT", sign=0, guard=_the_unit),
    rule("PERIOD", "the week of DAY", grain="week", guard=None),
    rule("PERIOD", "the weekend of DAY", grain="weekend", guard=None),
    rule("DATE", "the? year -|'s? end", sign=0, unit="year", mod="END", guard=lambda site: site.before() != "since"),
)
