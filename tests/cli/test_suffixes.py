"""No command writes one format under the name of another."""

import shutil
from pathlib import Path

import pytest

import temporal_sp as tsp

PREDICT, REPAIR, TIMELINE = ("predict", "--model", "sparse"), ("check", "--repair"), ("timeline",)


@pytest.fixture
def two(run, harbour):
    return [shutil.copy(harbour, name) for name in ("a.tml", "b.tml")]


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize(
    ("command", "name", "choice"),
    [
        (PREDICT, "x.pdf", ".tml"),
        (PREDICT, "all.xlsx", "make a timeline"),
        (REPAIR, "x.PNG", ".json"),
        (TIMELINE, "x.pdf", ".docx"),
        (TIMELINE, "x.tml", ".xlsx"),
    ],
)
def test_a_well_known_suffix_that_cannot_be_written_is_refused(run, two, count, command, name, choice):
    message = run(*command, *two[:count], "-o", name, status=2).stderr
    assert f"cannot be written as {Path(name).suffix}; choose from" in message
    assert choice in message
    assert not Path(name).exists()


@pytest.mark.parametrize("command", [PREDICT, REPAIR, TIMELINE])
def test_an_unknown_suffix_is_written(run, two, command):
    assert "no format has the suffix .out" in run(*command, two[0], "-o", "x.out").stderr
    assert Path("x.out").stat().st_size


def test_a_format_a_slash_or_an_unknown_suffix_still_says_what_is_meant(run, two):
    run(*PREDICT, *two, "-o", "all.md", "--format", "table")
    assert Path("all.md").is_file()
    for folder in ("all.xlsx/", "run.2"):
        run(*REPAIR, *two, "-o", folder)
        assert Path(folder, "a.tml").is_file()


def test_write_refuses_them_too(harbour, tmp_path):
    document = tsp.read(harbour)
    for each in (document, tsp.timeline(document)):
        with pytest.raises(tsp.TspError, match=r"cannot be written as \.pdf"):
            tsp.write(each, tmp_path / "x.pdf")
    assert not list(tmp_path.iterdir())
