"""Where the sources disagree, in words and with what each side says."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from temporal_sp.reasoning.timeline.dates import agreed, date_words
from temporal_sp.reasoning.timeline.merging import Merged
from temporal_sp.reasoning.timeline.reconciling import EDITED, Overruled
from temporal_sp.reasoning.timeline.records import Conflict, Evidence, Mention
from temporal_sp.reasoning.word_forms import content_words
from temporal_sp.reasoning.wording import one_line, phrase
from temporal_sp.runtime.errors import ContradictionError

# A model's link speaks for its source only if it is this sure, and its two words are within so many characters.
_CLAIMED, _NEAR = 0.85, 120
# The salience from which a model's word on two events is worth a reader's check.
_WORTH_A_CHECK = 0.4
_NEGATION = re.compile(
    r"n['’]t\b|\b(not?|never|nobody|nothing|none|neither|without|denie[ds]|failed to)\b", re.IGNORECASE
)


def _denials(event: Merged) -> Iterator[tuple[Mention, Mention]]:
    """The mentions that state and deny the event in much the same words, with a negation in the second alone."""
    told = [(a, bool(_NEGATION.search(a.summary)), set(content_words(a.summary))) for a in event.accounts]
    stating = [(a, words) for a, negated, words in told if a.status == "happened" and not negated]
    denying = [(a, words) for a, negated, words in told if a.status == "denied" and negated]
    for (stated, ours), (denied, theirs) in product(stating, denying):
        if 2 * len(ours & theirs) >= len(ours | theirs):
            yield stated.mentions[0], denied.mentions[0]


class Disagreements:
    """Conflicts name events by their place, as the links do."""

    def __init__(
        self, events: Sequence[Merged], evidence: Sequence[Evidence], files: Mapping[str, str], zone: str
    ) -> None:
        self._events, self._evidence, self._files, self._zone = events, evidence, files, zone

    def _name(self, number: int | str) -> str:
        event = self._events[int(number)]
        return f"“{one_line(event.summary or event.accounts[0].summary, 80)}”"

    def _place(self, mention: Mention) -> str:
        return mention.place(self._files[mention.document])

    def _says(self, mention: Mention) -> str:
        return f"{self._place(mention)} (“{mention.quote}”)"

    def within_events(self) -> Iterator[Conflict]:
        for number, event in enumerate(self._events):
            best, others = agreed(event.dates)
            if best and others:
                dated = [(date, date.mention) for date in (best, *others) if date.mention]
                dates = "; ".join(f"{date_words(d.value, self._zone)} in {self._says(mention)}" for d, mention in dated)
                text = f"The sources date {self._name(number)} differently: {dates}."
                yield Conflict(text, (str(number),), "date", tuple(mention for _, mention in dated))
            if sides := next(_denials(event), None):
                text = (
                    f"{self._name(number)} is stated in {self._says(sides[0])}, and denied in {self._says(sides[1])}."
                )
                yield Conflict(text, (str(number),), "denial", sides)

    def of_order(self, overruled: Sequence[Overruled]) -> Iterator[Conflict]:
        """Raises ContradictionError for edits that contradict each other. What an edit overrules is settled."""
        seen = set()
        for facts, trust, by_an_edit in overruled:
            if trust == EDITED:
                raise ContradictionError(
                    "\n  ".join(["these edits cannot all be true:", *(self._fact(f)[0] for f in facts)])
                )
            if by_an_edit or not self._is_the_sources(facts):
                continue
            told = list(map(self._fact, facts))
            mentions = tuple({(m.document, m.quote): m for _, _, each in told for m in each}.values())
            if len({mention.document for mention in mentions}) > 1 and (entries := frozenset(told[0][1])) not in seen:
                seen.add(entries)
                numbers = tuple(dict.fromkeys(number for _, each, _ in told for number in each))
                rest = "; ".join(words for words, _, _ in told[1:])
                yield Conflict(
                    f"The sources disagree on the order: {told[0][0]}; but {rest}.", numbers, "order", mentions
                )

    def _is_the_sources(self, facts: Sequence[int]) -> bool:
        """Whether the texts disagree, rather than the model with itself. Its links count only for one pair."""
        links = [self._evidence[fact] for fact in facts if fact < len(self._evidence)]
        guessed = [each for each in links if each.link.origin == "model"]
        events = [self._events[int(end)] for end in {end for each in links for end in each.link.edge[:2]}]
        return not guessed or (
            len(events) == len(links) == len(facts) == 2
            and all(max(account.salience for account in event.accounts) >= _WORTH_A_CHECK for event in events)
            and all((each.link.confidence or 0) >= _CLAIMED for each in guessed)
            and all(abs(first.start - last.start) <= _NEAR for first, last in (each.mentions for each in guessed))
        )

    def _fact(self, owner: int) -> tuple[str, tuple[str, ...], tuple[Mention, ...]]:
        """Its words, its events and its mentions."""
        if owner < len(self._evidence):
            link, mentions = self._evidence[owner].link, self._evidence[owner].mentions
            quotes = " … ".join(dict.fromkeys(m.quote for m in sorted(mentions, key=lambda m: m.start)))
            source = f"{self._place(mentions[0])} (“{quotes}”)" if mentions else link.id
            claim = f"{self._name(link.source)} {phrase(link.relation)} {self._name(link.target)}"
            return f"{claim} in {source}", (link.source, link.target), mentions
        event = self._events[number := owner - len(self._evidence)]
        date = agreed(event.dates)[0]
        mention = date.mention if date else event.accounts[0].mentions[0]
        source = self._says(mention) if mention else f"edit {event.user_dates[0][0].number}"
        claim = f"is dated {date_words(date.value, self._zone)}" if date else "has ended by then"
        return f"{self._name(number)} {claim} in {source}", (str(number),), (mention,) if mention else ()
