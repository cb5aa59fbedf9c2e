"""Whatever the words, the finder gives valid TimeML; and its calendar agrees with counting days one by one."""

import re
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from temporal_sp.document.records import Document, Timex
from temporal_sp.document.values import DAY, period
from temporal_sp.document.zones import in_utc
from temporal_sp.language.parsing import Words
from temporal_sp.language.times.anchors import BACK, FORWARD
from temporal_sp.language.times.dates import locate
from temporal_sp.language.times.finder import fill_values, find_timexes
from temporal_sp.language.times.lexicon import HELPER_WORDS, TIME_WORDS
from temporal_sp.language.times.meaning import Meaning
from temporal_sp.language.times.rules.table import RULES, WHOLE
from temporal_sp.language.times.stretches import Stretch

NUMERALS = {
    "COUNT": "0 1 2 1.5 0.001 10,000 999999999 twenty-one",
    "ANY_YEAR": "1 44 9999 10,000 99999",
    "YEAR": "1000 1999 2000 2020 2199 '05",
    "EARLY_YEAR": "100 476",
    "TWO_DIGITS": "00 05 53 99",
    "DAY_NUMBER": "1 29 30 31",
    "ORDINAL_DAY": "1st 31st twenty-ninth",
    "NTH": "first 4th",
    "NTH_QUARTER": "first 4th",
    "RANK": "3rd fifth",
    "NTH_HALF": "first second",
    "NTH_CENTURY": "1st 21st",
    "DECADE": "1000s 1990s '00s",
    "HOUR": "1 12 six 0.30",
    "DIGITAL": "0:00 3:30 12:59 23:59:59 24:00",
    "MILITARY": "1430 2400",
    "PADDED": "0000 0830",
    "FULL_DATE": "2023-02-29 1000-01-01 31/12/99 31.04.2020",
    "DAY_AND_MONTH": "2/29 31/4",
    "MONTH_AND_YEAR": "12/1999",
}
CHOICES = {symbol: words.split() for symbol, words in NUMERALS.items()} | {
    symbol: sorted(entries) for symbol, entries in (TIME_WORDS | HELPER_WORDS).items()
}
PATTERNS = {symbol: [r.pattern for r in RULES if r.symbol == symbol] for symbol in {r.symbol for r in RULES}}
CREATED = (
    "",
    "2024-03-05",
    "2020-12-31T23:59",
    "2024-02",
    "2024",
    "2024-W01",
    "0001-01-01",
    "9999-12-31",
    "1998-WI",
    "?",
)
VALUE = re.compile(
    r"""(BC)?[\dX]{2,4}(-[\dX]{2}(-[\dX]{2})?)? | [\dX]{4}-[\dX]{2}-[\dX]{2}T([\dX]{2}(:[\dX]{2}){1,2}|MO|AF|EV|NI)
    | \d{4}-\d\d-\d\dT\d\d(:\d\d){1,2}(Z|[+-]\d\d:\d\d)
    | [\dX]{4}-(W[\dX]{2}(-([1-7]|WE))?|SP|SU|FA|WI|Q[1-4X]|H[12X]) | XXXX-WXX-[1-7]T(MO|AF|EV|NI)
    | (PAST|PRESENT|FUTURE)_REF | P(?=.)(([\d.]+|X)(DE|[LCYQMWD]))*(T(([\d.]+|X)[HMS])+)?""",
    re.VERBOSE,
)


def phrase(symbol, random):
    """Words that the rules should accept as that symbol."""
    if symbol not in PATTERNS:
        return [random.choice(CHOICES[symbol])] if symbol.isupper() else [symbol]
    elements = [e for e in random.choice(PATTERNS[symbol]).split() if not e.endswith("?") or random.random() < 0.5]
    return [word for e in elements for word in phrase(random.choice(e.removesuffix("?").split("|")), random)]


