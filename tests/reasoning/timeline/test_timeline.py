import json
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.document.structure import Block
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.quotes import Quotes
from temporal_sp.reasoning.timeline.records import Timeline
from temporal_sp.reasoning.timeline.selection import Selection, selected
from temporal_sp.reasoning.word_forms import family
from tests.reasoning.timeline.stories import told

REPORT = told(
    "report",
    "The Ashby pump [failed @2024-03-04] in the night.",
    "The cellar of the Ashby mill [flooded].",
    "The insurer [rejected @2024-03-09 0.9] the Ashby claim.",
    "The Ashby mill will [appeal planned].",
)
LETTER = told("letter", "The Ashby pump [failed].", "An engineer [inspected @2024-03-06 0.1] the Ashby pump.")


def timeline(*documents, zone=None, **selection):
    whole = build_timeline([(f"{document.id}.txt", document) for document in documents], zone=zone)
    return selected(whole, Selection(**selection))


def words(line):
    return [entry.mentions[0].text for entry in line.entries]


def test_one_event_has_one_row_with_the_date_that_any_source_gives():
    line = timeline(REPORT, LETTER, all=True)
    first = line.entries[0]
    assert [mention.document for mention in first.mentions] == ["report", "letter"]
    assert (first.when, first.when_text, first.when_basis) == ("2024-03-04", "4 March 2024", "stated")
    assert first.mentions[0].quote == "The Ashby pump failed in the night."
    assert words(line) == ["failed", "flooded", "inspected", "rejected", "appeal"]
    assert [entry.order_basis for entry in line.entries] == [None, "inferred", "likely", "stated", "likely"]
    assert not line.conflicts


def test_an_undated_row_says_what_is_known():
    flooded = timeline(REPORT).entries[1]
    assert (flooded.when, flooded.when_text, flooded.when_basis) == (
        "2024-03",
        "between 4 March 2024 and 9 March 2024",
        "inferred",
    )
    assert (flooded.bounds.earliest_start, flooded.bounds.latest_start) == ("2024-03-04", "2024-03-09")


def test_an_unsure_link_gives_no_bounds():
    entries = timeline(told("d", "It [rained @2024-03-04].", "It [flooded].", confidence=0.7)).entries
    assert (entries[1].when_text, entries[1].when_basis, entries[1].order_basis) == ("", None, "likely")


def test_an_offset_is_told_in_the_texts_words():
    document = told("d", "He [fell].", "He was [admitted].")
    fell = replace(document.events[0], offset="two weeks before admission")
    assert (
        timeline(replace(document, events=(fell, document.events[1]))).entries[0].when_text
        == "two weeks before admission"
    )


def test_mentions_in_one_document_share_a_row():
    line = timeline(told("d", "The pump [failed =a].", "The cellar [flooded].", "Ann saw the [failure =a]."))
    assert [[mention.text for mention in entry.mentions] for entry in line.entries] == [
        ["failed", "failure"],
        ["flooded"],
    ]


@pytest.mark.parametrize("later", ["2021-03-04", "2019-11-20"])
def test_two_floods_on_different_occasions_stay_two(later):
    line = timeline(*(told(day, f"The Ashby cellar [flooded @{day}].") for day in ("2019-03-04", later)))
    assert (len(line.entries), line.conflicts) == (2, ())


def test_the_same_word_with_other_participants_is_another_event():
    first = told("a", "The Ashby pump [failed @2024-03-04].")
    second = told("b", "Peace talks in Geneva [failed @2024-03-04].")
    assert len(timeline(first, second).entries) == 2


def test_a_date_in_dispute_is_a_conflict_and_pins_nothing():
    line = timeline(REPORT, told("letter", "The Ashby pump [failed @2024-03-06]."))
    [conflict], entry = line.conflicts, line.entries[0]
    assert (conflict.kind, conflict.entries) == ("date", (entry.id,))
    assert "“The Ashby pump failed in the night.”" in conflict.text
    assert "letter.txt (“The Ashby pump failed.”)" in conflict.text
    assert (entry.when_text, entry.when_basis) == ("4 March 2024 or 6 March 2024", "likely")
    assert entry.bounds.earliest_start is None


def test_what_is_said_on_two_days_is_no_conflict():
    line = timeline(
        *(told(day, f"Inspector Gaskin [said @2013-09-{day}] the climber slipped.") for day in ("15", "16"))
    )
    assert (len(line.entries), line.conflicts) == (2, ())


