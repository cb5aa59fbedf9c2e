"""Durations and sets, and the ages, speeds and idioms that look like them."""

from temporal_sp.language.times.chart import Rule
from temporal_sp.language.times.meaning import UNKNOWN, Slots
from temporal_sp.language.times.rules.notation import MEASURES, not_a_name, rule, whole_phrase, words
from temporal_sp.language.times.rules.years import MODERN
from temporal_sp.language.times.setting import Site

_COMPOUNDS = {
    *(("year", "month"), ("month", "day"), ("week", "day")),
    *(("day", "hour"), ("hour", "minute"), ("minute", "second")),
}
_BEFORE_LENGTH = words("for in within after over than take takes took taken spent last lasts lasted")


def _length(site: Site) -> bool:
    meaning, word = site.meaning, site.texts[-1]
    if site.before() in ("$", "£", "€", "#") or word[-2:].lstrip("0123456789") in ("D", "H") or not not_a_name(site):
        return False
    if meaning.amount in MODERN and not word.endswith("s"):
        return False
    if meaning.unit == "quarter":
        return meaning.amount != 1 and site.before() in _BEFORE_LENGTH and (site.after() != "of" or meaning.amount != 3)
    if word.lower() == "second":
        return "-" in site.phrase or (site.before() in ("for", "within", "than") and whole_phrase(site))
    if site.phrase.lower() == "one day":
        return site.before() in _BEFORE_LENGTH or site.before() == "by" or site.after() in ("after", "before", "of")
    return True


def _bare_units(site: Site) -> bool:
    """As in "for years" and "in the days after", but not in "opening hours"."""
    if site.meaning.unit in ("quarter", "weekend"):
        return False
    if site.before() == "the":
        return site.after() in ("before", "after", "ahead", "following", "since") or site.before(2) == "over"
    modified = site.previous_tag in ("JJ", "PRP$", "NN", "NNP", "CD", "DT")
    return site.before() in _BEFORE_LENGTH or (not modified and site.after() in ("after", "before", "of"))


def _rate(site: Site) -> bool:
    """As in "$5 million a year" and "four flights a week"."""
    amount = site.previous_tag == "CD" or site.before() in MEASURES
    counted = site.previous_tag == "NNS" and site.first > 1 and site.words.tags[site.first - 2] == "CD"
    unit = site.meaning.unit not in ("second", "quarter")
    return (amount or counted) and unit and site.after() not in ("after", "before")


def _periodic(site: Site) -> bool:
    """Not "a Madrid daily", or "quarterly results", which are one quarter's."""
    newspaper = site.words.tags[site.last].startswith("NN") or site.next_tag == "NNP"
    one_period = site.meaning.value == "P1Q" and site.words.deps[site.last] == "amod"
    return len(site.texts) > 1 or (not_a_name(site) and not one_period and (site.before() in MEASURES or not newspaper))


def _dose(site: Site) -> bool:
    return site.before() in ("mg", "mcg", "g", "ml", "units", "po", "iv") or site.before().endswith("mg")


def _closed(site: Site) -> bool:
    return site.after() in ("ended", "ending")


def _stretch(site: Site) -> bool:
    uncounted = site.meaning.unit in ("minute", "hour", "decade", "fortnight")
    return site.before() in ("over", "within") or (uncounted and site.before() in ("in", "for", "during"))


def _and_a_half(parts: list[Slots]) -> Slots:
    return parts[0] | {"amount": parts[0]["amount"] + 0.5 if parts[0]["amount"] != UNKNOWN else UNKNOWN}


def _millions(parts: list[Slots]) -> Slots:
    return {"amount": parts[0]["amount"] * 10**6}


def _compound(parts: list[Slots]) -> Slots | None:
    larger, smaller = parts[0], parts[-1]
    fits = (larger["unit"], smaller["unit"]) in _COMPOUNDS and min(larger["amount"], smaller["amount"]) > 0
    return larger | {"rest": (smaller["amount"], smaller["unit"]), "guard": None} if fits else None


def _hours_and_minutes(parts: list[Slots]) -> Slots:
    return {"amount": parts[0]["amount"], "unit": "hour", "rest": (parts[2]["amount"], "minute")}


NOT_TIMES = (
    rule("NOT", "LENGTH -? old|olds"),
    rule("NOT", "LENGTH of age"),
    rule("NOT", "age|aged of? LENGTH"),
    rule("NOT", "good PART|day"),
    rule("NOT", "day - to - day"),
    rule("NOT", "year - on|over|to - year"),
    rule("NOT", "as|how|too soon"),
    rule("NOT", "soon after|afterwards|afterward|thereafter"),
    rule("NOT", "most recently"),
    rule("NOT", "now and then|again"),
    rule("NOT", "the? last - minute|second"),
    rule("NOT", "miles|kilometres|kilometers|km|metres|meters|feet|beats|breaths a|an hour|minute|second"),
)

