"""What one time of a document tells about its others: the order of day and month, the zone, a list's month."""

import logging
import re

from temporal_sp.document.records import Document
from temporal_sp.document.zones import ABBREVIATIONS, AMBIGUOUS
from temporal_sp.language.times.lexicon import HELPER_WORDS
from temporal_sp.language.times.meaning import Mention

log = logging.getLogger(__name__)

_LISTED = re.compile(r",?\s+(?:(?:and|or|&)\s+)?(?:on\s+)?")
_DECLARED = re.compile(
    r"""\b(?:time(?:s|stamps)\ (?:\w+\ ){0,3}?(?:are|in)\ (?:(?:given|shown|listed|in)\ ){0,2} | timeline\ \((?:in\ )?)
    (?:\w+/)?(?P<name>[a-z]+)\b(?P<offset>[+-](?:1[0-4]|0?\d)(?::[0-5]\d)?\b)?""",
    re.VERBOSE | re.IGNORECASE,
)


def day_order(document: Document, mentions: list[Mention]) -> str | None:
    """`day-first` if a slashed date can only be that, and none only month-first. A doubt that remains is logged."""
    slashed = {
        pair: document.text[start:end]
        for start, end, meaning, _ in mentions
        if (pair := meaning.numbers) and not meaning.dotted
    }
    day_first = next((text for pair, text in slashed.items() if pair[0] > 12), None)
    month_first = any(pair[1] > 12 for pair in slashed)
    if day_first and not month_first:
        return "day-first"
    doubtful = next((text for pair, text in slashed.items() if min(pair) < max(pair) <= 12), None)
    if doubtful and (day_first or not month_first):
        advice = f", though {day_first!r} is day-first; if both are" if day_first else "; if the day comes first"
        log.warning("%s: %r is read month-first%s, pass --date-order day-first", document.id, doubtful, advice)
    return None


def with_declared_zone(document: Document, mentions: list[Mention]) -> list[Mention]:
    """After "All times are in UTC", clock times that name no zone have that one. An ambiguous name is logged."""
    clocks = [place for place, mention in enumerate(mentions) if mention.meaning.hour is not None]
    declared = [
        (match.start(), zone) for match in _DECLARED.finditer(document.text if clocks else "") if (zone := _zone(match))
    ]
    mentions, zone, waiting = list(mentions), "", declared[::-1]
    for place in clocks:
        while waiting and waiting[-1][0] < mentions[place].start:
            zone = waiting.pop()[1]
        if zone and not (meaning := mentions[place].meaning).zone:
            mentions[place] = mentions[place]._replace(meaning=meaning._replace(zone=zone))
    for name in sorted({mentions[place].meaning.zone for place in clocks} & AMBIGUOUS.keys()):
        log.warning("%s: %s names several zones; it is read as %s", document.id, name.upper(), AMBIGUOUS[name])
    return mentions


def _zone(match: re.Match[str]) -> str:
    name = match["name"].lower()
    if match["name"].isupper() and name in ABBREVIATIONS:
        return match["offset"] if match["offset"] and ABBREVIATIONS[name] == "Z" else name
    return HELPER_WORDS["REGION"].get(name, {}).get("zone", "") if match["name"].istitle() else ""


def with_shared_dates(text: str, mentions: list[Mention]) -> list[Mention]:
    """In "9, 10 and 11 March 2021" or "May and June 2021", each takes the month and the year of the one after it."""
    mentions = list(mentions)
    for place in reversed(range(len(mentions) - 1)):
        this, following = mentions[place], mentions[place + 1]
        own, other = this.meaning, following.meaning
        if own.type != "DATE" or own.names_year or own.anchor or not other.month or bool(own.day) != bool(other.day):
            continue
        month = own.month or (other.month if own.day else 0)
        if month and (month, own.day) < (other.month, other.day) and _LISTED.fullmatch(text, this.end, following.start):
            shared = own._replace(month=month, year=other.year, short_year=other.short_year, bc=other.bc)
            mentions[place] = this._replace(meaning=shared)
    return mentions