def test_a_finer_date_is_no_dispute():
    line = timeline(REPORT, told("letter", "The Ashby pump [failed @2024-03]."))
    assert (line.entries[0].when, len(line.entries[0].mentions), line.conflicts) == ("2024-03-04", 2, ())


def test_a_denial_is_a_conflict():
    line = timeline(told("a", "The fire alarm [rang]."), told("b", "The fire alarm did not [ring denied]."))
    assert [(conflict.kind, len(conflict.mentions)) for conflict in line.conflicts] == [("denial", 2)]
    assert len(line.entries) == 1


def test_a_denial_for_a_time_is_no_conflict():
    line = timeline(
        told("a", "The old pump was [serviced]."), told("b", "The old pump was not [serviced denied] since.")
    )
    assert ([len(entry.mentions) for entry in line.entries], line.conflicts) == ([1], ())


def test_an_event_that_another_row_tells_is_minor():
    document = told("a", "The crew came under musket [fire 0.5].")
    came = replace(document.events[0], id="x", cluster="x", start=9, end=13, text="came", salience=0.4)
    document = replace(document, events=(came, replace(document.events[0], summary="Musket fire")))
    assert [(e.mentions[0].text, e.salience) for e in tsp.timeline(document).entries] == [("came", 0.5)]
    assert len(tsp.timeline(document, all=True).entries) == 2


def test_the_order_overrules_a_likely_date():
    line = timeline(told("a", "It [failed @2024-03-04].", "We [left @2024-03-01?].", confidence=0.7))
    assert [entry.when for entry in line.entries] == ["2024-03-04", None]
    line = timeline(told("a", "It [failed @2024-03-04?].", "We [left @2024-03-01].", confidence=0.7))
    assert [entry.when for entry in line.entries] == [None, "2024-03-01"]


def test_opposite_orders_are_a_conflict_and_the_surer_stands():
    sentences = "The fire alarm [rang].", "The night guard [left] the depot."
    line = timeline(told("a", *sentences, confidence=0.9), told("b", *reversed(sentences), confidence=0.99))
    assert words(line) == ["left", "rang"]
    assert [(c.kind, {m.document for m in c.mentions}) for c in line.conflicts] == [("order", {"a", "b"})]
    assert tsp.check(line.document).consistent


def test_the_models_guesses_at_far_events_are_no_conflict():
    aside = "It [rained 0.1] " + "hard and " * 20 + "long."
    first = told("a", "The fire alarm [rang].", aside, "The night guard [left] the depot.")
    second = told("b", "The night guard [left] the depot.", "The fire alarm [rang].")
    far = replace(first, links=(tsp.Link("e0", "e2", "STARTS_BEFORE", 0.95),))
    line = timeline(far, second)
    assert (sorted(words(line)), line.conflicts) == (["left", "rang"], ())


def test_what_one_of_many_retellings_adds_is_minor():
    sources = [told(name, "The Ashby pump [failed] in the night.") for name in "abcdefgh"]
    sources += [told("i", "The Ashby pump [failed] in the night.", "It [rained 0.4].")]
    assert [entry.summary for entry in tsp.timeline(sources).entries] == ["The Ashby pump failed in the night"]
    assert len(tsp.timeline(sources[-3:]).entries) == 2


def test_times_in_two_zones_are_ordered_as_instants_and_shown_in_one():
    sent, deleted = (
        told("a", "Priya [sent @2023-06-12T09:15+10:00] it."),
        told("b", "Tom [deleted @2023-06-12T07:30+01:00] a log."),
    )
    line = timeline(deleted, sent, zone="Europe/London")
    assert [(entry.when, entry.when_text) for entry in line.entries] == [
        ("2023-06-11T23:15Z", "12 June 2023, 00:15 UTC+01"),
        ("2023-06-12T06:30Z", "12 June 2023, 07:30 UTC+01"),
    ]


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ({}, ["failed", "flooded", "rejected"]),
        ({"key": 1}, ["rejected"]),
        ({"about": ("cellars", "the insurer")}, ["flooded", "rejected"]),
        ({"since": "2024-03-05"}, ["flooded", "rejected"]),
        ({"until": "2024-03-03"}, []),
        ({"since": "2024-03-06", "until": "2024-03-06", "all": True}, ["flooded", "inspected"]),
    ],
)
def test_selection(selection, expected):
    line = timeline(REPORT, LETTER, **selection)
    assert (words(line), line.left_out) == (expected, 5 - len(expected))


