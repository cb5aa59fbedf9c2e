import shutil
from pathlib import Path

import pytest

import temporal_sp as tsp
from temporal_sp.runtime.places import ASSETS


def test_learn_as_typed_uses_the_sample_and_says_so(run, harbour):
    result = run("learn", "--method", "ibt")
    assert "bundled sample" in result.stderr
    assert "--model model.tsp" in result.stdout
    assert "Model model.tsp" in run("predict", harbour, "--model", "model.tsp").stderr


@pytest.mark.parametrize("command", [["learn"], ["codl", "--unlabeled", "sample"]])
def test_a_model_is_not_replaced_by_accident(run, command):
    Path("m.tsp").write_text("mine")
    assert "--force" in run(*command, "-o", "m.tsp", status=2).stderr
    assert "not a writable folder" in run(*command, "-o", "m.tsp/x", status=2).stderr
    assert Path("m.tsp").read_text() == "mine"


def test_own_files_with_a_pair_list(run, harbour):
    Path("pairs.txt").write_text("harbour damaged closed 11 12 BEFORE\nharbour closed sank 12 13 AFTER\n")
    Path("m.tsp").touch()
    run("learn", "--train", harbour, "--pairs", "pairs.txt", "--without", "paths", "-o", "m.tsp", "--force")
    model = tsp.load("m.tsp")
    assert "paths" not in model.settings["groups"]
    assert model.predict(tsp.read(harbour)).scheme == "start-point"


def test_codl_as_typed_names_and_skips_a_bad_file(run):
    Path("dir").mkdir()
    assert "holds no documents" in run("codl", "--unlabeled", "dir/", status=2).stderr
    shutil.copy(next((ASSETS / "sample").glob("05*")), "dir")
    Path("dir/a.txt").write_text("The pump failed before the cellar flooded.")
    Path("dir/bad.tml").write_text("<TimeML>")
    result = run("codl", "--unlabeled", "dir/", status=1)
    assert "bad.tml:1: malformed XML" in result.stderr
    assert "No gain was found, so the model keeps its old weights" in result.stderr
    assert "--model codl.tsp" in result.stdout
    assert tsp.load("codl.tsp").settings["codl"]["documents"] == 2


@pytest.mark.parametrize("options", [["--recipe", "paper"], ["--gamma", 0.5]])
def test_codl_mixes_weights_when_asked(run, harbour, options):
    result = run("codl", "--unlabeled", harbour, "--model", "sparse", "--rounds", 1, *options)
    assert "Keeping round 1 (mixed), which changes only these profiles: dense, dense-labels\n" in result.stderr
    assert tsp.load("codl.tsp").settings["codl"]["teacher"] is None


def test_codl_from_a_training_corpus_reports_dev(run, harbour):
    result = run("codl", "--unlabeled", harbour, "--train", "sample", "--dev", "sample", "--rounds", "1")
    assert "round 0: the starting model; dev awareness" in result.stderr


def test_data(run):
    assert "tbdense" in run("data").stdout
    assert "sample:train: 12 documents" in run("data", "sample").stdout


def test_mistaken_places_and_splits_are_named(run):
    assert "models/model.tsp" in run("learn", "-o", "models/", status=2).stderr
    assert "also in dev; leave out" in run("learn", "--train", "sample:dev", "--dev", "sample:dev", status=1).stderr
