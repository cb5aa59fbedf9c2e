"""Why each entry has its date, and why one is before another, worked out ahead for a page that only looks it up.

One start is before another by the dates if the mark above the first is not later than the mark below the second. Any
other proof has only links, and is in the tables of next steps.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from temporal_sp.document.records import Event
from temporal_sp.document.zones import in_utc
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.repair import repair
from temporal_sp.reasoning.timeline.dates import date_words, enclosing_value
from temporal_sp.reasoning.timeline.edits import Edit, Places
from temporal_sp.reasoning.timeline.next_steps import next_steps
from temporal_sp.reasoning.timeline.reasons import END, Chains, Reason, Witness, link_reason
from temporal_sp.reasoning.timeline.records import Entry, Timeline
from temporal_sp.reasoning.timeline.trails import Trails
from temporal_sp.reasoning.wording import offset_words

_CORRECTION = "a correction"


class _Own(NamedTuple):
    """A date that an entry has from a source or an edit, not from other entries, with its chain from each side."""

    value: str
    chains: tuple[int, int]


class Why:
    """Entries go by their number in the timeline. `edits` are those that it was made with, and that applied."""

    def __init__(self, timeline: Timeline, edits: Sequence[Edit], wanted: Sequence[int]) -> None:
        self._timeline, self.chains = timeline, Chains()
        self.witness = cache(lambda name: Witness(timeline.sources[name], timeline.zone))
        self._source_trails = cache(self._trails_in)
        places = Places(entry.mentions for entry in timeline.entries)
        self._corrected = {
            (places.get(spot), in_utc(edit.value)): edit.value
            for edit in edits
            if edit.kind == "date"
            for spot in edit.spots
        }
        self._own = [self._own_date(number, entry) for number, entry in enumerate(timeline.entries)]
        # An inferred date must not be its own reason.
        events = (
            replace(event, when=own.value if own else "")
            for event, own in zip(timeline.document.events, self._own, strict=True)
        )
        document = replace(timeline.document, events=tuple(events))
        self.trails = Trails(document, self.chains, self.link, self._tie)
        self.steps = next_steps(document, np.isin(np.arange(len(self._own)), wanted))
        self.moments = Ordering(self.steps.graph).moment[::2]

    def link(self, position: int) -> Reason:
        evidence = self._timeline.evidence[position]
        source, target = (self._timeline[end].summary for end in evidence.link.edge[:2])
        origin = "" if evidence.mentions else "events that are not shown" if evidence.through else _CORRECTION
        return link_reason(evidence.link, source, target, evidence.mentions, origin)

    def date(self, number: int) -> list[int]:
        """The chains that give the words of an entry's date."""
        entry = self._timeline.entries[number]
        if own := self._own[number]:
            return list(dict.fromkeys(own.chains))
        if entry.when_basis == "inferred" or (entry.when_basis == "likely" and not entry.when):
            return list(dict.fromkeys(side.chain for side in self.trails.nearest(number) if side))
        return [self.chains.add(reason) for reason in self._unproven(entry)] if entry.when_basis else []

    def _told(self, entry: Entry) -> Iterator[tuple[Witness, Event]]:
        for mention in entry.mentions:
            if mention.document in self._timeline.sources:
                witness = self.witness(mention.document)
                if event := witness.event(mention):
                    yield witness, event

    def _own_date(self, number: int, entry: Entry) -> _Own | None:
        if not entry.when or entry.when_basis == "likely":
            return None
        if value := self._corrected.get((number, entry.when)):
            claim = f"is dated {date_words(value, self._timeline.zone)}"
            return self._one_step(value, Reason(entry.summary, claim, "", "stated", _CORRECTION))
        if not self._timeline.sources:
            claim, basis = f"is dated {entry.when_text}", entry.when_basis or "stated"
            reason = Reason(entry.summary, claim, "", basis, "the saved timeline", entry.mentions[:1])
            return self._one_step(entry.when, reason)
        for witness, event in self._told(entry):
            if in_utc(event.when) == entry.when and (event.when_basis or "stated") == entry.when_basis:
                return self._one_step(event.when, witness.date(event, entry.summary))
        for witness, event in self._told(entry):
            if trails := self._source_trails(witness.document.id):
                node = witness.document.numbers[event.id]
                low, high = trails.nearest(node)
                if low and high and enclosing_value(trails.limits[node]) == entry.when:
                    return _Own(entry.when, (low.chain, high.chain))
        return None

    def _one_step(self, value: str, reason: Reason) -> _Own:
        return _Own(value, (chain := self.chains.add(reason), chain))

    def _trails_in(self, name: str) -> Trails | None:
        """A document that came without the profile `timeline` has dates that follow from its links to times."""
        witness = self.witness(name)
        if all(event.position is not None and event.cluster for event in witness.document.events):
            return None
        document, added = repair(witness.document).document, cache(self.chains.add)

        def tie(point: int, _: int) -> int:
            node = document.nodes[point // 2]
            return added(witness.end(node) if point % 2 and isinstance(node, Event) else witness.date(node))

        return Trails(document, self.chains, lambda position: witness.link(document.links[position]), tie)

    def _tie(self, point: int, side: int) -> int:
        entry, own = self._timeline.entries[point // 2], self._own[point // 2]
        if not point % 2:
            return own.chains[side] if own else END
        claim = f"lasts until {date_words(entry.until or '', self._timeline.zone)}"
        told = (witness.end(event, entry.summary) for witness, event in self._told(entry) if event.until)
        return self.chains.add(next(told, Reason(entry.summary, claim, "", "stated", "the text", entry.mentions[:1])))

    def _unproven(self, entry: Entry) -> list[Reason]:
        """For a guess, a date that gave way or is disputed, and words such as "two days before admission"."""
        told = list(self._told(entry))
        if not entry.when:
            return [
                Reason(entry.summary, f"is placed by “{words}”", "", "stated", "the text", witness.mentions(event))
                for witness, event in told
                if (words := offset_words(event)) == entry.when_text
            ][:1]
        sure = {
            (w.document.id, e.when): w.date(e, entry.summary) for w, e in told if e.when and e.when_basis != "likely"
        }
        guesses = [w.date(e, entry.summary) for w, e in told if in_utc(e.when) == entry.when]
        if guesses and guesses[0].basis == "likely":
            return guesses[:1]
        doubt = "has a date that other dates, links or corrections go against" if sure else "has only a guessed date"
        return [*sure.values(), Reason(entry.summary, doubt, "", "likely", "the timeline as a whole")]
