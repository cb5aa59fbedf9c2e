"""Words by class, each with its features. The rules name a class in capitals."""

from collections.abc import Iterable

from temporal_sp.document.zones import ABBREVIATIONS
from temporal_sp.language.times.meaning import ADMISSION, OPERATION, SPEECH, UNKNOWN, Slots

Entries = dict[str, Slots]


def _each(feature: str, values: Iterable[object], groups: str, **shared: object) -> Entries:
    """Comma-separated groups of synonyms, one group for each value."""
    pairs = zip(values, groups.split(","), strict=True)
    return {word: {feature: value, **shared} for value, group in pairs for word in group.split()}


def _all(words: str, **features: object) -> Entries:
    return dict.fromkeys(words.split(), features)


_MONTHS = "january, february, march, april, may, june, july, august, september, october, november, december"
_SHORT_MONTHS = """jan jan., feb feb., mar mar., apr apr., , jun jun., jul jul., aug aug., sep sep. sept sept.,
    oct oct., nov nov., dec dec."""
_WEEKDAYS = "monday, tuesday, wednesday, thursday, friday, saturday, sunday"
_SHORT_WEEKDAYS = "mon, tue tues, wed weds, thu thur thurs, fri, sat, sun"
_UNITS = "second minute hour day week weekend fortnight month quarter year decade century millennium".split()
_SEASONS, _PARTS = ("SP", "SU", "FA", "WI"), ("MO", "AF", "EV", "NI")

# These are worth a closer look wherever they stand.
TIME_WORDS: dict[str, Entries] = {
    "MONTH": _each("month", range(1, 13), _MONTHS) | _each("month", range(1, 13), _SHORT_MONTHS),
    "WEEKDAY": _each("weekday", range(1, 8), _WEEKDAYS),
    "WEEKDAYS": _each("weekday", range(1, 8), _WEEKDAYS.replace("day", "days")),
    "SHORT_WEEKDAY": _each("weekday", range(1, 8), _SHORT_WEEKDAYS),
    "SEASON": _each("section", _SEASONS, "spring springtime, summer summertime, autumn fall, winter wintertime"),
    "PART": _each("part", _PARTS, "morning, afternoon, evening, night"),
    "PARTS": _each("part", _PARTS, "mornings, afternoons, evenings, nights"),
    "NOON": _each("hour", (12, 24), "noon midday, midnight", dial="24"),
    "DIAL": _each("dial", ("am", "pm"), "am a.m a.m., pm p.m p.m."),
    "UNIT": _each(
        "unit",
        _UNITS,
        "second, minute, hour, day, week, weekend, fortnight, month, quarter, year, decade, century, millennium",
    ),
    "UNITS": _each(
        "unit",
        _UNITS,
        """seconds, minutes, hours, days, weeks, weekends, fortnights, months, quarters, years, decades, centuries,
        millennia millenniums""",
    ),
    "SHORT_UNIT": _each(
        "unit",
        ("second", "minute", "hour", "day", "week", "month", "year"),
        "sec secs, min mins, h hr hrs, d night nights, wk wks, mo mos mth mths, yr yrs",
    ),
    "NEAR_DAY": _each("sign", (-1, 0, 1), "yesterday, today, tomorrow", unit="day", anchor=SPEECH),
    "QUARTER_CODE": {code.lower(): {"section": code} for code in ("Q1", "Q2", "Q3", "Q4")},
    "DECADE_NAME": _each(
        "year",
        range(20, 100, 10),
        "twenties, thirties, forties, fifties, sixties, seventies, eighties, nineties",
        grain="decade",
        short_year=True,
    ),
    "ERA": _all("bc b.c b.c. bce b.c.e b.c.e.", bc=True) | _all("ad a.d a.d. ce c.e c.e."),
    "FEAST": {name: {"holiday": name} for name in ("christmas", "easter", "halloween", "thanksgiving")},
    "REFERENCE": _each(
        "value", ("PAST_REF", "PRESENT_REF", "FUTURE_REF"), "recently lately, now currently nowadays presently, soon"
    ),
    "PERIODIC": _each(
        "value",
        ("PT1H", "P1D", "XXXX-XX-XXTNI", "P1W", "P2W", "P1M", "P1Q", "P1Y"),
        "hourly, daily, nightly, weekly, fortnightly, monthly, quarterly, yearly annually",
    ),
    # Doses, as prescriptions write them.
    "DOSING": _each(
        "value", ("P1D", "XXXX-XX-XXTNI"), "qd q.d. b.i.d. b.i.d t.i.d. t.i.d tid q.i.d. q.i.d qid tds qds, qhs nocte"
    ),
}
# Likewise, though the rules name them one by one.
OTHER_TRIGGERS = frozenset(
    "tonight o'clock future past period nineteen bid daylong weeklong monthlong yearlong pod ' ’".split()
)

# These count only beside a time word.
HELPER_WORDS: dict[str, Entries] = {
    "WHICH": _each("sign", (-1, 0, 1), "last, this, next", anchor=SPEECH),
    "FURTHER": _each("sign", (-1, 0, 1), "previous preceding prior, same, next following subsequent ensuing"),
    "PHASE": _each("mod", ("START", "MID", "END"), "early earlier, mid, late later"),
    "EDGE": _each("mod", ("START", "MID", "END"), "beginning start, middle, end close"),
    "FEW": _all("few several many some numerous", amount=UNKNOWN),
    "MASSES": _all("tens dozens hundreds thousands millions billions", amount=UNKNOWN),
    "ROUGHLY": _all("about around approximately approx roughly some ~", mod="APPROX"),
    "FILLER": _all("more additional further extra consecutive straight successive full whole long business working "
                   "trading calendar"),
    "STRETCH": _all("past last next coming previous preceding following first final latest"),
    "ZONE": {name: {"zone": name} for name in ABBREVIATIONS if name not in ("wet", "mt")},
    "REGION": _each(
        "zone",
        (*(f"America/{city}" for city in ("New_York", "Chicago", "Denver", "Los_Angeles", "Anchorage")), "hst", "utc"),
        "eastern, central, mountain, pacific, alaska, hawaii, universal greenwich",
    ),
    "COURSE": _all("postoperative postop postsurgical", origin=OPERATION) | _all("hospital", origin=ADMISSION),
    "TO": _all("to through thru until till and or -"),
}  # fmt: skip

# The lemmas that tell of the event from which days are numbered.
ORIGINS = {
    OPERATION: frozenset(
        """surgery operation operate procedure resection resect transplant transplantation excision repair laparotomy
        thoracotomy craniotomy laparoscopy undergo""".split()
    ),
    ADMISSION: frozenset("admit admission hospitalize hospitalise hospitalization present presentation".split()),
}

CARDINALS = dict(
    zip(
        """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
        eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""".split(),
        [*range(1, 20), *range(20, 100, 10)],
        strict=True,
    )
)
ORDINALS = dict(
    zip(
        """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
        fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth""".split(),
        [*range(1, 21), 30],
        strict=True,
    )
)
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
