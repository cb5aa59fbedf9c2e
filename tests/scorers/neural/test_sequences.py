import numpy as np
import pytest

import temporal_sp as tsp
from temporal_sp.document.values import period
from temporal_sp.language.annotator import Annotator
from temporal_sp.scorers.neural.hints import Hints
from temporal_sp.scorers.neural.sequences import context, narrative_order, path, sequences_of, time_vector, with_flips


@pytest.fixture(scope="module")
def parsed():
    text = "The owner of the old mill said that the pump failed in 2019. The cellar flooded in May 2021."
    parsed = Annotator()(tsp.from_text(text, dct="2021-05-20"))
    assert [node.text for node in parsed.document.nodes[:-1]] == ["said", "failed", "2019", "flooded", "May 2021"]
    return parsed


SAID, FAILED, YEAR, FLOODED, MAY, CREATED = range(6)


def spelt(sequence):
    return " ".join(word or tag for word, tag in sequence)


@pytest.mark.parametrize(
    ("sequence_of", "node", "other", "expected"),
    [
        (path, YEAR, FAILED, "<T> 2019 in failed"),
        (path, FAILED, YEAR, "<E> failed"),
        (path, FAILED, FLOODED, "<E> failed said"),
        (path, FAILED, CREATED, "<E> failed said"),
        (path, CREATED, FAILED, "<T> now"),
        (context, SAID, FAILED, "owner of the old mill <E> said </E> that the pump"),
        (context, FAILED, SAID, "that the pump <E> failed </E> in 2019 ."),
        (context, MAY, CREATED, "the cellar flooded in <T> may 2021 </T> ."),
        (context, CREATED, MAY, "<T> now </T>"),
    ],
)
def test_paths_and_contexts(parsed, sequence_of, node, other, expected):
    assert spelt(sequence_of(parsed, node, other)) == expected


def test_pair_types_and_time_vectors(parsed):
    inputs = sequences_of(parsed, np.array([[SAID, FAILED], [YEAR, MAY], [MAY, CREATED]]))
    assert inputs.kinds.tolist() == [0, 1, 2]
    assert inputs.times.tolist() == [[-1, 0, 0], [1, -1, -1], [1, -1, 1]]
    assert time_vector(period("2021-05-20T10:00"), period("2021-05-20")) == (1, 0, 0)


def test_pairs_pass_in_narrative_order_each_with_its_flip():
    pairs = np.array([[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]])
    flippable = pairs[:, 1] != 3
    order = narrative_order(pairs, flippable)
    numbers, flips = with_flips(flippable[order])
    met = [pair[::-1] if flip else pair for pair, flip in zip(pairs[order][numbers].tolist(), flips, strict=True)]
    assert met == [[0, 3], [1, 3], [0, 1], [1, 0], [2, 3], [0, 2], [2, 0], [1, 2], [2, 1]]


def test_an_event_takes_the_value_of_the_timex_that_hangs_from_it(parsed):
    cues = Hints(parsed)
    dated, undated = cues.of_pairs(np.array([[FAILED, FLOODED], [SAID, FAILED]]))
    assert "EE values before" in dated
    assert {"EE values unknown", "path >ccomp"} <= set(undated)
    assert "E to creation before" in cues.of_nodes()[FAILED]
