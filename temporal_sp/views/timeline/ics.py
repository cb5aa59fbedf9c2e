"""A timeline as iCalendar (RFC 5545). What no calendar can place is a journal entry, which needs no date."""

import logging
from collections import Counter
from datetime import date, datetime, timedelta
from uuid import NAMESPACE_OID, uuid5

from icalendar import Calendar, Component, Event, Journal

from temporal_sp.reasoning.timeline.records import FORMAT, Entry, Timeline
from temporal_sp.reasoning.wording import counted
from temporal_sp.views.timeline.moments import NO_CLOCK, first_moment, names_a_day
from temporal_sp.views.timeline.rows import Dispute, Quotation, Row, disputes, notes, plain, rows
from temporal_sp.views.timeline.wording import counts, title, when

log = logging.getLogger(__name__)


def write_ics(timeline: Timeline) -> bytes:
    calendar, conflicts = Calendar(), disputes(timeline)
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//temporal_sp//timeline//EN")
    calendar.add("x-wr-calname", _text(title(timeline)))
    seen: Counter[str] = Counter()
    for row in rows(timeline):
        # Not by the entry's id, which changes when documents are added. TimeML may have two events on one word.
        first = row.entry.mentions[0]
        seen[key := ascii((first.document, first.start, first.end, first.quote))] += 1
        calendar.add_component(_of_row(row, conflicts, f"{key} {seen[key]}"))
    if unplaced := len(calendar.walk("VJOURNAL")):
        log.warning("Calendars will not show %s without a date, or BC", counted(unplaced, "event"))
    about = [counts(timeline), *notes(timeline), *map(_disagreement, conflicts)]
    about += [f"Skipped {plain(each.file)}: {plain(each.cause)}" for each in timeline.skipped]
    calendar.add_component(_filled(Journal(), ascii(sorted(timeline.files)), title(timeline), about))
    return calendar.to_ical()


def _of_row(row: Row, conflicts: list[Dispute], key: str) -> Component:
    entry, (quoted, others) = row.entry, row.cited()
    order = f"\nOrder: {entry.order_basis}, against row {row.number - 1}" * bool(entry.order_basis)
    told = [f"Row {row.number}: {row.what}\nWhen: {row.when}{f' ({entry.when_basis})' * bool(entry.when_basis)}{order}"]
    told += [*map(_cited, quoted), *[f"Also in {others}."] * bool(others)]
    told += [_disagreement(conflicts[number - 1]) for number in row.conflicts]
    # An event's place in a calendar looks sure and exact, so its title has to say when it is not.
    start = first_moment(entry.when)
    exact = start and names_a_day(entry.when) and entry.when_basis != "likely"
    summary = f"[{when(entry)}] " * (not exact) + row.what + " [conflict]" * bool(row.conflicts)
    if not start:
        return _filled(Journal(), key, summary, told)
    event = _filled(Event(), key, summary, told)
    event.add("dtstart", start)
    if end := _end(entry, start):
        event.add("dtend", end)
    sure = entry.status == "happened" and entry.when_basis != "likely" and not row.conflicts
    event.add("status", "CANCELLED" if entry.status == "denied" else "CONFIRMED" if sure else "TENTATIVE")
    # A chronology should not make its reader look busy.
    event.add("transp", "TRANSPARENT")
    return event


def _end(entry: Entry, start: date) -> date | None:
    """It must be of the start's own kind, and later. That of an all-day event is the day after its last."""
    until = first_moment(entry.until) if names_a_day(entry.when) and names_a_day(entry.until) else None
    if not isinstance(start, datetime):
        return date.fromordinal(max(start.toordinal(), (until or start).toordinal())) + timedelta(days=1)
    return until if isinstance(until, datetime) and until.tzinfo == start.tzinfo and until > start else None


def _filled(component: Component, key: str, summary: str, paragraphs: list[str]) -> Component:
    component.add("uid", str(uuid5(NAMESPACE_OID, f"{FORMAT} {key}")))
    component.add("dtstamp", NO_CLOCK)
    component.add("summary", _text(summary))
    component.add("description", _text("\n\n".join(paragraphs)))
    return component


def _cited(quotation: Quotation) -> str:
    return f"{quotation.place}: “{quotation.text}”"


def _disagreement(dispute: Dispute) -> str:
    return "\n".join([f"{dispute.heading}: {dispute.finding}", *map(_cited, dispute.sides)])


def _text(text: str) -> str:
    r"""The library would turn the \N of C:\Notes into a line break. An invisible word joiner keeps the two apart."""
    return text.replace("\\N", "\\\u2060N")
