from dataclasses import replace

import numpy as np
import pytest

from temporal_sp.corpora.corpus import corpus
from temporal_sp.document.records import Document
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.entities import event_counts
from temporal_sp.language.events import EventTagger
from temporal_sp.language.parsing import Parsed, parse
from temporal_sp.runtime.errors import InputError
from temporal_sp.training.tagger import train_tagger


@pytest.fixture(scope="module")
def train(nlp):
    return [Parsed(document, parse(document.text, nlp)) for document in corpus("sample:train")]


@pytest.fixture(scope="module")
def dev(nlp):
    return [Parsed(document, parse(document.text, nlp)) for document in corpus("sample:dev")]


def edited(documents, change):
    """The documents with `change` applied to each event; None removes it."""
    return [
        Parsed(replace(parsed.document, events=tuple(filter(None, map(change, parsed.document.events)))), parsed.words)
        for parsed in documents
    ]


def found(tagger, documents):
    return [event for parsed in documents for event in tagger.find(parsed.document, parsed.words)]


def same(first, second):
    return all(np.array_equal(array, second.arrays()[name]) for name, array in first.arrays().items())


def test_twelve_documents_are_enough(train, dev):
    tagger = EventTagger.from_arrays(train_tagger(train).arrays())
    counts = [event_counts(gold.document, replace(gold.document, events=found(tagger, [gold]))) for gold in dev]
    assert Counts.total(document["extent"] for document in counts).f1 > 90
    assert Counts.total(document["class"] for document in counts).f1 > 80


def test_it_learns_the_users_conventions(train, dev):
    verbs_only = edited(train, lambda event: event.pos == "VERB" and replace(event, event_class="ACTION"))
    events = found(EventTagger.from_arrays(train_tagger(verbs_only).arrays()), dev)
    assert {(event.pos, event.event_class) for event in events} == {("VERB", "ACTION")}


def test_events_need_no_class(train, dev):
    tagger = train_tagger(edited(train, lambda event: replace(event, event_class="")))
    assert {event.event_class for event in found(tagger, dev)} == {"OCCURRENCE"}


def test_a_seed_gives_the_same_tagger_and_untagged_documents_teach_nothing(train, dev, nlp):
    untagged = [*edited(dev, lambda event: None), Parsed(Document("empty", ""), parse("", nlp))]
    assert same(train_tagger(train, seed=3), train_tagger(train + untagged, seed=3))


def test_silver_counts_for_less(train):
    renamed = edited(train, lambda event: replace(event, event_class="STATE"))
    assert {event.event_class for event in found(train_tagger(renamed, silver=train), train)} == {"STATE"}
    assert not same(train_tagger(renamed, silver=train), train_tagger(renamed))


def test_no_events_is_a_clear_error(train):
    for documents in ([], edited(train, lambda event: None)):
        with pytest.raises(InputError, match="add EVENT tags"):
            train_tagger(documents)
