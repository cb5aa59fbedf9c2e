"""Tables of figures, and their places in the docs."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from temporal_sp.runtime.files import write_atomically

RESULTS = Path(__file__).parents[1] / "docs" / "results.md"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def publish(name: str, text: str, page: Path = RESULTS) -> None:
    """Print a table, and put it between its two markers in the docs, the one place where it stands."""
    print(text, flush=True)
    before, opening, rest = page.read_text().partition(f"<!-- {name} -->\n")
    _, closing, after = rest.partition(f"<!-- end of {name} -->")
    if not closing:
        raise SystemExit(f"{page.name} has no markers for {name}")
    write_atomically(page, (before + opening + text + closing + after).encode())
