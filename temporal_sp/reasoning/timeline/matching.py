"""Which accounts in different documents tell one event, by its word, its participants and places, and its date."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from temporal_sp.document.records import Document
from temporal_sp.document.values import DAY
from temporal_sp.inference.clustering import clusters_of
from temporal_sp.reasoning.timeline.accounts import Account
from temporal_sp.reasoning.timeline.dates import clashes, gap
from temporal_sp.reasoning.word_forms import content_words, family, names
from temporal_sp.runtime.arrays import Floats, Ints, probability


class Likeness(NamedTuple):
    """How alike two accounts of one word are. Each is from 0 to 1."""

    documents: float
    sentences: float
    participants: float
    names: float
    other_names: float
    same_day: float
    repeated: float
    salience: float
    constant: float = 1.0


# A logistic regression on ECB+'s training topics, as `python -m experiments.coreference fit` prints it.
WEIGHTS = Likeness(7.5, 2.5, 0.3, 1.2, -0.8, 1.0, -1.8, 0.8, -3.6)
# Chosen on its dev topics: the probability that joins two, and the gap in position that parts two of one document.
SAME, _APART = 0.45, 1.0
# Sources that date one event differently seldom differ by more than this, unless it can happen only once.
_SLIP = 31 * DAY
_ONLY_ONCE = frozenset(map(family, "born died founded sank buried".split()))
# Reports date what was said by their own day, so two days are two occasions.
_SAID = frozenset(map(family, ("say", "tell")))
_FOR_A_TIME = re.compile(r"\b(since|until|till|again|yet|before|longer|anymore)\b", re.IGNORECASE)
_TERMS, _ALONG_A_TERM, _NEIGHBOURS, _MOST_OF_A_WORD = 25, 12, 24, 12


@dataclass(frozen=True)
class _Told:
    """An account as sets of words."""

    number: int
    account: Account
    word: str
    participants: frozenset[str]
    sentence: frozenset[str]
    names: frozenset[str]

    @classmethod
    def of(cls, number: int, account: Account) -> "_Told":
        own, quotes = _words(account), [mention.quote for mention in account.mentions[:3]]
        sentence = frozenset(word for quote in quotes for word in content_words(quote)) - own
        word = family(account.mentions[0].lemma or account.mentions[0].text)
        return cls(
            number, account, word, frozenset(content_words(account.summary)) - own, sentence, names(account.summary)
        )


def _words(account: Account) -> frozenset[str]:
    return frozenset(family(mention.lemma or mention.text) for mention in account.mentions)


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / sqrt(len(first) * len(second)) if first and second else 0.0


def _vector(document: Document) -> dict[str, float]:
    """No weight depends on the other documents, so adding one to a folder does not change how the rest compare."""
    text = document.text[:20_000]
    named = names(text)
    weights = {word: (1 + log(n)) * (1.5 if word in named else 1) for word, n in Counter(content_words(text)).items()}
    length = sqrt(sum(weight**2 for weight in weights.values()))
    return {word: weight / length for word, weight in weights.items()}


def _neighbours(vectors: Sequence[Mapping[str, float]]) -> list[tuple[int, int]]:
    """The pairs of documents worth comparing: for each, those that share most of its rarer words."""
    if len(vectors) <= _NEIGHBOURS:
        return [(a, b) for a in range(len(vectors)) for b in range(a + 1, len(vectors))]
    spread, postings = Counter(word for vector in vectors for word in vector), dict[str, list[int]]()
    for number, vector in enumerate(vectors):
        shared = [
            (-weight * log(1 + len(vectors) / spread[word]), word)
            for word, weight in vector.items()
            if spread[word] > 1
        ]
        for _, word in sorted(shared)[:_TERMS]:
            postings.setdefault(word, []).append(number)
    votes = [Counter[int]() for _ in vectors]
    for numbers in postings.values():
        for place, number in enumerate(numbers):
            votes[number].update(
                numbers[max(place - _ALONG_A_TERM, 0) : place] + numbers[place + 1 : place + 1 + _ALONG_A_TERM]
            )
    return sorted(
        {(min(a, b), max(a, b)) for a, each in enumerate(votes) for b, n in each.most_common(_NEIGHBOURS) if n > 1}
    )


def compared(documents: Sequence[Document], accounts: Sequence[Account]) -> Iterator[tuple[int, int, Likeness]]:
    """The accounts that share a word, in documents that are alike, and whose dates leave room for being one."""
    by_word: dict[str, dict[str, list[_Told]]] = {document.id: {} for document in documents}
    for number, account in enumerate(accounts):
        told = _Told.of(number, account)
        for word in sorted(_words(account)):
            by_word[account.document].setdefault(word, []).append(told)
    vectors = list(map(_vector, documents))
    for a, b in _neighbours(vectors):
        ours, theirs = by_word[documents[a].id], by_word[documents[b].id]
        alike = sum(vectors[a][word] * vectors[b][word] for word in sorted(vectors[a].keys() & vectors[b].keys()))
        found = {}
        for word in sorted(ours.keys() & theirs.keys()):
            repeats = len(ours[word]) * len(theirs[word])
            for x, y in product(ours[word][:_MOST_OF_A_WORD], theirs[word][:_MOST_OF_A_WORD]):
                if _may_be_one(x, y, repeats > 1):
                    found[x.number, y.number] = _likeness(x, y, alike, repeats)
        yield from ((*pair, likeness) for pair, likeness in found.items())


def _may_be_one(x: _Told, y: _Told, repeated: bool) -> bool:
    """Dates that clash are a disagreement only if all else is the same. Otherwise they are two occasions."""
    first, second = x.account, y.account
    if (first.status == "denied") != (second.status == "denied"):
        denies = _overlap(x.participants, y.participants) >= 0.5
        if not denies or _is_denied_for_a_time(first) or _is_denied_for_a_time(second):
            return False
    apart = gap(first.window, second.window) if first.window and second.window else 0
    if first.date and second.date and clashes(first.date, second.date):
        same = (
            not repeated
            and _overlap(x.participants, y.participants) >= 0.5
            and not (x.names - y.names and y.names - x.names)
        )
        return same and (apart <= _SLIP or x.word in _ONLY_ONCE)
    return apart <= _SLIP or not (first.date or second.date) or _overlap(x.sentence, y.sentence) >= 0.5


def _is_denied_for_a_time(account: Account) -> bool:
    """A text such as "it had not been serviced since May" does not deny that it ever was."""
    return account.status == "denied" and bool(_FOR_A_TIME.search(account.mentions[0].quote))


def _likeness(x: _Told, y: _Told, documents: float, repeats: int) -> Likeness:
    dates = [
        date.period for date in (x.account.date, y.account.date) if date and date.period.end - date.period.start <= DAY
    ]
    return Likeness(
        min(documents, 0.6),
        _overlap(x.sentence, y.sentence),
        _overlap(x.participants, y.participants),
        _overlap(x.names, y.names),
        float(bool(x.names - y.sentence - y.names and y.names - x.sentence - x.names)),
        float(len(dates) == 2 and gap(*dates) < 0),
        1 - repeats**-0.5,
        min(x.account.salience, y.account.salience),
    )


def matched(documents: Sequence[Document], accounts: Sequence[Account], alone: frozenset[int] = frozenset()) -> Ints:
    """For each account, the first of those that tell the same event. What one document puts in order stays apart."""
    rows = [row for row in compared(documents, accounts) if row[0] not in alone and row[1] not in alone]
    pairs = np.array([row[:2] for row in rows], dtype=np.int64).reshape(-1, 2)
    odds: Floats = np.array([row[2] for row in rows]).reshape(-1, len(WEIGHTS)) @ WEIGHTS

    def compatible(a: int, b: int) -> bool:
        first, second = accounts[a], accounts[b]
        if first.date and second.date and clashes(first.date, second.date):
            if _words(first) & _SAID:
                return False
            return first.document != second.document and (
                gap(first.date.period, second.date.period) <= _SLIP or bool(_words(first) & _ONLY_ONCE)
            )
        return first.document != second.document or abs(first.position - second.position) < _APART

    return clusters_of(len(accounts), pairs, probability(odds), SAME, compatible)
