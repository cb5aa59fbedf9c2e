"""From a text to its time phrases. Only the few tokens around a trigger word are parsed."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from temporal_sp.language.parsing import Words
from temporal_sp.language.times.boundaries import stands_apart
from temporal_sp.language.times.chart import Parser, Phrase
from temporal_sp.language.times.lexicon import CARDINALS, HELPER_WORDS, ORDINALS, OTHER_TRIGGERS, SCALES, TIME_WORDS
from temporal_sp.language.times.meaning import Meaning, Mention, Slots
from temporal_sp.language.times.numerals import Sense, digit_readings, spelt_readings
from temporal_sp.language.times.rules.table import RULES, WHOLE
from temporal_sp.language.times.setting import Site

Span = tuple[int, int]

# spaCy cuts dates in many ways ("2024", "-", "03", "-", "05T10:30"), so the rules read tokens of their own.
_TOKEN = re.compile(
    r"""(?<![0-9-])(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}-[0-9]{1,2}-(?:[0-9]{4}|[0-9]{2}))(?![0-9]|-[0-9])
    | (?<=[0-9]/)[0-9]{4}-[0-9]{2}-[0-9]{2}
    | [0-9]{4}(?=/[0-9]{2}(?![0-9/])|/[0-9]{4}(?![0-9/]))
    | (?:(?<!\w)['’](?=[0-9]{2}(?![0-9'’])))?[0-9]+(?:[.,:/][0-9]+)*(?:(?:st|nd|rd|th|['’]?s)\b)?
    | (?:[ap]\.m|b\.c(?:\.e)?|a\.d|c\.e|[btq]\.i\.d|q\.d)\b\.?
    | (?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.
    | o['’]clock | ['’]s\b | q[1-4]\b | [^\W\d_]+ | \n\s*\n | \S""",
    re.IGNORECASE | re.VERBOSE,
)
_PLAIN = str.maketrans("’–‐‑−", "'----")
_SPELT = {*CARDINALS, *ORDINALS, "a"}
_TRIGGERS = OTHER_TRIGGERS.union(*TIME_WORDS.values())
_TRIGGER_READINGS = {
    *("YEAR", "EARLY_YEAR", "DECADE", "DECADE_NAME", "ORDINAL_DAY", "MILITARY", "PADDED", "DIGITAL"),
    *("FULL_DATE", "DAY_AND_MONTH", "MONTH_AND_YEAR"),
}
_OTHER, _KNOWN, _TRIGGER = range(3)
_SHORT = 5


def find_mentions(text: str, words: Words, taken: Iterable[Span]) -> list[Mention]:
    """The time phrases of the text in order, leaving alone the spans that are taken."""
    mentions = []
    for start, end in _outside(_windows(words), sorted(taken)):
        spans, chart = _parse(text, start, end)
        place = 0
        while place < len(spans):
            for item in _longest_first(chart[place]):
                found = [] if item.symbol == "NOT" else _mentions(item, spans)
                if not found or _passes(text, words, item, found):
                    mentions += found
                    place = item.end - 1
                    break
            place += 1
    return mentions


def read_phrase(text: str, start: int, end: int, kind: str) -> Meaning | None:
    """The meaning of a span that is known to be a time, so that no guard applies; of that `kind`, given a choice.

    None if the rules miss part of it.
    """
    spans, chart = _parse(text, start, end)
    needed = [place for place, (a, b) in enumerate(spans) if _kind(text[a:b].lower()) == _TRIGGER or text[a].isdigit()]
    for items in chart[: needed[0] + 1] if needed else chart:
        whole = [item for item in _longest_first(items) if item.symbol not in ("NOT", "RANGE")]
        if whole and whole[0].end > max(needed, default=0):
            meanings = [_meaning(item.slots) for item in whole if item.end == whole[0].end]
            return min(meanings, key=lambda meaning: (meaning.type != kind, meaning.type == "SET"))
    return None


@cache
def _parser() -> Parser:
    return Parser(RULES)


@cache
def _classes() -> dict[str, list[Sense]]:
    readings: dict[str, list[Sense]] = {word: [(word, {})] for word in _parser().symbols if not word.isupper()}
    for name, entries in (TIME_WORDS | HELPER_WORDS).items():
        for word, slots in entries.items():
            readings.setdefault(word, []).append((name, slots))
    return readings


@lru_cache(maxsize=4096)
def _readings(token: str) -> tuple[Sense, ...]:
    numeric = token.isascii() and token.removeprefix("'")[:1].isdigit()
    return (*_classes().get(token, ()), *(digit_readings(token) if numeric else ()))


@lru_cache(maxsize=65536)
def _kind(word: str) -> int:
    """Whether one of spaCy's tokens can be the core of a time phrase, or at least part of one."""
    tokens = [word] if word.isalpha() else _TOKEN.findall(word.translate(_PLAIN))
    kind = _KNOWN
    for token in tokens:
        if token in _TRIGGERS:
            return _TRIGGER
        if token[0].isalpha():
            if token not in _classes() and token not in _SPELT and token not in SCALES:
                kind = _OTHER
        elif not (readings := _readings(token)):
            kind = _OTHER
        elif any(symbol in _TRIGGER_READINGS for symbol, _ in readings):
            return _TRIGGER
    return kind


def _windows(words: Words) -> Iterator[Span]:
    """The runs of tokens that the rules know, if they hold a trigger."""
    kinds = bytes(map(_kind, words.lowers)) + bytes([_OTHER])
    end = 0
    while (trigger := kinds.find(_TRIGGER, end)) >= 0:
        start, end = kinds.rfind(_OTHER, 0, trigger) + 1, kinds.index(_OTHER, trigger)
        yield words.starts[start], words.ends[end - 1]


def _outside(windows: Iterable[Span], taken: list[Span]) -> Iterator[Span]:
    waiting = [span for span in reversed(taken) if span[0] < span[1]]
    free = 0
    for start, end in windows:
        while waiting and waiting[-1][0] < end:
            low, high = waiting.pop()
            if max(start, free) < low:
                yield max(start, free), low
            free = max(free, high)
        if max(start, free) < end:
            yield max(start, free), end


def _parse(text: str, start: int, end: int) -> tuple[list[Span], list[list[Phrase]]]:
    matches = list(_TOKEN.finditer(text, start, end))
    tokens = [match[0].lower() if match[0].isascii() else match[0].lower().translate(_PLAIN) for match in matches]
    chart = _remembered_chart if len(tokens) <= _SHORT else _chart
    return [match.span() for match in matches], chart(*tokens)


def _chart(*tokens: str) -> list[list[Phrase]]:
    chart: list[list[Phrase]] = []
    for place, token in enumerate(tokens):
        items = [Phrase(symbol, place, place + 1, slots) for symbol, slots in _readings(token)]
        if token in _SPELT:
            items += [Phrase(symbol, place, to, slots) for to, (symbol, slots) in spelt_readings(tokens, place)]
        chart.append(items)
    chart.append([])
    _parser().complete(chart)
    return chart


# The same short runs, such as "on Tuesday", come again and again. Nothing may change a chart.
_remembered_chart = lru_cache(maxsize=1024)(_chart)


def _longest_first(items: list[Phrase]) -> list[Phrase]:
    whole = [item for item in items if item.symbol in WHOLE]
    return sorted(whole, key=lambda item: (-item.end, item.rank)) if len(whole) > 1 else whole


def _passes(text: str, words: Words, item: Phrase, found: list[Mention]) -> bool:
    guard = item.slots.get("guard")
    if not stands_apart(text, found[0].start, found[-1].end):
        return False
    return guard is None or guard(Site(text, words, found[0], found[-1]))


def _meaning(slots: Slots) -> Meaning:
    fields = slots.copy()
    fields.pop("guard", None)
    return Meaning(**fields)


def _mentions(item: Phrase, spans: list[Span]) -> list[Mention]:
    parts = (item.parts[0], item.parts[-1]) if item.symbol == "RANGE" else (item,)
    return [
        Mention(spans[part.start][0], spans[part.end - 1][1], _meaning(part.slots), continues=bool(number))
        for number, part in enumerate(parts)
    ]
