"""`tsp timeline`."""

import logging
import sys
from pathlib import Path
from typing import Any

import click

from temporal_sp.cli.loading import timeline_of
from temporal_sp.cli.options import (
    FILE,
    Registered,
    emit,
    model_options,
    reading_options,
    require_writable,
    scheme_option,
    usage,
    worker_options,
)
from temporal_sp.formats.registry import TIMELINE_VIEWS

log = logging.getLogger(__name__)


@click.command()
@click.argument("names", metavar="PATH...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", help="Where to write.  [default: standard output]")
@click.option(
    "-f",
    "--format",
    "view",
    type=Registered(TIMELINE_VIEWS.keys),
    help="[default: that of the output's suffix, else table]",
)
@click.option("--key", type=click.IntRange(min=1), metavar="N", help="Only the N events that matter most.")
@click.option("--all", "everything", is_flag=True, help="Every event: also the minor, denied, planned and possible.")
@click.option(
    "--about", metavar="WORD", multiple=True, help="Only events whose sentence has this; repeat for any of several."
)
@click.option("--since", metavar="DATE", help="Only events that start in or after this.")
@click.option("--until", metavar="DATE", help="Only events that start in or before this.")
@click.option(
    "--show-zone", metavar="ZONE", help="Show times that have a zone in this one.  [default: their commonest]"
)
@click.option("--edits", type=FILE, help="Corrections to hold fixed, as the page exports them.")
@model_options
@scheme_option
@reading_options
@worker_options
def timeline(
    names: tuple[str, ...], output: str | None, view: str | None, key: int | None, everything: bool, **given: Any
) -> None:
    """Make one chronology of documents and folders, with a source for every row.

    Documents that have no links are predicted first; what `tsp predict --profile timeline` saved is only merged. The
    exit status is 1 if a file had to be skipped.
    """
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.document.zones import require_timezone
    from temporal_sp.formats.writing import implied_view
    from temporal_sp.model.timelines import selection_of
    from temporal_sp.reasoning.timeline.selection import selected
    from temporal_sp.runtime.errors import InputError
    from temporal_sp.runtime.overwriting import Guard
    from temporal_sp.runtime.registry import imported
    from temporal_sp.views.timeline.table import write_for_the_terminal
    from temporal_sp.views.timeline.wording import counts

    if key and everything:
        raise click.UsageError("give either --key or --all, not both")
    path = None if output in (None, "-") else Path(output or "")
    with usage():
        view = view or (implied_view(path) if path else "table")
        selection = selection_of(key, everything, given["about"], given["since"], given["until"], given["date_order"])
        require_timezone(given["show_zone"])
        inputs = Inputs.of(given, every_suffix=True)
        sources = inputs.sources(names)
        guard = Guard([*inputs.files(names), *filter(None, [given["edits"]])] if path and path.exists() else ())
        if path:
            if path.is_dir() or str(output).endswith("/"):
                raise InputError(f"a timeline is one file; name it, as in {path / 'timeline.html'}")
            guard.require_free(path)
            require_writable(path, force=True)
        elif view in ("xlsx", "docx") and sys.stdout.isatty():
            raise InputError(f"{view} is not text; name a file with -o")
    whole = timeline_of(sources, given)
    if not whole.documents:
        raise InputError(f"{', '.join(names)}: holds no document that could be read")
    shown = selected(whole, selection)
    write = write_for_the_terminal if view == "table" and not path else imported(TIMELINE_VIEWS[view].writer or "")
    if path:
        guard.write(path, write(shown))
        log.info("Wrote %s: %s", path, counts(shown))
    else:
        emit(write(shown))
    sys.exit(1 if whole.skipped else 0)
