"""`tsp agree`."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import click

from temporal_sp.cli.options import encoding_option, json_option, require_writable, say, scheme_option, usage

_SHOWN = 5
_FILES = "agreement.json", "disagreements.csv"


@click.command()
@click.argument("names", metavar="A B [C...]", nargs=-1, required=True)
@scheme_option
@click.option("-o", "--output", metavar="DIR", type=click.Path(path_type=Path), help=f"Write {' and '.join(_FILES)}.")
@encoding_option
@json_option
def agree(names: tuple[str, ...], output: Path | None, as_json: bool, **given: Any) -> None:
    """Compare annotators, each a file, a folder or a corpus: on spans, on labels, and after closure."""
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.evaluation.agreement import COLUMNS, compare_all
    from temporal_sp.formats.rows import write_rows
    from temporal_sp.runtime.overwriting import Guard

    if len(names) < 2:
        raise click.UsageError("give two annotators or more, each as a file, a folder or a corpus")
    with usage():
        inputs = Inputs.of(given)
        inputs.sources(names)
        guard = Guard(inputs.files(names) if output else ())
        for path in (output / name for name in _FILES) if output else ():
            require_writable(path, force=True)
            guard.require_free(path)
    result = compare_all(list(names), inputs.options).to_json()
    if output:
        figures = {key: value for key, value in result.items() if key != "disagreements"}
        guard.write(output / _FILES[0], f"{json.dumps(figures, indent=2)}\n".encode())
        guard.write(output / _FILES[1], write_rows(result["disagreements"], COLUMNS))
    say(json.dumps(result, indent=2) if as_json else "\n".join(_lines(result, output)))


def _lines(result: dict[str, Any], output: Path | None) -> Iterator[str]:
    from temporal_sp.reasoning.wording import counted, one_line

    for one in result["comparisons"]:
        yield f"{' and '.join(map(one_line, one['annotators']))}: {counted(one['documents'], 'document')}"
        if one["inconsistent"]:
            yield f"In {len(one['inconsistent'])}, an annotator's links contradict each other; `tsp check` shows how."
        yield _row("spans", "first", "second", "overlap", "same", "F1 overlap", "F1 same")
        for kind, spans in one["spans"].items():
            yield _row(f"  {kind}", *spans.values())
        yield _row("pairs", "first", "second", "both", "same", "agreement", "kappa", "F1", "contradict")
        for name, key in (("stated", "labels"), ("after closure", "closure")):
            pairs = one[key]
            counts = (pairs[column] for column in ("first", "second", "both", "same", "agreement"))
            yield _row(f"  {name}", *counts, _kappa(pairs["kappa"]), pairs["f1"], pairs["contradictory"])
        yield ""
    if len(result["comparisons"]) > 1:
        yield f"mean kappa  {_kappa(result['kappa'])}\n"
    rows = result["disagreements"]
    rest = f"; all are in {output / _FILES[1]}" if output else "; -o DIR writes them all" * (len(rows) > _SHOWN)
    yield counted(len(rows), "disagreement") + (rest if rows else "")
    # One misplaced event can fill the list, so those shown are about different ones.
    firsts = {(row["document"], row["source"]): row for row in reversed(rows)}
    for row in islice((row for row in rows if firsts[row["document"], row["source"]] is row), _SHOWN):
        said = (f"{row[f'{side}_annotator']}: {row[side] or 'nothing'}" for side in ("first", "second"))
        yield "\n" + one_line(f"{row['document']}, {row['kind']}. {'; '.join(said)}", 400)
        yield from (f"  {sentence}" for sentence in (row["source_sentence"], row["target_sentence"]) if sentence)


def _kappa(kappa: float | None) -> str:
    return "-" if kappa is None else f"{kappa:.3f}"


def _row(name: str, *cells: object) -> str:
    shown = ("-" if cell is None else f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    return f"{name:<15}" + "".join(f"{cell:>11}" for cell in shown)
