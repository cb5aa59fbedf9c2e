import sys
from pathlib import Path

import pytest

from temporal_sp.runtime import registry

PLUGINS = Path(__file__).parents[1] / "plugins"


@pytest.fixture
def installed(monkeypatch):
    """The package in tests/plugins, as pip would leave it."""
    monkeypatch.syspath_prepend(PLUGINS)
    registry._installed.cache_clear()
    yield
    registry._installed.cache_clear()
    sys.modules.pop("toy", None)


def test_a_format_a_corpus_a_scheme_and_a_scorer_from_outside(run, installed):
    assert "recipes" in run("data").stdout
    assert "steps" in run("predict", "--help").stdout
    run("learn", "--method", "toy", "--train", "recipes", "-o", "toy.tsp")
    Path("in").mkdir()
    Path("in/bread.steps").write_text("knead\nbake\n")
    assert run("predict", "in", "--model", "toy.tsp", "--format", "steps").stdout == "knead THEN bake\n"
    Path("loop.tsv").write_text("tea ei0 ei1 then\ntea ei1 ei2 then\ntea ei2 ei0 then\n")
    result = run("check", PLUGINS / "tea.steps", "--pairs", "loop.tsv", "--scheme", "then", status=1)
    assert "these 3 links cannot all be true" in result.stdout


def test_a_broken_entry_gets_one_line(run, installed, harbour):
    assert (
        "scheme broken (toy:NOTHING) cannot be loaded" in run("check", harbour, "--scheme", "broken", status=1).stderr
    )


def test_without_the_package_its_names_are_unknown(run):
    assert "'toy' is not one of" in run("learn", "--method", "toy", status=2).stderr


def test_a_built_in_name_needs_no_search_of_other_packages(monkeypatch):
    monkeypatch.setattr(registry, "_installed", None)
    assert registry.Registry("thing", "things", {"pi": "math:pi"}).named("pi") == pytest.approx(3.14159)
