from dataclasses import replace
from itertools import combinations

import numpy as np
from hypothesis import assume, given

from temporal_sp.graph.points import GIVEN
from temporal_sp.graph.relations import Relation
from temporal_sp.reasoning.timeline import next_steps as tables
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.edits import parsed_edits
from temporal_sp.reasoning.timeline.records import Timeline
from temporal_sp.reasoning.timeline.why import Why
from tests.reasoning.documents import document, edges_of, of_edges, worlds
from tests.reasoning.timeline.edited import before, edit, edits_file, spot
from tests.reasoning.timeline.stories import told
from tests.timelines import edge_lists, entailed, models


def links_between(story, first, second, steps=None):
    steps = steps or tables.next_steps(story, np.ones(len(story.nodes), dtype=bool))
    point, owners = 2 * first, []
    while point != 2 * second:
        run = steps.runs.get(point, [])
        edges = [edge for slot, edge in zip(run[::2], run[1::2], strict=True) if slot <= steps.slots[second]]
        if steps.groups[first] != steps.groups[second] or not edges or edges[-1] == tables.NO_STEP:
            return None
        point, owners = steps.graph.late[edges[-1]], [*owners, steps.graph.owner[edges[-1]]]
    return [story.links[owner] for owner in owners if owner != GIVEN]


def date_reasons(*stories, word, edits=()):
    edits = parsed_edits(edits_file(*edits), "edits")
    return reasons_in(build_timeline([(story.id, story) for story in stories], edits), word, edits)


def reasons_in(timeline, word, edits=()):
    why = Why(timeline, edits, range(len(timeline.entries)))
    number = next(n for n, entry in enumerate(timeline.entries) if entry.mentions[0].text == word)
    found = []
    for cell in why.date(number):
        while cell >= 0:
            reason, cell = why.chains.cells[cell]
            found.append((" ".join(reason[:3]).strip(), reason.basis))
    return found


@given(edge_lists())
def test_the_tables_hold_a_chain_exactly_where_the_order_of_starts_follows(edges):
    assume(models(4, edges))
    story = of_edges(edges)
    for a, b in combinations(range(4), 2):
        chain = links_between(story, a, b)
        assert (chain is None) == bool(models(4, [*edges, (b, a, Relation.STARTS_BEFORE)]))
        if chain:
            together = entailed(4, edges, (a, b, Relation.STARTS_WITH))
            assert entailed(4, edges_of(chain), (a, b, Relation.STARTS_WITH if together else Relation.STARTS_BEFORE))


def test_a_long_sure_chain_beats_a_guess_and_a_short_one_beats_that():
    links = "a BEFORE b 0.91, b BEFORE c 0.92, c BEFORE d 0.91, a BEFORE d 0.89, a BEFORE c 0.9"
    assert [link.confidence for link in links_between(document("a b c d", links), 0, 3)] == [0.9, 0.91]


def test_tables_reach_across_blocks_and_less_far_if_they_grow_too_large(monkeypatch):
    story = of_edges([(n, n + step, "BEFORE") for n in range(290) for step in (1, 2, 3, 5, 8)], 300)
    steps = tables.next_steps(story, everything := np.ones(300, dtype=bool))
    assert len(links_between(story, 1, 297, steps)) == 37
    monkeypatch.setattr(tables, "MAX_RUNS", 100)
    smaller = tables.next_steps(story, everything)
    assert (steps.reach, smaller.reach, len(links_between(story, 124, 132, smaller))) == (512, 8, 1)


def test_an_inferred_date_rests_on_the_dates_around_it_and_never_on_itself():
    story = told("a", "It [rose @2024-03-04].", "It [fell].", "It [sank].", "It [froze @2024-03-20].")
    assert date_reasons(story, word="sank") == [
        ("It fell starts earlier than It sank", "inferred"),
        ("It rose starts earlier than It fell", "inferred"),
        ("It rose is dated 4 March 2024", "stated"),
        ("It sank starts earlier than It froze", "inferred"),
        ("It froze is dated 20 March 2024", "stated"),
    ]


def test_a_date_from_a_link_to_a_time():
    story = document("flooded Monday", "flooded IS_INCLUDED Monday 0.95", Monday="2024-03-04")
    assert set(date_reasons(story, word="flooded")) == {
        ("flooded is during Monday", "inferred"),
        ("Monday is 4 March 2024", "stated"),
    }


@given(worlds())
def test_every_date_has_a_reason(world):
    timeline = build_timeline([("story", world[0])])
    for entry in timeline.entries:
        assert bool(reasons_in(timeline, entry.mentions[0].text)) == bool(entry.when_basis)


def test_guessed_corrected_overruled_and_counted_dates_say_so():
    story = told("a", "It [rose @2024-03-04].", "It [fell @2024-03-09].", "It [sank @2024-04?].", confidence=0)
    assert date_reasons(story, word="sank") == [
        ("It sank is dated April 2024, a guess from the story around it", "likely")
    ]
    corrected = [edit("date", spot(story, "sank"), value="2024-05-01T10:00+02:00")]
    assert date_reasons(story, word="sank", edits=corrected) == [("It sank is dated 1 May 2024, 08:00 UTC", "stated")]
    overruled = [
        edit("date", spot(story, "fell"), value="2024-03-09"),
        before(spot(story, "fell"), spot(story, "rose")),
    ]
    assert date_reasons(story, word="rose", edits=overruled)[-1] == ("It fell is dated 9 March 2024", "stated")
    offset = replace(story, events=(replace(story.events[0], when="", when_basis="", offset="a day before admission"),))
    assert date_reasons(offset, word="rose") == [("It rose is placed by “a day before admission”", "stated")]


def test_a_disputed_date_has_each_side():
    stories = (told(name, f"The Acme pump [failed @2024-03-0{day}].") for name, day in (("a", 4), ("b", 6)))
    assert [basis for _, basis in date_reasons(*stories, word="failed")] == ["stated", "stated", "likely"]


def test_a_timeline_that_was_saved_has_reasons_too():
    timeline = build_timeline([("a", told("a", "It [rose @2024-03-04].", "It [fell]."))])
    assert reasons_in(Timeline.from_json(timeline.to_json()), "fell") == reasons_in(timeline, "fell") != []
