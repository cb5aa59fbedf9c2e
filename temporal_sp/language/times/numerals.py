"""What a numeral might be: a count, a day, a year, a clock time, a whole date. The rules choose among the readings."""

import re
from collections.abc import Iterator, Sequence

from temporal_sp.language.times.lexicon import CARDINALS, ORDINALS, SCALES
from temporal_sp.language.times.meaning import Slots

Sense = tuple[str, Slots]

_YEARS = range(1000, 2200)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)")
_CLOCK = re.compile(r"(\d\d?)([:.])([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)?")
_SLASHED = re.compile(r"(\d\d?)/(\d\d?|(?:19|20)\d\d)")
_DECIMAL = re.compile(r"\d{1,3}(?:,\d{3}){1,3}|\d{1,4}\.\d{1,3}")
_SUFFIXED = re.compile(r"('?)(\d{1,4})(st|nd|rd|th|'?s|)")


def digit_readings(text: str) -> Iterator[Sense]:
    """For a run of digits with any separators, in small letters and with plain apostrophes."""
    if text.isdigit():
        if len(text) < 10:
            yield from _whole_number(text)
    elif match := _YEAR_FIRST.fullmatch(text):
        year, month, day = int(match[1]), int(match[3]), int(match[4])
        if year in _YEARS and 1 <= month <= 12 and 1 <= day <= 31:
            yield "FULL_DATE", {"year": year, "month": month, "day": day}
    elif match := _YEAR_LAST.fullmatch(text):
        numbers, short = (int(match[1]), int(match[3])), len(match[4]) == 2
        # 1.2.10 and 6-3-10 are more often a version and a score.
        plausible = match[2] == "/" or len(text) == 8 if short else int(match[4]) in _YEARS
        if plausible and _day_and_month(numbers):
            year_features = {"year": int(match[4]), "short_year": short}
            yield "FULL_DATE", {"numbers": numbers, "dotted": match[2] == ".", **year_features}
    elif match := _SLASHED.fullmatch(text):
        numbers = int(match[1]), int(match[2])
        if _day_and_month(numbers):
            yield "DAY_AND_MONTH", {"numbers": numbers}
        elif numbers[1] in _YEARS and 1 <= numbers[0] <= 12:
            yield "MONTH_AND_YEAR", {"month": numbers[0], "year": numbers[1]}
    elif match := _SUFFIXED.fullmatch(text):
        yield from _suffixed(bool(match[1]), match[2], match[3])
    else:
        if _DECIMAL.fullmatch(text):
            yield "COUNT", {"amount": float(text.replace(",", ""))}
            if "," in text:
                yield "ANY_YEAR", {"year": int(text.replace(",", ""))}
        if (match := _CLOCK.fullmatch(text)) and (int(match[1]), int(match[3])) <= (24, 0):
            clock = _clock(match[1], match[3]) | ({"second": int(match[4])} if match[4] else {})
            yield "DIGITAL" if match[2] == ":" else "HOUR", clock


def _day_and_month(numbers: tuple[int, int]) -> bool:
    return 1 <= min(numbers) <= 12 and max(numbers) <= 31


def _clock(hour: str, minute: str) -> Slots:
    certain = hour.startswith("0") or int(hour) > 12
    return {"hour": int(hour), "minute": int(minute)} | ({"dial": "24"} if certain else {})


def _whole_number(text: str) -> Iterator[Sense]:
    number, padded = int(text), text.startswith("0")
    if not padded or len(text) == 2:
        yield "COUNT", {"amount": number}
    if not padded and len(text) < 6:
        yield "ANY_YEAR", {"year": number}
    if len(text) <= 2:
        if 1 <= number <= 31:
            yield "DAY_NUMBER", {"day": number}
        if 1 <= number <= 12:
            yield "HOUR", {"hour": number}
    if len(text) == 2:
        yield "TWO_DIGITS", {"year": number, "short_year": True}
    elif len(text) == 3 and not padded:
        yield "EARLY_YEAR", {"year": number}
    elif len(text) == 4:
        if number in _YEARS:
            yield "YEAR", {"year": number}
        if number <= 2400 and number % 100 < 60:
            # 0830 can be no year, so it needs less to vouch for it than 1430 does.
            yield "PADDED" if padded else "MILITARY", _clock(text[:2], text[2:]) | {"dial": "24"}


def _suffixed(elided: bool, digits: str, suffix: str) -> Iterator[Sense]:
    number = int(digits)
    if suffix.endswith("s"):
        if len(digits) == 2 and number % 10 == 0:
            yield "DECADE" if elided else "DECADE_NAME", {"year": number, "short_year": True, "grain": "decade"}
        elif number in _YEARS and number % 10 == 0:
            # "The 1800s" is a century, but "the 2000s" is a decade.
            yield "DECADE", {"year": number, "grain": "century" if number % 100 == 0 and number < 2000 else "decade"}
    elif suffix:
        yield from _ordinal(number)
    elif len(digits) == 2:
        yield "YEAR", {"year": number, "short_year": True}


def _ordinal(number: int) -> Iterator[Sense]:
    if 1 <= number <= 31:
        yield "ORDINAL_DAY", {"day": number}
        yield "RANK", {"amount": number}
        yield "NTH_CENTURY", {"year": 100 * (number - 1), "grain": "century"}
    if 1 <= number <= 4:
        yield "NTH", {"nth": number}
        yield "NTH_QUARTER", {"section": f"Q{number}"}
    if 1 <= number <= 2:
        yield "NTH_HALF", {"section": f"H{number}"}


def spelt_readings(words: Sequence[str], start: int) -> Iterator[tuple[int, Sense]]:
    """For a number in words that begins at `start`. Each reading comes with the place where it ends."""
    if words[start] in ORDINALS:
        yield from ((start + 1, reading) for reading in _ordinal(ORDINALS[words[start]]))
        return
    number, end = (1, start + 1) if words[start] == "a" else _below_hundred(words, start)
    following = _past_hyphen(words, end)
    if number in (20, 30) and ORDINALS.get(_at(words, following), 10) < 10:
        yield from ((following + 1, reading) for reading in _ordinal(number + ORDINALS[words[following]]))
    if 15 <= number <= 20 and (rest := _below_hundred(words, following))[0] >= 10:
        yield rest[1], ("YEAR", {"year": 100 * number + rest[0]})
    if 1 <= number <= 12 and words[start] != "a":
        yield end, ("HOUR", {"hour": number})
        if 10 <= (rest := _below_hundred(words, following))[0] < 60:
            yield rest[1], ("HOUR", {"hour": number, "minute": rest[0]})
    if scale := SCALES.get(_at(words, following)):
        extra, after = _below_hundred(words, following + 1 + (_at(words, following + 1) == "and"))
        number, end = number * scale + extra, after if extra else following + 1
        yield end, ("ANY_YEAR", {"year": number})
    if scale or words[start] != "a":
        yield end, ("COUNT", {"amount": number})


def _below_hundred(words: Sequence[str], start: int) -> tuple[int, int]:
    """The number, or 0 if there is none, and where it ends."""
    number, following = CARDINALS.get(_at(words, start), 0), _past_hyphen(words, start + 1)
    if number >= 20 and CARDINALS.get(_at(words, following), 10) < 10:
        return number + CARDINALS[words[following]], following + 1
    return number, start + 1


def _at(words: Sequence[str], place: int) -> str:
    return words[place] if place < len(words) else ""


def _past_hyphen(words: Sequence[str], place: int) -> int:
    return place + (_at(words, place) == "-")
