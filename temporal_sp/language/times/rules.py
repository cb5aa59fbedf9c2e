"""The phrases that name a time. `chart.Rule` explains the notation, and `meaning.Meaning` the features.

Capitals name a class of `lexicon`, a reading of `numerals`, or another rule's symbol. The longest phrase whose
symbol is in `WHOLE` and whose guard passes is taken; of two as long, the one listed first.
"""

from temporal_sp.language.times.chart import Rule
from temporal_sp.language.times.meaning import SPEECH, STORY, UNKNOWN, Features

WHOLE = frozenset("NOT DAY PERIOD A_YEAR AGE SHIFT TIME DATE DURATION SET RANGE".split())


def rule(symbol: str, pattern: str, **features: object) -> Rule:
    return Rule(symbol, pattern, features)


def _and_a_half(parts: list[Features]) -> Features:
    return parts[0] | {"count": parts[0]["count"] + 0.5 if parts[0]["count"] != UNKNOWN else UNKNOWN}


def _scaled(parts: list[Features]) -> Features:
    return {"count": parts[0]["count"] * 10**6}


def _compound(parts: list[Features]) -> Features | None:
    larger, smaller = parts[0], parts[-1]
    fits = f"{larger['unit']} {smaller['unit']}" in ("year month", "month day", "week day", "day hour", "hour minute",
                                                     "minute second")  # fmt: skip
    known = min(larger["count"], smaller["count"]) > 0
    return larger | {"rest": (smaller["count"], smaller["unit"]), "guard": ""} if fits and known else None


def _past_the_hour(parts: list[Features]) -> Features | None:
    minutes, clock = parts[0]["count"], parts[-1]
    return clock | {"minute": int(minutes)} if minutes in range(1, 31) and not clock.get("minute") else None


def _without_zone(parts: list[Features]) -> Features:
    return parts[0] | parts[2]


def _year_and_month(parts: list[Features]) -> Features | None:
    """2019-05 is a month; 2011-12 could be two years, and is left to the ranges."""
    year, month = parts[0]["year"], parts[-1]["year"]
    return {"year": year, "month": month} if 1 <= month <= min(12, year % 100) else None


def _week_number(parts: list[Features]) -> Features | None:
    year, week = parts[0]["year"], parts[-1]["year"]
    return {"value": f"{year}-W{week:02}"} if 1 <= week <= 53 and year >= 1000 else None


def _later_year(parts: list[Features]) -> Features | None:
    """1914-18 and 1999-00, but not the 2024-17 of a serial number."""
    first, last = parts[0]["year"], parts[-1]["year"]
    ahead = last - first if last >= 100 else (last - first) % 100
    return {"guard": "years"} if 0 < ahead <= (300 if last >= 100 else 10 if last < first % 100 else 99) else None


NOT_TIMES = (
    rule("NOT", "LENGTH -? old|olds"),
    rule("NOT", "LENGTH of age"),
    rule("NOT", "age|aged of? LENGTH"),
    rule("NOT", "good PART|day"),
    rule("NOT", "day - to - day"),
    rule("NOT", "year - on|over|to - year"),
    rule("NOT", "as|how|too soon"),
    rule("NOT", "soon after|afterwards|afterward|thereafter"),
    rule("NOT", "now that"),
    rule("NOT", "now and then|again"),
    rule("NOT", "COUNT|a|per light -? year|years"),
    rule("NOT", "the? last - minute|second"),
    rule("NOT", "miles|kilometres|kilometers|km|metres|meters|feet|beats|breaths a|an|per hour|minute|second"),
)

