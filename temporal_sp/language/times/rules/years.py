"""Years, decades and centuries."""

from temporal_sp.language.times.meaning import STORY
from temporal_sp.language.times.rules.notation import (
    PREPOSITIONS,
    TIME_PREPOSITIONS,
    counts,
    labelled,
    measures,
    rule,
    whole_phrase,
    words,
)
from temporal_sp.language.times.setting import Site

# Four digits in this range are a year unless something says otherwise. Outside it they need a sign that they are.
MODERN = range(1800, 2061)
_STREETS = words("street st. avenue ave. road drive boulevard lane")
_READINGS = words("temperature temperatures highs lows sats saturation rate pressure aged scores")
_CRICKET = words("hit scored score test wicket wickets innings")


def _year(site: Site) -> bool:
    year, before = site.meaning.year or 0, site.before()
    if labelled(site) or measures(site) or (before == "at" and site.next_tag not in ("NN", "NNS", "NNP")):
        return False
    if site.meaning.short_year:
        return before in PREPOSITIONS and not counts(site)
    if site.meaning.mod or year not in MODERN or year % 100 == 0:
        return _unlikely_year(site, year)
    if site.next_tag == "NNS" and (site.previous_tag.startswith(("VB", "RB", "CC")) or before in ("than", "some")):
        return False
    return before in TIME_PREPOSITIONS or site.after(2) not in _STREETS


def _unlikely_year(site: Site, year: int) -> bool:
    before = site.before()
    if before in TIME_PREPOSITIONS:
        return not (site.next_tag == "NNS" and year % 50 == 0)
    if site.opens_line and site.after() in (":", "-", "–", "—"):
        return True
    if before in ("of", "to", "for", "from", "by") and year % 100 == 0 and not 1700 <= year <= 2100:
        return False
    if before == "to" and site.before(3) == "from" and site.before(2).isdigit():
        # Two years would have been read as a range.
        return False
    if before == "the":
        return site.next_tag != "NNS" or year in MODERN
    introduced = before in PREPOSITIONS or before in ("(", "born", "died", "b.", "d.") or bool(site.meaning.mod)
    return introduced and site.next_tag not in ("NN", "NNS", "JJ") and site.after() != "of"


def _early_year(site: Site) -> bool:
    """As in "in 476,", but not in "in 476 cases" or "one in 476"."""
    odds = site.first > 1 and site.words.tags[site.first - 2] == "CD"
    clause_goes_on = site.next_tag in (".", ",", "DT", "PRP", "WRB", "NNP") and not measures(site)
    return site.before() in ("in", "since", "until") and clause_goes_on and not odds


def era(site: Site) -> bool:
    """An "ad" in small letters is an advertisement."""
    return "ad" not in site.texts and "ce" not in site.texts and not labelled(site)


def _decade(site: Site) -> bool:
    """As in "music of the 60s", but not in "highs in the 60s"."""
    return (site.before() in PREPOSITIONS or bool(site.meaning.mod)) and _READINGS.isdisjoint(site.nearby(8))


def _century(site: Site) -> bool:
    return _CRICKET.isdisjoint(site.nearby(4)) and (site.meaning.year or 0) <= 2200


def _the_year(site: Site) -> bool:
    """Not "player of the year", or "the year she left"."""
    return whole_phrase(site) and site.before() not in ("of", ",") and site.next_tag not in ("PRP", "DT", "NNP", "WDT")


def chosen_unit(site: Site) -> bool:
    """Not "his last year", "the last week" or "last second"."""
    short = site.meaning.unit in ("second", "minute", "hour", "day", "fortnight")
    return not short and site.previous_tag != "PRP$" and site.before() != "the"


YEARS = (
    rule("A_YEAR", "YEAR", guard=_year),
    rule("A_YEAR", "EARLY_YEAR", guard=_early_year),
    rule("A_YEAR", "ANY_YEAR ERA", guard=era),
    rule("A_YEAR", "ad|a.d|a.d. ANY_YEAR", guard=era),
    rule("A_YEAR", "the year YEAR|EARLY_YEAR"),
    rule("A_YEAR", "the year two thousand", year=2000),
    rule("A_YEAR", "WHICH year", unit="year", guard=chosen_unit),
    rule("A_YEAR", "that same|very? year", sign=0, unit="year", anchor=STORY),
    rule("A_YEAR", "the FURTHER year", unit="year", anchor=STORY),
    rule("A_YEAR", "the full? year", sign=0, unit="year", guard=_the_year),
    # A fiscal year need not be a calendar year, so it must not constrain anything.
    rule("A_YEAR", "fiscal|fy year? YEAR", mod="APPROX"),
    rule("A_YEAR", "the? WHICH fiscal|financial year", unit="year", mod="APPROX"),
    rule("A_YEAR", "the current? fiscal|financial year", sign=0, unit="year", mod="APPROX"),
    rule("DATE", "the YEAR period|quarter", mod="APPROX"),
    rule("DATE", "circa A_YEAR", mod="APPROX", guard=None),
    rule("DATE", "c|ca . A_YEAR", mod="APPROX", guard=None),
    rule("DATE", "pre - YEAR", mod="BEFORE"),
    rule("DATE", "post - YEAR", mod="AFTER"),
    rule("AGE", "the? DECADE"),
    rule("AGE", "the DECADE_NAME", guard=_decade),
    rule("AGE", "the? NTH_CENTURY -? century ERA?", guard=_century),
    rule("DATE", "the PHASE -? DECADE_NAME", guard=_decade),
    rule("DATE", "the PHASE -? DECADE|YEAR|SEASON"),
    rule("DATE", "the PHASE -? NTH_CENTURY -? century ERA?"),
    rule("DATE", "the first half of AGE", mod="START"),
    rule("DATE", "the second|last|latter half of AGE", mod="END"),
)
