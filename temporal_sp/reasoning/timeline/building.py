"""From documents that have their events and links to one timeline of all their events."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from math import inf
from pathlib import PurePath

from temporal_sp.document.network import link_graph, network, sure_part
from temporal_sp.document.records import Document, Event
from temporal_sp.document.zones import in_utc
from temporal_sp.reasoning.bounds import Limits, limits
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.timeline.conflicts import Disagreements
from temporal_sp.reasoning.timeline.dates import agreed, date_words, enclosing_value, range_words, span_words
from temporal_sp.reasoning.timeline.edits import Edit, applicable
from temporal_sp.reasoning.timeline.likeliest import likeliest_rows
from temporal_sp.reasoning.timeline.merging import Merged, merged_events
from temporal_sp.reasoning.timeline.reconciling import reconciled
from temporal_sp.reasoning.timeline.records import Cited, Entry, Timeline

# What a user has corrected is never hidden as minor.
_EDITED_SALIENCE = 0.5
# An event loses none of its salience if one in so many of its story's sources tell it. A key event stays
# shown on one source's word.
_ENOUGH, _LEAST_SHARE = 3, 0.3


def build_timeline(
    named: Sequence[tuple[str, Document]], edits: Sequence[Edit] = (), zone: str | None = None
) -> Timeline:
    """`named` has each document with the name of its file. Their order has no effect. `zone` is for showing times."""
    files, documents = _identified(named)
    zone = zone or _commonest_clock(list(documents.values()))
    events, evidence = merged_events(list(documents.values()), applicable(edits, documents))
    joint = Document("", "", tuple(map(_node, range(len(events)), events)), links=tuple(each.link for each in evidence))
    settled = reconciled(joint, {str(number) for number, event in enumerate(events) if event.user_dates})
    disagreements = Disagreements(events, evidence, files, zone)
    conflicts = [*disagreements.within_events(), *disagreements.of_order(settled.overruled)]

    joint = settled.document
    dated = network(joint, link_graph(joint))
    bounded = limits(Ordering(sure_part(joint, dated.graph)), dated.marks)
    rows = likeliest_rows(joint, dated, events)
    overruled, shares = _out_of_line(joint, rows), _shares(events)
    ids = {str(number): f"v{row}" for row, number in enumerate(rows, 1)}
    kept = (evidence[place] for place in settled.kept)
    conflicts = [replace(conflict, entries=tuple(ids[number] for number in conflict.entries)) for conflict in conflicts]
    return Timeline(
        tuple(Cited(name, files[name], d.dct.value if d.dct else None) for name, d in documents.items()),
        tuple(
            _entry(ids[str(n)], events[n], joint.events[n], bounded[n], n in overruled, zone, shares[n]) for n in rows
        ),
        tuple(sorted(conflicts, key=lambda conflict: int(conflict.entries[0][1:]))),
        evidence=tuple(
            replace(e, link=replace(e.link, source=ids[e.link.source], target=ids[e.link.target], id="")) for e in kept
        ),
        zone=zone,
        sources=documents,
    )


def _identified(named: Sequence[tuple[str, Document]]) -> tuple[dict[str, str], dict[str, Document]]:
    """Files and documents by id, sorted. Documents that share an id go by their files' names, and then by number."""
    shared = Counter(document.id for _, document in named)
    files, documents = {}, {}
    for file, document in sorted(
        named, key=lambda pair: (pair[1].id, pair[0], sha256(pair[1].text.encode(errors="replace")).digest())
    ):
        name = document.id if shared[document.id] == 1 else PurePath(file).as_posix()
        shared[" " + name] += 1
        name += f" ({shared[' ' + name]})" * (shared[" " + name] > 1)
        files[name], documents[name] = file, replace(document, id=name)
    return files, documents


def _commonest_clock(documents: Sequence[Document]) -> str:
    clocks = Counter(document.clock for document in documents if document.clock)
    return max(sorted(clocks), key=clocks.__getitem__, default="")


def _node(number: int, event: Merged) -> Event:
    """A date that the sources dispute is only likely. Each value keeps its offset, which sets the clock of days."""
    date, against = agreed(event.dates)
    until = "" if event.user_dates or against else next(filter(None, (account.until for account in event.accounts)), "")
    basis = "" if not date else "likely" if against else date.basis
    return Event(str(number), number, number, "", when=date.value if date else "", when_basis=basis, until=until)


def _shares(events: Sequence[Merged]) -> list[float]:
    """What is left of each event's salience. Where many sources retell a story, what few of them tell matters less."""
    tellers = [{account.document for account in event.accounts} for event in events]
    most: dict[str, int] = {}
    for names in tellers:
        most |= {name: max(most.get(name, 0), len(names)) for name in names}
    shares = (_ENOUGH * len(names) / max(map(most.__getitem__, names)) for names in tellers)
    return [min(max(share**1.5, _LEAST_SHARE), 1.0) for share in shares]


def _out_of_line(joint: Document, rows: Sequence[int]) -> set[int]:
    """The events whose likely date is before a sure date above them, or after one below. The order overrules it."""
    dated = [(n, period) for n in rows if (period := joint.period_of(joint.events[n].when))]
    found = set()
    for spans in ([(n, p.start, p.end) for n, p in dated], [(n, -p.end, -p.start) for n, p in reversed(dated)]):
        reached = -inf
        for number, start, end in spans:
            if joint.events[number].when_basis != "likely":
                reached = max(reached, start)
            elif end <= reached:
                found.add(number)
    return found


def _when(event: Merged, node: Event, found: Limits, overruled: bool, zone: str) -> tuple[str, str, str]:
    """The start's value, its words, and how it is known. Bounds that go against a likely date are only likely too."""
    when, basis = node.when, node.when_basis
    date, against = agreed(event.dates)
    if against and date:
        return when, " or ".join(date_words(each.value, zone) for each in (date, *against)), basis
    bounded = "likely" if date and not date.is_sure and not found.allows(date.period) else "inferred"
    overruled = overruled and not (date and date.is_sure)
    value = enclosing_value(found) if basis in ("", "likely") else ""
    if value and (len(value) >= len(when) or not when.startswith(value) or overruled):
        return value, range_words(found, zone) if len(value) <= 10 else date_words(value, zone), bounded
    if when and not (basis == "likely" and date and (overruled or not found.narrows_to(date.period))):
        return when, span_words(when, node.until, zone, basis == "stated"), basis
    offset = next(filter(None, (account.offset for account in event.accounts)), "")
    return "", offset or range_words(found, zone), "stated" if offset else bounded


def _entry(name: str, event: Merged, node: Event, found: Limits, overruled: bool, zone: str, share: float) -> Entry:
    best = event.accounts[0]
    when, words, basis = _when(event, node, found, overruled, zone)
    salience = 1 - (1 - max(account.salience for account in event.accounts)) * 0.85 ** min(len(event.accounts) - 1, 6)
    salience *= share
    return Entry(
        name,
        event.summary or best.summary,
        best.status,
        round(max(salience, _EDITED_SALIENCE * event.edited), 3),
        in_utc(when) or None,
        words,
        basis if words else None,
        None,
        found.bounds,
        tuple(mention for account in event.accounts for mention in account.mentions),
        in_utc(node.until) or None,
        best.position,
    )
