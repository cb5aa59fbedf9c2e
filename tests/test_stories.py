import pytest

from experiments.stories import FOLDER, stories, story
from temporal_sp.graph.closure import Closure
from temporal_sp.runtime.errors import ContradictionError, InputError

TEXT = """07 2020-05-06
Ana [said/R] the oven [broke] on [Monday=2020-05-04].
She [hopes/IS] to [bake].
She [said/R] so at [noon=2020-05-06T12:00].
"""


def labels(document):
    return {(link.source, link.target): link.relation for link in document.links}


def test_marks_become_events_and_times():
    document = story("everyday", TEXT)
    assert document.id == "story-everyday-07"
    assert document.text == "Ana said the oven broke on Monday. She hopes to bake. She said so at noon."
    assert [event.event_class for event in document.events[:3]] == ["REPORTING", "OCCURRENCE", "I_STATE"]
    assert [(timex.type, timex.value) for timex in document.timexes] == [
        ("DATE", "2020-05-04"),
        ("TIME", "2020-05-06T12:00"),
    ]


def test_labels_follow_from_chains_and_values():
    found = labels(story("everyday", TEXT + ": broke in Monday; said,said#2 in DCT in hopes"))
    assert found["ei1", "ei2"] == "AFTER"
    assert found["ei1", "ei3"] == "IS_INCLUDED"
    assert found["ei3", "ei5"] == "INCLUDES"
    assert found["ei2", "t0"] == "BEFORE"
    assert found["ei4", "t0"] == "VAGUE"


def test_pairs_reach_one_sentence_ahead_and_the_creation_time():
    document = story("everyday", TEXT)
    assert document.pairs == tuple(labels(document))
    assert len(document.pairs) == 3 + 1 + 1 + 3 * 2 + 2 * 2 + 7
    assert ("ei1", "ei5") not in document.pairs


@pytest.mark.parametrize("chains", ["said < broke < said", "broke in Monday; DCT < broke", "noon < Monday"])
def test_a_contradiction_names_the_story(chains):
    with pytest.raises(ContradictionError, match="story-everyday-07"):
        story("everyday", f"{TEXT}: {chains}")


@pytest.mark.parametrize(
    "line", [": said < flew", ": said#3 < broke", ": said <", ": said before broke", "It [fell/Q].", "It [fell."]
)
def test_a_slip_names_the_story(line):
    with pytest.raises(InputError, match="story-everyday-07"):
        story("everyday", TEXT + line)


def test_the_example_of_the_readme_loads():
    example = (FOLDER / "README.md").read_text(encoding="utf-8").split("\n\n    # ")[1].split("\n\n")[0]
    document = story("everyday", "\n".join(line.strip() for line in example.splitlines()))
    assert document.timexes[1].mod == "START"
    assert labels(document)["ei2", "ei5"] == "BEFORE"


def test_every_story_is_well_formed():
    documents = stories()
    assert len({document.id for document in documents}) == len(documents) >= 100
    for document in documents:
        assert all(document.text[node.start : node.end] == node.text for node in document.events + document.timexes)
        closure = Closure()
        assert document.edges
        assert all(closure.add(*edge) for edge in document.edges), document.id
