import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from temporal_sp.corpora.corpus import corpus
from temporal_sp.document.records import Document, Event, Link, Timex
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.entities import event_counts
from temporal_sp.graph.relations import Relation
from temporal_sp.language.events import SHIPPED_FILE, EventTagger, shipped_tagger
from temporal_sp.language.parsing import parse
from temporal_sp.runtime.errors import InputError

PUMP = "The pump failed before the cellar flooded."


def find(nlp, text, **fields):
    return shipped_tagger().find(Document("test", text, **fields), parse(text, nlp))


def describe(nlp, text, *events):
    return shipped_tagger().describe(Document("test", text, events), parse(text, nlp))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PUMP, "failed flooded"),
        ("Mia locked the shop, then cycled home.", "locked cycled"),
        ("The mill opened in 1921 and closed in 1958.", "opened closed"),
        ("The lease ended Sept. 14 and the tenants left.", "ended left"),
        ("We reopen next week.", "reopen"),
        ("Sales at B&Q fell in early 2018.", "fell"),
        ("She has been waiting and will not leave.", "waiting leave"),
        ("After the surrender, the victors sacked the palace.", "surrender sacked"),
        ("A fire destroyed the choir.", "fire destroyed"),
        ("He underwent appendectomy in 2009.", "underwent appendectomy"),
        ("Symptoms began two days before admission.", "began admission"),
        ("Discharged home on day 5.", "Discharged"),
        ("The generator tripped when the fuel line froze.", "tripped froze"),
        ("She co-founded a journal and was re-elected twice.", "co-founded re-elected"),
        ("The sell-off began at noon.", "sell-off began"),
        ("They found a pre-existing crack.", "found"),
        ("Check https://example.org/runbook.html and config.yaml for details.", "Check"),
        ("The red door of the old house.", ""),
        ("", ""),
        (" \r\n", ""),
        ("-", ""),
        ("火车八点到了。", ""),
    ],
)
def test_finds_exactly(nlp, text, expected):
    assert [event.text for event in find(nlp, text)] == expected.split()


def test_attributes(nlp):
    said, attend, wedding = find(nlp, "She said that she might not attend the wedding.")
    assert said == Event("ei1", 4, 8, "said", "e1", "REPORTING", "PAST", "NONE", "POS", "", "VERB")
    assert (attend.event_class, attend.polarity, attend.modality) == ("OCCURRENCE", "NEG", "might")
    assert (wedding.tense, wedding.pos) == ("NONE", "NOUN")


def test_offsets_slice_the_original_text(nlp):
    text = "Zoë 🙂 waved.\r\n\r\nThe   café\r\nclosed."
    assert [text[event.start : event.end] for event in find(nlp, text)] == ["waved", "closed"]


@pytest.mark.parametrize("span", [(9, 15), (4, 10), (14, 22), (11, 12)])
@pytest.mark.parametrize("field", ["timexes", "dct", "reserved"])
def test_keeps_clear_of_times_and_signals(nlp, field, span):
    timex = Timex("t1", *span, PUMP[slice(*span)])
    blocked = {"timexes": (timex,), "dct": timex, "reserved": (span,)}[field]
    assert [event.text for event in find(nlp, PUMP, **{field: blocked})] == ["flooded"]


def test_a_neighbouring_or_outside_time_blocks_nothing(nlp):
    found = find(nlp, "Stop, they said.", dct=Timex("t0", 0, 0, ""), reserved=((4, 11), (15, 16)))
    assert [event.text for event in found] == ["Stop", "said"]


def test_a_hyphenated_event_does_not_grow_into_a_reserved_span(nlp):
    assert all(event.start >= 6 for event in find(nlp, "She co-founded a journal.", reserved=((4, 6),)))


def test_ids_clash_with_nothing(nlp):
    found = find(
        nlp,
        PUMP,
        events=(Event("ei1", 4, 8, "pump", "e1"),),
        timexes=(Timex("e2", 0, 3, "The"),),
        dangling=((0, Link("ei2", "EI3", Relation.BEFORE)),),
        pairs=(("ei1", "ei4"),),
        markup=b'<SLINK eventInstanceID="ei5"/><MAKEINSTANCE eventID="e3"/>',
    )
    assert [(event.id, event.eid) for event in found] == [("ei6", "e4"), ("ei7", "e5")]


def test_describe_fills_only_what_is_empty(nlp):
    text = "She said it might rain."
    said, rain = Event("a", 4, 8, "said", tense="FUTURE"), Event("b", 18, 22, "rain", event_class="STATE")
    assert describe(nlp, text, rain, said) == (
        Event("b", 18, 22, "rain", "", "STATE", "NONE", "NONE", "POS", "might", "VERB"),
        Event("a", 4, 8, "said", "", "REPORTING", "FUTURE", "NONE", "POS", "", "VERB"),
    )
    assert describe(nlp, text, replace(rain, tense="NONE"))[0].modality == ""


def test_describe_reads_a_phrase_by_its_head_and_leaves_events_outside_the_text(nlp):
    outside = Event("b", 0, 0, "")
    phrase, same = describe(nlp, "She will set off.", Event("a", 4, 16, "will set off"), outside)
    assert (phrase.tense, same) == ("FUTURE", outside)
    assert describe(nlp, "", outside) == (outside,)


def test_classes(nlp):
    words = parse("She said he began to sing.", nlp)
    assert shipped_tagger().classes(words, [1, 3, 5]) == ["REPORTING", "ASPECTUAL", "OCCURRENCE"]
    assert shipped_tagger().classes(words, []) == []


def test_finds_the_events_of_the_sample(nlp):
    counts = [event_counts(gold, replace(gold, events=find(nlp, gold.text))) for gold in corpus("sample")]
    assert Counts.total(document["extent"] for document in counts).f1 > 95


def test_arrays_are_plain_and_give_the_same_tagger(nlp, tmp_path):
    np.savez(tmp_path / "tagger.npz", **shipped_tagger().arrays())
    with np.load(tmp_path / "tagger.npz", allow_pickle=False) as arrays:
        copy = EventTagger.from_arrays(dict(arrays))
    assert copy.find(Document("test", PUMP), parse(PUMP, nlp)) == find(nlp, PUMP)
    assert SHIPPED_FILE.stat().st_size < 2_000_000


def test_another_feature_version_is_refused():
    with pytest.raises(InputError, match="version 0"):
        EventTagger.from_arrays(shipped_tagger().arrays() | {"feature_version": np.array(0)})


@pytest.mark.parametrize("name", shipped_tagger().arrays())
def test_damaged_arrays_are_refused(name):
    arrays = shipped_tagger().arrays()
    for damaged in (arrays | {name: np.zeros((2, 2))}, {key: arrays[key] for key in arrays if key != name}):
        with pytest.raises(InputError, match=name):
            EventTagger.from_arrays(damaged)


def test_keys_out_of_range_are_refused():
    arrays = shipped_tagger().arrays()
    with pytest.raises(InputError, match="extent_keys"):
        EventTagger.from_arrays(arrays | {"extent_keys": arrays["extent_keys"] + 2**30})


def test_prediction_needs_no_scikit_learn():
    code = "import sys, temporal_sp.language.events as e; e.shipped_tagger(); print('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
