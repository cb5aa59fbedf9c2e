"""Faults that users have reported of similar tools, from raw text through the shipped model."""

import csv
import io
import json
from pathlib import Path

import pytest

import temporal_sp as tsp
from temporal_sp.formats.writing import rendered
from temporal_sp.reasoning.bounds import Bounds
from temporal_sp.reasoning.wording import offset_words

ROOT = Path(__file__).parents[1]


@pytest.fixture
def told(model):
    return lambda text, dct="2024-04-02", **options: model.predict(tsp.from_text(text, dct), **options)


def event(document, word):
    return next(event for event in document.events if event.text == word)


def starts(document, word):
    bounds = tsp.date_bounds(document)[event(document, word).id]
    return bounds.earliest_start, bounds.latest_start


def values(document):
    return [timex.value for timex in document.timexes]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("The pump failed before the cellar flooded.", "failed", "flooded"),
        ("Mia locked the shop, then cycled home.", "locked", "cycled"),
        ("The guard left after the alarm sounded.", "sounded", "left"),
        ("The guard left after the alarm rang.", "rang", "left"),
        ("He was admitted with chest pain. Two weeks before admission he had fallen.", "fallen", "admitted"),
        ("The dam broke. Three days later the army arrived.", "broke", "arrived"),
    ],
)
def test_orders(told, text, first, second):
    assert tsp.ask(told(text), first, second).relation == "BEFORE"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Exports fell from February to May in 2016.", "2016-02 2016-05"),
        ("The court sat on Tuesday 9, Wednesday 10 and Thursday 11 March 2021.", "2021-03-09 2021-03-10 2021-03-11"),
        ("The court sat on 9, 10 and 11 March 2021.", "2021-03-09 2021-03-10 2021-03-11"),
        ("It met in January, April and June 2019.", "2019-01 2019-04 2019-06"),
        ("The loan was signed on 23/02/2021 and repaid on 06/03/2021.", "2021-02-23 2021-03-06"),
        ("The subject withdrew on 17Aug21.", "2021-08-17"),
        ("The offer will expire three weeks from today.", "2024-04-23"),
        ("Metformin was raised from 1000 to 2000.", ""),
        ("The vessel capsized about 2000 Alaska daylight time on 4 May 2019.", "2019-05-04T20:00-08:00"),
        ("Thu Feb  4 08:12:40 2021 the backup job failed.", "2021-02-04T08:12:40"),
        ("The hearing was adjourned until Monday.", "2024-04-08"),
        ("The hearing was postponed on Monday.", "2024-04-01"),
        (
            "The siege began in February 1836. The fort was built in 1744. On March 6 the walls fell.",
            "1836-02 1744 1836-03-06",
        ),
        ("All times are in UTC. It failed at 09:15 on 12 June 2023.", "2023-06-12T09:15Z"),
        ("It is due on 31 February.", "2024-02-XX"),
    ],
)
def test_values(told, text, expected):
    assert values(told(text)) == expected.split()


def test_without_a_creation_time_none_is_assumed(told):
    document = told("The mill opened in 1921 and closed in 1958.", None)
    assert tsp.ask(document, "opened", "closed").relation == "BEFORE"
    assert document.dct is None


def test_an_abbreviation_in_a_date(told):
    document = told("The lease ended Sept. 14 and the tenants left.", "2020-11-02")
    assert values(document) == ["2020-09-14"]
    assert tsp.ask(document, "ended", "Sept. 14").relation == "IS_INCLUDED"


def test_a_year_boundary(told):
    document = told("We reopen next week.", "2020-12-30")
    assert (values(document), tsp.ask(document, "next week", "dct").relation) == (["2021-W01"], "AFTER")


def test_time_zones(told, caplog):
    document = told("Priya sent the file at 09:15 AEST on 12 June 2023. Tom deleted it at 07:30 BST on 12 June 2023.")
    assert values(document) == ["2023-06-12T09:15+10:00", "2023-06-12T07:30+01:00"]
    assert tsp.ask(document, "sent", "deleted").relation == "BEFORE"
    assert starts(document, "sent") == ("2023-06-11T23:15:00Z", "2023-06-11T23:15:59Z")
    assert "BST names several zones" in caplog.text
    assert b'value="2023-06-11T23:15Z"' in rendered(document, "tml")


