import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.edits import parsed_edits
from temporal_sp.reasoning.timeline.selection import Selection, selected
from temporal_sp.runtime.errors import ContradictionError, InputError
from tests.reasoning.documents import document
from tests.reasoning.timeline.edited import before, edit, edits_file, spot
from tests.reasoning.timeline.stories import told
from tests.timelines import HOLDS, edge_lists, models

REPORT = told(
    "report",
    "The Acme pump [failed @2024-03-04 =x] in the cellar.",
    "The pump [broke =x] with a bang.",
    "The cellar [flooded].",
    "The night guard [left 0.05].",
    "The insurer [paid @2024-04-02] the claim.",
)
LETTER = told("letter", "The Acme pump [failed @2024-03-04] in the cellar.", "Water [entered] the basement.")
FAILED, BROKE, FLOODED, LEFT, PAID = (spot(REPORT, word) for word in ("failed", "broke", "flooded", "left", "paid"))
FAILED_TOO, ENTERED = spot(LETTER, "failed"), spot(LETTER, "entered")


def made(*edits, documents=(REPORT, LETTER), selection=Selection(all=True)):  # noqa: B008
    named = [(f"{each.id}.txt", each) for each in documents]
    return selected(build_timeline(named, parsed_edits(edits_file(*edits), "edits.json")), selection)


def entry(timeline, place):
    def has(mention):
        return mention.document == place["document"] and mention.start < place["end"] and place["start"] < mention.end

    return next((each for each in timeline.entries if any(map(has, each.mentions))), None)


def row(timeline, place):
    return timeline.numbers[entry(timeline, place).id]


def test_without_edits_the_three_mentions_of_the_failure_are_one():
    timeline = made()
    assert row(timeline, FAILED) == row(timeline, BROKE) == row(timeline, FAILED_TOO) == 0
    assert row(timeline, FLOODED) < row(timeline, LEFT) < row(timeline, PAID)


@pytest.mark.parametrize("relation", ["BEFORE", "starts_before", "IBEFORE", "INCLUDES"])
def test_an_order_overrules_the_model(relation):
    timeline = made(edit("order", LEFT, FLOODED, relation=relation))
    assert row(timeline, LEFT) < row(timeline, FLOODED)
    assert tsp.ask(timeline, entry(timeline, LEFT), entry(timeline, FLOODED)).proof[0].sources == ("an edit",)
    assert not timeline.conflicts


def test_an_order_overrules_a_stated_date_and_is_itself_stated():
    timeline = made(edit("order", FAILED, PAID, relation="AFTER"), documents=[REPORT])
    assert row(timeline, PAID) < row(timeline, FAILED)
    assert [entry(timeline, place).when_basis for place in (FAILED, PAID)].count("stated") == 1
    assert made(before(LEFT, FLOODED), documents=[REPORT]).entries[2].order_basis == "stated"


def test_a_date_moves_its_row_and_the_rest_is_solved_around_it():
    timeline = made(edit("date", LEFT, value="2024-03-04 18:30"))
    assert (entry(timeline, LEFT).when, entry(timeline, LEFT).when_basis) == ("2024-03-04T18:30", "stated")
    assert (entry(timeline, FLOODED).when, entry(timeline, FLOODED).when_basis) == ("2024-03-04", "inferred")
    assert row(moved := made(edit("date", PAID, value=2023)), PAID) == 0
    assert entry(moved, FAILED).when_basis == "stated"


def test_a_date_settles_a_conflict():
    other = told("letter", "The Acme pump [failed @2024-03-06] in the cellar.")
    assert made(documents=[REPORT, other]).conflicts
    timeline = made(edit("date", FAILED, value="2024-03-06"), documents=[REPORT, other])
    assert (timeline.conflicts, entry(timeline, FAILED_TOO).when_text) == ((), "6 March 2024")


def test_merge_reword_and_drop():
    timeline = made(
        edit("merge", FLOODED, ENTERED), edit("reword", ENTERED, value=" It\nflooded "), edit("drop", BROKE)
    )
    assert entry(timeline, FLOODED) is entry(timeline, ENTERED)
    assert [each.summary for each in timeline.entries] == [
        "It flooded",
        "The night guard left",
        "The insurer paid the claim",
    ]


def test_an_edit_of_a_dropped_event_does_nothing():
    assert made(edit("drop", LEFT), before(LEFT, FAILED), edit("date", LEFT, value="1999")) == made(edit("drop", LEFT))


@pytest.mark.parametrize(("parted", "rest"), [(BROKE, [FAILED, FAILED_TOO]), (FAILED_TOO, [FAILED, BROKE])])
def test_a_split_of_one_parts_that_mention_from_its_row(parted, rest):
    timeline = made(edit("split", parted))
    assert len(entry(timeline, parted).mentions) == 1
    assert entry(timeline, rest[0]) is entry(timeline, rest[1])