LENGTHS = (
    rule("AMOUNT", "COUNT"),
    rule("AMOUNT", "a|an", count=1),
    rule("AMOUNT", "a? FEW"),
    rule("AMOUNT", "MASSES of"),
    rule("AMOUNT", "a number of", count=UNKNOWN),
    rule("AMOUNT", "a? couple of?", count=2, mod="APPROX"),
    rule("AMOUNT", "COUNT -? to|or|- -? COUNT", count=UNKNOWN),
    rule("AMOUNT", "between COUNT and COUNT", count=UNKNOWN),
    rule("AMOUNT", "half a|an", count=0.5),
    rule("AMOUNT", "a? half", count=0.5),
    rule("AMOUNT", "a quarter of a|an", count=0.25),
    Rule("AMOUNT", "COUNT million", {}, _scaled),
    Rule("AMOUNT", "COUNT -? and -? a -? half", {}, _and_a_half),
    Rule("AMOUNT", "COUNT 1/2|½", {}, _and_a_half),
    rule("PLAIN_LENGTH", "AMOUNT -? FILLER? UNIT|UNITS", guard="length"),
    rule("PLAIN_LENGTH", "COUNT -? SHORT_UNIT", guard="length"),
    rule("PLAIN_LENGTH", "a quarter -? century", count=25, unit="year"),
    rule("LENGTH", "PLAIN_LENGTH"),
    rule("LENGTH", "PLAIN_LENGTH or so", mod="APPROX"),
    rule("LENGTH", "PLAIN_LENGTH or more|longer", mod="EQUAL_OR_MORE"),
    rule("LENGTH", "PLAIN_LENGTH or two", count=UNKNOWN),
    Rule("LENGTH", "PLAIN_LENGTH and a half", {}, _and_a_half),
    Rule("LENGTH", "PLAIN_LENGTH ,|and? PLAIN_LENGTH", {}, _compound),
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
    rule("DURATION", "BOUND? the? STRETCH LENGTH", type="DURATION", guard=""),
    rule("DURATION", "the LENGTH", type="DURATION", guard="whole_phrase"),
    rule("DURATION", "the? STRETCH|recent UNITS", type="DURATION", count=UNKNOWN),
    rule("DURATION", "the past|last UNIT", type="DURATION", count=1, guard="whole_phrase"),
    rule("DURATION", "another|all UNIT", type="DURATION", count=1, guard="whole_phrase"),
    rule("DURATION", "UNITS", type="DURATION", count=UNKNOWN, guard="bare_units"),
    rule("DURATION", "UNIT - long", type="DURATION", count=1),
    rule("DURATION", "UNITS - long", type="DURATION", count=UNKNOWN),
    *(rule("DURATION", f"{unit}long", type="DURATION", count=1, unit=unit) for unit in "day week month year".split()),
)

