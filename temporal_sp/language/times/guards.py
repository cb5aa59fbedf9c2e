"""Tests of context that tell a time from its look-alikes: May the name, 2000 the number, 1:20 the ratio."""

import re
from collections.abc import Callable

from temporal_sp.language.times.lexicon import TIME_WORDS
from temporal_sp.language.times.meaning import Mention
from temporal_sp.language.times.setting import Setting, Site


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BEFORE_DATE = _words("in on since until till by from before after during through throughout between for of to")
_BEFORE_YEAR = _words("in since until till during before after throughout")
_BEFORE_CLOCK = _words("at @ by until till from since before after around about approximately approx between past ~")
_BEFORE_SEASON = _words("in during since until till by through throughout over for before after all")
_LABELS = _words(
    """no no. number # № id ref reference code version v ver release build room suite flight route model serial page
    pages p. pp. line port error ticket order invoice case section article resolution chapter rule form box ext
    extension unit lot batch part item bill iso rfc isbn doi tel phone fax mrn pin zip firmware bus platform gate
    $ £ € ¥ us$ = ± +"""
)
_ALSO_NOUNS = _words("release order case bill build model line flight rule resolution article part unit")
_MEASURES = _words(
    """% percent per million billion trillion thousand hundred mg mcg g kg ml l cc mm cm m km ft lb lbs mph rpm psi
    mmhg bpm kcal iu units tons tonnes miles feet metres meters acres dollars euros pounds yen francs points shares
    people men women children troops soldiers times x × ° degrees kw mw hz mhz mb gb ms"""
)
_RATIOS = _words("ratio ratios dilution diluted titer titre scale odds score scored verse verses psalm lap")
_SCORES = _words("pain strength power score scored rated grade murmur vision bp scale")
_SPORT = _words("touchdown touchdowns halftime rebounds quarterback scored yards game foul")
_NAMELIKE_MONTHS = _words("march april may june august jan mar jun jul aug sep sept oct nov dec feb apr")
_COMMON_WORDS = re.compile(r"\b(?:may|march|mar|august|dec|sep)\b")
_NOT_GLUED_BEFORE = re.compile(r"""(?:\A|[\s"“‘`(\[{<>*|~;—…]|--|(?<!\w)['_-]|[^\W\d]{2}[,:]|\)[-,:])\Z""")
_NOT_GLUED_AFTER = re.compile(r"""\Z|[\s"”'’`)\]}(\[<>*|;!?—…]|--|[-–.,:_](?!\w)|[-–,:][^\W\d_]{2}|\.[A-Z][a-z]+\s""")
_ADDRESS = re.compile(r"://|www\.|\w@\w+\.|\w[/\\]\w+\.\w|\?\w+=")
_CHUNK_START, _CHUNK_END = re.compile(r"\S*\Z"), re.compile(r"\S{0,80}")


def passes(setting: Setting, guard: str, mentions: list[Mention]) -> bool:
    """Whether one phrase, or the two ends of a range, should be taken as times."""
    if not _stands_apart(setting.text, mentions[0].start, mentions[-1].end):
        return False
    return not guard or GUARDS[guard](Site(setting, mentions[0], mentions[-1]))


def _stands_apart(text: str, start: int, end: int) -> bool:
    """It is no piece of an id, a longer number, a path or an address."""
    before, after = text[start - 1 : start], text[end : end + 1]
    if before in " \n" and after in " \n":
        return True
    left = text[max(start - 80, 0) : start]
    # Hyphens and slashes join words, as in "then-current" and "Monday/Tuesday", but make digits an id.
    opens = not before.isalnum() and (text[start].isalpha() or not _is_glue(before))
    closes = not after.isalnum() and (text[end - 1].isalpha() or not _is_glue(after))
    opens = opens or _NOT_GLUED_BEFORE.search(left[-4:]) is not None or left[-2:].lower() == " x"
    if not opens or not (closes or _NOT_GLUED_AFTER.match(text, end)):
        return False
    chunk = left.rpartition(" ")[2].rpartition("\n")[2] + text[start : end + 80].split(maxsplit=1)[0]
    return not _ADDRESS.search(chunk) and "_" not in (before, after)


