"""The TIMEX3 expressions of a document."""

from dataclasses import replace

from temporal_sp.document import Document, Timex, fresh_ids
from temporal_sp.errors import InputError
from temporal_sp.language.parsing import Words
from temporal_sp.language.times.meaning import Meaning, Mention
from temporal_sp.language.times.normaliser import Normal, normalise
from temporal_sp.language.times.phrases import find_mentions, read_phrase
from temporal_sp.language.times.setting import Setting

_DATE_ORDERS = ("month-first", "day-first")


def find_timexes(document: Document, words: Words, date_order: str | None = None) -> tuple[Timex, ...]:
    """The times of the text, in order, with fresh ids. None overlaps an event, a reserved span or the creation time.

    A numeric date that reads both ways is month-first (day-first if dotted), unless `date_order` settles it.
    """
    setting = Setting(document.text, words)
    entities = (*document.events, document.dct) if document.dct else document.events
    mentions = find_mentions(setting, [*((entity.start, entity.end) for entity in entities), *document.reserved])
    normals = _normals(document, setting, mentions, date_order)
    ids = fresh_ids("t", document.numbers)
    return tuple(
        Timex(next(ids), start, end, document.text[start:end], normal.type, normal.value, normal.mod)
        for (start, end, _, _), normal in zip(mentions, normals, strict=True)
    )


def fill_values(document: Document, words: Words, date_order: str | None = None) -> tuple[Timex, ...]:
    """The document's own timexes, with a value for each that has none and whose words the rules can read.

    Values that are given serve as anchors. A filled timex also gets a modifier if it has none, and a type if its
    own is DATE, which is how a missing type is read.
    """
    readable, mentions = [], []
    for timex in sorted(document.timexes, key=lambda timex: timex.start) if len(words) else ():
        meaning = read_phrase(document.text, timex.start, timex.end)
        if timex.value:
            meaning = (meaning or Meaning())._replace(type=timex.type, value=timex.value)
        if meaning and timex.start < timex.end:
            readable.append(timex)
            mentions.append(Mention(timex.start, timex.end, meaning))
    normals = _normals(document, Setting(document.text, words), mentions, date_order)
    filled = {timex.id: _filled(timex, normal) for timex, normal in zip(readable, normals, strict=True)}
    return tuple(filled.get(timex.id, timex) for timex in document.timexes)


def _filled(timex: Timex, normal: Normal) -> Timex:
    if timex.value:
        return timex
    kind = normal.type if timex.type == "DATE" else timex.type
    return replace(timex, type=kind, value=normal.value, mod=timex.mod or normal.mod)


def _normals(document: Document, setting: Setting, mentions: list[Mention], date_order: str | None) -> list[Normal]:
    if date_order not in (None, *_DATE_ORDERS):
        raise InputError(f"the date order must be one of {', '.join(_DATE_ORDERS)}, not {date_order!r}")
    return list(normalise(setting, mentions, document.dct.value if document.dct else "", date_order))
