"""How a value spells a duration, a set, or a date that is not on the calendar."""

from temporal_sp.language.times.meaning import UNKNOWN, Meaning

_LETTERS = {
    "second": "S",
    "minute": "M",
    "hour": "H",
    "day": "D",
    "week": "W",
    "month": "M",
    "quarter": "Q",
    "year": "Y",
    "decade": "DE",
    "century": "C",
    "millennium": "L",
}
_ON_THE_CLOCK = ("hour", "minute", "second")
# Units that a value spells as so many of another, and the next smaller unit for what a fraction leaves over.
MULTIPLES = {
    "weekend": (2, "day"),
    "fortnight": (2, "week"),
    "decade": (10, "year"),
    "century": (100, "year"),
    "millennium": (1000, "year"),
}
SMALLER = {"year": (12, "month"), "day": (24, "hour"), "hour": (60, "minute"), "minute": (60, "second")}


def length_value(meaning: Meaning) -> str:
    """P3D, PT1H30M, PXW."""
    count, unit = meaning.amount or 0, meaning.unit
    if unit in MULTIPLES and (count != UNKNOWN or unit not in _LETTERS):
        times, unit = MULTIPLES[unit]
        count = count if count == UNKNOWN else count * times
    terms = [(count, unit)]
    if meaning.rest:
        terms = [(7 * count + meaning.rest[0], "day")] if unit == "week" else [*terms, meaning.rest]
    elif count % 1 and unit in SMALLER and (left := count % 1 * SMALLER[unit][0]) % 1 == 0:
        terms = [(count // 1, unit), (left, SMALLER[unit][1])][count < 1 :]
    date = "".join(_term(count, unit) for count, unit in terms if unit not in _ON_THE_CLOCK)
    time = "".join(_term(count, unit) for count, unit in terms if unit in _ON_THE_CLOCK)
    return f"P{date}T{time}" if time else f"P{date}"


def _term(count: float, unit: str) -> str:
    return ("X" if count == UNKNOWN else f"{count:.3f}".rstrip("0").rstrip(".")) + _LETTERS[unit]


def open_value(meaning: Meaning) -> str:
    """The value of a set, or of a date that has no anchor: what the words give, and X for the rest."""
    month, day = (f"{number:02}" if number else "XX" for number in (meaning.month, meaning.day))
    if meaning.section:
        return f"XXXX-{meaning.section}"
    if meaning.grain in ("week", "weekend"):
        return "XXXX-WXX" + "-WE" * (meaning.grain == "weekend")
    if meaning.weekday and not meaning.month and not meaning.day and not (meaning.type != "SET" and meaning.names_time):
        return f"XXXX-WXX-{meaning.weekday}"
    return f"XXXX-{month}-{day}" if meaning.names_day or meaning.names_time else f"XXXX-{month}"


def set_value(meaning: Meaning) -> str:
    return length_value(meaning) if meaning.unit else open_value(meaning) + f"T{meaning.part}" * bool(meaning.part)
