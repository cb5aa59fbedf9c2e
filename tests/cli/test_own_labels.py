"""Every command under a user's scheme, whose labels nest and lack converses."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import temporal_sp as tsp

# HOLDS and SAME nest in MEETS-WITH, and only those two are their own converses.
LABELS = """[labels]
EARLIER = "x.end < y.start"
HOLDS = "x.start <= y.start, y.end <= x.end"
MEETS-WITH = "x.start < y.end, y.start < x.end"
SAME = "x.start = y.start, x.end = y.end"
"""
NAMES = {"BEFORE": "EARLIER", "AFTER": "EARLIER_INV", "INCLUDES": "HOLDS", "IS_INCLUDED": "HOLDS_INV"}


@pytest.fixture
def scheme(run):
    """Also writes `train` and `test`, from the sample. Events that overlap get the loose label."""
    Path("own.toml").write_text(LABELS)
    scheme = tsp.Scheme.load("own.toml")
    for number, story in enumerate(tsp.corpus("sample:train")[:7]):
        events, links = {event.id for event in story.events}, []
        for link in filter(lambda link: link.relation.orders, story.links):
            name = NAMES.get(link.relation, "SAME")
            loose = name.startswith("HOLDS") and {link.source, link.target} <= events
            links.append(replace(link, relation=scheme["MEETS-WITH" if loose else name]))
        folder = "train" if number < 5 else "test"
        tsp.write(replace(story, links=tuple(links), scheme=scheme), f"{folder}/{story.id}.tml")
    return scheme


def f1(run, gold, *options):
    run("predict", gold, "--scheme", "own.toml", "--links", "relabel", "-o", f"{gold}-out", *options)
    result = run("evaluate", gold, f"{gold}-out", "--scheme", "own.toml", "--metric", "f1", "--json")
    return json.loads(result.stdout)["f1"]


@pytest.mark.parametrize("how", [("--method", "ap"), ("--method", "ibt"), ("--from", "sparse")])
def test_learn_predict_evaluate_check_and_ask(run, scheme, how):
    run("learn", *how, "--train", "train", "--scheme", "own.toml", "--epochs", 6)
    assert f1(run, "train", "--model", "model.tsp") > 90
    assert f1(run, "test", "--model", "model.tsp") > 55
    used = {link.relation for story in tsp.corpus("train-out", scheme=scheme) for link in story.links}
    assert used == {"EARLIER", "HOLDS", "MEETS-WITH", "SAME"}

    Path("note.txt").write_text("The pump failed on Monday. The cellar flooded on Tuesday, and we left.")
    run("predict", "note.txt", "--dct", "2024-03-07", "--model", "model.tsp", "-o", "note.json")
    assert tsp.read("note.json").scheme == scheme
    assert "no contradiction" in run("check", "note.json", "test-out").stdout
    for given in (["note.json"], ["note.txt", "--dct", "2024-03-07", "--model", "model.tsp"]):
        assert json.loads(run("ask", *given, "Monday", "Tuesday", "--json").stdout)["relation"] == "EARLIER"


def test_kept_links_stay_as_they_are(run, scheme):
    run("learn", "--train", "train", "--scheme", "own.toml", "--epochs", 2)
    run("predict", "test", "--scheme", "own.toml", "--model", "model.tsp", "--links", "keep", "-o", "kept")
    for old, new in zip(tsp.corpus("test", scheme=scheme), tsp.corpus("kept", scheme=scheme), strict=True):
        assert set(old.links) < set(new.links)
        assert tsp.check(new)


def test_codl(run, scheme):
    options = ["--unlabeled", "sample:dev", "--scheme", "own.toml", "--rounds", 1]
    assert "round 1:" in run("codl", "--train", "train", "--dev", "test", *options).stderr
    run("codl", "--model", "codl.tsp", *options, "-o", "again.tsp")
    assert f1(run, "test", "--model", "again.tsp") > 55
    refused = run("codl", "--model", "sparse", *options, "-o", "other.tsp", status=2)
    assert "tsp learn --from" in refused.stderr
