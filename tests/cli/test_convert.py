import json
import shutil
from pathlib import Path

import pytest

import temporal_sp as tsp

TOOLS = ("brat", "anafora", "xmi", "label-studio")


@pytest.mark.parametrize("tool", TOOLS)
def test_platinum_goes_there_and_back(run, data, tool):
    there = run("convert", "te3:test", "--to", tool, "-o", "there")
    back = run("convert", "there", "--to", "tml", "-o", "back")
    assert "warning" not in there.stderr + back.stderr
    assert json.loads(run("evaluate", "te3:test", "back", "--json").stdout)["f1"] == 100


@pytest.mark.parametrize("tool", [*TOOLS, "maven"])
def test_the_format_can_be_named_and_the_bytes_repeat(run, tool):
    for folder in ("one", "two"):
        run("convert", "sample:dev", "--to", tool, "-o", folder)
    one, two = ([path.read_bytes() for path in sorted(Path(f).rglob("*")) if path.is_file()] for f in ("one", "two"))
    assert one == two
    run("convert", "one", "--from", tool, "--to", "json", "-o", "all.json")
    assert [len(d.events) for d in tsp.corpus("all.json")] == [len(d.events) for d in tsp.corpus("sample:dev")]


def test_losses_are_counted(run, harbour):
    shutil.copy(harbour, "a.tml")
    report = run("convert", "a.tml", "--to", "maven", "-o", "a.jsonl").stderr
    assert all(line in report for line in ("1  SLINKs", "1  creation times", "2  times' value"))
    assert "spans of events and times" in run("convert", "a.tml", "--to", "pairs", "-o", "a.tsv").stderr


def test_a_configuration_of_the_users_stays(run, harbour):
    run("convert", harbour, "--to", "brat", "-o", "out")
    Path("out/annotation.conf").write_text("[entities]\n")
    assert "annotation.conf is your own" in run("convert", harbour, "--to", "brat", "-o", "out").stderr
    assert Path("out/annotation.conf").read_text() == "[entities]\n"


def test_no_text_is_overwritten(run, harbour):
    Path("a.txt").write_text("mine")
    assert "would be changed" in run("convert", harbour, "--to", "brat", "-o", "a.ann", status=1).stderr
    assert (Path("a.txt").read_text(), Path("a.ann").exists()) == ("mine", False)
    run("convert", harbour, "--to", "brat", "-o", "b.ann")
    assert "would overwrite an input" in run("convert", "b.ann", "--to", "json", "-o", "b.txt", status=2).stderr


def test_a_text_named_with_its_annotations_is_no_second_document(run, harbour):
    run("convert", harbour, "--to", "brat", "-o", "a.ann")
    assert "1 document with 4 links" in run("check", "a.ann", "a.txt").stdout


def test_predict_reads_a_folders_texts_unless_asked_for_its_annotations(run, harbour):
    run("convert", harbour, "--to", "brat", "-o", "brat")
    raw, given = (json.loads(run("predict", "brat", "-f", "json", *more).stdout) for more in ((), ("--include", "ann")))
    assert "passed over 1 file: 1 .ann" in run("predict", "brat", "-o", "out").stderr
    assert len(given["text"]) < len(raw["text"])


def test_a_bad_file_costs_only_itself(run, harbour):
    Path("in").mkdir()
    shutil.copy(harbour, "in")
    Path("in/bad.xmi").write_text("<a/>")
    assert "bad.xmi: not UIMA XMI" in run("convert", "in", "--to", "brat", "-o", "out", status=1).stderr
    assert Path("out/harbour.ann").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--to", "xmi", "-o", "all.xmi"), "cannot share one xmi file"),
        (("--to", "json", "-o", "-"), "standard output"),
        (("--to", "json", "--from", "pairs", "-o", "out"), "--pairs"),
    ],
)
def test_what_cannot_be_done_is_refused_at_once(run, arguments, cause):
    assert cause in run("convert", "sample", *arguments, status=2).stderr
    assert not list(Path().iterdir())