def test_an_order_that_runs_through_hidden_rows_can_still_be_proved():
    line = timeline(told("d", "It [rained].", "It [dripped 0.1].", "It [flooded]."))
    saved = Timeline.from_json(json.loads(json.dumps(line.to_json())))
    assert saved == line
    answer = tsp.ask(saved, "rain", "the flood")
    assert answer.relation == "STARTS_BEFORE"
    assert "through events that are not shown" in str(answer)


def test_a_question_across_documents_is_proved_with_quotations():
    line = timeline(REPORT, LETTER, all=True)
    answer = tsp.ask(line, "the pump's failure", "inspection")
    assert (answer.relation, answer.likely) == ("STARTS_BEFORE", None)
    assert "letter.txt: “An engineer inspected the Ashby pump.”" in str(answer)
    unsure = tsp.ask(line, "inspect", "flood")
    assert (unsure.relation, unsure.likely.relation) == ("VAGUE", "STARTS_AFTER")
    with pytest.raises(tsp.TspError, match="could be any of these"):
        tsp.ask(line, "Ashby", "flood")


SENTENCES = [
    "The fire alarm [rang{}].",
    "The night guard [left{}] the depot.",
    "The depot roof [fell{}].",
    "Police [came{}].",
]


@given(
    st.lists(
        st.tuples(st.permutations(SENTENCES), st.sets(st.integers(0, 3)), st.integers(1, 9)), min_size=2, max_size=3
    )
)
def test_any_sources_give_one_consistent_order_whatever_the_order_of_the_files(sources):
    documents = [
        told(f"d{number}", *(s.format(f" @2024-03-{day + n:02}" if n in dated else "") for n, s in enumerate(order)))
        for number, (order, dated, day) in enumerate(sources)
    ]
    line = timeline(*documents, all=True)
    assert all(timeline(*other, all=True) == line for other in permutations(documents))
    report = tsp.check(line.document)
    assert report.consistent
    assert not report.warnings
    assert all(line.numbers[link.source] < line.numbers[link.target] for link in line.document.links)
    stated = [entry.when for entry in line.entries if entry.when_basis == "stated"]
    assert stated == sorted(stated)


def test_a_document_with_its_own_links_needs_no_model(harbour):
    line = timeline(tsp.read(harbour), all=True)
    assert len(line.entries) == 5
    assert (
        line.numbers[tsp.ask(line, "damaged", "closed").source]
        < line.numbers[tsp.ask(line, "damaged", "closed").target]
    )


def test_documents_that_share_an_id_go_by_their_files():
    line = build_timeline([("x/a.txt", told("a", "It [rained].")), ("y/a.txt", told("a", "Ann [left]."))])
    assert [document.id for document in line.documents] == ["x/a.txt", "y/a.txt"]


def test_a_quotation_is_its_sentence_without_markup_and_knows_its_page():
    text = "# Notes\n\nDr. Lee [wrote](http://x.org/a) on Sept. 14 that it **failed**. We left.\n- We came back"
    document = tsp.from_text(text)
    quotes = Quotes(
        replace(document, blocks=(*document.blocks, Block("page", 0, 70, 1), Block("page", 70, len(text), 2)))
    )
    assert (
        quotes.sentence(text.index("failed"), text.index("failed") + 6) == "Dr. Lee wrote on Sept. 14 that it failed."
    )
    assert quotes.sentence(text.index("came"), text.index("came") + 4) == "We came back"
    assert (quotes.page(3), quotes.page(text.index("came"))) == (1, 2)


@pytest.mark.parametrize(
    "forms",
    [
        "fail failed fails failing failure",
        "admit admitted admission",
        "die died death dies",
        "ring rang rings",
        "stop stopped",
        "arrive arrival arrived",
        "operate operation operated",
        "marry married marriage",
        "pay paid payments",
        "carry carried",
    ],
)
def test_the_forms_of_a_word_are_one_family(forms):
    assert len(set(map(family, forms.split()))) == 1


def test_other_words_are_other_families():
    assert len(set(map(family, "fail fall file fill pay pass pause start state stop step".split()))) == 11
