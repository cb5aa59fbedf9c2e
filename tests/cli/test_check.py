import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from temporal_sp.cli.main import tsp
from temporal_sp.formats.json_document import write_json
from temporal_sp.formats.reading import read
from temporal_sp.formats.timeml.writer import write_timeml
from temporal_sp.reasoning import repair
from tests.reasoning.documents import document

GOOD = write_timeml(document("ate slept", "ate BEFORE slept"))
CIRCLE = document("ate slept woke", "ate BEFORE slept, slept BEFORE woke, woke IBEFORE ate")
BAD = write_timeml(CIRCLE)


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/deep").mkdir(parents=True)
    Path("in/good.tml").write_bytes(GOOD + b"\r\n<!-- as it was -->")
    Path("in/deep/bad.xml").write_bytes(BAD)


def check(*arguments, **options):
    return CliRunner().invoke(tsp, ["check", *arguments], catch_exceptions=False, **options)


def test_a_contradiction_is_named_and_fails():
    result = check("in")
    assert result.exit_code == 1
    assert result.stdout.startswith(f"{Path('in/deep/bad.xml')}: these 3 links cannot all be true:\n  “ate” (ate) is")
    assert "2 documents with 4 links: 1 contradictory." in result.stdout
    assert "good" not in result.stdout
    assert [check(name).exit_code for name in ("in/good.tml", "sample")] == [0, 0]
    assert check("-", input=BAD).exit_code == 1


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (GOOD.replace(b'relatedToEventInstance="slept"', b'relatedToEventInstance="ei9"'), "dangling"),
        (GOOD.replace(b'relatedToEventInstance="slept"', b'relatedToEventInstance="ate"'), "self-link"),
        (GOOD.replace(b"BEFORE", b"BEFROE"), "reading"),
        (b"Only words.", "reading"),
        (write_timeml(document("a b", "a AFTER b", a="2001", b="2002")), "value"),
    ],
)
def test_warnings_are_given_once_and_fail_only_under_strict(data, kind):
    Path("odd.txt").write_bytes(data)
    lenient, strict = check("odd.txt"), check("odd.txt", "--strict", "--json")
    assert (lenient.exit_code, strict.exit_code) == (0, 1)
    assert lenient.output.count("warning: ") == 1
    assert [warning["kind"] for warning in json.loads(strict.stdout)["documents"][0]["warnings"]] == [kind]


def test_repair_copies_the_whole_folder_and_lists_what_it_removed():
    result = check("in", "--repair", "-o", "out")
    assert result.exit_code == 1
    assert "removed 1 link, the fewest possible:\n  “" in result.stdout
    assert Path("in/deep/bad.xml").read_bytes() == BAD
    assert Path("out/good.tml").read_bytes() == Path("in/good.tml").read_bytes()
    assert set(read("out/deep/bad.xml").links) < set(CIRCLE.links)
    assert check("out", "--strict").stdout == "2 documents with 3 links: no contradiction.\n"


def test_json_for_scripts_with_one_unreadable_file():
    Path("in/broken.tml").write_text("<TimeML><TEXT>")
    result = check("in", "--json", "--repair", "-o", "out")
    found = json.loads(result.stdout)
    broken, good, bad = found["documents"]
    assert result.exit_code == 1
    assert found["summary"] == {
        "documents": 3,
        "links": 4,
        "contradictory": 1,
        "warnings": 0,
        "removed": 1,
        "failed": 1,
    }
    assert "broken.tml" in broken["error"]
    assert "broken.tml" in result.stderr
    assert (good["consistent"], good["removed"], bad["consistent"], bad["optimal"]) == (True, [], False, True)
    assert [step["link"]["id"] for step in bad["cycle"]] == ["l1", "l2", "l3"]
    assert bad["removed"][0] in bad["cycle"]
    assert Path(bad["output"]).is_file()


def test_repair_into_one_file_and_of_json():
    assert check("in/deep/bad.xml", "--repair", "-o", "one.tml").exit_code == 1
    assert len(read("one.tml").links) == 2
    Path("story.json").write_bytes(write_json(CIRCLE))
    assert check("story.json", "--repair", "-o", "out").exit_code == 1
    assert len(read("out/story.json").links) == 2


def test_a_repair_that_is_not_proven_smallest_says_so(monkeypatch):
    monkeypatch.setattr(repair, "MAX_ROUNDS", 0)
    assert "not proven the fewest" in check("in", "--repair", "-o", "out").stdout


def test_copies_overwrite_neither_an_input_nor_each_other():
    assert check("in/deep/bad.xml", "--repair", "-o", "in/deep/bad.xml").exit_code == 2
    result = check("in", "--repair", "-o", "in")
    assert (result.exit_code, result.stderr.count("would overwrite an input")) == (1, 2)
    assert Path("in/deep/bad.xml").read_bytes() == BAD
    Path("good.tml").write_bytes(BAD)
    result = check("in/good.tml", "good.tml", "--repair", "-o", "out")
    assert (result.exit_code, "already taken" in result.stderr) == (1, True)
    assert Path("out/good.tml").read_bytes().startswith(GOOD)


def test_a_folder_inside_the_input_takes_copies_only_while_it_holds_no_documents():
    assert "2 documents" in check("in", "--repair", "-o", "in/fixed").stdout
    assert "holds documents" in check("in", "--repair", "-o", "in/fixed").stderr


@pytest.mark.parametrize(
    "arguments", ["", "missing.tml", "in --repair", "in -o out", "in --repair -o -", "in --repair -o all.tml"]
)
def test_wrong_usage(arguments):
    assert check(*arguments.split()).exit_code == 2
    assert [path.name for path in Path().iterdir()] == ["in"]


def test_check_never_loads_spacy():
    program = (
        "import atexit, sys; from temporal_sp.cli.main import main; "
        "atexit.register(lambda: print({'spacy', 'sklearn', 'highspy'} & sys.modules.keys())); main()"
    )
    command = [sys.executable, "-c", program, "check", "in", "--repair", "-o", "out"]
    assert subprocess.run(command, capture_output=True).stdout.splitlines()[-1] == b"{'highspy'}"


def test_a_pair_list_is_checked_in_place_of_the_documents_links(harbour):
    Path("pairs.tsv").write_text("harbour e1 e2 b\nharbour e2 e3 b\nharbour e3 e1 b\n")
    assert check(str(harbour)).exit_code == 0
    result = check(str(harbour), "--pairs", "pairs.tsv", "--repair", "-o", "mended.tsv")
    assert (result.exit_code, "these 3 links cannot all be true" in result.stdout) == (1, True)
    assert len(Path("mended.tsv").read_text().splitlines()) == 2


def test_a_repaired_file_loses_the_least_trusted_link_and_keeps_the_users_own_fields():
    given = json.loads(write_json(replace(CIRCLE, dct=document("a", dct="2024-03-01").dct))) | {"Ward": {"beds": [1]}}
    for number, item in enumerate([*given["events"], *given["links"], given["dct"]]):
        item["Note"] = number
    for link, confidence in zip(given["links"], (None, 0.55, 0.9), strict=True):
        link |= {"confidence": confidence, "origin": None}
    Path("own.json").write_text(json.dumps(given))
    assert "removed 1 link, the least trusted possible" in check("own.json", "--repair", "-o", "new.json").stdout
    mended = json.loads(Path("new.json").read_text())
    assert mended["Ward"] == given["Ward"]
    assert [item["Note"] for item in [*mended["events"], *mended["links"], mended["dct"]]] == [0, 1, 2, 3, 5, 6]
