from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.document.records import pair_array
from temporal_sp.inference.profile import Profile
from temporal_sp.language.annotator import Annotator
from temporal_sp.runtime.errors import InputError
from temporal_sp.scorers.candidates import MAX_NODE_GAP, candidate_pairs, nearby_pairs
from temporal_sp.scorers.sparse.extraction import Extractor
from temporal_sp.scorers.sparse.matrix import Index, vocabulary_of
from temporal_sp.scorers.sparse.templates import GROUPS


@pytest.fixture(scope="module")
def parsed(harbour):
    return Annotator()(tsp.read(harbour))


def names(parsed, a, b, groups=GROUPS):
    return Extractor.of_groups(groups).names(parsed, pair_array(parsed.document, [(a, b)])[0])


@pytest.mark.parametrize("window", [0, 1, 2])
def test_nearby_pairs_by_brute_force(parsed, window):
    sentences = [0, 0, 1, 1, 2, 2, 2, None]
    expected = [[i, j] for i, j in combinations(range(8), 2) if j == 7 or sentences[j] - sentences[i] <= window]
    assert nearby_pairs(parsed, window).tolist() == expected


def test_a_text_with_no_sentence_breaks_has_linearly_many_pairs():
    parsed = Annotator()(tsp.from_text(", ".join(f"in {year}" for year in range(1800, 1950))))
    pairs = nearby_pairs(parsed, 10**6)
    assert np.diff(pairs).max() == MAX_NODE_GAP


def test_a_profile_picks_pair_types_and_a_list_overrides_it(parsed):
    profile = Profile("head", window=0, pair_types=("event-timex",))
    assert candidate_pairs(parsed, profile).tolist() == [[0, 1], [4, 6], [5, 6]]
    listed = replace(parsed, document=replace(parsed.document, pairs=(("t0", "ei11"), ("ei11", "t0"), ("t1", "t1"))))
    assert candidate_pairs(listed, profile).tolist() == [[0, 7]]


def test_features_say_what_a_reader_would(parsed):
    assert {"word_path=^ advcl/after", "cue=stated AFTER", "a.tense=PAST & b.tense=PAST"} <= set(
        names(parsed, "ei12", "ei13")
    )
    assert "a.anchor=own & a.dated=AFTER" in names(parsed, "ei15", "t0")
    assert "dates=BEFORE & anchors=own own" in names(parsed, "ei11", "ei15")


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("Before the guests arrived, she cleaned the hall.", "stated AFTER"),
        ("He resigned prior to the election.", "stated BEFORE"),
        ("She signed the form. Then she left.", "stated BEFORE"),
        ("He returned the car. He had damaged it.", "tense AFTER"),
    ],
)
def test_cues(text, cue):
    assert f"cue={cue}" in names(Annotator()(tsp.from_text(text)), "ei1", "ei2", ["cues"])


def test_the_event_comes_first_in_an_event_timex_pair(parsed):
    pairs = pair_array(parsed.document, [("ei11", "t1"), ("t1", "ei12"), ("ei11", "ei12")])
    assert Extractor.of_groups().extract(parsed, pairs).flipped.tolist() == [False, False, True]
    assert "a.word=closed" in names(parsed, "t1", "ei12")


def test_keys_are_equal_just_where_features_are(parsed):
    extractor, pairs = Extractor.of_groups(), nearby_pairs(parsed, 2)
    features = extractor.extract(parsed, pairs)
    both = {
        (int(key), (kind, name))
        for kind, block in enumerate(features.blocks)
        for row, keys in zip(block.rows, block.keys, strict=True)
        for key, name in zip(keys, extractor.names(parsed, pairs[row]), strict=True)
    }
    assert len(both) == len({key for key, _ in both}) == len({name for _, name in both})
    vocabulary = vocabulary_of([features], 3)
    matrix = features.matrix(Index(vocabulary)).toarray()
    weights = np.random.default_rng(0).normal(size=(len(vocabulary) + 1, 3))
    weights[-1] = 0
    assert features.product(Index(vocabulary), weights) == pytest.approx(matrix @ weights[:-1], abs=1e-4)
    for block in features.blocks:
        for row, keys in zip(block.rows, block.keys, strict=True):
            assert (matrix[row] == np.isin(vocabulary, keys)).all()


KEYS = st.lists(st.integers(0, 2**32 - 1) | st.integers(0, 9), min_size=1)


@given(KEYS, KEYS)
def test_the_index_agrees_with_a_plain_search(known, others):
    vocabulary, wanted = sorted(set(known)), known + others
    expected = [vocabulary.index(key) if key in vocabulary else len(vocabulary) for key in wanted]
    assert Index(np.array(vocabulary, dtype=np.uint32)).rows(np.array(wanted, dtype=np.uint32)).tolist() == expected


def test_groups_switch_off(parsed):
    assert not any("path" in name for name in names(parsed, "ei12", "ei13", set(GROUPS) - {"paths"}))
    with pytest.raises(InputError, match="choose from position"):
        Extractor.of_groups(["wordnet"])