LENGTHS = (
    rule("AMOUNT", "COUNT"),
    rule("AMOUNT", "a|an", amount=1),
    rule("AMOUNT", "a? FEW"),
    rule("AMOUNT", "MASSES of"),
    rule("AMOUNT", "a number of", amount=UNKNOWN),
    rule("AMOUNT", "a? couple of?", amount=2, mod="APPROX"),
    rule("AMOUNT", "COUNT -? to|or|- -? COUNT", amount=UNKNOWN),
    rule("AMOUNT", "between COUNT and COUNT", amount=UNKNOWN),
    rule("AMOUNT", "half a|an", amount=0.5),
    rule("AMOUNT", "a? half", amount=0.5),
    rule("AMOUNT", "a quarter of a|an", amount=0.25),
    Rule("AMOUNT", "COUNT million", {}, _millions),
    Rule("AMOUNT", "COUNT -? and -? a -? half", {}, _and_a_half),
    Rule("AMOUNT", "COUNT 1/2|½", {}, _and_a_half),
    rule("PLAIN_LENGTH", "AMOUNT -? FILLER? UNIT|UNITS", guard=_length),
    rule("PLAIN_LENGTH", "COUNT -? SHORT_UNIT", guard=_length),
    rule("PLAIN_LENGTH", "a quarter -? century", amount=25, unit="year"),
    rule("LENGTH", "PLAIN_LENGTH"),
    rule("LENGTH", "PLAIN_LENGTH or so", mod="APPROX"),
    rule("LENGTH", "PLAIN_LENGTH or more|longer", mod="EQUAL_OR_MORE", guard=lambda site: site.after() != "than"),
    rule("LENGTH", "PLAIN_LENGTH or two", amount=UNKNOWN),
    Rule("LENGTH", "PLAIN_LENGTH and a half", {}, _and_a_half),
    Rule("LENGTH", "PLAIN_LENGTH ,|and? PLAIN_LENGTH", {}, _compound),
    Rule("LENGTH", "COUNT h COUNT m", {}, _hours_and_minutes),
    rule("BOUND", "ROUGHLY"),
    rule("BOUND", "nearly|almost|under", mod="LESS_THAN"),
    rule("BOUND", "less|fewer than", mod="LESS_THAN"),
    rule("BOUND", "more|longer than", mod="MORE_THAN"),
    rule("BOUND", "just|well over", mod="MORE_THAN"),
    rule("BOUND", "at least", mod="EQUAL_OR_MORE"),
    rule("BOUND", "no less|fewer than", mod="EQUAL_OR_MORE"),
    rule("BOUND", "at most", mod="EQUAL_OR_LESS"),
    rule("BOUND", "up to", mod="EQUAL_OR_LESS"),
    rule("BOUND", "no more|longer than", mod="EQUAL_OR_LESS"),
    rule("DURATION", "BOUND? LENGTH", type="DURATION"),
    rule("DURATION", "x LENGTH", type="DURATION", guard=lambda site: site.phrase[1] != " "),
    rule("DURATION", "BOUND? the? STRETCH LENGTH", type="DURATION", guard=lambda site: site.texts[1:2] != ["a"]),
    rule("DURATION", "the LENGTH", type="DURATION", guard=lambda site: whole_phrase(site) and _length(site)),
    rule("DURATION", "the? STRETCH|recent UNITS", type="DURATION", amount=UNKNOWN),
    rule("DURATION", "the past UNIT", type="DURATION", amount=1),
    rule("DURATION", "the last UNIT", type="DURATION", amount=1, guard=whole_phrase),
    rule("DURATION", "another|all UNIT", type="DURATION", amount=1, guard=whole_phrase),
    rule("DURATION", "UNITS", type="DURATION", amount=UNKNOWN, guard=_bare_units),
    rule("DURATION", "UNIT - long", type="DURATION", amount=1),
    rule("DURATION", "UNITS - long", type="DURATION", amount=UNKNOWN),
    *(rule("DURATION", f"{unit}long", type="DURATION", amount=1, unit=unit) for unit in "day week month year".split()),
)

# These go ahead of the dates with the same words: "the year ended March 31" and "over the next year" are no
# calendar years.
STRETCHES = (
    rule("DURATION", "the fiscal|financial? year", type="DURATION", amount=1, unit="year", guard=_closed),
    rule("DURATION", "the week", type="DURATION", amount=1, unit="week", guard=_closed),
    rule("DURATION", "the next|coming|following|previous UNIT", type="DURATION", amount=1, guard=_stretch),
)

SETS = (
    rule("SET", "every|each UNIT", type="SET", amount=1),
    rule("SET", "every other UNIT", type="SET", amount=2),
    rule("SET", "every|q LENGTH", type="SET", guard=None),
    rule("SET", "every|each WEEKDAY PART?", type="SET"),
    rule("SET", "every|each MONTH|MONTH_DAY|SEASON|PART", type="SET"),
    rule("SET", "WEEKDAYS", type="SET"),
    rule("SET", "WEEKDAY PARTS", type="SET"),
    rule("SET", "once|twice|thrice a|an|per|every UNIT", type="SET", amount=1),
    rule("SET", "COUNT|FEW times|hours|days a|an|per|every UNIT", type="SET", amount=1),
    rule("SET", "a|an UNIT", type="SET", amount=1, guard=_rate),
    rule("SET", "once|twice|thrice? PERIODIC", type="SET", guard=_periodic),
    rule("SET", "COUNT times PERIODIC", type="SET"),
    rule("SET", "DOSING", type="SET"),
    rule("SET", "bid", type="SET", value="P1D", guard=_dose),
)
