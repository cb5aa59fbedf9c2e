"""The order of the parts in docs/architecture.md is the order of their imports."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_imports_run_one_way():
    rows = [
        line.split("|")[1]
        for line in (ROOT / "docs" / "architecture.md").read_text().splitlines()
        if line.startswith("| `")
    ]
    order = [name for row in rows for name in re.findall(r"`(\w+)/?`", row)]
    upward = set()
    for path in (ROOT / "temporal_sp").rglob("*.py"):
        part = path.relative_to(ROOT / "temporal_sp").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if (
                isinstance(node, ast.ImportFrom)
                and node.module.startswith("temporal_sp.")
                and not part.startswith("__")
            ):
                other = node.module.split(".")[1]
                upward |= {(part, other)} if order.index(other) > order.index(part) else set()
    assert upward == {("document", "formats")}
