"""The steps that explain a date or an order to a reader, each with the words that it rests on."""

from typing import NamedTuple

from temporal_sp.document.network import SURE
from temporal_sp.document.records import Document, Entity, Event, Link, Timex
from temporal_sp.reasoning.timeline.dates import date_words
from temporal_sp.reasoning.timeline.quotes import Quotes
from temporal_sp.reasoning.timeline.records import Mention
from temporal_sp.reasoning.wording import offset_words, one_line, phrase, words

END = -1
# A date that rules work out ranks with a link that is only just sure, and one that they guess with a toss of a coin.
_STRENGTHS = {"stated": 1.0, "inferred": SURE, "likely": 0.5}
_ORIGINS = {"user": "a link in the document", "dates": "their dates", "model": "the model"}


class Reason(NamedTuple):
    """It reads `subject claim other`. `origin` says who claims it, and `confidence` is a model's."""

    subject: str
    claim: str
    other: str
    basis: str
    origin: str
    mentions: tuple[Mention, ...] = ()
    confidence: float | None = None

    @property
    def strength(self) -> float:
        """From 0 to 1. The weakest step of a chain has the least, and its basis is that of the whole."""
        return _STRENGTHS[self.basis] if self.confidence is None else min(self.confidence, 0.999)


class Chains:
    """Lists of reasons that share their tails. A chain is the number of its first cell, or END."""

    def __init__(self) -> None:
        self.cells: list[tuple[Reason, int]] = []

    def add(self, reason: Reason, rest: int = END) -> int:
        self.cells.append((reason, rest))
        return len(self.cells) - 1


def link_reason(link: Link, source: str, target: str, mentions: tuple[Mention, ...], origin: str = "") -> Reason:
    sure = link.origin != "model" or (link.confidence or 0) >= SURE
    basis = "stated" if link.origin == "user" else "inferred" if sure else "likely"
    confidence = link.confidence if link.origin == "model" else None
    return Reason(source, phrase(link.relation), target, basis, origin or _ORIGINS[link.origin], mentions, confidence)


class Witness:
    """What one document says of its own events and times."""

    def __init__(self, document: Document, zone: str) -> None:
        self.document, self.quotes, self._zone = document, Quotes(document), zone
        self._events = {(event.start, event.end): event for event in reversed(document.events)}

    def event(self, mention: Mention) -> Event | None:
        return self._events.get((mention.start, mention.end))

    def mentions(self, *nodes: Entity | None) -> tuple[Mention, ...]:
        quote, page = self.quotes.sentence, self.quotes.page
        return tuple(
            Mention(self.document.id, n.start, n.end, n.text, quote(n.start, n.end), page(n.start))
            for n in nodes
            if n and n.end
        )

    def link(self, link: Link) -> Reason:
        source, target = self.document[link.source], self.document[link.target]
        first, second = words(self.document, source), words(self.document, target)
        return link_reason(link, first, second, self.mentions(source, target))

    def date(self, node: Entity, name: str = "") -> Reason:
        name = name or words(self.document, node)
        if isinstance(node, Timex):
            claim = f"is {date_words(node.value, self._zone)}"
            return Reason(name, claim, "", "stated", "the text" if node.end else "the document", self.mentions(node))
        time = self.document[node.timex] if node.timex in self.document.numbers else None
        basis, claim = node.when_basis or "stated", f"is dated {date_words(node.when, self._zone)}"
        anchor = "" if not time else f"“{one_line(time.text, 80)}”" if time.end else "the date of the document"
        if basis == "likely":
            claim += ", a guess from " + (anchor or "the story around it")
        elif offset := offset_words(node):
            claim += f", by counting “{offset}”" + f" from {anchor}" * bool(anchor and anchor != f"“{offset}”")
        elif anchor and (basis != "stated" or time is self.document.dct):
            claim += f", which follows from {anchor}"
        origin = "the text" if basis == "stated" else "the rules for dates"
        return Reason(name, claim, "", basis, origin, self.mentions(time, node))

    def end(self, event: Event, name: str = "") -> Reason:
        claim = f"lasts until {date_words(event.until, self._zone)}"
        return Reason(name or words(self.document, event), claim, "", "stated", "the text", self.mentions(event))
