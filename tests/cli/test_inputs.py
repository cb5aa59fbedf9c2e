import json
import os
from pathlib import Path

import pytest

import temporal_sp as tsp
from temporal_sp.cli.inputs import Inputs


@pytest.fixture
def folder(run):
    Path("in/sub").mkdir(parents=True)
    for name in ("a.txt", "a.md", "a.html", "b.md", "c.doc", ".hidden.md", "~$b.docx", "sub/d.txt"):
        Path("in", name).write_text("It rained.")


def outputs():
    return sorted(path.relative_to("out").as_posix() for path in Path("out").rglob("*.*"))


def test_a_folder_is_read_as_it_always_was_and_the_rest_is_counted(run, folder):
    said = run("predict", "in", "-o", "out").stderr
    assert "in: passed over 4 files: 1 .html, 2 .md (add --include html,md); 1 .doc (not a format" in said
    assert outputs() == ["a.tml", "sub/d.tml"]


def test_the_later_suffix_stays_in_the_name(run, folder):
    run("predict", "in", "-o", "out", "--include", "MD, .html")
    assert outputs() == ["a.html.tml", "a.md.tml", "a.tml", "b.tml", "sub/d.tml"]
    assert [source.load().id for source in Inputs().sources(["in/a.html", "in/a.md"])] == ["a.html", "a"]


def test_every_suffix(run, folder):
    found = [source.load().id for source in Inputs.of({}, every_suffix=True).sources(["in"])]
    assert found == [document.id for document in tsp.corpus("in", include="all")] == ["a.html", "a.md", "a", "b", "d"]
    assert {entry["id"] for entry in json.loads(run("timeline", "in", "-f", "json").stdout)["documents"]} == set(found)
    assert "--include doc: no such format" in run("predict", "in", "--include", "doc", status=2).stderr


def test_each_bad_file_gets_a_line_and_the_rest_go_on(run, folder):
    bad = {"e.pdf": b"%PDF-1.7 cut", "f.doc": b"\xd0\xcf\x11\xe0", "g.rtf": b"{\\rtf1", "h.png": b"\x89PNG"}
    for name, content in bad.items():
        Path(name).write_bytes(content)
    lines = run("-q", "predict", *bad, "in/b.md", "-o", "out", status=1).stderr.splitlines()
    for line, name, cause in zip(
        lines[:-1], bad, ("damaged", "an old Office file", "an RTF", "a picture"), strict=True
    ):
        assert line.startswith(f"error: {name}: {cause}")
    assert outputs() == ["b.tml"]


def test_an_unreadable_subfolder_is_a_failure(run, folder, monkeypatch):
    def scandir(path, real=os.scandir):
        if Path(path).name == "sub":
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    result = run("check", "in", status=1)
    assert "in/sub: the folder cannot be read: Permission denied" in result.stderr
    assert "1 failed" in result.stdout


def test_an_input_under_the_output_folder_is_named(run, folder):
    for _ in range(2):
        said = run("predict", "in", "-o", "in/sub", "--resume").stderr
        assert "passed over 1 file, as this is the output folder: in/sub/d.txt\n" in said


def test_links_under_another_key_are_named(run):
    events = [{"id": name, "start": start, "end": start + 1} for start, name in enumerate("ab")]
    Path("a.json").write_text(json.dumps({"text": "ab", "events": events, "tlinks": [["a", "b", "BEFORE"]] * 2}))
    assert 'the 2 entries under "tlinks" are not read' in run("check", "a.json", "--strict", status=1).stdout


def test_links_inside_another_key_are_named(run):
    events = [{"id": "a", "start": 0, "end": 1}]
    Path("a.json").write_text(json.dumps({"text": "a", "events": events, "gold": {"order": [["a", "a", "BEFORE"]]}}))
    assert 'under "gold.order" are not read' in run("check", "a.json", "--strict", status=1).stdout


def test_a_text_under_the_output_folder_is_no_earlier_output_of_its_namesake(run, folder):
    Path("in/sub/d.txt").rename("in/sub/a.txt")
    assert "as this is the output folder: in/sub/a.txt\n" in run("predict", "in", "-o", "in/sub", "--resume").stderr


def test_a_folder_that_is_listed_but_cannot_be_entered(run, folder, monkeypatch):
    def refusing(real):
        def refused(path, *others, **options):
            if "in/sub/" in str(path):
                raise PermissionError(13, "Permission denied", str(path))
            return real(path, *others, **options)

        return refused

    monkeypatch.setattr(os, "stat", refusing(os.stat))
    monkeypatch.setattr(Path, "open", refusing(Path.open))
    assert "in/sub/d.txt: cannot be read: Permission denied" in run("check", "in", "--include", "all", status=1).stderr
    assert run("check", "in/sub/d.txt", status=1).stderr == "Error: in/sub/d.txt: Permission denied\n"
