from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from temporal_sp.document.records import Document, Event, Timex
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.entities import align, event_counts, timex_counts
from temporal_sp.runtime.errors import InputError

TEXT = "The mill shut on Friday morning and opened two weeks later."


def tag(kind, identifier, phrase, text=TEXT, **attributes):
    start = text.index(phrase)
    return kind(identifier, start, start + len(phrase), phrase, **attributes)


GOLD = Document(
    "mill",
    TEXT,
    events=(
        tag(Event, "ei1", "shut", event_class="OCCURRENCE", tense="PAST", polarity="POS"),
        tag(Event, "ei2", "shut", event_class="OCCURRENCE", tense="PRESENT", polarity="POS"),
        tag(Event, "ei3", "opened", event_class="OCCURRENCE", tense="PAST", polarity="POS"),
    ),
    timexes=(
        tag(Timex, "t1", "Friday morning", type="TIME", value="2024-03-01TMO"),
        tag(Timex, "t2", "two weeks later", value="2024-03-15"),
    ),
    dct=Timex("t0", 0, 0, "", value="2024-04-01"),
)


def test_a_gold_timex_matches_only_one_of_the_pieces_it_was_split_into():
    timexes = (
        tag(Timex, "t1", "Friday", value="2024-03-01"),
        tag(Timex, "t2", "morning", type="TIME", value="2024-03-01TMO"),
        tag(Timex, "t3", "two weeks later", value="2024-03-15"),
    )
    assert timex_counts(GOLD, replace(GOLD, timexes=timexes)) == {
        "relaxed": Counts(2, 3, 2, 2),
        "strict": Counts(1, 3, 1, 2),
        "value": Counts(1, 3, 1, 2),
        "type": Counts(1, 3, 1, 2),
    }


def test_events_count_by_tag_with_the_first_instance():
    events = (tag(Event, "ei7", "mill"), tag(Event, "ei8", "shut", event_class="STATE", tense="PAST", polarity="POS"))
    counts = event_counts(GOLD, replace(GOLD, events=events))
    assert counts["extent"] == counts["tense"] == counts["polarity"] == counts["aspect"] == Counts(1, 2, 1, 2)
    assert counts["class"] == Counts(0, 2, 0, 2)


@pytest.mark.parametrize(
    "text",
    [TEXT, "\r\n\r\n" + TEXT.replace(" and ", "\r\n  and\x0c"), "Friday: mill\n\n" + TEXT, TEXT + "\n\nEnds"],
)
def test_alignment_holds_across_white_space_and_extra_sections(text):
    other = Document(
        "mill",
        text,
        events=tuple(tag(Event, f"ei{number}", "shut", text) for number in (4, 5, 6)),
        timexes=(tag(Timex, "t1", "two weeks", text), tag(Timex, "t2", "opened", text)),
        dct=Timex("t9", 0, 0, ""),
    )
    expected = {"ei4": "ei1", "ei5": "ei2", "t1": "t2", "t9": "t0"}
    assert align(GOLD, other) == expected
    assert align(other, GOLD) == {value: key for key, value in expected.items()}


def test_entities_outside_the_text_are_aligned_by_id_and_not_counted():
    document = replace(GOLD, timexes=(Timex("t5", 0, 0, ""),))
    assert align(document, document)["t5"] == "t5"
    assert timex_counts(document, document)["relaxed"] == Counts()


@pytest.mark.parametrize("text", ["", "The mill", TEXT.replace("Friday", "Monday")])
@pytest.mark.parametrize("function", [align, timex_counts, event_counts])
def test_another_text_is_refused(function, text):
    with pytest.raises(InputError, match="mill: the gold and system texts differ"):
        function(GOLD, Document("mill", text))


@st.composite
def spans(draw):
    return [span for span in pairwise(sorted(draw(st.sets(st.integers(0, 12))))) if draw(st.booleans())]


def largest_matching(gold, system):
    if not gold:
        return 0
    (start, end), *rest = gold
    overlapping = [span for span in system if span[0] < end and start < span[1]]
    with_first = (1 + largest_matching(rest, [s for s in system if s != span]) for span in overlapping)
    return max([largest_matching(rest, system), *with_first])


@given(spans(), spans())
def test_the_matching_is_as_large_as_any(gold, system):
    documents = (
        Document("d", "x" * 12, timexes=tuple(Timex(f"t{start}", start, end, "") for start, end in side))
        for side in (gold, system)
    )
    counts = timex_counts(*documents)
    assert counts["relaxed"].gold_matched == largest_matching(gold, system)
    assert counts["strict"].gold_matched == len(set(gold) & set(system))
