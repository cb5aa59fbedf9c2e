"""Events, links and periods in words that need no linguistics."""

import re
from functools import lru_cache

from temporal_sp.document.records import Document, Entity, Event
from temporal_sp.document.values import DAY, Period, calendar_day, instant
from temporal_sp.graph.relations import Label, Relation, relation_meaning

_PHRASES = {
    Relation.BEFORE: "is before",
    Relation.AFTER: "is after",
    Relation.INCLUDES: "includes",
    Relation.IS_INCLUDED: "is during",
    Relation.SIMULTANEOUS: "is at the same time as",
    Relation.IBEFORE: "is immediately before",
    Relation.IAFTER: "is immediately after",
    Relation.BEGINS: "is the first part of",
    Relation.BEGUN_BY: "begins with",
    Relation.ENDS: "is the last part of",
    Relation.ENDED_BY: "ends with",
    Relation.IDENTITY: "is the same as",
    Relation.DURING: "lasts exactly as long as",
    Relation.DURING_INV: "lasts exactly as long as",
    Relation.STARTS_BEFORE: "starts earlier than",
    Relation.STARTS_AFTER: "starts later than",
    Relation.STARTS_WITH: "starts at the same time as",
    Relation.VAGUE: "has no known order with",
}
_MONTHS = "January February March April May June July August September October November December".split()
# Control characters could drive a terminal, and direction marks could reorder the words around them.
_UNPRINTABLE = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")
_CONTEXT = 30


def one_line(text: str, width: int = 200) -> str:
    """A user's text, fit to print on one line."""
    text = _UNPRINTABLE.sub(" ", text[: 4 * width]).strip()
    return text if len(text) <= width else text[: width - 1] + "…"


def phrase(label: Label) -> str:
    """A user's label takes the words of the relation that means the same, if there is one, and else its own name."""
    relation = label if isinstance(label, Relation) else relation_meaning(label.orders)
    if relation:
        return _PHRASES[relation]
    return f"is the target of {one_line(label.converse)} from" if label.backwards else one_line(label)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_denied(event: Event) -> bool:
    return event.status == "denied" if event.status else event.polarity == "NEG"


def words(document: Document, entity: Entity) -> str:
    """An event that is denied has "not" before it, so that no view or proof shows it as having happened."""
    if entity is document.dct:
        return "the time of writing"
    return "not " * (isinstance(entity, Event) and is_denied(entity)) + one_line(entity.text, 40)


def mention(document: Document, entity_id: str) -> str:
    """Such as `“failed” (ei1)`."""
    entity = document[entity_id]
    name = words(document, entity)
    if not name:
        return one_line(entity_id)
    return f"{name if entity is document.dct else f'“{name}”'} ({one_line(entity_id)})"


def sentence(document: Document, source: str, target: str, relation: Label) -> str:
    return f"{mention(document, source)} {phrase(relation)} {mention(document, target)}"


def context(document: Document, entity: Entity) -> str:
    """An entity in brackets, among the whole words around it."""
    if not entity.end:
        return words(document, entity)
    before = document.text[max(entity.start - _CONTEXT, 0) : entity.start]
    after = document.text[entity.end : entity.end + _CONTEXT]
    if entity.start > _CONTEXT:
        before = "…" + re.sub(r"^\S*\s+", "", before)
    if entity.end + _CONTEXT < len(document.text):
        after = re.sub(r"\s+\S*$", "", after) + "…"
    return one_line(f"{before}[{one_line(entity.text, 40)}]{after}")


@lru_cache(maxsize=4096)
def first_and_last(period: Period) -> tuple[str, str]:
    """The names of a period's first and last year, month, day, minute or second: the largest unit that fits."""
    edges = period.start, period.end
    fits = (
        all(edge == instant(calendar_day(edge)[0]) for edge in edges),
        all(edge == instant(*calendar_day(edge)[:2]) for edge in edges),
        *(all(edge % unit == 0 for edge in edges) for unit in (DAY, 60, 1)),
    )
    return _names(period.start)[fits.index(True)], _names(period.end - 1)[fits.index(True)]


def _names(second: int) -> tuple[str, ...]:
    year, month, day = calendar_day(second)
    of_year = str(year) if year > 0 else f"{1 - year} BC"
    of_month = f"{_MONTHS[month - 1]} {of_year}"
    minute = f"{day} {of_month} {second % DAY // 3600:02}:{second % 3600 // 60:02}"
    return of_year, of_month, f"{day} {of_month}", minute, f"{minute}:{second % 60:02}"


def zone_name(offset: str) -> str:
    """What follows a clock time that has this offset."""
    return f" UTC{offset.removesuffix('Z').removesuffix(':00')}" if offset else ""


def period_name(period: Period) -> str:
    first, last = first_and_last(period)
    return (first if first == last else f"{first} to {last}") + zone_name(period.zone)


def within(period: Period) -> str:
    """Such as `on 5 March 2024` or `in 1921`."""
    first, last = first_and_last(period)
    if first != last:
        return f"between {first} and {last}{zone_name(period.zone)}"
    length = period.end - period.start
    return f"{'in' if length > DAY else 'on'} {first}{zone_name(period.zone)}"


def offset_words(event: Event) -> str:
    """The text's own words for how far an event is from another, such as `two weeks before admission`, or empty."""
    return one_line(event.offset, 80)


def status_words(event: Event) -> str:
    """Empty for an event that happened."""
    return "did not happen" if is_denied(event) else event.status.replace("happened", "")
