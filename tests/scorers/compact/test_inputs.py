import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.graph.meanings import ALLEN
from temporal_sp.language.annotator import Annotator
from temporal_sp.scorers.candidates import candidate_pairs
from temporal_sp.scorers.compact.pieces import MARKS, Pieces
from temporal_sp.scorers.compact.surroundings import FACT_SIZES, Surroundings

STORY = "# The mill\n\nIt opened in 1921 and closed in 1958. Workers left.\n\n- 10:00: a fire broke out\n"


@pytest.fixture(scope="module")
def parsed():
    return Annotator()(tsp.from_text(STORY, "2024-03-07"))


def test_reversing_allens_relations_turns_the_order_of_their_starts():
    assert ALLEN[0] == (0, 1, 2, 3)
    assert [np.sign(c - a) for a, _, c, _ in ALLEN] == [np.sign(a - c) for a, _, c, _ in reversed(ALLEN)]


@given(
    st.lists(st.tuples(st.integers(1, 6), st.booleans(), st.booleans()), min_size=1, max_size=80), st.integers(8, 60)
)
def test_windows_hold_every_word_once_and_are_never_too_long(words, size):
    lengths, sentence, paragraph = np.array(words).T
    marks = np.arange(len(words))[:, None].repeat(7, axis=1)
    pieces = Pieces(
        np.arange(lengths.sum()),
        np.cumsum([0, *lengths]),
        marks,
        sentence.cumsum(),
        (sentence & paragraph).cumsum(),
        (-1, -2),
    )
    windows = list(pieces.windows(pieces.cuts(size)))
    assert all(2 < len(window.pieces) <= size + 2 for window in windows)
    assert np.concatenate([w.pieces[w.firsts] for w in windows]).tolist() == pieces.firsts[:-1].tolist()
    assert np.concatenate([w.marks[w.firsts, 0] for w in windows]).tolist() == list(range(len(words)))


def test_marks_and_facts_stay_within_their_tables(model, parsed):
    pieces = Pieces.of(parsed.document, parsed.words, model.scorer.vocabulary)
    assert pieces.marks.max() < MARKS
    assert pieces.paragraphs.tolist()[:4] == [1, 1, 2, 2]
    a, b = np.nonzero(~np.eye(len(parsed.document.nodes), dtype=bool))
    facts = Surroundings(parsed, pieces).facts(a, b, pieces.cuts()) - np.cumsum([0, *FACT_SIZES[:-1]])
    assert ((facts >= 0) & (facts < FACT_SIZES)).all()


def test_the_order_in_which_a_pair_is_asked_for_does_not_matter(model, parsed):
    pairs = candidate_pairs(parsed, model.profiles["timeline"])
    judgments = model.scorer.judgments(parsed)
    forward, back = judgments.compare(pairs), judgments.compare(pairs[:, ::-1])
    assert len(pairs) > 2
    assert forward.starts == pytest.approx(back.starts[:, [1, 0, 2]], abs=1e-5)
    assert forward.same == pytest.approx(back.same, abs=1e-5)


def test_the_timelines_pairs_grow_linearly_and_reach_across_the_document(model):
    def pairs(sentences):
        text = "Ann left. " * sentences
        events = tuple(tsp.Event(f"e{n}", 10 * n + 4, 10 * n + 8, "left") for n in range(sentences))
        return candidate_pairs(Annotator(find=False)(tsp.Document("d", text, events)), model.profiles["timeline"])

    few, many = pairs(400), pairs(1600)
    assert len(many) < 5 * len(few)
    assert [0, 1599] in many.tolist()
