import json
from pathlib import Path

import pytest

import temporal_sp as tsp

REPORT = (
    "The pump failed on 4 March 2024. The cellar flooded the next day. The insurer rejected the claim on 2 April 2024."
)
LETTER = "# Complaint\n\nThe pump failed on 6 March 2024. The insurer rejected the claim. We will replace the pump.\n"


@pytest.fixture
def folder(run):
    Path("case/post").mkdir(parents=True)
    Path("case/report.txt").write_text(REPORT)
    Path("case/post/letter.md").write_text(LETTER)
    return "case"


def test_a_folder_becomes_one_timeline(run, folder):
    found = json.loads(run("timeline", folder, "--format", "json").stdout)
    assert (found["format"], found["version"]) == ("temporal_sp.timeline", 1)
    assert [(document["id"], document["file"]) for document in found["documents"]] == [
        ("letter", "post/letter.md"),
        ("report", "report.txt"),
    ]
    rows = {entry["summary"]: entry for entry in found["entries"]}
    rejected = rows["The insurer rejected the claim"]
    assert (rejected["when"], rejected["when_basis"], len(rejected["mentions"])) == ("2024-04-02", "stated", 2)
    assert all(REPORT[m["start"] : m["end"]] == m["text"] for m in rejected["mentions"] if m["document"] == "report")
    assert [conflict["entries"] for conflict in found["conflicts"]] == [[rows["The pump failed"]["id"]]]
    assert "replace" not in json.dumps(list(rows))
    assert "[planned] We will replace the pump" in run("timeline", folder, "--all").stdout
    assert tsp.timeline(folder).to_json() == found


def test_saved_predictions_merge_without_a_model_and_workers_change_nothing(run, folder, monkeypatch):
    def entries(*arguments):
        return json.loads(run("timeline", *arguments, "--all", "-f", "json").stdout)["entries"]

    run("predict", folder, "--include", "md", "--profile", "timeline", "-o", "saved")
    direct = entries(folder)
    assert entries(folder, "--jobs", 2) == direct
    monkeypatch.setattr("temporal_sp.language.annotator.parse", None)
    assert entries("saved") == direct


def test_a_file_that_cannot_be_read_is_listed_and_the_rest_go_on(run, folder):
    Path("case/broken.json").write_text("{")
    result = run("timeline", folder, "-o", "out.json", status=1)
    found = json.loads(Path("out.json").read_text())
    assert [each["file"] for each in found["skipped"]] == ["broken.json"]
    assert found["skipped"][0]["cause"].startswith("malformed JSON")
    assert "broken.json" in result.stderr
    assert len(found["documents"]) == 2


@pytest.mark.parametrize("suffix", ["json", "txt", "md", "docx", "html"])
def test_a_timeline_written_into_its_own_folder_is_not_read_again(run, folder, suffix):
    run("timeline", folder, "-o", path := Path(f"case/timeline.{suffix}"))
    first = path.read_bytes()
    assert "1 that `tsp timeline` or its page wrote" in run("timeline", folder, "-o", path).stderr
    assert path.read_bytes() == first


def test_questions_across_documents_take_any_form_of_a_word(run, folder):
    run("timeline", folder, "-o", "saved.json")
    for source in (folder, "saved.json"):
        answer = json.loads(run("ask", source, "flood", "rejection of the claim", "--json").stdout)
        assert answer["relation"] in ("BEFORE", "STARTS_BEFORE")
        assert any("report.txt: “The cellar flooded" in line for step in answer["proof"] for line in step["sources"])


def test_a_word_that_is_asked_about_is_an_event(run):
    Path("a.txt").write_text("She bought the house before the storm.")
    assert json.loads(run("ask", "a.txt", "house", "storm", "--json").stdout)["source"]


def test_the_sparse_model_makes_a_timeline_too(run, folder):
    found = json.loads(run("timeline", "case/report.txt", "--model", "sparse", "-f", "json").stdout)
    assert [(entry["summary"], entry["when"]) for entry in found["entries"]][:2] == [
        ("The pump failed", "2024-03-04"),
        ("The cellar flooded", "2024-03-05"),
    ]


@pytest.mark.parametrize("text", ["", "   ", "Apples and pears.", "```\nonly code\n```"])
def test_a_text_without_events_says_so(run, text):
    Path("a.txt").write_text(text)
    assert "No events" in run("timeline", "a.txt").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--key", "3", "--all"], "either --key or --all"),
        (["--since", "soon"], "is not a date"),
        (["--since", "2024", "--until", "2020"], "is later than"),
        (["--show-zone", "Mars"], "Mars"),
        (["-o", "case/report.txt"], "would overwrite an input"),
        (["-o", "case"], "a timeline is one file"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(run, folder, arguments, message):
    assert message in run("timeline", folder, *arguments, status=2).stderr
    assert Path("case/report.txt").read_text() == REPORT
