"""The Python API, called wrongly: each mistake gives a TspError that names it."""

import inspect
import pickle
from dataclasses import replace

import numpy as np
import pytest

import temporal_sp as tsp

NAN = float("nan")


@pytest.fixture(scope="module")
def document(harbour):
    return tsp.read(harbour)


@pytest.fixture(scope="module")
def sparse():
    return tsp.load("sparse")


@pytest.mark.parametrize("name", [name for name in tsp.__all__ if inspect.isfunction(getattr(tsp, name))])
def test_every_function_names_a_first_argument_of_the_wrong_type(name, sparse, tmp_path):
    function = getattr(tsp, name)
    rest = {"agree": [[]], "ask": "ab", "decode": [[]], "evaluate": [[]], "write": [tmp_path / "a.json"]}
    rest |= {"codl": [sparse], "timeline": [sparse]}
    with pytest.raises(tsp.TspError, match=r"float|4\.5|pairs"):
        function(4.5, *rest.get(name, ()))
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vague_threshold": NAN}, "vague_threshold must be a number, not nan"),
        ({"vague_threshold": np.float32(NAN)}, "not nan"),
        ({"work_limit": NAN}, "work_limit must be a number, not nan"),
        ({"vague_threshold": "0.5"}, r"vague_threshold must be a number or None, not '0.5' \(str\)"),
        ({"ilp": "false"}, "ilp must be True or False"),
        ({"pairs": [1, 2]}, r"pairs must be a list \(each \(a string, a string\)\) or None"),
        ({"date_order": "ymdd"}, "ymdd"),
    ],
)
def test_a_wrong_option_is_named(sparse, document, options, message):
    with pytest.raises(tsp.TspError, match=message):
        sparse.predict(document, **options)


def test_values_that_serve_as_well_are_let_through(sparse, document):
    loose = sparse.predict(replace(document, events=list(document.events)), work_limit=1e5, ilp=1)
    assert loose.links == sparse.predict(document).links
    nowhere = tsp.Document("graph", "", (tsp.Event("a", 0, 0, "fell"), tsp.Event("b", 0, 0, "broke")))
    assert tsp.ask(replace(nowhere, links=(tsp.Link("a", "b", "BEFORE"),)), "fell", "broke").relation == "BEFORE"


def test_a_wrong_field_is_named_and_is_still_a_type_error(document, tmp_path):
    timexes = (replace(document.timexes[0], value=2024), *document.timexes[1:])
    with pytest.raises(tsp.TspError, match=r"document\.timexes\[0\]\.value must be a string, not 2024"):
        tsp.check(replace(document, timexes=timexes))
    with pytest.raises(TypeError, match=r"document\.dct must be a Timex or None"):
        tsp.write(replace(document, dct="2024-03-05"), tmp_path / "a.tml")
    with pytest.raises(tsp.TspError, match="is used twice"):
        tsp.check(replace(document, events=document.events * 2))


@pytest.mark.parametrize("edit", [lambda text: "New. " + text, lambda text: text[:5]])
def test_offsets_that_an_edit_has_spoilt_are_refused(sparse, document, tmp_path, edit):
    edited = replace(document, text=edit(document.text))
    uses = [lambda d, name=name: tsp.write(d, tmp_path / name) for name in ("a.tml", "a.json", "a.ann", "a.html")]
    for use in (*uses, sparse.predict, sparse.scores, tsp.learn, lambda d: tsp.timeline(d, sparse)):
        with pytest.raises(tsp.TspError, match="if the text was edited"):
            use(edited)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("confidence", [NAN, 1.5])
def test_a_confidence_that_could_not_be_read_back_is_not_written(document, tmp_path, confidence):
    with pytest.raises(tsp.TspError, match=f"confidence {confidence}"):
        tsp.write(replace(document, links=(replace(document.links[0], confidence=confidence),)), tmp_path / "a.json")


@pytest.mark.parametrize("header", ["", "<DOCID>old</DOCID>"])
def test_a_changed_id_is_written(tmp_path, header):
    (tmp_path / "in.tml").write_text(f"<TimeML>{header}<TEXT>It <SIGNAL sid='s1'>then</SIGNAL> fell.</TEXT></TimeML>")
    renamed = replace(tsp.read(tmp_path / "in.tml"), id="new")
    tsp.write(renamed, tmp_path / "out.tml")
    again = tsp.read(tmp_path / "out.tml")
    assert (again, again.reserved) == (renamed, renamed.reserved)


def test_nan_on_the_command_line_is_a_usage_error(run, harbour):
    for flag in ("--vague-threshold", "--time-limit"):
        assert "nan" in run("predict", harbour, "--model", "sparse", flag, "nan", status=2).stderr


def test_a_path_that_the_system_refuses_is_named():
    with pytest.raises(tsp.TspError, match=r"xxx\.txt.*too long"):
        tsp.read("x" * 300 + ".txt")
