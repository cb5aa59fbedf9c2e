"""What `decode` takes besides arrays: any ids, fixed links and data frames."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import temporal_sp as tsp
from temporal_sp.graph.schemes import INTERVAL
from temporal_sp.runtime.errors import ContradictionError, InputError
from tests.inference.test_decoder import FOUR, brute_force, noisy, small_problems
from tests.timelines import models

PAIRS = [("a", "b"), ("b", "c"), ("a", "c")]
COLUMNS = {"before": [0.9, 0.8, 0.4], "after": [0.1, 0.2, 0.6]}


class Frame:
    """As much of a data frame as pandas and Polars have in common."""

    def __init__(self, columns):
        self._data, self.columns = columns, list(columns)

    def __getitem__(self, name):
        return self._data[name]


@pytest.fixture(params=["plain", "pandas"])
def frame(request):
    return Frame if request.param == "plain" else pytest.importorskip("pandas").DataFrame


@pytest.mark.parametrize("name", [str, float, lambda n: ("doc", n), lambda n: [n, str(n), frozenset([n])][n % 3]])
def test_any_hashable_ids(name):
    pairs, scores = noisy(8, 3, 1)
    named = tsp.decode(((name(i), name(j)) for i, j in pairs.tolist()), scores)
    assert named.labels.tolist() == tsp.decode(pairs, scores).labels.tolist()
    assert named.relations == tuple(INTERVAL.labels[n] for n in named.labels)


def test_columns_go_by_name(frame):
    table = frame(
        {"After ": COLUMNS["after"], "target": "b c c".split(), "BEFORE": COLUMNS["before"], "source": [*"aba"]}
    )
    result = tsp.decode(table, table)
    assert (result.relations, result.objective) == (("BEFORE",) * 3, pytest.approx(2.1))


def test_a_label_with_no_column_is_ruled_out_and_start_points_have_short_names(frame):
    scores = frame({name: np.log(COLUMNS[name]) for name in ("after", "before")})
    assert tsp.decode(PAIRS, scores, scheme="start-point").relations == ("STARTS_BEFORE",) * 3


def test_other_columns_are_passed_over_once_every_label_has_one(frame):
    scores = frame({"note": ["x"], **{label.lower(): [float(label == "INCLUDES")] for label in INTERVAL.labels[::-1]}})
    assert tsp.decode(PAIRS[:1], scores).relations == ("INCLUDES",)


@pytest.mark.parametrize("names", [range(6), "before after includes included equal vague".split()])
def test_columns_that_are_not_all_labels_go_by_place(frame, names, caplog):
    assert tsp.decode(PAIRS[:1], frame(dict(zip(names, np.eye(6)[:, [3]], strict=True)))).labels.tolist() == [3]
    assert ("'included'" in caplog.text) == ("included" in names)


@pytest.mark.parametrize(
    ("pairs", "scores", "fixed", "message"),
    [
        (PAIRS, Frame({"after": [0] * 3, "befor": [1] * 3}), None, "'befor' of scores is no label"),
        (PAIRS, Frame(dict.fromkeys("after before i ii s v".split(), [0] * 3)), None, "'i' of scores is no label"),
        (PAIRS, COLUMNS | {"BEFORE": [0] * 3}, None, "two columns"),
        (PAIRS, {"before": [1]}, None, "shape"),
        (PAIRS, {"before": [*"xyz"]}, None, "numbers"),
        (Frame({"x": [1], "y": [2], "z": [3]}), COLUMNS, None, "source, target"),
        (["ab", "bc", "ac"], COLUMNS, None, "row 0"),
        ([([1], [2])], COLUMNS, None, "hashable"),
        ([(1, np.nan)], COLUMNS, None, "lacks"),
        (PAIRS, COLUMNS, [("a", "b", "SOON")], "no label"),
        (PAIRS, COLUMNS, [("a", "a", "BEFORE")], "itself"),
        (PAIRS, COLUMNS, ("a", "b", "BEFORE"), "row 0 of fixed"),
    ],
)
def test_bad_tables(pairs, scores, fixed, message):
    with pytest.raises(InputError, match=message):
        tsp.decode(pairs, scores, fixed=fixed)


@pytest.mark.parametrize(
    "fixed",
    [
        [("c", "a", "before")],
        {("a", "c"): 1},
        [tsp.Link("a", "c", tsp.Relation.AFTER)],
        Frame({"relation": ["AFTER"], "source": ["a"], "target": ["c"]}),
        [("c", "z", "BEFORE"), ("z", "a", "BEFORE")],
    ],
)
def test_fixed_links_hold(fixed):
    result = tsp.decode(PAIRS, COLUMNS, fixed=fixed)
    assert (result.relations, result.objective) == (("BEFORE", "AFTER", "AFTER"), pytest.approx(1.7))


def test_a_pair_fixed_as_vague_takes_no_part():
    assert tsp.decode(PAIRS, COLUMNS, fixed={("a", "c"): "vague"}).relations == ("BEFORE", "BEFORE", "VAGUE")


@pytest.mark.parametrize("last", [("c", "a", "BEFORE"), ("c", "b", "VAGUE")])
def test_fixed_links_that_clash_are_named(last):
    with pytest.raises(ContradictionError, match=r"fixed link between . and c"):
        tsp.decode(PAIRS, COLUMNS, fixed=[("a", "b", "BEFORE"), ("b", "c", "BEFORE"), last])


@given(small_problems(), st.dictionaries(st.sampled_from(FOUR), st.integers(0, 4), min_size=1, max_size=2))
def test_fixed_links_agree_with_brute_force(problem, fixed):
    pairs, scores = problem
    rows = dict.fromkeys(fixed, np.zeros(6)) | dict(zip(pairs, scores, strict=True))
    rows |= {pair: np.where(np.arange(6) == label, rows[pair], -np.inf) for pair, label in fixed.items()}
    result = tsp.decode(pairs, scores, fixed=fixed)
    assert result.objective == pytest.approx(brute_force(list(rows), np.array(list(rows.values()))))
    labelled = [*zip(pairs, result.labels, strict=True), *fixed.items()]
    assert models(4, [(*pair, INTERVAL.labels[label]) for pair, label in labelled])