YEARS = (
    rule("A_YEAR", "YEAR", guard="year"),
    rule("A_YEAR", "EARLY_YEAR", guard="early_year"),
    rule("A_YEAR", "ANY_YEAR ERA", guard="era"),
    rule("A_YEAR", "ad|a.d|a.d. ANY_YEAR", guard="era"),
    rule("A_YEAR", "the year YEAR|EARLY_YEAR"),
    rule("A_YEAR", "the year two thousand", year=2000),
    rule("A_YEAR", "WHICH year", unit="year"),
    # A fiscal year need not be a calendar year, so it must not constrain anything.
    rule("A_YEAR", "fiscal|fy year? YEAR", mod="APPROX"),
    rule("A_YEAR", "the? WHICH fiscal|financial year", unit="year", mod="APPROX"),
    rule("A_YEAR", "the current? fiscal|financial year", unit="year", sign=0, mod="APPROX"),
    rule("A_YEAR", "that same? year", unit="year", sign=0, anchor=STORY),
    rule("A_YEAR", "the FURTHER year", unit="year", anchor=STORY),
    rule("A_YEAR", "the year", unit="year", sign=0, guard="whole_phrase"),
    rule("AGE", "the? DECADE"),
    rule("AGE", "the DECADE_NAME", guard="decade"),
    rule("AGE", "the? NTH_CENTURY -? century ERA?"),
    rule("DATE", "the PHASE -? DECADE_NAME", guard="decade"),
    rule("DATE", "the PHASE -? DECADE|YEAR|SEASON"),
    rule("DATE", "the PHASE -? NTH_CENTURY -? century ERA?"),
    rule("DATE", "the first half of AGE", mod="START"),
    rule("DATE", "the second|last|latter half of AGE", mod="END"),
    rule("DATE", "circa|c|ca .? A_YEAR", mod="APPROX", guard=""),
    rule("DATE", "pre - YEAR", mod="BEFORE"),
    rule("DATE", "post - YEAR", mod="AFTER"),
)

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
    rule("PERIOD", "MONTH", guard="month"),
    rule("PERIOD", "CHOICE MONTH", guard="capital_month"),
    rule("PERIOD", "MONTH ,|of|-? A_YEAR", guard="month_and_year"),
    rule("PERIOD", "MONTH_AND_YEAR", guard="numeric"),
    Rule("PERIOD", "YEAR - TWO_DIGITS", {"guard": "numeric"}, _year_and_month),
    Rule("PERIOD", "YEAR - w TWO_DIGITS", {}, _week_number),
    rule("PERIOD", "the? SEASON", guard="season"),
    rule("PERIOD", "CHOICE SEASON", guard="chosen_season"),
    rule("PERIOD", "the? SEASON of? A_YEAR", guard=""),
    rule("SECTION", "NTH_QUARTER -? quarter"),
    rule("SECTION", "NTH_QUARTER fiscal quarter", mod="APPROX"),
    rule("SECTION", "fiscal -? NTH_QUARTER -? quarter", mod="APPROX"),
    rule("PERIOD", "the? SECTION", guard="quarter"),
    rule("PERIOD", "the? SECTION|QUARTER_CODE of? A_YEAR", guard=""),
    rule("PERIOD", "the? A_YEAR 's|-? SECTION|QUARTER_CODE", guard=""),
    rule("PERIOD", "the? NTH_HALF -? half of A_YEAR", guard=""),
    rule("PERIOD", "the last|final quarter of A_YEAR", section="Q4", guard=""),
    rule("PERIOD", "the last|latter half of A_YEAR", section="H2", guard=""),
    rule("PERIOD", "the latest quarter", sign=-1, unit="quarter", anchor=SPEECH),
    rule("PERIOD", "CHOICE UNIT", guard="chosen_unit"),
    rule("PERIOD", "the UNIT", sign=0, guard="the_unit"),
    rule("PERIOD", "the week of DAY", grain="week"),
    rule("PERIOD", "the weekend of DAY", grain="weekend"),
    rule("DATE", "the? year -|'s? end", sign=0, unit="year", mod="END"),
)

DAYS = (
    rule("MONTH_DAY", "MONTH DAY_NUMBER", guard="month_and_day"),
    rule("MONTH_DAY", "MONTH the? ORDINAL_DAY", guard="month_and_day"),
    rule("MONTH_DAY", "DAY_NUMBER MONTH", guard="day_and_month"),
    rule("MONTH_DAY", "the? ORDINAL_DAY of? MONTH", guard="capital_month"),
    rule("CALENDAR_DAY", "MONTH_DAY"),
    rule("CALENDAR_DAY", "MONTH_DAY ,|of? A_YEAR", guard="day_and_year"),
    rule("CALENDAR_DAY", "DAY_NUMBER -|/ MONTH -|/ YEAR|TWO_DIGITS"),
    rule("CALENDAR_DAY", "YEAR -|/ MONTH -|/ DAY_NUMBER"),
    rule("CALENDAR_DAY", "FULL_DATE", guard="numeric"),
    rule("CALENDAR_DAY", "DAY_AND_MONTH", guard="slashed"),
    rule("CALENDAR_DAY", "the ORDINAL_DAY", guard="ordinal"),
    rule("HOLIDAY", "FEAST day?", guard="holiday"),
    rule("HOLIDAY", "easter sunday", holiday="easter"),
    rule("HOLIDAY", "easter monday", holiday="easter monday"),
    rule("HOLIDAY", "good friday", holiday="good friday", guard="holiday"),
    rule("HOLIDAY", "christmas eve", holiday="christmas eve"),
    rule("HOLIDAY", "boxing day", holiday="boxing day"),
    rule("HOLIDAY", "new year 's? day", holiday="new year's day"),
    rule("HOLIDAY", "new year 's? eve", holiday="new year's eve"),
    rule("HOLIDAY", "valentine 's day", holiday="valentine's day"),
    rule("DAY", "CALENDAR_DAY|HOLIDAY"),
    rule("DAY", "WEEKDAY|SHORT_WEEKDAY ,|.? CALENDAR_DAY", guard="weekday_and_date"),
    rule("DAY", "CHOICE WEEKDAY ,? MONTH_DAY", sign=None),
    rule("DAY", "CHOICE HOLIDAY|MONTH_DAY"),
    rule("DAY", "HOLIDAY ,|of? A_YEAR", guard=""),
    rule("DAY", "WEEKDAY", guard="name"),
    rule("DAY", "SHORT_WEEKDAY", guard="short_weekday"),
    rule("DAY", "CHOICE WEEKDAY"),
    rule("DAY", "WEEKDAY of? CHOICE week", unit="week"),
    rule("DAY", "the NTH WEEKDAY of|in PERIOD", guard="nth_weekday"),
    rule("DAY", "the last WEEKDAY of|in PERIOD", nth=-1, guard="nth_weekday"),
    rule("DAY", "the ORDINAL_DAY of CHOICE month", unit="month"),
    rule("DAY", "NEAR_DAY", guard="name"),
    rule("DAY", "the? day before yesterday", sign=-1, count=2, unit="day", anchor=SPEECH),
    rule("DAY", "the? day after tomorrow", sign=1, count=2, unit="day", anchor=SPEECH),
    rule("DAY", "that same|very? day", sign=0, unit="day", anchor=STORY),
    rule("DAY", "the very? FURTHER day", unit="day", anchor=STORY),
    rule("DAY", "next day", sign=1, unit="day", anchor=STORY, guard="whole_phrase"),
)

