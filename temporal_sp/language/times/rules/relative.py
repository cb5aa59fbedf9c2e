"""Dates given by their distance from another, vague ones, and the early, middle and late parts of dates."""

from temporal_sp.language.times.meaning import QUARTER, SPEECH, STORY, UNKNOWN
from temporal_sp.language.times.rules.notation import counts, no_object, not_a_name, rule, whole_phrase
from temporal_sp.language.times.rules.periods import quarter
from temporal_sp.language.times.rules.years import MODERN, era
from temporal_sp.language.times.setting import PAST, Site


def _reference(site: Site) -> bool:
    """In "he soon left", soon is not in the writer's future."""
    return not_a_name(site) and not (site.meaning.value == "FUTURE_REF" and site.tense() == PAST)


def _phase(site: Site) -> bool:
    """After "early" or "the end of", a month or season needs no other sign; the rest still do."""
    meaning = site.meaning
    if meaning.year is not None:
        return meaning.year in MODERN or meaning.grain != "" or not counts(site)
    if meaning.numbers or (meaning.day and not meaning.month and not meaning.unit):
        return False
    if meaning.unit:
        brief = meaning.unit in ("second", "minute", "hour") or (meaning.unit == "day" and not meaning.anchor)
        return not brief and site.after() != "of"
    if meaning.section:
        return quarter(site)
    the_late_person = site.before() == "the" and site.next_tag == "NNP"
    return site.texts[-1] not in ("may", "march", "sun", "sat", "wed") and not the_late_person


def _about_year(site: Site) -> bool:
    """As in "built around 1450", but not in "around 1500 came" or "rose to about 1200"."""
    amount = site.before() in ("to", "of", "at", "is", "was", "were") or site.words.deps[site.last] in ("nsubj", "dobj")
    return whole_phrase(site) and not counts(site) and not amount


SHIFTS = (
    rule("BACK", "ago", sign=-1, anchor=SPEECH),
    rule("BACK", "earlier|previously|beforehand", sign=-1, anchor=STORY),
    rule("BACK", "before|prior", sign=-1, anchor=STORY, guard=no_object),
    rule("ON", "later|afterwards|afterward|thereafter", sign=1, anchor=STORY),
    rule("ON", "after", sign=1, anchor=STORY, guard=no_object),
    rule("ON", "from now", sign=1, anchor=SPEECH),
    rule("ON", "from today", sign=1, anchor=SPEECH, to_the_day=True),
    rule("BACK", "ago today", sign=-1, anchor=SPEECH, to_the_day=True),
    rule("DISTANCE", "BOUND? LENGTH", guard=None),
    rule("DISTANCE", "UNITS", amount=UNKNOWN),
    rule("SHIFT", "DISTANCE BACK|ON"),
    rule("SHIFT", "the UNIT before", sign=-1, anchor=STORY, guard=no_object),
    rule("SHIFT", "the UNIT after", sign=1, anchor=STORY, guard=no_object),
    rule("SHIFT", "a|the? year - ago|earlier", sign=-1, amount=1, unit="year", anchor=SPEECH),
    rule("SHIFT", "the? year - ago|earlier period|quarter|SECTION", sign=-1, amount=1, unit="year", anchor=QUARTER),
    rule("DATE", "REFERENCE", guard=_reference),
    rule("DATE", "right now", value="PRESENT_REF"),
    rule("DATE", "these days", value="PRESENT_REF"),
    rule("DATE", "the past", value="PAST_REF", guard=whole_phrase),
    rule("DATE", "the near|foreseeable|distant? future", value="FUTURE_REF", guard=whole_phrase),
)

MODIFIED = (
    rule("DATE", "PHASE -|in|on? DAY|DAY_PART|PERIOD|A_YEAR|AGE", guard=_phase),
    rule("DATE", "the? EDGE of DAY|PERIOD|A_YEAR|AGE", guard=_phase),
    rule("DATE", "about|around|approximately TIME", mod="APPROX"),
    rule("DATE", "about|around YEAR", mod="APPROX", guard=_about_year),
    rule("DATE", "about|around ANY_YEAR ERA", mod="APPROX", guard=era),
)