def _is_glue(character: str) -> bool:
    return bool(character) and character in "-–/\\.,:_#$£€¥%=+@^&"


def _labelled(site: Site) -> bool:
    label = site.before(2) if site.before() in (":", ".") and site.before(2) in _LABELS else site.before()
    return label in _LABELS and not (label in _ALSO_NOUNS and site.meaning.month)


def _measures(site: Site) -> bool:
    return site.after() in _MEASURES and site.next_tag != "."


def _counts(site: Site) -> bool:
    """The number that ends the phrase belongs to the noun that follows."""
    return _measures(site) or site.next_tag == "NNS" or site.after() in TIME_WORDS["UNITS"]


def _year(site: Site) -> bool:
    year = site.meaning.year
    if year is None or site.meaning.short_year:
        return True
    if _labelled(site) or _measures(site) or site.after() in TIME_WORDS["UNITS"]:
        return False
    before, tag = site.before(), site.words.tags[site.first - 1] if site.first else ""
    if site.meaning.mod or not 1800 <= year <= 2060 or year % 100 == 0:
        # Such a number is more often a quantity, unless the words on both sides say otherwise.
        if before in _BEFORE_YEAR:
            return not (site.next_tag == "NNS" and year % 50 == 0)
        introduced = before in _BEFORE_DATE or before in ("(", "the", "born", "died") or bool(site.meaning.mod)
        amount = before in ("of", "to", "for", "from", "by") and year % 100 == 0 and not 1700 <= year <= 2100
        heading = site.opens_line and site.after() in (":", "-", "–", "—")
        return heading or (
            introduced and not amount and (not site.next_tag.startswith(("NN", "JJ")) or before == "the")
        )
    if site.next_tag == "NNS" and (tag.startswith(("VB", "RB")) or before in ("about", "around", "than", "some")):
        return False
    street = site.after(2) in ("street", "st.", "avenue", "ave.", "road", "drive", "boulevard")
    return not street or before in _BEFORE_YEAR


def _early_year(site: Site) -> bool:
    """ "in 476," but not "in 476 cases" or "one in 476"."""
    odds = site.first > 1 and site.words.tags[site.first - 2] == "CD"
    clause_goes_on = site.next_tag in (".", ",", "DT", "PRP", "WRB") and not _measures(site)
    return site.before() in ("in", "since", "until") and clause_goes_on and not odds


def _years(site: Site) -> bool:
    round_numbers = all((meaning.year or 0) % 100 == 0 for meaning in (site.meaning, site.last_meaning))
    modern = 1800 <= (site.meaning.year or 0) <= 2060 and not round_numbers
    introduced = site.before() in _BEFORE_DATE or site.before() in ("(", "the", ".")
    return not _labelled(site) and not _measures(site) and (modern or (introduced and site.next_tag != "NNS"))


def _era(site: Site) -> bool:
    return not re.search(r"\b(?:ad|ce|bc)\b", site.phrase, re.ASCII) or site.phrase.endswith("bc")


def _capital_month(site: Site) -> bool:
    return not _COMMON_WORDS.search(site.phrase) or (site.before() in _BEFORE_DATE and site.next_tag != "VB")


def _in_name(site: Site) -> bool:
    """ "USA Today", "the Sunday Times", "Daily Mail": a capital within a run of capitals."""
    words = site.words
    if not site.phrase.istitle() or site.first != site.last:
        return False
    follows = site.next_tag.startswith("NNP") and words.texts[site.last + 1].istitle()
    if site.meaning.weekday:
        return follows and site.before() == "the"
    inside = site.first > 0 and words.sentences[site.first - 1] == site.sentence and not site.opens_line
    return (inside and site.before()[-1].isalnum()) or (follows and site.meaning.type == "SET")


