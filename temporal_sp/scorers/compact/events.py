"""The compact scorer as an event finder, in TimeML's manner or in a timeline's."""

from dataclasses import replace

import numpy as np

from temporal_sp.document.records import Document, Event
from temporal_sp.inference.vague import softmax
from temporal_sp.language.event_features import Facts, free_tokens
from temporal_sp.language.event_status import lists_of_plans, status_of
from temporal_sp.language.events import EventTagger
from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.runtime.arrays import Bools
from temporal_sp.scorers.compact.heads import STATUS, TIMELINE, TIMEML
from temporal_sp.scorers.compact.scorer import CompactScorer

# In log-odds, chosen on dev documents. A timeline would rather hold a word too many, which its salience then hides.
_FOR_A_TIMELINE, _SURE_IN_ANY_GENRE = -2.5, 2.0
_NO_CANDIDATE = -4.0


def timeml_events(document: Document, words: Words, tagger: EventTagger, scorer: CompactScorer) -> tuple[Event, ...]:
    """Where the encoder and the tagger agree on the whole, and what any timeline would hold, which news lacks."""
    facts, free = Facts(words), free_tokens(document, words)
    outputs, tagged = scorer.encoding(document, words).words, np.full(len(words), _NO_CANDIDATE)
    tokens, tagged[tokens] = tagger.extent_scores(facts, free)
    # The tagger trusts spaCy, which takes "alarm rang" for a name. In small letters, the encoder alone decides.
    tagged[[pos == "PROPN" and text.islower() for pos, text in zip(words.pos, words.texts, strict=True)]] = 0
    chosen = (outputs[:, TIMEML] + tagged > 0) | (outputs[:, TIMELINE] > _SURE_IN_ANY_GENRE)
    return _events(chosen, document, words, tagger, scorer, facts, free)


def timeline_events(document: Document, words: Words, tagger: EventTagger, scorer: CompactScorer) -> tuple[Event, ...]:
    chosen = scorer.encoding(document, words).words[:, TIMELINE] > _FOR_A_TIMELINE
    return _events(chosen, document, words, tagger, scorer, Facts(words), free_tokens(document, words))


def _events(
    chosen: Bools,
    document: Document,
    words: Words,
    tagger: EventTagger,
    scorer: CompactScorer,
    facts: Facts,
    free: Bools,
) -> tuple[Event, ...]:
    tokens = [t for t in np.flatnonzero(chosen & free).tolist() if words.texts[t].replace("-", "").isalpha()]
    events = tagger.events_at(tokens, document, words, facts, free)
    return with_statuses(Parsed(replace(document, events=events), words), scorer)


def with_statuses(parsed: Parsed, scorer: CompactScorer) -> tuple[Event, ...]:
    """The document's events, each with a status if it had none."""
    document, words = parsed.document, parsed.words
    if all(event.status for event in document.events):
        return document.events
    tokens = parsed.main_tokens[[document.numbers[event.id] for event in document.events]]
    shares = softmax(scorer.encoding(document, words).words[tokens, STATUS])
    plans = lists_of_plans(document)
    return tuple(
        replace(event, status=event.status or status_of(words, token, chances, any(event.start in p for p in plans)))
        for event, token, chances in zip(document.events, tokens.tolist(), shares.tolist(), strict=True)
    )
