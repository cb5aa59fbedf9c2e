"""`tsp predict`."""

import logging
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import click

from temporal_sp.cli.options import (
    FILE,
    Registered,
    model_options,
    reading_options,
    scheme_option,
    usage,
    worker_options,
)
from temporal_sp.cli.progress import with_progress
from temporal_sp.document.kinds import LINK_MODES
from temporal_sp.formats.registry import writable

if TYPE_CHECKING:
    from temporal_sp.document.records import Document
    from temporal_sp.formats.source import Source

log = logging.getLogger(__name__)


@click.command()
@click.argument("names", metavar="PATH|CORPUS...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE|DIR", help="Where to write.  [default: standard output]")
@click.option(
    "-f",
    "--format",
    "format_name",
    type=Registered(writable),
    help="[default: that of the output's suffix, else tml; json for several documents in one stream]",
)
@model_options
@scheme_option
@click.option(
    "--links",
    type=click.Choice(LINK_MODES),
    default="replace",
    show_default=True,
    help="Ignore the input's links, give exactly those pairs new labels, or hold them as constraints.",
)
@click.option("--pairs", type=FILE, help="Label the pairs of this list, in TimeBank-Dense or MATRES style.")
@click.option("--vague-threshold", type=click.FloatRange(min=0), help="Higher gives fewer, surer links; 0 keeps all.")
@click.option("--no-ilp", is_flag=True, help="Label each pair alone. The graph may then contradict itself.")
@click.option("--no-annotate", is_flag=True, help="Never add events or times, even to a document that has none.")
@reading_options
@click.option("--solver", default="highs", metavar="highs|pulp|pulp:NAME", show_default=True)
@click.option("--work-limit", type=click.IntRange(min=0), help="Simplex iterations for each thousand pairs.")
@click.option("--time-limit", type=click.FloatRange(min=0), help="Seconds a document. Results may then vary.")
@worker_options
@click.option("--resume", is_flag=True, help="With -o DIR, skip the documents whose output is already there.")
def predict(names: tuple[str, ...], output: str | None, format_name: str | None, resume: bool, **given: Any) -> None:
    """Order the events of documents: text, Markdown, HTML, Word, PDF, mail, TimeML or JSON; files, folders or `-`."""
    from temporal_sp.cli.destination import Destination
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.corpora.corpus import family_of
    from temporal_sp.model.batch import Job, outputs
    from temporal_sp.model.file import model_path
    from temporal_sp.model.model import load
    from temporal_sp.runtime.errors import InputError
    from temporal_sp.runtime.failures import Failure, attempt
    from temporal_sp.runtime.overwriting import Guard
    from temporal_sp.runtime.workers.pool import Workers

    with usage():
        inputs = Inputs.of(given, texts_first=True)
        sources: Iterator[Source] = inputs.sources(names, output, [format_name] if format_name else ["tml", "json"])
        if not resume:
            inputs.require_apart(names, output)
        model_file = model_path(given["model_name"] or "default")
    model = load(given["model_name"] or "default", spacy_model=given["spacy_model"])
    first = list(islice(sources, 2))
    sources = chain(first, sources)
    with usage():
        profile_name, profile = model.profile_named(given["profile"], given["scheme"])
        scheme = given["scheme"].reference if given["scheme"] else profile.scheme
        destination = Destination.of(output, format_name, len(first) > 1, scheme)
        job = Job(model, destination.format, _predict_options(given), not given["no_annotate"])
        guard = Guard(chain([model_file], inputs.files(names, output)) if destination.path else ())
        if destination.path and not destination.is_folder:
            guard.require_free(destination.path)
        if resume and not destination.is_folder:
            raise InputError("--resume needs an output folder: give -o DIR")
    if not first:
        raise InputError(f"{', '.join(names)}: holds no documents")
    log.info("Model %s, profile %s", model.name, profile_name)
    if not given["profile"] and (tuned := next((f for f in map(family_of, names) if f in model.profiles), None)):
        log.info("For the style of %s, add --profile %s", tuned, tuned)
    if not destination.is_folder:
        sources = _warning_of_repeats(sources)

    tally: Counter[str] = Counter()

    def unfinished(source: "Source") -> bool:
        finished = resume and guard.adopt(destination.target(source))
        tally["already done"] += finished
        return not finished

    with destination.writer(guard) as write:
        results = outputs(job, filter(unfinished, sources), Workers(given["jobs"], given["scheduler"]))
        for source, result in with_progress(results) if len(first) > 1 and destination.path else results:
            if isinstance(result, Failure):
                failure: Failure | None = result
            else:
                failure = attempt(write, source, result) if destination.is_folder else write(source, result)
            if failure:
                log.error("%s", failure.message(source.name))
            tally["failed" if failure else "written"] += 1
    if len(first) > 1 or resume:
        counts = ", ".join(f"{tally[key]} {key}" for key in ("written", "already done", "failed") if tally[key])
        level = logging.WARNING if tally["failed"] else logging.INFO
        log.log(level, "%d document%s: %s", tally.total(), "s" * (tally.total() != 1), counts)
    sys.exit(1 if tally["failed"] else 0)


def _predict_options(given: dict[str, Any]) -> dict[str, Any]:
    from temporal_sp.inference.problem import Solver
    from temporal_sp.runtime.errors import InputError

    Solver(given["solver"], time_limit=given["time_limit"])
    if not (given["vague_threshold"] or 0) >= 0:
        raise InputError("--vague-threshold must be a number, not nan")
    if given["pairs"] and given["links"] != "replace":
        raise InputError(f"--pairs replaces the input's links, so it cannot go with --links {given['links']}")
    keys = ("profile", "links", "vague_threshold", "date_order", "solver", "work_limit", "time_limit", "scheme")
    return {key: given[key] for key in keys if given[key] is not None} | {"ilp": not given["no_ilp"]}


def _warning_of_repeats(sources: Iterable["Source"]) -> Iterator["Source"]:
    """In one stream, only their ids tell documents apart."""
    seen = set()

    def noted(name: str, document: "Document") -> "Document":
        if document.id in seen:
            log.warning("%s: an earlier document also has the id %s", name, document.id)
        seen.add(document.id)
        return document

    return (source.then(partial(noted, source.name)) for source in sources)
