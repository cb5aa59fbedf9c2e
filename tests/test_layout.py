"""The order of the floors in docs/architecture.md is the order of their imports."""

import ast
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "temporal_sp"
FLOORS = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs" / "architecture.md").read_text(), re.MULTILINE)


def imported_floors(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path}: a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        yield from (f"{name}.".split(".")[1] for name in names if name.partition(".")[0] == "temporal_sp")


def test_imports_run_one_way():
    for place, floor in enumerate(FLOORS):
        for path in (PACKAGE / floor).rglob("*.py"):
            assert set(imported_floors(path)) <= set(FLOORS[: place + 1]), path


def test_nothing_stands_beside_the_floors():
    assert {path.parent.name for path in PACKAGE.glob("*/*.py")} == set(FLOORS)
    assert {path.stem for path in PACKAGE.glob("*.py")} == {"__init__", "__main__", "component"}


def test_the_tests_mirror_the_floors():
    assert {path.parent.name for path in (ROOT / "tests").glob("*/test_*.py")} <= set(FLOORS)


def test_predicting_imports_nothing_from_training(nlp):
    code = (
        "import sys; from temporal_sp.cli.main import tsp; "
        "tsp(['predict', 'resources/flood.txt', '-f', 'table'], standalone_mode=False)"
    )
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); "
    result = subprocess.run([sys.executable, "-c", report + code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert "temporal_sp.model.model" in result.stderr
    assert "temporal_sp.training" not in result.stderr