def test_a_zone_for_times_that_name_none(told, run):
    text = "The pump failed at 09:15 on 12 June 2023. It restarted at 08:00 UTC on 12 June 2023."
    assert starts(told(text, timezone="Europe/Paris"), "failed")[0] == "2023-06-12T07:15:00Z"
    written = json.loads(run("predict", "-", "-f", "json", "--timezone", "Europe/Paris", stdin=text).stdout)
    assert [timex["value"] for timex in written["timexes"]] == ["2023-06-12T09:15+02:00", "2023-06-12T08:00Z"]
    assert "is no time zone" in run("predict", "-", "--timezone", "Paris", stdin=text, status=2).stderr


def test_a_range_bounds_the_start_and_the_end(told):
    document = told("Exports fell from February to May in 2016.")
    bounds = tsp.date_bounds(document)[event(document, "fell").id]
    assert bounds == Bounds("2016-02-01", "2016-02-29", "2016-05-01", "2016-05-31")


@pytest.mark.parametrize(
    "sequel",
    [
        "On postoperative day 3 she developed",
        "On the third postoperative day she developed",
        "Three days after the operation she developed",
    ],
)
def test_an_offset_from_an_event(told, sequel):
    document = told(f"She had surgery on 8 March 2022. {sequel} a fever.")
    assert starts(document, "developed") == ("2022-03-11", "2022-03-11")


def test_an_offset_without_a_calendar(told):
    document = told("He was admitted with chest pain. Two weeks before admission he had fallen.")
    fallen = event(document, "fallen")
    assert (offset_words(fallen).lower(), document[fallen.timex].value) == ("two weeks before admission", "P2W")
    assert any(link.origin == "dates" and link.source == fallen.id for link in document.links)
    assert b"wo weeks before admission" in rendered(document, "table")


def test_a_stamp_governs_its_item(told):
    document = told("- 10:00: the disk filled\n- 10:20: writes failed\n- 10:45: we restarted the node")
    found = [starts(document, word) for word in ("filled", "failed", "restarted")]
    assert found == [(f"2024-04-02T{time}:00", f"2024-04-02T{time}:59") for time in ("10:00", "10:20", "10:45")]


def test_a_heading_governs_its_section(told):
    document = told(
        "All times are on 5 March 2024.\n\n### 09:02 PM\n\nThe pager fired.\n\n### 12:15 AM\n\nWe rolled back."
    )
    assert [starts(document, word)[0] for word in ("fired", "rolled")] == ["2024-03-05T21:02:00", "2024-03-06T00:15:00"]


def test_after_an_event_is_not_after_its_date(told):
    earliest, latest = starts(told("The fort fell in March 1836. The survivors then fled."), "fled")
    assert (earliest or "") <= "1836-03-01"
    assert (latest or "9") >= "1836-03-31"


def test_every_view_shows_a_denial(told):
    document = told("The alarm did not ring.")
    assert all(b"not ring" in rendered(document, view) for view in ("table", "dot"))
    assert b'"status":"denied"' in rendered(document, "html")
    rows = csv.DictReader(io.StringIO(rendered(document, "csv").decode()))
    assert [row["status"] for row in rows if row["kind"] == "event"] == ["denied"]


def test_a_list_of_actions_holds_plans(model, tmp_path):
    (path := tmp_path / "a.md").write_text("The hub failed.\n\n## Action items\n\n1. Switch to a managed database.\n")
    assert [entry.summary for entry in tsp.timeline(path, model).entries] == ["The hub failed"]


def test_the_first_command_needs_no_corpus(run, monkeypatch, tmp_path):
    monkeypatch.setenv("TSP_DATA", str(tmp_path))
    assert "The pump failed" in run("timeline", ROOT / "resources" / "case").stdout
    [line] = run("predict", "e3c:test", status=1).stderr.splitlines()
    assert f"put its files in {tmp_path}" in line


@pytest.mark.usefixtures("data")
def test_the_shipped_model_scores_what_the_docs_say(run):
    results = (ROOT / "docs" / "results.md").read_text().partition("<!-- default -->")[2]
    row = next(line for line in results.splitlines() if line.startswith("| tbdense:test | events and times"))
    run("predict", "tbdense:test", "-o", "dense")
    found = json.loads(run("evaluate", "tbdense:test", "dense", "--json").stdout)["f1"]
    assert found == pytest.approx(float(row.split("|")[7]), abs=1.0)