def scrambled(random):
    """A document of phrases from the rules themselves, with a parse that is made up."""
    tokens = []
    for _ in range(random.randint(1, 6)):
        tokens += [
            random.choice(["in", "on", "at", "since", "went", "(", "-", "\n"]),
            *phrase(random.choice(sorted(WHOLE)), random),
        ]
        tokens += random.choice([[], ["."], [":"], ["went"]])
    text, words = "", Words([], [], [], [], [], [], [], [], [], [])
    for token in tokens:
        token = token.title() if random.random() < 0.3 else token
        if not token.isspace():
            tag, head = random.choice(["VBD", "VBZ", "MD", "IN", "NN", ".", "."]), random.randint(0, len(words))
            row = (
                token,
                token.lower(),
                token.lower(),
                tag,
                "X",
                "aux",
                head,
                text.count("."),
                len(text),
                len(text + token),
            )
            for column, cell in zip(vars(words).values(), row, strict=True):
                column.append(cell)
        text += token + " " * (random.random() < 0.95)
    created = random.choice(CREATED)
    return Document("d", text, dct=Timex("t0", 0, 0, "", value=created) if created else None), words


def checked_values(random):
    document, words = scrambled(random)
    found = find_timexes(document, words)
    assert all(a.end <= b.start for a, b in pairwise(found))
    assert all(timex.text == document.text[timex.start : timex.end] != "" for timex in found)
    blanked = tuple(replace(timex, value="") if random.random() < 0.7 else timex for timex in found)
    filled = tuple(timex for timex in fill_values(replace(document, timexes=blanked), words) if timex.value)
    for timex in found + filled:
        assert VALUE.fullmatch(timex.value), (document.text, timex)
        assert period(timex.value) or not re.match(r"\d|BC", timex.value), (document.text, timex)
    return found + filled


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_values_are_well_formed_and_dated_ones_are_periods(random):
    checked_values(random)


@pytest.fixture(scope="module")
def schema(data):
    return etree.XMLSchema(etree.parse(data / "schema" / "tml.xsd"))


@settings(max_examples=300)
@given(random=st.randoms(use_true_random=True))
def test_values_pass_the_timeml_schema(schema, random):
    root = etree.Element("TimeML")
    for number, timex in enumerate(checked_values(random)):
        attributes = {"tid": f"t{number}", "type": timex.type, "value": in_utc(timex.value), "mod": timex.mod}
        etree.SubElement(root, "TIMEX3", {key: value for key, value in attributes.items() if value})
    schema.assertValid(root)


def test_every_class_that_a_rule_names_exists():
    named = {symbol for rule in RULES for symbol in re.findall(r"[A-Z_]{2,}", rule.pattern)}
    assert named <= CHOICES.keys() | PATTERNS.keys()


DAYS = st.dates(date(100, 1, 1), date(9000, 1, 1))


@given(DAYS, st.sampled_from([-1, 1]), st.integers(0, 7), st.integers(1, 12), st.integers(1, 28), st.booleans())
def test_the_nearest_such_day_is_the_one_that_walking_finds(anchor, step, weekday, month, day, strictly):
    meaning = Meaning(weekday=weekday) if weekday else Meaning(month=month, day=day)
    walked = anchor + timedelta(step * strictly)
    while walked.isoweekday() != weekday if weekday else (walked.month, walked.day) != (month, day):
        walked += timedelta(step)
    lean = BACK if step < 0 else FORWARD
    found = locate(meaning._replace(sign=step if strictly else None), Stretch(anchor.toordinal() - 1), lean)
    assert found.value == walked.isoformat()


@given(DAYS, st.sampled_from(["day", "week", "month", "quarter", "half", "year", "decade", "century"]))
def test_a_point_and_the_period_of_its_value_agree(day, grain):
    point = Stretch(day.toordinal() - 1).widened(grain)
    whole = period(point.value)
    assert whole.start == point.day * DAY <= (day.toordinal() - 1) * DAY < whole.end
    assert whole.end == point.moved(1, grain).day * DAY
    assert Stretch.of_value(point.value) == point
