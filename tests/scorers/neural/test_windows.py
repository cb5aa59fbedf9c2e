"""Windows and word vectors, which need no PyTorch."""

import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from temporal_sp.document.records import Document, Event, Timex
from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.runtime.errors import InputError, UnavailableError
from temporal_sp.scorers.neural.vectors import glove_vectors, spacy_vectors
from temporal_sp.scorers.neural.windows import windows_of


def two_letter_pieces(text, **_):
    """A piece's id is its offset, not counting the space that the first word is given like any other."""
    spans = [match.span() for match in re.finditer(r"\S\S?", text)]
    return {"input_ids": [start - 1 for start, _ in spans], "offset_mapping": spans}


def parsed_of(sentences):
    """Each sentence is a list of word lengths, and every word is an event."""
    texts = ["x" * length for sentence in sentences for length in sentence]
    text = " ".join(texts)
    starts, ends = map(list, zip(*(match.span() for match in re.finditer("x+", text)), strict=True))
    numbers = [number for number, sentence in enumerate(sentences) for _ in sentence]
    words = Words(*[texts] * 6, list(range(len(texts))), numbers, starts, ends)
    events = tuple(Event(f"e{n}", *span, texts[n]) for n, span in enumerate(zip(starts, ends, strict=True)))
    return Parsed(Document("d", text, events, dct=Timex("t0", 0, 0, "")), words)


@given(st.lists(st.lists(st.integers(1, 5), min_size=1, max_size=5), min_size=1, max_size=7), st.integers(2, 30))
def test_each_pair_is_read_from_the_most_central_window_that_holds_it(sentences, size):
    parsed = parsed_of(sentences)
    windows = windows_of(parsed, two_letter_pieces, size)
    assert windows.pieces[windows.places[:-1]].tolist() == parsed.words.starts
    assert np.diff(windows.bounds).max() <= size
    short = all(sum(-(-length // 2) for length in sentence) <= size // 2 for sentence in sentences)

    def offsets(*places):
        around = [(n, a, b) for n, (a, b) in enumerate(windows.bounds.tolist()) if a <= min(places) <= max(places) < b]
        return {n: abs(a + b - min(places) - max(places)) for n, a, b in around}

    pairs = np.array(list(combinations(range(len(windows.places)), 2)))
    for pair, homes in zip(pairs, windows.homes(pairs), strict=True):
        first, second = windows.places[pair]
        second = first if second < 0 else second
        shared = offsets(first, second)
        assert shared or not short or np.ptp(parsed.sentences[pair]) > 1
        assert bool(shared) == (homes[0] == homes[1])
        for home, choices in zip(homes, (shared or offsets(first), shared or offsets(second)), strict=True):
            assert choices[home] == min(choices.values())


def test_the_default_vectors_cover_words_that_training_never_saw(vocabulary):
    try:
        vectors = spacy_vectors()
    except UnavailableError as error:
        pytest.skip(str(error))
    assert np.mean([word in vectors.row_of for word in vocabulary]) > 0.97


def test_a_glove_file_may_have_a_header_capitals_and_words_with_spaces(tmp_path):
    (path := tmp_path / "v.txt").write_text("4 2\nThe 1 2\r\nthe 3 4\n. . . 5 6\n\nrain 7 8\n")
    vectors = glove_vectors(path, ())
    assert {word: vectors.table[row].tolist() for word, row in vectors.row_of.items()} == {
        "the": [1, 2],
        ". . .": [5, 6],
        "rain": [7, 8],
    }
    assert not vectors.table[0].any()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no word vectors"),
        (b"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        (b"a 1 nan\n", "line 1"),
        (b"just some prose\n", "line 1"),
        (b"word\n", "line 1"),
        (b"PK\x03\x04\xff\xfe", "not UTF-8"),
    ],
)
def test_a_bad_glove_file_is_named(tmp_path, content, message):
    (path := tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"v.txt.*{message}"):
        glove_vectors(path, ())