def _month(site: Site) -> bool:
    word, words = site.phrase.lower().rstrip("."), site.words
    if word not in _NAMELIKE_MONTHS:
        return not site.phrase.islower() or site.before() in _BEFORE_DATE
    if site.before() in _BEFORE_YEAR:
        return _capital_month(site) and not (len(word) == 3 and word != "may" and site.next_tag == "NNP")
    if not site.phrase.istitle() or site.next_tag.startswith("NNP") or (site.after() == "'s" and word != "march"):
        return False
    if len(word) <= 4 and word not in ("may", "june") and not site.phrase.endswith("."):
        return False
    if site.before() in _BEFORE_DATE:
        return True
    named = site.first > 0 and words.tags[site.first - 1].startswith("NNP")
    return not named and not words.deps[site.first].startswith(("nsubj", "aux", "ROOT")) and site.after() != "on"


def _month_and_year(site: Site) -> bool:
    year = site.meaning.year
    if year is not None and year < 1000 and not site.meaning.short_year and site.phrase[-1].isdigit():
        return site.next_tag in (".", ",") and year >= 100
    return _capital_month(site) and not _quantity_for_year(site)


def _quantity_for_year(site: Site) -> bool:
    """ "On 5 March, 1200 people left"."""
    year = site.meaning.year
    if year is None or not site.phrase[-1].isdigit() or site.meaning.short_year:
        return False
    if year < 1000:
        return site.next_tag not in (".", ",", "DT", "PRP", "IN")
    return _counts(site) and (year % 50 == 0 or _measures(site)) and not 1900 <= year <= 2060


def _month_and_day(site: Site) -> bool:
    plain_number = site.phrase[-1].isdigit()
    spelt = not any(map(str.isdigit, site.phrase))
    counts = plain_number and (_measures(site) or site.after() in TIME_WORDS["UNITS"])
    return _capital_month(site) and not counts and not (spelt and site.next_tag.startswith(("NN", "JJ", "HYPH")))


def _whole_phrase(site: Site) -> bool:
    """Not "the last day of the trial" or "the future king"."""
    return site.after() not in ("of", "-") and not site.next_tag.startswith(("NN", "JJ", "CD"))


def _the_unit(site: Site) -> bool:
    alone = _whole_phrase(site) and site.next_tag not in ("PRP", "WRB", "WDT", "DT") and site.before() != "of"
    return (
        site.meaning.unit in ("week", "weekend", "month", "quarter")
        and alone
        and site.after() not in ("before", "after")
    )


def _chosen_unit(site: Site) -> bool:
    meaning = site.meaning
    if meaning.unit in ("second", "minute", "hour", "fortnight") or (meaning.unit == "day" and meaning.sign):
        return False
    # "his last year at school", "the last week of May".
    return site.before() not in ("the", "his", "her", "their", "my", "our", "its") and meaning.unit != "day"


def _length(site: Site) -> bool:
    meaning, word = site.meaning, site.words.lowers[site.last]
    if site.before() in ("$", "£", "€", "#") or (word[-1] in "dh" and site.phrase[-1] in "DH" and word[:-1].isdigit()):
        return False
    if meaning.unit == "quarter":
        return (meaning.count or 0) != 1 and site.after() != "of" and site.before() in ("for", "in", "over", "after")
    if word == "second":
        return site.before() in ("for", "within", "than") and _whole_phrase(site) or "-" in site.phrase
    return True


def _bare_units(site: Site) -> bool:
    plain = site.words.tags[site.first - 1] not in ("JJ", "PRP$", "NN", "NNP", "CD", "DT") or not site.first
    leads = site.before() in (
        "for",
        "in",
        "within",
        "after",
        "take",
        "took",
        "takes",
        "taken",
        "spent",
        "last",
        "lasted",
    )
    follows = site.after() in ("after", "before", "of")
    return plain and (leads or follows) and site.meaning.unit not in ("quarter", "weekend")


