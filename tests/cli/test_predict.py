import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import temporal_sp as tsp
from temporal_sp.cli.main import COMMANDS

STORY = "The pump failed before the cellar flooded yesterday."


def write(name, text=STORY):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_help_imports_nothing_heavy(command):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "temporal_sp", *command, "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "Usage: tsp" in result.stdout
    assert "click" in loaded
    assert not loaded & {"spacy", "sklearn", "highspy", "pulp", "torch"}


def test_timeml_goes_to_standard_output_and_the_rest_to_standard_error(run, harbour):
    result = run("predict", harbour)
    assert result.stdout.startswith("<?xml")
    assert result.stdout.count("<TLINK") == result.stdout.count("<CONFIDENCE") > 4
    assert result.stderr == "Model default, profile dense\n"


@pytest.mark.parametrize("stdin", [STORY, json.dumps({"text": STORY}), f"<TimeML><TEXT>{STORY}</TEXT></TimeML>"])
def test_standard_input(run, stdin):
    document = json.loads(run("predict", "-", "--dct", "5 March 2024", "--format", "json", stdin=stdin).stdout)
    assert ([event["text"] for event in document["events"]], document["timexes"][0]["value"]) == (
        ["failed", "flooded"],
        "2024-03-04",
    )


def test_a_folder_keeps_its_shape(run):
    write("in/2024-03-05.v1.txt")
    write("in/sub/b.jsonl", json.dumps({"id": "x", "text": STORY, "dct": "2001-01-01"}))
    run("predict", "in", "-o", "out", "--dct-from", "filename")
    assert listing("out") == ["2024-03-05.v1.tml", "sub/b/x.tml"]
    assert [d.timexes[0].value for d in tsp.corpus("out")] == ["2024-03-04", "2000-12-31"]


def test_several_documents_share_a_stream_only_in_formats_that_join(run):
    write("in/a.txt")
    write("in/b.txt")
    assert [json.loads(line)["id"] for line in run("predict", "in").stdout.splitlines()] == ["a", "b"]
    assert {row["document"] for row in csv.DictReader(io.StringIO(run("predict", "in", "-f", "csv").stdout))} == {
        "a",
        "b",
    }
    run("predict", "in", "-o", "all.jsonl")
    assert len(tsp.corpus("all.jsonl")) == 2
    assert "-o DIR" in run("predict", "in", "--format", "tml", status=2).stderr


@pytest.mark.parametrize(
    ("name", "start"), [("o.json", "{"), ("o.dot", "digraph"), ("o.html", "<!"), ("o.txt", "harbour")]
)
def test_the_suffix_picks_the_format(run, harbour, name, start):
    run("predict", harbour, "-o", name)
    assert Path(name).read_text().startswith(start)


def test_a_bad_file_is_named_and_the_rest_go_on(run):
    write("in/a.txt")
    write("in/b.txt", "It is due on 31 February.")
    write("in/c.tml", "<TimeML>\n<TEXT>")
    Path("in/d.txt").write_bytes("café".encode("cp1252"))
    Path("in/e.txt").symlink_to("nowhere")
    write("in/f -é 'x'.txt")
    messages = run("predict", "in", "-o", "out", "--dct", "2024-03-05", status=1).stderr
    assert listing("out") == ["a.tml", "b.tml", "f -é 'x'.tml"]
    assert "31" not in tsp.read("out/b.tml").timexes[0].value
    for expected in (
        "c.tml:2: malformed XML",
        "d.txt: not UTF-8",
        "e.txt: cannot be read",
        "6 documents: 3 written, 3 failed",
    ):
        assert expected in messages


def test_a_failure_leaves_the_old_output(run):
    write("bad.tml", "<TimeML>")
    write("out.tml", "old")
    run("predict", "bad.tml", "-o", "out.tml", status=1)
    assert Path("out.tml").read_text() == "old"


