import subprocess
import sys

import pytest
import spacy

from temporal_sp.language.pipeline import locate_pipeline
from temporal_sp.runtime.errors import InputError

TEXTS = ["The pump failed before the cellar flooded yesterday.", "", "Mia locked the shop,\n\nthen cycled home."]


@pytest.fixture(scope="module")
def host():
    nlp = spacy.load(locate_pipeline("en_core_web_sm"), exclude=["ner"])
    nlp.add_pipe("temporal_sp", config={"dct": "2024-03-05"})
    return nlp


def test_sets_events_times_and_links_from_the_hosts_parse(host, monkeypatch):
    monkeypatch.setattr("temporal_sp.language.annotator.parse", None)
    doc = host(TEXTS[0])
    assert (
        [span.text for span in doc.spans["events"]] == [event.text for event in doc._.events] == ["failed", "flooded"]
    )
    assert [(span.text, span.label_) for span in doc.spans["timexes"]] == [("yesterday", "DATE")]
    assert doc._.timexes[0].value == "2024-03-04"
    assert doc._.links[0].edge == ("ei1", "ei2", "BEFORE")
    assert doc._.temporal.text == doc.text


def test_each_doc_may_have_its_own_creation_time(host):
    doc = host.make_doc(TEXTS[0])
    doc._.dct = "1 January 2000"
    assert host(doc)._.timexes[0].value == "1999-12-31"


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_survives_several_processes(host):
    def results(docs):
        return [(doc._.temporal, [span.text for span in doc.spans["events"]]) for doc in docs]

    assert results(host.pipe(TEXTS, n_process=2, batch_size=1)) == results(map(host, TEXTS))


def test_needs_a_parse():
    nlp = spacy.blank("en")
    nlp.add_pipe("temporal_sp")
    with pytest.raises(InputError, match="needs tags"):
        nlp("It rained.")


def test_is_found_by_entry_point_with_no_import():
    code = "import spacy; print(type(spacy.blank('en').add_pipe('temporal_sp')).__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "TemporalComponent"
