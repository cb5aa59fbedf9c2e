"""How a rule is written, and the guards that several tables share.

`rule(SYMBOL, PATTERN, feature=value, ...)`: `chart.Rule` explains patterns and `meaning.Meaning` the features.
Capitals name a class of `lexicon`, a reading of `numerals` or another rule's symbol.

A guard looks at the words around a phrase to tell a time from its look-alikes: May the name, 2000 the number,
1:20 the ratio. It is passed on to longer phrases like any feature, until a rule replaces it or sets it to None.
"""

from temporal_sp.language.times.chart import Rule
from temporal_sp.language.times.lexicon import TIME_WORDS
from temporal_sp.language.times.setting import Site


def rule(symbol: str, pattern: str, **features: object) -> Rule:
    return Rule(symbol, pattern, features)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that lead to a time and seldom to a number, and those that lead to either.
TIME_PREPOSITIONS = words("in since until till during before after throughout")
PREPOSITIONS = TIME_PREPOSITIONS | words("on by from through between for of to")
_LABELS = words(
    """no no. number # № id ref reference code version v ver room suite flight route model serial page pages p. pp.
    port error ticket invoice section chapter box ext extension lot batch item iso rfc isbn doi tel phone fax mrn pin
    zip firmware platform gate psalm ck cpk bnp ldh wbc plt platelets ferritin lipase hcg
    $ £ € ¥ us$ = ± +"""
)
# "Build 1987" is a label, but "the release 5 March" is not.
_WEAK_LABELS = words("build release order case bill line rule resolution article part unit form bus")
MEASURES = words(
    """% percent million billion trillion thousand hundred mg mcg g kg ml l cc mm cm m km ft lb lbs mph rpm psi mmhg
    bpm kcal iu units tons tonnes miles feet metres meters acres dollars euros pounds yen francs points shares people
    men women troops soldiers times ° degrees kw mw hz mhz mb gb ms"""
)
_MONTHS_THAT_ARE_WORDS = words("may march mar august dec sep")


def labelled(site: Site) -> bool:
    """The phrase is the number of something: "room 1204", "version: 2.10.2024"."""
    label = site.before(2) if site.before() in (":", ".") and site.before(2) in _LABELS else site.before()
    return label in _LABELS or (label in _WEAK_LABELS and not site.meaning.month)


def measures(site: Site) -> bool:
    """The phrase ends in a number that a unit follows."""
    return (site.after() in MEASURES or site.after() in TIME_WORDS["UNITS"]) and site.next_tag != "."


def counts(site: Site) -> bool:
    return measures(site) or site.next_tag == "NNS"


def whole_phrase(site: Site) -> bool:
    """Not "the last day of the trial" or "the future king"."""
    goes_on = site.after() == "of" and site.after(2) not in ("$", "£", "€")
    return not goes_on and site.next_tag not in ("NN", "NNS", "JJ", "CD", "HYPH")


def no_object(site: Site) -> bool:
    """As in "the day before.", but not in "the day before the vote"."""
    closes = site.next_tag in (".", ",", ":", "CC", "-RRB-", "''")
    return closes or site.after() in ("when", "with", "in", "at", "on", "by", "for")


def real_month(site: Site) -> bool:
    """In small letters, "may" and "march" need a preposition."""
    return _MONTHS_THAT_ARE_WORDS.isdisjoint(site.texts) or (site.before() in PREPOSITIONS and site.next_tag != "VB")


def not_a_name(site: Site) -> bool:
    """Capitals in the middle of a sentence give away "USA Today", "the Daily Mail" and "60 Minutes"."""
    if not site.texts[-1].istitle() or site.opens_line:
        return True
    if site.opens_sentence:
        return not (site.meaning.type == "SET" and site.next_tag == "NNP")
    return not (site.before()[-1].isalnum() or (len(site.texts) > 1 and site.after() in ('"', "”", ".", ",")))