def _season(site: Site) -> bool:
    word = site.words.lowers[site.last]
    if (
        site.after() == "of"
        or site.next_tag.startswith("NN")
        or site.words.texts[site.last].istitle()
        and site.before() not in _BEFORE_SEASON
    ):
        return False
    if word == "fall":
        return site.before() in ("in", "until") and site.after() not in ("in", "from")
    return site.before() in _BEFORE_SEASON


def _clock(site: Site) -> bool:
    return site.before() in _BEFORE_CLOCK or site.meaning.mod == "APPROX" or site.opens_line


def _digital(site: Site) -> bool:
    if not _RATIOS.isdisjoint(site.nearby(3)) or _measures(site):
        return False
    if _clock(site) or site.before() in ("to", "and", "time", ":"):
        return True
    return site.meaning.dial == "24" and not site.words.tags[site.first - 1].startswith("NNP") and site.before() != "in"


def _military(site: Site) -> bool:
    """ "at 0830" and "at 1430", but not "at 1500 metres" or "by 1945"."""
    digits = site.words.texts[site.last]
    if digits.startswith("0"):
        return _clock(site) and not _measures(site)
    at = site.before() in ("at", "@") or (site.before(2) == "at" and site.before() in _BEFORE_CLOCK)
    return at and not _measures(site) and not site.next_tag.startswith(("NN", "JJ"))


def _slashed(site: Site) -> bool:
    """ "on 3/14", but not "pain 7/10", "1/2 of" or "on 1/2 tablet"."""
    if site.after() == "of" or site.next_tag.startswith(("NN", "JJ")) or site.phrase == "24/7":
        return False
    scored = not _SCORES.isdisjoint(site.nearby(4))
    return site.before() in ("on", "dated") or (
        site.before() in ("since", "until", "admitted", "discharged") and not scored
    )


def _ordinal(site: Site) -> bool:
    """ "on the 5th", but not "on the 5th floor" or "on the second"."""
    introduced = site.before() in ("on", "until", "by", "since")
    return introduced and any(map(str.isdigit, site.phrase)) and _whole_phrase(site) and site.next_tag != "CC"


def _day_and_clock(site: Site) -> bool:
    """A bare number after a day is a clock time only with "at", or if it cannot be a year."""
    last = site.words.texts[site.last]
    if not (last.isdigit() and len(last) == 4):
        return True
    return not _counts(site) and (
        last.startswith("0")
        or site.words.lowers[site.last - 1] in ("at", "@")
        or site.meaning.year is not None
        and site.meaning.year != int(last)
    )


def _phase(site: Site) -> bool:
    """After "early" or "the end of", a month or season needs no other sign; the rest keep their own tests."""
    meaning = site.meaning
    if meaning.numbers and meaning.year is None or (meaning.day and not meaning.month and not meaning.unit):
        return False
    if meaning.year is not None:
        return not _counts(site) or 1800 <= meaning.year <= 2060
    if meaning.unit:
        return (
            meaning.unit not in ("second", "minute", "hour")
            and site.after() != "of"
            and (meaning.unit != "day" or bool(meaning.anchor))
        )
    if meaning.section:
        return site.after() != "of" and _quarter(site)
    return not re.search(r"\b(?:may|march|sun|sat|wed)\b", site.phrase)


def _quarter(site: Site) -> bool:
    return site.after() != "of" and _SPORT.isdisjoint(site.nearby(15))


def _times(site: Site) -> bool:
    ends = site.meaning, site.last_meaning
    if any(end.hour is None for end in ends):
        return False
    sure = any(end.dial in ("am", "pm") or end.names_date for end in ends)
    return sure or (":" in site.phrase and _digital(site)) or (site.phrase.startswith("0") and _clock(site))


