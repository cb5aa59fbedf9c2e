"""The words for a timeline's rows and notes, which all its views share."""

from temporal_sp.reasoning.timeline.records import Entry, Timeline
from temporal_sp.reasoning.wording import counted, one_line

_STATUSES = {"denied": "did not happen", "planned": "planned", "possible": "only possible"}
LEGEND = (
    "A date or an order is stated if the text says so, inferred if it follows from what is sure, and likely if it is a "
    "best guess. A row's order is against the row above."
)


def title(timeline: Timeline) -> str:
    documents = timeline.documents
    source = one_line(documents[0].file) if len(documents) == 1 else counted(len(documents), "document")
    return f"Timeline of {source}"


def counts(timeline: Timeline) -> str:
    parts = [counted(len(timeline.entries), "event") if timeline.entries else "No events"]
    parts += [f"{timeline.left_out:,} more left out"] * bool(timeline.left_out)
    parts += [counted(len(timeline.conflicts), "conflict")] * bool(timeline.conflicts)
    parts += [f"{counted(len(timeline.skipped), 'file')} skipped"] * bool(timeline.skipped)
    return "; ".join(parts) + "."


def status_mark(entry: Entry) -> str:
    """Empty for an event that happened."""
    return _STATUSES.get(entry.status, "")


def what(entry: Entry) -> str:
    """The summary, marked unless the event happened."""
    return f"[{_STATUSES[entry.status]}] {entry.summary}" if entry.status in _STATUSES else entry.summary


def when(entry: Entry) -> str:
    """With how it is known, unless it is stated."""
    if not entry.when_text:
        return "no date"
    return one_line(entry.when_text) + f" ({entry.when_basis})" * (entry.when_basis not in ("stated", None))


def places(timeline: Timeline, entry: Entry) -> list[str]:
    """The files and pages that mention it, each once."""
    return list(dict.fromkeys(one_line(timeline.place(mention)) for mention in entry.mentions))


def conflict_numbers(timeline: Timeline) -> dict[str, list[int]]:
    """By entry id, counted from 1."""
    found: dict[str, list[int]] = {}
    for number, conflict in enumerate(timeline.conflicts, 1):
        for entry in conflict.entries:
            found.setdefault(entry, []).append(number)
    return found