SHIFTS = (
    rule("BACK", "ago", sign=-1, anchor=SPEECH),
    rule("BACK", "earlier|previously|beforehand", sign=-1, anchor=STORY),
    rule("BACK", "before|prior", sign=-1, anchor=STORY, guard="no_object"),
    rule("ON", "later|afterwards|afterward|thereafter", sign=1, anchor=STORY),
    rule("ON", "after", sign=1, anchor=STORY, guard="no_object"),
    rule("ON", "from now|today", sign=1, anchor=SPEECH),
    rule("DISTANCE", "BOUND? LENGTH", guard=""),
    rule("DISTANCE", "UNITS", count=UNKNOWN),
    rule("SHIFT", "DISTANCE BACK|ON"),
    rule("SHIFT", "the UNIT before", sign=-1, anchor=STORY, guard="no_object"),
    rule("SHIFT", "the UNIT after", sign=1, anchor=STORY, guard="no_object"),
    rule("SHIFT", "the? year - ago|earlier period|quarter|SECTION?", sign=-1, count=1, unit="year", anchor=SPEECH),
    rule("DATE", "REFERENCE", guard="name"),
    rule("DATE", "right now", value="PRESENT_REF"),
    rule("DATE", "these days", value="PRESENT_REF"),
    rule("DATE", "the past", value="PAST_REF", guard="whole_phrase"),
    rule("DATE", "the near|foreseeable|distant? future", value="FUTURE_REF", guard="whole_phrase"),
)

