"""`tsp evaluate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from temporal_sp.cli.options import (
    FILE,
    Registered,
    encoding_option,
    include_option,
    json_option,
    require_writable,
    say,
    scheme_option,
    usage,
)
from temporal_sp.document.kinds import PAIR_TYPES
from temporal_sp.evaluation.registry import METRICS


@click.command()
@click.argument("gold")
@click.argument("system")
@click.option(
    "--metric",
    type=Registered(METRICS.keys),
    help="[default: awareness; f1 for the labels of other schemes]",
)
@click.option("--against", metavar="SYSTEM", help="Test whether SYSTEM differs from this other output.")
@click.option("--pairs", type=FILE, help="A pair list that replaces gold's links.")
@click.option(
    "--pair-type",
    "pair_types",
    multiple=True,
    type=click.Choice(PAIR_TYPES, case_sensitive=False),
    help="Score only links of this type; repeat for more.",
)
@click.option(
    "--errors",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each error with its sentences, as .csv, .tsv, .json or .jsonl, and sum them.",
)
@scheme_option
@encoding_option
@include_option
@json_option
def evaluate(
    gold: str,
    system: str,
    metric: str | None,
    against: str | None,
    pairs: Path | None,
    pair_types: tuple[str, ...],
    errors: Path | None,
    scheme: Any,
    encoding: str | None,
    include: str | None,
    as_json: bool,
) -> None:
    """Score SYSTEM, a file or folder of outputs, against GOLD, a path or a corpus such as tbdense:test."""
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.corpora.corpus import corpus_sources
    from temporal_sp.corpora.outputs import holds_pair_lists, read_answers, read_gold
    from temporal_sp.evaluation import report
    from temporal_sp.evaluation.errors import COLUMNS
    from temporal_sp.formats.folders import included
    from temporal_sp.formats.rows import write_rows
    from temporal_sp.formats.source import ReadOptions
    from temporal_sp.runtime.files import write_atomically
    from temporal_sp.runtime.overwriting import Guard

    names = [system, *([against] if against else [])]
    with usage():
        options = ReadOptions(encoding, scheme=scheme, include=included(include))
        for name in (gold, *names):
            if not holds_pair_lists(name):
                corpus_sources(name, options)
            elif metric in ("events", "timexes"):
                raise click.UsageError(f"{name}: a pair list holds no {metric} to score")
        if errors:
            require_writable(errors, force=True)
            Guard(Inputs(pairs=pairs, scheme=scheme, encoding=encoding).files([gold, *names])).require_free(errors)
    truth = read_gold(gold, system, pairs, options)
    score, *others = (
        report.evaluate(truth.values(), read_answers(name, truth, options), metric, pair_types=pair_types or PAIR_TYPES)
        for name in names
    )
    result = score.to_json()
    for other in others:
        result["against"] = {"system": against, "f1": other.f1, **score.against(other)._asdict()}
    if errors:
        found = score.errors()
        write_atomically(errors, write_rows(found.rows, COLUMNS, errors.suffix))
        result["errors"] = {"file": str(errors), "count": len(found.rows), **found.sums}
    say(json.dumps(result, indent=2) if as_json else "\n".join(_lines(result)))


def _lines(result: dict[str, Any]) -> Iterator[str]:
    low, high = result["interval"]
    figures = f"P {result['precision']:.2f}  R {result['recall']:.2f}  F1 " if result["metric"] != "accuracy" else ""
    yield f"{result['metric']}  {figures}{result['f1']:.2f}  (95% interval {low:.1f} to {high:.1f})"
    yield f"signature  {result['signature']}"
    yield f"documents  {len(result['documents'])}, of which {len(result['contradictory'])} contradict themselves"
    if test := result.get("against"):
        low, high = test["interval"]
        yield (
            f"against    {test['system']}: F1 {test['f1']:.2f}, difference {test['difference']:+.2f} "
            f"(95% interval {low:+.1f} to {high:+.1f}), p = {test['p_value']:.4f}"
        )
    for heading, parts in result["breakdown"].items():
        yield f"\n{heading.replace('_', ' '):<14}{'P':>8}{'R':>8}{'F1':>8}{'system':>8}{'gold':>8}"
        for name, part in parts.items():
            scores = "".join(f"{part[key]:8.2f}" for key in ("precision", "recall", "f1"))
            yield f"{name:<14}{scores}{part['system_total']:8}{part['gold_total']:8}"
    if confusion := result["confusion"]:
        yield "\ngold \\ system " + "".join(f"{label:>14}" for label in confusion)
        for label, row in confusion.items():
            yield f"{label:<14}" + "".join(f"{count:14}" for count in row.values())
    if errors := result.get("errors"):
        yield f"\nerrors     {errors['count']}, in {errors['file']}"
        for heading in (heading for heading, parts in errors.items() if isinstance(parts, dict)):
            yield f"\n{heading.replace('_', ' '):<16}{'errors':>8}{'of':>8}{'%':>8}"
            for name, part in errors[heading].items():
                yield f"{name:<16}{part['errors']:8}{part['of']:8}{100 * part['errors'] / part['of']:8.1f}"