def test_a_split_of_several_parts_no_more_than_it_must():
    assert made(edit("split", PAID, BROKE)).entries[0].mentions == made().entries[0].mentions
    timeline = made(edit("split", FAILED_TOO, FAILED))
    assert entry(timeline, FAILED) is entry(timeline, BROKE) is not entry(timeline, FAILED_TOO)
    timeline = made(edit("split", FAILED, BROKE, FAILED_TOO))
    assert len({row(timeline, place) for place in (FAILED, BROKE, FAILED_TOO)}) == 3


def test_a_mention_can_be_moved_to_another_row():
    timeline = made(edit("split", BROKE), edit("merge", BROKE, FLOODED))
    assert entry(timeline, BROKE) is entry(timeline, FLOODED) is not entry(timeline, FAILED)


@pytest.mark.parametrize(
    "edits",
    [
        [before(BROKE, FAILED)],
        [before(BROKE, LEFT), before(LEFT, FAILED)],
        [edit("date", BROKE, value="2020"), edit("date", FAILED, value="2021")],
        [edit("date", BROKE, value="2020"), edit("date", PAID, value="2021"), before(PAID, FAILED)],
        [edit("merge", BROKE, LEFT), edit("merge", FAILED, PAID), before(LEFT, PAID)],
    ],
)
def test_what_the_model_merged_gives_way(edits):
    timeline = made(*edits)
    assert row(timeline, BROKE) < row(timeline, FAILED)


def test_a_corrected_event_is_not_hidden_as_minor():
    assert not entry(made(selection=Selection()), LEFT)
    assert entry(made(edit("reword", LEFT, value="He left"), selection=Selection()), LEFT).summary == "He left"


EVERY_KIND = [
    before(LEFT, FLOODED),
    edit("date", PAID, value="2024-05"),
    edit("merge", FLOODED, ENTERED),
    edit("split", BROKE),
    edit("reword", LEFT, value="He left"),
    edit("drop", FAILED),
]
ADDED = told("aardvark", "The cellar [flooded @2024-03-01].", "The night guard [left @2024-03-09].")
WIDER = tuple(replace(e, start=e.start - 2, text=REPORT.text[e.start - 2 : e.end]) for e in REPORT.events)


@pytest.mark.parametrize(
    "documents",
    [
        pytest.param([REPORT, LETTER, ADDED], id="a document is added"),
        pytest.param([replace(REPORT, events=(), links=()), LETTER], id="the model finds no events"),
        pytest.param([replace(REPORT, events=WIDER), LETTER], id="it marks other spans"),
        pytest.param(
            [replace(REPORT, events=tuple(replace(e, cluster="", position=None) for e in REPORT.events)), LETTER],
            id="it has no profile timeline",
        ),
        pytest.param(
            [replace(REPORT, links=tuple(replace(k, source=k.target, target=k.source) for k in REPORT.links)), LETTER],
            id="it has the opposite order",
        ),
    ],
)
def test_edits_outlive_changes(documents, caplog):
    timeline = made(*EVERY_KIND, documents=documents)
    assert row(timeline, LEFT) < row(timeline, FLOODED) == row(timeline, ENTERED)
    assert (entry(timeline, PAID).when, entry(timeline, LEFT).summary) == ("2024-05", "He left")
    assert (entry(timeline, FAILED), len(entry(timeline, BROKE).mentions)) == (None, 1)
    assert "skipped" not in caplog.text


def test_edits_follow_a_document_that_a_namesake_renames():
    def summaries(place, *named):
        edits = parsed_edits(edits_file(edit("reword", place, value="He left")), "edits")
        return [each.summary for each in build_timeline(named, edits).entries]

    assert "He left" in summaries(LEFT, ("report.txt", REPORT), ("report.md", replace(LETTER, id="report")))
    assert "He left" in summaries(LEFT | {"document": "report.txt"}, ("report.txt", REPORT))


@pytest.mark.parametrize(
    "gone",
    [{"document": "lost"}, {"text": "went"}, {"start": 0}, {"start": len(REPORT.text) - 2, "end": 999, "text": ". "}],
)
def test_an_edit_whose_words_are_gone_is_skipped_with_a_warning(gone, caplog):
    timeline = made(before(LEFT | gone, FAILED), edit("drop", PAID))
    assert timeline == made(edit("drop", PAID))
    assert [message.partition(":")[0] for message in caplog.messages] == ["edit 1 (order) is skipped"]


