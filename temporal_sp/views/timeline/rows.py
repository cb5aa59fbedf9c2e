"""A timeline's rows and conflicts as plain, printable text, for the views that are handed on."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from temporal_sp.reasoning.timeline.dates import date_words
from temporal_sp.reasoning.timeline.records import Conflict, Entry, Mention, Timeline
from temporal_sp.reasoning.wording import counted, one_line
from temporal_sp.views.timeline.wording import LEGEND, conflict_numbers, what

# Two of these, in characters that UTF-16 counts twice, still fit a spreadsheet's cell of 32,767.
_LONGEST = 8000
_QUOTED, _NAMED = 3, 5


def plain(text: str) -> str:
    """One line without control characters, which XML forbids."""
    return one_line(text, _LONGEST)


class Quotation(NamedTuple):
    file: str
    page: int | None
    text: str

    @property
    def place(self) -> str:
        return self.file + (f", p. {self.page}" if self.page else "")


@dataclass(frozen=True)
class Row:
    """`number` counts the rows shown, from 1. `what` has the mark of its status. `quotations` has each one once."""

    number: int
    entry: Entry
    when: str
    what: str
    conflicts: tuple[int, ...]
    quotations: tuple[Quotation, ...]

    @property
    def conflict_mark(self) -> str:
        return f"See {_listed('conflict', self.conflicts)}." if self.conflicts else ""

    def cited(self, most: int = _QUOTED) -> tuple[list[Quotation], str]:
        """One quotation from each of the first few places, and the names of the other places."""
        by_place: dict[str, Quotation] = {}
        for quotation in self.quotations:
            by_place.setdefault(quotation.place, quotation)
        others = list(by_place)[most:]
        more = f" and {len(others) - _NAMED:,} more" * (len(others) > _NAMED)
        return list(by_place.values())[:most], plain("; ".join(others[:_NAMED]) + more)


class Dispute(NamedTuple):
    """A conflict. Its `finding` leaves the quotations to `sides`."""

    number: int
    conflict: Conflict
    finding: str
    rows: tuple[int, ...]
    sides: tuple[Quotation, ...]

    @property
    def heading(self) -> str:
        return f"Conflict {self.number}" + (f" ({_listed('row', self.rows)})" if self.rows else "")


class Source(NamedTuple):
    file: str
    date: str
    rows: int


def rows(timeline: Timeline) -> list[Row]:
    conflicts = conflict_numbers(timeline)
    return [
        Row(
            number,
            entry,
            plain(entry.when_text) or "no date",
            plain(what(entry)),
            tuple(conflicts.get(entry.id, ())),
            _quotations(timeline, entry.mentions),
        )
        for number, entry in enumerate(timeline.entries, 1)
    ]


def disputes(timeline: Timeline) -> list[Dispute]:
    return [
        Dispute(
            number,
            conflict,
            finding(conflict),
            tuple(sorted(timeline.numbers[entry] + 1 for entry in conflict.entries)),
            _quotations(timeline, conflict.mentions),
        )
        for number, conflict in enumerate(timeline.conflicts, 1)
    ]


def sources(timeline: Timeline) -> list[Source]:
    """Each document with its date in words, and the number of rows that cite it."""
    cited = Counter(name for entry in timeline.entries for name in {mention.document for mention in entry.mentions})
    return [
        Source(plain(each.file), plain(date_words(each.dct or "", timeline.zone)) or "no date", cited[each.id])
        for each in timeline.documents
    ]


def notes(timeline: Timeline) -> list[str]:
    """What a reader who was only handed the file has to know."""
    left_out = (
        f"This selection leaves out {counted(timeline.left_out, 'event')}, such as minor ones and those that were "
        "denied, planned or only possible."
    )
    made = "The rows were drawn from the documents by a program. Check those that you rely on against their quotations."
    return [LEGEND, *[left_out] * bool(timeline.left_out), made]


def _listed(noun: str, numbers: tuple[int, ...]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _quotations(timeline: Timeline, mentions: tuple[Mention, ...]) -> tuple[Quotation, ...]:
    return tuple(dict.fromkeys(Quotation(plain(timeline.files[m.document]), m.page, plain(m.quote)) for m in mentions))


def finding(conflict: Conflict) -> str:
    quote = "|".join(re.escape(mention.quote) for mention in conflict.mentions)
    return plain(re.sub(rf" \(“(?:{quote})(?: … (?:{quote}))*”\)", "", conflict.text))
