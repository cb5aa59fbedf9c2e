"""The TIMEX3 expressions of a document."""

import re
from dataclasses import replace

from temporal_sp.document.records import Document, Timex, fresh_ids
from temporal_sp.document.values import require_date_order
from temporal_sp.language.parsing import Words
from temporal_sp.language.times.dates import spelt_out
from temporal_sp.language.times.habits import day_order, with_declared_zone, with_shared_dates
from temporal_sp.language.times.layout import Layout
from temporal_sp.language.times.meaning import Meaning, Mention
from temporal_sp.language.times.normaliser import Normal, normalise
from temporal_sp.language.times.phrases import find_mentions, read_phrase


def find_timexes(document: Document, words: Words, date_order: str | None = None) -> tuple[Timex, ...]:
    """The times of the text, in order, with fresh ids. None overlaps an event, a reserved span or the creation time.

    A numeric date that reads both ways is month-first (day-first if dotted), unless `date_order` or the text's other
    dates settle it.
    """
    taken = [*((event.start, event.end) for event in document.events), *document.reserved]
    taken += [(document.dct.start, document.dct.end)] if document.dct else []
    mentions = find_mentions(document.text, words, taken)
    normals = _normals(document, words, mentions, date_order)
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
        meaning = read_phrase(document.text, timex.start, timex.end, timex.type)
        if timex.value:
            year = int(timex.value[:4]) if re.match("[0-9]{4}", timex.value) else None
            meaning = (meaning or Meaning(year=year))._replace(type=timex.type, value=timex.value)
        if meaning and timex.start < timex.end:
            readable.append(timex)
            mentions.append(Mention(timex.start, timex.end, meaning))
    normals = _normals(document, words, mentions, date_order)
    filled = {timex.id: _filled(timex, normal) for timex, normal in zip(readable, normals, strict=True)}
    return tuple(filled.get(timex.id, timex) for timex in document.timexes)


def _filled(timex: Timex, normal: Normal) -> Timex:
    if timex.value:
        return timex
    kind = normal.type if timex.type == "DATE" else timex.type
    return replace(timex, type=kind, value=normal.value, mod=timex.mod or normal.mod)


def _normals(document: Document, words: Words, mentions: list[Mention], date_order: str | None) -> list[Normal]:
    require_date_order(date_order)
    date_order = date_order or day_order(document, mentions)
    mentions = [mention._replace(meaning=spelt_out(mention.meaning, date_order)) for mention in mentions]
    mentions = with_declared_zone(document, with_shared_dates(document.text, mentions))
    created = document.dct.value if document.dct else ""
    return list(normalise(document.text, words, mentions, created, Layout(document)))
