"""What the page is given: its rows, their sources, the conflicts and corrections, and the tables that say why."""

import re
from hashlib import sha256
from typing import Any

from temporal_sp.document.records import Document
from temporal_sp.document.values import Period, instant, period
from temporal_sp.reasoning.timeline.dates import date_words, offset_at
from temporal_sp.reasoning.timeline.edits import Places, located, parsed_edits
from temporal_sp.reasoning.timeline.reasons import Witness
from temporal_sp.reasoning.timeline.records import Entry, Timeline
from temporal_sp.reasoning.timeline.selection import MATTERS
from temporal_sp.reasoning.timeline.why import Why
from temporal_sp.reasoning.wording import one_line
from temporal_sp.views.page.tables import Tables
from temporal_sp.views.timeline.rows import finding

_UNIX_EPOCH = instant(1970)
# A line that was wrapped by hand would be wrapped twice in a narrow pane.
_WRAPPED = re.compile(r"(?<=[^\n]{50})\r?\n(?=[ \t]*[a-z])")


def page_data(timeline: Timeline, held: frozenset[str], with_links: bool) -> dict[str, Any]:
    """There is a row for each `held` entry of the whole timeline. A proof may pass through the others."""
    whole = timeline.whole or timeline
    numbers = [number for number, entry in enumerate(whole.entries) if entry.id in held]
    entries = [whole.entries[number] for number in numbers]
    row_of = {entry.id: row for row, entry in enumerate(entries)}
    edits = [located(edit, whole.sources) for edit in parsed_edits({"edits": list(whole.edits)}, "edits")]
    why = Why(whole, [edit for edit, gone in edits if not gone], numbers)
    tables = Tables(whole, why)
    conflicts = [conflict for conflict in whole.conflicts if not held.isdisjoint(conflict.entries)]
    disputed = {entry for conflict in conflicts for entry in conflict.entries}
    rows = [
        _row(entry, whole.zone, entry.id in disputed)
        | {"opened": entry.id in timeline.numbers, "mentions": list(map(tables.mention, entry.mentions))}
        | tables.of_entry(number)
        for number, entry in zip(numbers, entries, strict=True)
    ]
    if with_links:
        _add_links(rows, entries, why.witness(whole.documents[0].id), tables)
    told = [
        {
            "kind": conflict.kind,
            "text": finding(conflict),
            "rows": [row_of[entry] for entry in conflict.entries if entry in row_of],
            "mentions": list(map(tables.mention, conflict.mentions)),
        }
        for conflict in conflicts
    ]
    cited = {mention.document for entry in entries for mention in entry.mentions} or whole.sources.keys()
    return {
        "key": _fingerprint(whole),
        "documents": [
            {"id": each.id, "file": one_line(each.file), "written": each.dct and date_words(each.dct, whole.zone)}
            | (_source(whole.sources[each.id]) if each.id in cited and each.id in whole.sources else {})
            for each in whole.documents
        ],
        "rows": rows,
        "namesWords": not all(event.summary for source in whole.sources.values() for event in source.events),
        "leftOut": whole.left_out + len(whole.entries) - len(rows),
        "conflicts": told,
        "edits": [{"edit": edit.written, "skipped": bool(gone)} for edit, gone in edits],
        **tables.finished(),
    }


def _fingerprint(timeline: Timeline) -> str:
    """The browser keeps corrections under this, so that a page made again from the same documents finds them."""
    texts = ((each.id, source.text if (source := timeline.sources.get(each.id)) else "") for each in timeline.documents)
    return sha256(ascii(list(texts)).encode()).hexdigest()[:24]


def _row(entry: Entry, zone: str, disputed: bool) -> dict[str, Any]:
    """`heading` is what a group of rows shares, and `time` is what this one's date says beyond that."""
    heading = date_words(entry.when, zone).partition(", ")[0] if entry.when else entry.when_text or "No date"
    rest = entry.when_text.removeprefix(heading)
    bounds = entry.bounds
    start, low, high = (_shown(value, zone) for value in (entry.when, bounds.earliest_start, bounds.latest_start))
    return {
        "id": entry.id,
        "summary": one_line(entry.summary, 2000),
        "status": entry.status,
        "usual": entry.status == "happened" or disputed,
        "matters": entry.salience >= MATTERS or disputed,
        "when": entry.when,
        "until": entry.until,
        "salience": entry.salience,
        "whenText": entry.when_text,
        "basis": entry.when_basis,
        "heading": heading,
        "time": entry.when_text and rest.lstrip(", "),
        "from": max((known.start - _UNIX_EPOCH for known in (start, low) if known), default=None),
        "to": min((known.end - _UNIX_EPOCH for known in (start, high) if known), default=None),
    }


def _shown(value: str | None, zone: str) -> Period | None:
    """On the clock that the page's times are on."""
    found = period(value or "")
    return found.on_clock(offset_at(value or "", zone)) if found and found.zone and zone else found


def _source(document: Document) -> dict[str, Any]:
    """`styles` has `[start, end, class]`. Offsets count code points."""
    styles = [(block.start, block.end, block.kind) for block in document.blocks if block.kind in ("heading", "skip")]
    styles += [(timex.start, timex.end, "timex") for timex in document.timexes if timex.end]
    return {"text": _WRAPPED.sub(lambda match: " " * len(match[0]), document.text), "styles": styles}


def _add_links(rows: list[dict[str, Any]], entries: list[Entry], witness: Witness, tables: Tables) -> None:
    """A document's links in its own scheme, of which the timeline keeps only the order that they give."""
    document, places = witness.document, Places(entry.mentions for entry in entries)
    row_of = {e.id: places.get(mention) for e in document.events for mention in witness.mentions(e)}
    for link in document.links:
        if link.relation.orders and link.source in document.numbers and link.target in document.numbers:
            reason = tables.reason(witness.link(link)._replace(origin=one_line(link.relation), mentions=()))
            for row in {row_of.get(end) for end in link.edge[:2]}:
                if row is not None:
                    rows[row].setdefault("links", []).append(reason)