GUARDS: dict[str, Callable[[Site], bool]] = {
    "bare_units": _bare_units,
    "capital_month": _capital_month,
    "chosen_season": lambda site: (
        site.after() != "of"
        and not (
            site.phrase.lower().startswith("that") and site.next_tag in ("IN", "RB") and site.phrase.endswith("fall")
        )
    ),
    "chosen_unit": _chosen_unit,
    "clock": _clock,
    "day_and_clock": _day_and_clock,
    "day_and_month": lambda site: _capital_month(site) and not _labelled(site),
    "day_and_year": lambda site: not _quantity_for_year(site),
    "day_end": lambda site: (
        _capital_month(site)
        and (
            site.last_meaning.year is not None
            or (
                site.last_meaning.day > site.meaning.day
                and _whole_phrase(site)
                or site.last_meaning.day > site.meaning.day
                and "-" in site.phrase
            )
        )
    ),
    "days": lambda site: (
        site.meaning.day < site.last_meaning.day
        and bool(site.last_meaning.month)
        and _capital_month(site)
        and site.phrase[0].isdigit()
        and not _labelled(site)
    ),
    "decade": lambda site: (
        site.before() in _BEFORE_DATE
        and not {"temperatures", "temperature", "highs", "lows", "sats", "rate", "aged"} & set(site.nearby(8))
    ),
    "dial": lambda site: (site.meaning.hour or 0) <= 24 and not _labelled(site),
    "digital": _digital,
    "dose": lambda site: site.phrase == "BID" and site.before() in _MEASURES | {"po"} or site.before() in ("mg", "po"),
    "early_year": _early_year,
    "era": _era,
    "era_range": lambda site: site.phrase[-1] in "CDE.)" and _era(site) and site.last_meaning.year is not None,
    "holiday": lambda site: not site.next_tag.startswith("NN") and not site.phrase.islower(),
    "hours": lambda site: (
        site.last_meaning.dial in ("am", "pm")
        and (site.before() in _BEFORE_CLOCK or not re.search(r"\s(?:and|or)\s", site.phrase))
    ),
    "length": _length,
    "military": _military,
    "military_hours": lambda site: (
        site.phrase.startswith("0")
        or site.before() in _BEFORE_CLOCK - {"after", "about", "around"}
        or site.opens_line
        or site.meaning.mod == "APPROX"
        and site.before() == "at"
    ),
    "month": _month,
    "month_and_day": _month_and_day,
    "month_and_year": _month_and_year,
    "months": lambda site: (
        bool(site.last_meaning.month)
        and not _COMMON_WORDS.search(site.phrase)
        and (site.before() in _BEFORE_DATE or site.last_meaning.year is not None)
    ),
    "name": lambda site: not _in_name(site),
    "no_object": lambda site: (
        site.next_tag in (".", ",", ":", "CC", "-RRB-", "''")
        or site.after() in ("when", "with", "in", "at", "on", "by", "for", "after")
    ),
    "nth_weekday": lambda site: bool(site.meaning.month),
    "numeric": lambda site: (
        (not _labelled(site) or len(site.phrase) == 10 and site.before() in _ALSO_NOUNS) and not _measures(site)
    ),
    "ordinal": _ordinal,
    "phase": _phase,
    "quarter": _quarter,
    "season": _season,
    "short_weekday": lambda site: (
        site.before() in ("on", "since", "until") and site.phrase.istitle() and not site.next_tag.startswith("NN")
    ),
    "slashed": _slashed,
    "the_part": lambda site: site.before() in ("in", "during", "through", "by") and _whole_phrase(site),
    "the_unit": _the_unit,
    "times": _times,
    "weekday_and_date": lambda site: (
        site.phrase[0].isupper() and (bool(site.meaning.month or site.meaning.numbers) or _whole_phrase(site))
    ),
    "whole_phrase": _whole_phrase,
    "year": _year,
    "years": _years,
}
