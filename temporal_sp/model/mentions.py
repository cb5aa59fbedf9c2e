"""Which of a document's mentions are one event: the scorer's word, weighed with what the mentions' own words say."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

import numpy as np

from temporal_sp.document.records import Document, Event, Link
from temporal_sp.document.values import Period
from temporal_sp.inference.clustering import clusters_of
from temporal_sp.reasoning.word_forms import content_words, family
from temporal_sp.runtime.arrays import Floats, Ints, probability

# What is added to the scorer's log-odds, by a logistic regression on dev documents: always, for one word, for each
# log-use of that word in the document, for a verb of saying, and for participants that are all alike.
_ALWAYS, _ONE_WORD, _COMMON_WORD, _SAYING, _PARTICIPANTS = -0.5, 0.95, -0.5, -0.55, 1.7
# The probability from which two mentions are one event, and that below which no words could lift a pair to it.
_SAME, _HOPELESS = 0.7, 0.05


def sameness(document: Document, pairs: Ints, scored: Floats) -> Floats:
    """The probability that each pair of nodes is one event. The events have their summaries."""
    events = {document.numbers[event.id]: event for event in document.events}
    word = {number: family(event.lemma or event.text) for number, event in events.items()}
    uses, rows = Counter(word.values()), np.flatnonzero(scored >= _HOPELESS)
    others = {n: set(content_words(events[n].summary)) - {word[n]} for n in np.unique(pairs[rows]).tolist()}
    added = [
        _ALWAYS
        + (word[a] == word[b]) * (_ONE_WORD + _COMMON_WORD * log(uses[word[a]]))
        + _SAYING * ("REPORTING" in (events[a].event_class, events[b].event_class))
        + _PARTICIPANTS * len(others[a] & others[b]) / sqrt(len(others[a]) * len(others[b]) or 1)
        for a, b in pairs[rows].tolist()
    ]
    same, chances = scored.copy(), scored[rows].clip(max=1 - 1e-9)
    same[rows] = probability(np.log(chances / (1 - chances)) + added)
    return same


def mention_clusters(
    document: Document, pairs: Ints, same: Floats, periods: Sequence[Period | None], links: Sequence[Link]
) -> Ints:
    """For each node, the first of its cluster. Dates, statuses and `links` that tell two mentions apart prevail."""
    apart = {
        frozenset(map(document.numbers.get, k.edge[:2])) for k in links if any(o.strict for o in k.relation.orders)
    }
    statuses = [node.status if isinstance(node, Event) else "" for node in document.nodes]

    def compatible(a: int, b: int) -> bool:
        first, second = periods[a], periods[b]
        clash = first and second and (first.end <= second.start or second.end <= first.start)
        return not clash and statuses[a] == statuses[b] and frozenset((a, b)) not in apart

    return clusters_of(len(periods), pairs, same, _SAME, compatible)