TIMES = (
    rule("FACE", "HOUR|DIGITAL DIAL", guard="dial"),
    rule("FACE", "HOUR o'clock DIAL?"),
    rule("FACE", "12|twelve? NOON", guard="name"),
    rule("FACE", "DIGITAL", guard="digital"),
    rule("FACE", "DIGITAL h|hrs|hours", dial="24", guard="clock"),
    rule("FACE", "MILITARY h|hrs|hours|ZONE", guard="military_hours"),
    rule("FACE", "MILITARY", guard="military"),
    rule("MINUTES", "half", count=30),
    rule("MINUTES", "a? quarter", count=15),
    rule("MINUTES", "COUNT minutes?"),
    Rule("CLOCK", "MINUTES -? past HOUR|FACE", {"guard": "clock"}, _past_the_hour),
    rule("CLOCK", "FACE"),
    rule("CLOCK", "FACE ZONE", guard=""),
    rule("CLOCK", "FACE local|eastern|central|pacific time", guard=""),
    rule("CLOCK", "FACE in the PART", guard=""),
    rule("CLOCK", "FACE at night", part="NI", guard=""),
    rule("CLOCK", "HOUR in the PART", guard="clock"),
    rule("CLOCK", "HOUR at night", part="NI", guard="clock"),
    rule("DAY_PART", "DAY PART", guard=""),
    rule("DAY_PART", "the PART of DAY", guard=""),
    rule("DAY_PART", "CHOICE PART", unit="day"),
    rule("DAY_PART", "tonight", sign=0, unit="day", anchor=SPEECH, part="NI", guard="name"),
    rule("DAY_PART", "the PART before", sign=-1, unit="day", anchor=STORY, guard="no_object"),
    rule("DAY_PART", "the PART after", sign=1, unit="day", anchor=STORY, guard="no_object"),
    rule("DAY_PART", "next PART", sign=1, unit="day", anchor=STORY),
    rule("TIME", "CLOCK|DAY_PART"),
    rule("TIME", "the PART", guard="the_part"),
    rule("TIME", "CLOCK ,|on? DAY|DAY_PART", guard=""),
    rule("TIME", "HOUR on? DAY_PART", guard="clock"),
    rule("TIME", "DAY|DAY_PART ,? at|@? CLOCK", guard="day_and_clock"),
    rule("TIME", "DAY|DAY_PART ,? at ROUGHLY CLOCK", guard=""),
    rule("TIME", "FULL_DATE t DIGITAL z?", dial="24"),
    Rule("TIME", "FULL_DATE t DIGITAL +|- DIGITAL|MILITARY", {"dial": "24"}, _without_zone),
    rule("TIME", "the early hours of DAY", part="MO", guard=""),
)

MODIFIED = (
    rule("DATE", "PHASE -|in|on? DAY|DAY_PART|PERIOD|A_YEAR|AGE", guard="phase"),
    rule("DATE", "the? EDGE of DAY|PERIOD|A_YEAR|AGE", guard="phase"),
    rule("DATE", "about|around|approximately CLOCK|TIME|A_YEAR", mod="APPROX"),
)

SETS = (
    rule("SET", "every|each UNIT", type="SET", count=1),
    rule("SET", "every other UNIT", type="SET", count=2),
    rule("SET", "every|q LENGTH", type="SET", guard=""),
    rule("SET", "every|each WEEKDAY PART?", type="SET"),
    rule("SET", "every|each MONTH|MONTH_DAY|SEASON|PART", type="SET"),
    rule("SET", "WEEKDAYS", type="SET"),
    rule("SET", "WEEKDAY PARTS", type="SET"),
    rule("SET", "once|twice|thrice a|an|per|every UNIT", type="SET", count=1),
    rule("SET", "COUNT|FEW times a|an|per|every UNIT", type="SET", count=1),
    rule("SET", "once|twice|thrice? PERIODIC", type="SET", guard="name"),
    rule("SET", "COUNT times PERIODIC", type="SET"),
    rule("SET", "DOSING", type="SET"),
    rule("SET", "bid", type="SET", value="P1D", guard="dose"),
)

# A range is two times: its first part and its last. Each takes what it lacks from the other.
RANGES = (
    Rule("RANGE", "YEAR -|/ YEAR|TWO_DIGITS", {}, _later_year),
    rule("RANGE", "YEAR to|through|until|and|or YEAR", guard="years"),
    rule("RANGE", "ANY_YEAR TO A_YEAR", guard="era_range"),
    rule("RANGE", "MONTH TO PERIOD", guard="months"),
    rule("RANGE", "DAY_NUMBER|ORDINAL_DAY TO CALENDAR_DAY", guard="days"),
    rule("DAY_END", "DAY_NUMBER|ORDINAL_DAY"),
    rule("DAY_END", "DAY_NUMBER|ORDINAL_DAY ,? YEAR"),
    rule("RANGE", "MONTH_DAY TO DAY_END", guard="day_end"),
    rule("RANGE", "DAY to|through|thru|until|till|- DAY"),
    rule("RANGE", "MONTH_DAY and|or CALENDAR_DAY"),
    rule("RANGE", "HOUR TO TIME", guard="hours"),
    rule("RANGE", "TIME TO TIME", guard="times"),
)

RULES = (*NOT_TIMES, *YEARS, *CHOICES, *DAYS, *TIMES, *SHIFTS, *PERIODS, *MODIFIED, *SETS, *LENGTHS, *RANGES)
