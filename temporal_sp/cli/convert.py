"""`tsp convert`."""

import logging
import os
import sys
from collections import Counter
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from temporal_sp.cli.options import FILE, Registered, reading_options, scheme_option, usage
from temporal_sp.cli.progress import with_progress
from temporal_sp.formats.registry import exportable, readable

if TYPE_CHECKING:
    from temporal_sp.formats.source import Source

log = logging.getLogger(__name__)


@click.command()
@click.argument("names", metavar="PATH|CORPUS...", nargs=-1, required=True)
@click.option("--to", "target", type=Registered(exportable), required=True)
@click.option(
    "--from",
    "origin",
    type=Registered(lambda: (*readable(), "pairs")),
    help="[default: told by each file's suffix and content]",
)
@click.option("-o", "--output", metavar="FILE|DIR", required=True, help="Where to write.")
@scheme_option
@click.option("--pairs", type=FILE, help="A pair list that replaces the documents' links.")
@reading_options
def convert(names: tuple[str, ...], target: str, origin: str | None, output: str, **given: Any) -> None:
    """Write annotated documents for another tool, with its configuration, and say what it cannot hold."""
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.corpora.outputs import is_pair_list
    from temporal_sp.formats.exporting import Export, require_fitting
    from temporal_sp.reasoning.wording import counted
    from temporal_sp.runtime.errors import InputError
    from temporal_sp.runtime.failures import Failure, attempt
    from temporal_sp.runtime.overwriting import Guard

    path = Path(output)
    is_folder = path.is_dir() or (not path.exists() and (output.endswith(("/", os.sep)) or not path.suffix))
    with usage():
        if output == "-":
            raise InputError("a tool's files cannot go to standard output; give -o FILE or -o DIR")
        if origin == "pairs" or (not origin and any(is_pair_list(n) and not n.lower().endswith(".txt") for n in names)):
            raise InputError("a pair list has no text; convert its documents, and give the list with --pairs")
        inputs = Inputs.of(given, every_suffix=True)
        inputs.options = replace(inputs.options, format=origin)
        sources = inputs.sources(names, output)
        inputs.require_apart(names, output)
        first = list(islice(sources, 2))
        if not is_folder:
            require_fitting(target, path, len(first) > 1)
        export = Export(target, path, is_folder, Guard(inputs.files(names, output)))
    if not first:
        raise InputError(f"{', '.join(names)}: holds no documents")
    # The documents of the one file that is named need no folder of their own.
    flat = len(names) == 1 and Path(names[0]).is_file()

    def converted(source: "Source") -> None:
        export.add(source.load(), Path(source.stem.name) if flat else source.stem)

    tally: Counter[str] = Counter()
    results = ((source, attempt(converted, source)) for source in chain(first, sources))
    for source, result in with_progress(results) if len(first) > 1 else results:
        if isinstance(result, Failure):
            log.error("%s", result.message(source.name))
        tally["failed" if isinstance(result, Failure) else "written"] += 1
    configuration = export.finish()
    if export.report:
        log.warning("%s", export.report)
    if tally["written"]:
        configured = f", with {', '.join(map(str, configuration))}" if configuration else ""
        log.info("Wrote %s to %s%s", counted(tally["written"], "document"), export.file or path, configured)
    if tally["failed"] and len(first) > 1:
        log.warning("%s failed", counted(tally["failed"], "document"))
    sys.exit(1 if tally["failed"] else 0)
