"""What one document says of each of its events, in the form in which documents are compared and merged."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from scipy.cluster.hierarchy import DisjointSet

from temporal_sp.document.network import sure_part
from temporal_sp.document.records import Document, Event, Link
from temporal_sp.document.values import Period
from temporal_sp.graph.relations import Relation
from temporal_sp.graph.schemes import SCHEMES
from temporal_sp.reasoning.arrangement import arranged
from temporal_sp.reasoning.bounds import limits
from temporal_sp.reasoning.ordering import Ordering
from temporal_sp.reasoning.repair import repair
from temporal_sp.reasoning.timeline.dates import Dated, enclosing_value
from temporal_sp.reasoning.timeline.quotes import Quotes
from temporal_sp.reasoning.timeline.records import Evidence, Mention
from temporal_sp.reasoning.wording import is_denied, offset_words, one_line

log = logging.getLogger(__name__)

_ORDERS = (Relation.BEFORE, Relation.STARTS_BEFORE, Relation.STARTS_WITH)
# For a model that gives no salience.
_SALIENCE_OF_CLASS = {"OCCURRENCE": 0.5, "": 0.5, "I_ACTION": 0.35, "STATE": 0.3, "ASPECTUAL": 0.25}
_OTHER_SALIENCE, _WORDS_AROUND = 0.15, 7
# The salience at which a bare word is worth a row, and the lead with which an event keeps one beside its teller's.
_KEY, _CLEARLY = 0.6, 0.2
# How many words a summary may add and still be told by another, and how many others of a sentence are tried.
_NEW_WORDS, _TELLERS = 2, 20


@dataclass(frozen=True, eq=False)
class Account:
    """One event as one document tells it. Its best mention comes first.

    `place`, from 0 to 1, is its rank in the document's order. `window` is the stretch of time between the dated events
    around it there, or that of the whole document: a guess, which serves to tell occasions apart.
    """

    mentions: tuple[Mention, ...]
    summary: str
    status: str
    salience: float
    date: Dated | None
    until: str
    offset: str
    position: float
    place: float = 0.0
    window: Period | None = None

    @property
    def document(self) -> str:
        return self.mentions[0].document


def accounts_of(document: Document) -> tuple[list[Account], list[Evidence]]:
    """The accounts of a `completed` document in its order, and its links, which still name its own ids."""
    quotes = Quotes(document)
    mentions = {
        e.id: Mention(
            document.id, e.start, e.end, e.text, quotes.sentence(e.start, e.end), quotes.page(e.start), e.lemma
        )
        for e in document.events
    }
    clusters: dict[str, list[Event]] = {}
    for event in document.events:
        clusters.setdefault(event.cluster, []).append(event)
    accounts = sorted((_account(document, events, mentions) for events in clusters.values()), key=lambda a: a.position)
    return list(_placed(list(_each_clause_once(accounts)), document)), list(_evidence(document, mentions))


def completed(document: Document) -> Document:
    """What the profile `timeline` would have said, worked out from the links for a document that came without it."""
    document = replace(document, events=tuple(event for event in document.events if event.end))
    if all(event.position is not None and event.cluster for event in document.events):
        return document
    if (mended := repair(document)).removed:
        log.warning("%s: %d links that contradict the rest are left out", document.id, len(mended.removed))
    line = arranged(document := mended.document)
    bounded = limits(Ordering(sure_part(document, line.graph)), line.marks)
    rows, same = {node: row for row, node in enumerate(line.rows)}, DisjointSet(document.numbers)
    for link in document.links:
        if link.relation is Relation.IDENTITY and link.source in same and link.target in same:
            same.merge(link.source, link.target)
    events = []
    for event in document.events:
        number = document.numbers[event.id]
        if event.when_basis in ("", "likely") and (value := enclosing_value(bounded[number])):
            event = replace(event, when=value, when_basis="inferred")
        position = float(rows[number]) if event.position is None else event.position
        events.append(replace(event, cluster=event.cluster or same[event.id], position=position))
    return replace(document, events=tuple(events))


def _status(event: Event) -> str:
    guess = "planned" if event.tense == "FUTURE" else "possible" if event.modality else "happened"
    return "denied" if is_denied(event) else event.status or guess


def _salience(event: Event) -> float:
    return _SALIENCE_OF_CLASS.get(event.event_class, _OTHER_SALIENCE) if event.salience is None else event.salience


def _telling(event: Event) -> tuple[bool, bool, float]:
    """A verb with its participants says most, and of those the one that gives the date."""
    opening = event.summary.lower().split()
    has_subject = len(opening) > 2 and opening[0] not in (event.text.lower(), "to", "is", "are", "was", "were", "had")
    return event.pos == "VERB" and has_subject, event.when_basis == "stated", _salience(event)


def _account(document: Document, events: list[Event], mentions: dict[str, Mention]) -> Account:
    events = sorted(events, key=_telling, reverse=True)
    best, dates = events[0], []
    for event in events:
        if event.when and (period := document.period_of(event.when)):
            dates.append(Dated(event.when, event.when_basis or "stated", period, mentions[event.id]))
    salience = max(map(_salience, events))
    return Account(
        tuple(dict.fromkeys(mentions[event.id] for event in events)),
        one_line(best.summary or _words_around(mentions[best.id]), 400),
        _status(best),
        # What a text comes back to matters more.
        1 - (1 - salience) * 0.93 ** min(len(events) - 1, 4),
        min(dates, key=lambda date: date.rank, default=None),
        next((event.until for event in events if event.until), ""),
        next(filter(None, map(offset_words, events)), ""),
        best.position or 0.0,
    )


def _each_clause_once(accounts: list[Account]) -> Iterator[Account]:
    """An event that another row of its sentence already tells is made minor, and so is a bare word."""
    sentences: dict[str, list[Account]] = {}
    for account in accounts:
        sentences.setdefault(account.mentions[0].quote, []).append(account)
    saliences = {account: salience for group in sentences.values() for account, salience in _folded(group)}
    return (replace(account, salience=saliences[account]) for account in accounts)


def _folded(accounts: list[Account]) -> Iterator[tuple[Account, float]]:
    """The fullest summaries go first, and each takes on the salience of what it tells."""
    tellers: dict[Account, float] = {}
    for account in sorted(accounts, key=lambda a: (-len(a.summary), -a.salience)):
        teller = next((other for other in list(tellers)[-_TELLERS:] if _tells(other, account)), None)
        if teller:
            tellers[teller] = max(tellers[teller], account.salience)
        # Two words may be a whole line of a log.
        is_bare = len(account.summary.split()) < 2 + (len(accounts) > 1)
        if teller or (is_bare and account.salience < _KEY and not _own_time(account)):
            yield account, min(account.salience, _OTHER_SALIENCE)
        else:
            tellers[account] = account.salience
    yield from tellers.items()


def _own_time(account: Account) -> str:
    return account.offset or (account.date.value if account.date and account.date.basis == "stated" else "")


def _tells(teller: Account, account: Account) -> bool:
    """Not if the event has a time of its own, or matters clearly more, since the row could then mislead."""
    word = rf"(?<!\w){re.escape(account.mentions[0].text)}(?!\w)"
    return (
        teller.status == "happened"
        and _own_time(account) in ("", _own_time(teller))
        and (account.salience < teller.salience + _CLEARLY or account.summary == teller.summary)
        and bool(re.search(word, teller.summary, re.IGNORECASE))
        and len(set(account.summary.lower().split()) - set(teller.summary.lower().split())) <= _NEW_WORDS
    )


def _words_around(mention: Mention) -> str:
    before, word, after = mention.quote.partition(one_line(mention.text) or " ")
    first, last = before.split(" "), after.split(" ")
    start = "… " * (len(first) > _WORDS_AROUND) + " ".join(first[-_WORDS_AROUND:])
    return start + word + " ".join(last[:_WORDS_AROUND]) + " …" * (len(last) > _WORDS_AROUND)


def _latest(last: Period | None, period: Period | None) -> Period | None:
    return period or last


def _placed(accounts: Sequence[Account], document: Document) -> Iterator[Account]:
    periods = [account.date.period if account.date and account.status == "happened" else None for account in accounts]
    created = document.periods.get(document.dct.id) if document.dct else None
    earlier, later = list(accumulate(periods, _latest)), list(accumulate(reversed(periods), _latest))[::-1]
    for number, account in enumerate(accounts):
        known = [account.date.period] if account.date else [p for p in (earlier[number], later[number] or created) if p]
        window = Period(min(p.start for p in known), max(p.end for p in known)) if known else None
        yield replace(account, place=(number + 0.5) / len(accounts), window=window)


def _evidence(document: Document, mentions: dict[str, Mention]) -> Iterator[Evidence]:
    """Each link as the order that it gives, from the earlier event to the later."""
    scheme = SCHEMES["timeline"]
    for link in document.links:
        if link.source not in mentions or link.target not in mentions or link.relation is Relation.IDENTITY:
            continue
        label = scheme.labels[scheme.covering(link.relation)]
        label = label if label in (Relation.BEFORE, Relation.AFTER) else SCHEMES["start-point"].coarse(label)
        if label.orders:
            source, target = (link.source, link.target) if label in _ORDERS else (link.target, link.source)
            turned = Link(
                source, target, label if label in _ORDERS else label.converse, link.confidence, origin=link.origin
            )
            yield Evidence(turned, (mentions[source], mentions[target]))