def test_no_output_overwrites_an_input(run, harbour):
    write("in/a.txt")
    shutil.copy(harbour, "in/harbour.tml")
    Path("link.tml").symlink_to("in/harbour.tml")
    for output, status in (("in/harbour.tml", 2), ("link.tml", 2), ("in", 1)):
        assert "would overwrite an input" in run("predict", "in/harbour.tml", "-o", output, status=status).stderr
    write("in/harbour.txt")
    assert "would overwrite an input" in run("predict", "in/harbour.txt", "in", "-o", "in", status=1).stderr
    assert Path("in/harbour.tml").read_bytes() == harbour.read_bytes()


def test_two_inputs_never_share_an_output(run):
    write("x/a.txt", "It rained.")
    write("y/a.txt", "It snowed.")
    for again in ([], ["--resume"]):
        assert (
            "y/a.txt: the output out/a.tml is already taken"
            in run("predict", "x", "y", "-o", "out", *again, status=1).stderr
        )
        assert tsp.read("out/a.tml").text == "It rained."


def test_resume_skips_finished_work_even_inside_the_input_folder(run):
    write("in/a.txt")
    write("in/b.txt")
    write("in/out/a.tml", "finished")
    assert "inside an input folder" in run("predict", "in", "-o", "in/out", status=2).stderr
    assert "1 written, 1 already done" in run("predict", "in", "-o", "in/out", "--resume").stderr
    assert (listing("in/out"), Path("in/out/a.tml").read_text()) == (["a.tml", "b.tml"], "finished")


def test_a_pair_list(run, harbour):
    write("pairs.txt", "harbour e2 e3\nharbour t1 t2\n")
    assert (
        run("predict", harbour, "--pairs", "pairs.txt", "-f", "pairs").stdout
        == "harbour\tt1\tt2\tb\nharbour\te2\te3\ta\n"
    )


def test_start_point_labels_are_json_or_pairs(run, harbour):
    assert json.loads(run("predict", harbour, "--profile", "matres").stdout)["scheme"] == "start-point"
    assert (
        "harbour\tclosed\tsank\t12\t13\tAFTER\n" in run("predict", harbour, "--profile", "matres", "-f", "pairs").stdout
    )
    run("predict", harbour, "--profile", "matres", "-o", "m.json")
    assert "start-point links" in run("predict", "m.json", "--links", "keep", status=1).stderr
    assert "not TimeML" in run("predict", harbour, "--profile", "matres", "-o", "o.tml", status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "no such file"),
        (["a.txt", "empty"], "holds no documents"),
        (["a.txt", "--dct", "soon"], "not a date"),
        (["a.txt", "--dct", "2024", "--dct-from", "header"], "not both"),
        (["a.txt", "--profile", "other"], "it has dense"),
        (["a.txt", "--model", "other"], "no such model"),
        (["a.txt", "--solver", "other"], "no solver"),
        (["a.txt", "--encoding", "other"], "no such text encoding"),
        (["a.txt", "--resume"], "-o DIR"),
    ],
)
def test_wrong_usage(run, arguments, message):
    write("a.txt")
    Path("empty").mkdir()
    assert message in run("predict", *arguments, status=2).stderr


def test_several_documents_in_a_json_file_are_a_list_and_a_repeated_id_is_named(run):
    write("in/2023/a.txt")
    write("in/2024/a.txt")
    assert "a.txt: an earlier document also has the id a" in run("predict", "in", "-o", "all.json").stderr
    assert [record["text"] for record in json.loads(Path("all.json").read_text())] == [STORY, STORY]
    assert len(tsp.corpus("all.json")) == 2


def test_an_unknown_suffix_says_which_format_it_gets(run, harbour):
    assert "no format has the suffix .out, so it is written as tml" in run("predict", harbour, "-o", "a.out").stderr
    assert "suffix" not in run("predict", harbour, "-o", "a.md", "--format", "table").stderr


@pytest.mark.parametrize("name", ["tml", "json", "table", "csv", "pairs", "dot", "html"])
def test_half_an_emoji_spoils_nothing(run, name):
    record = json.dumps({"id": "a\ud83d", "text": "He smiled on 5\ud83dMarch 2024 \ud83d before he left."})
    assert run("predict", "-", "--format", name, stdin=record).stdout