@pytest.mark.parametrize(
    ("edits", "numbers"),
    [
        ([before(LEFT, PAID), edit("drop", BROKE), before(PAID, FLOODED), before(FLOODED, LEFT)], [1, 3, 4]),
        ([before(LEFT, LEFT)], [1]),
        ([edit("date", LEFT, value="2020"), edit("date", LEFT, value="2021")], [1, 2]),
        ([edit("date", LEFT, value="2021"), edit("date", PAID, value="2020"), before(LEFT, PAID)], [1, 2, 3]),
        ([edit("merge", LEFT, PAID), before(LEFT, FLOODED), before(FLOODED, PAID)], [1, 2, 3]),
        ([edit("merge", LEFT, PAID), edit("merge", PAID, ENTERED), edit("split", LEFT, ENTERED)], [1, 2, 3]),
    ],
)
def test_edits_that_contradict_each_other_are_refused_with_their_cycle(edits, numbers):
    with pytest.raises(ContradictionError, match="cannot all be true") as refusal:
        made(*edits)
    assert sorted(int(line.split()[1].rstrip(":")) for line in str(refusal.value).splitlines()[1:]) == numbers


def test_two_words_of_one_event_cannot_be_told_apart():
    whole = replace(REPORT, events=(replace(REPORT.events[0], start=0, text=REPORT.text[: FAILED["end"]]),), links=())
    with pytest.raises(ContradictionError, match="the words of one event"):
        made(before(spot(REPORT, "pump"), FAILED), documents=[whole])


@given(
    edge_lists(relations=[r for r in Relation if r.orders], max_size=4),
    st.lists(st.sampled_from("xyz"), min_size=4, max_size=4),
)
def test_orders_are_refused_only_if_no_time_line_has_them_and_else_they_hold(edges, clusters):
    words = ["rose", "fell", "sank", "froze"]
    story = told("story", *(f"It [{word} ={cluster}]." for word, cluster in zip(words, clusters, strict=True)))
    places = [spot(story, word) for word in words]
    edits = [edit("order", places[a], places[b], relation=str(relation)) for a, b, relation in edges]
    if not models(4, edges):
        with pytest.raises(ContradictionError):
            made(*edits, documents=[story])
        return
    timeline = made(*edits, documents=[story])
    for a, b, relation in edges:
        if any(HOLDS[relation](0, end, 1, other) for end in (0.5, 1, 2, 3) for other in (2, 3)):
            assert row(timeline, places[a]) < row(timeline, places[b])


def test_a_document_with_its_own_links_can_be_edited():
    story = document("rose fell", "rose BEFORE fell")
    timeline = made(before(spot(story, "fell"), spot(story, "rose")), documents=[story])
    assert [each.mentions[0].text for each in timeline.entries] == ["fell", "rose"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([], "not an edits file"),
        ({"format": "temporal_sp.timeline", "edits": []}, "not an edits file"),
        ({"version": 2, "edits": []}, "version 1, not 2"),
        (edits_file("drop"), "edit 1: expected"),
        (edits_file({"kind": "drop"}), "edit 1 lacks the key 'events'"),
        (edits_file(edit("move", LEFT)), "no kind of edit"),
        (edits_file(edit("merge", LEFT)), "at least 2 events"),
        (edits_file(edit("drop", "v3")), "an event is"),
        (edits_file(edit("drop", LEFT | {"start": -5})), "no span"),
        (edits_file(edit("drop", LEFT | {"end": float("inf")})), "no span"),
        (edits_file(edit("order", LEFT, PAID, relation="VAGUE")), "not an order"),
        (edits_file(edit("date", LEFT, value="2024-02-30")), "not a date"),
        (edits_file(edit("reword", LEFT, value=None)), "must be text"),
        (edits_file(edit("reword", LEFT, value=" ")), "is empty"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(value, cause):
    with pytest.raises(InputError, match=f"^edits.json: .*{cause}"):
        parsed_edits(value, "edits.json")


def test_the_command_leaves_both_files_alone_when_it_refuses(run):
    tsp.write(REPORT, "report.json")
    text = json.dumps(edits_file(before(LEFT, PAID), before(PAID, LEFT)), indent=1)
    Path("edits.json").write_bytes(saved := text.replace("\n", "\r\n").encode("utf-8-sig"))
    Path("case.html").write_text("the last page")
    said = run(
        "timeline", "report.json", "--model", "sparse", "--edits", "edits.json", "-o", "case.html", status=1
    ).stderr
    assert f"edit 1: “left” (report, at {LEFT['start']}) is before “paid”" in said
    assert "edit 2: “paid”" in said
    assert (Path("edits.json").read_bytes(), Path("case.html").read_text()) == (saved, "the last page")
