"""What a time expression says, before its context is known."""

from typing import Any, NamedTuple

# Some of the fields of a `Meaning`. A phrase has the features of its words, and those that its rule adds.
# One more, "guard", is the test that the words around the phrase must pass.
Slots = dict[str, Any]

SPEECH, STORY, QUARTER = "speech", "story", "quarter"
# What numbered days are counted from: "postoperative day 3", "hospital day 3", and a plain "day 3".
OPERATION, ADMISSION, OUTSET = "operation", "admission", "outset"
# The `amount` of "several weeks".
UNKNOWN = -1


class Meaning(NamedTuple):
    """Every field is optional. "early last March" is `mod="START", sign=-1, anchor=SPEECH, month=3`."""

    # DATE (which becomes TIME if it has a time of day), DURATION or SET.
    type: str = "DATE"
    # The value, where it needs no working out.
    value: str = ""
    mod: str = ""

    # For a decade or a century, `year` is its first and `grain` says which. If `short_year`, it has two digits.
    year: int | None = None
    short_year: bool = False
    bc: bool = False
    grain: str = ""
    # A season, quarter or half, as a value spells it: SU, Q3, H1.
    section: str = ""
    month: int = 0
    week: int = 0
    day: int = 0
    # The first two numbers of 03/05/2024, in the order written.
    numbers: tuple[int, int] | None = None
    dotted: bool = False
    # Monday is 1. With `nth` and `month`, "the second Monday in May"; -1 is the last.
    weekday: int = 0
    nth: int = 0
    holiday: str = ""

    hour: int | None = None
    minute: int = 0
    second: int | None = None
    # "am", "pm", or "24" if the hour can only be on the 24-hour clock.
    dial: str = ""
    # MO, MI, AF, EV or NI.
    part: str = ""
    # As `zones.zone_named` takes it.
    zone: str = ""

    amount: float | None = None
    unit: str = ""
    # The "30 minutes" of "2 hours 30 minutes".
    rest: tuple[float, str] | None = None
    # Back, here or forward from the anchor: by `amount` units or, with no unit, to the month or day that is named.
    sign: int | None = None
    # SPEECH for the creation time, STORY for the last date mentioned, QUARTER for the quarter under discussion;
    # empty for whichever of the first two the text follows.
    anchor: str = ""
    # For a numbered day, OPERATION, ADMISSION or OUTSET. `amount` is its number.
    origin: str = ""
    # "Three weeks from today" is a day, where "three weeks ago" is a week.
    to_the_day: bool = False

    @property
    def names_year(self) -> bool:
        return self.year is not None or self.unit == "year"

    @property
    def names_day(self) -> bool:
        return bool(self.day or self.weekday or self.holiday or self.numbers)

    @property
    def names_date(self) -> bool:
        return bool(self.names_day or self.month or self.section or self.unit or self.year is not None)

    @property
    def names_time(self) -> bool:
        return self.hour is not None or bool(self.part)


class Mention(NamedTuple):
    """A phrase of the text. `continues` is True for the second end of a range."""

    start: int
    end: int
    meaning: Meaning
    continues: bool = False
