"""The quick examples in the README and the docs, run as written: `console` blocks, and Python at the prompt."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from experiments import headlines

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(text):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if text in p.read_text(encoding="utf-8")], ids=lambda p: p.name
    )


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for folder in ("resources", "temporal_sp/assets/sample"):
        shutil.copytree(ROOT / folder, tmp_path / "checkout" / folder)
    monkeypatch.chdir(tmp_path / "checkout")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pages_with("```console\n")
def test_commands(page, checkout):
    examples = [example for block in blocks(page, "console") for example in re.split(r"(?m)^\$ ", block)[1:]]
    assert examples
    for command, _, shown in (example.partition("\n") for example in examples):
        result = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
        assert result.returncode == ("cannot all be true" in shown), f"{command}\n{result.stderr}"
        assert doctest.OutputChecker().check_output(shown, result.stdout, LOOSE), f"{command}\n{result.stdout}"


@pages_with("```python\n>>>")
def test_python(page, checkout):
    text = "\n".join(block for block in blocks(page, "python") if block.startswith(">>>"))
    result = doctest.DocTestRunner(optionflags=LOOSE).run(
        doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    )
    assert result.attempted
    assert not result.failed


def test_the_spacy_example(monkeypatch):
    import spacy

    from temporal_sp.language.pipeline import locate_pipeline

    load, names = spacy.load, {}
    monkeypatch.setattr(spacy, "load", lambda name: load(locate_pipeline(name)))
    exec(blocks(ROOT / "docs" / "python.md", "py")[0], names)
    assert names["doc"]._.links[0].relation == "BEFORE"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", headlines.TABLES)
def test_the_readme_repeats_the_results(name):
    assert f"<!-- {name} -->\n{headlines.TABLES[name]()}<!-- end of {name} -->" in PAGES[0].read_text(encoding="utf-8")


@pages_with("<!-- end of ")
def test_no_table_is_empty(page):
    assert re.findall(r"<!-- (\S+) -->\s*<!-- end of", page.read_text(encoding="utf-8")) == []
