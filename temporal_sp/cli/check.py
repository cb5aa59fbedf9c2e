"""`tsp check`."""

import json
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from itertools import chain, islice
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from temporal_sp.cli.options import FILE, emit, encoding_option, include_option, json_option, say, scheme_option, usage

if TYPE_CHECKING:
    from temporal_sp.cli.destination import Destination
    from temporal_sp.document.records import Document
    from temporal_sp.formats.source import Source
    from temporal_sp.reasoning.checking import Report
    from temporal_sp.reasoning.repair import Repair
    from temporal_sp.runtime.overwriting import Guard

    Save = Callable[[Source, Repair], Path | None]

log = logging.getLogger(__name__)

_COUNTS = ("documents", "links", "contradictory", "warnings", "removed", "failed")


@click.command()
@click.argument("names", metavar="PATH|CORPUS...", nargs=-1, required=True)
@click.option("--strict", is_flag=True, help="Also fail on warnings: dangling ids, self-links, links against values.")
@click.option("--repair", is_flag=True, help="Write copies without the least trusted links. Needs -o.")
@click.option("-o", "--output", metavar="FILE|DIR", help="Where the repaired copies go.")
@click.option("--pairs", type=FILE, help="Check the links of this pair list, in place of the documents' own.")
@scheme_option
@encoding_option
@include_option
@json_option
def check(names: tuple[str, ...], strict: bool, repair: bool, output: str | None, as_json: bool, **given: Any) -> None:
    """Name each document whose links cannot all be true, with a shortest contradicting cycle.

    The exit status is 1 if a document cannot be read, or if a contradiction was found, repaired or not.
    """
    from temporal_sp.cli.destination import Destination
    from temporal_sp.cli.inputs import Inputs
    from temporal_sp.runtime.errors import InputError
    from temporal_sp.runtime.failures import Failure, attempt
    from temporal_sp.runtime.overwriting import Guard

    if repair != bool(output) or output == "-":
        raise click.UsageError("--repair and -o FILE|DIR go together: inputs are never changed in place")
    with usage():
        inputs = Inputs.of(given)
        sources = inputs.sources(names, output)
        inputs.require_apart(names, output)
        first = list(islice(sources, 2))
        if not first:
            raise InputError(f"{', '.join(names)}: holds no documents")
        destination = Destination.of(output, None, len(first) > 1) if repair else None
        guard = Guard(inputs.files(names, output) if repair else ())
        if destination and destination.path and not destination.is_folder:
            guard.require_free(destination.path)

    records, tally = [], Counter(dict.fromkeys(_COUNTS, 0))
    with _saving(destination, guard, given["encoding"]) if destination else nullcontext() as save:
        for source in chain(first, sources):
            result = attempt(_examine, source, save)
            if isinstance(result, Failure):
                log.error("%s", result.message(source.name))
                result = {"file": source.name, "error": result.cause}, "", Counter(failed=1)
            record, text, counts = result
            tally.update(counts, documents=1)
            if as_json:
                records.append(record)
            else:
                emit(text.encode(errors="replace"))
    closing = json.dumps({"summary": tally, "documents": records}) if as_json else _summary(tally, output)
    say(closing)
    failed = tally["failed"] or tally["contradictory"] or (strict and tally["warnings"])
    sys.exit(1 if failed else 0)


def _examine(source: "Source", save: "Save | None") -> tuple[dict[str, Any], str, Counter[str]]:
    """One document's record for scripts, its lines for people, and its counts."""
    from temporal_sp.reasoning.wording import counted, one_line

    document, report = _checked(source)
    name = one_line(source.name, 1000)
    record = {"file": source.name, "id": document.id, "consistent": report.consistent, "shortest": report.shortest}
    record |= {"cycle": list(map(asdict, report.cycle)), "warnings": list(map(asdict, report.warnings))}
    lines = [] if report.consistent else [f"{name}: {report.verdict}"]
    lines += [f"{name}: warning: {warning}" for warning in report.warnings]
    counts = Counter(links=len(document.edges), contradictory=int(not report.consistent), warnings=len(report.warnings))
    if save:
        from temporal_sp.reasoning.repair import repair
        from temporal_sp.reasoning.steps import link_step

        mended = repair(document)
        removed = [link_step(document, link) for link in mended.removed]
        record |= {"output": str(save(source, mended)), "removed": list(map(asdict, removed))}
        record |= {"optimal": mended.optimal}
        counts["removed"] = len(removed)
        if removed:
            least = "the fewest" if all(link.confidence is None for link in document.links) else "the least trusted"
            how = f"{least} possible" if mended.optimal else f"not proven {least}: the search reached its limit"
            lines += [f"{name}: removed {counted(len(removed), 'link')}, {how}:", *(f"  {step}" for step in removed)]
    return record, "".join(f"{line}\n" for line in lines) + "\n" * bool(lines), counts


def _checked(source: "Source") -> tuple["Document", "Report"]:
    """What the reader warns of, such as a misspelt relation, joins the report, so that --strict sees it."""
    from temporal_sp.formats.standoff import STRAY_LINKS
    from temporal_sp.reasoning.checking import Finding, check
    from temporal_sp.reasoning.wording import one_line

    reader, held = logging.getLogger("temporal_sp.formats"), BufferingHandler(sys.maxsize)
    held.setLevel(logging.WARNING)
    reader.addHandler(held)
    reader.propagate = False
    try:
        document = source.load()
    finally:
        reader.propagate = True
        reader.removeHandler(held)
    report = check(document)
    # The report has its own words for dangling links.
    notes = [note.getMessage() for note in held.buffer if not note.name.endswith(".validation")]
    notes = [re.sub(r"^(?=\d)", "line ", note.removeprefix(f"{source.name}:")) for note in notes]
    if not document.events and not document.timexes and document.markup is None:
        notes.append("it has no events, times or links to check; `tsp predict` finds them in plain text")
    if stray := dict(document.unread).get(STRAY_LINKS):
        notes.append(f"{STRAY_LINKS} are not checked: {stray}")
    reading = (Finding("reading", (), one_line(note, 1000)) for note in notes)
    return document, replace(report, warnings=(*reading, *report.warnings))


@contextmanager
def _saving(destination: "Destination", guard: "Guard", encoding: str | None) -> Iterator["Save"]:
    """In a folder, TimeML stays TimeML and the rest is JSON. A TimeML file that needs nothing is copied as it is."""
    from temporal_sp.formats.registry import written_as
    from temporal_sp.formats.timeml.writer import holds_scheme
    from temporal_sp.formats.writing import rendered
    from temporal_sp.runtime.files import read_bytes

    def into_folder(source: "Source", mended: "Repair") -> Path:
        document = mended.document
        name = "tml" if document.markup and holds_scheme(document.scheme) else "json"
        target = replace(destination, format=name).target(source)
        original = source.path if name == "tml" and source.path and written_as(source.path) == name else None
        target = target.with_suffix(original.suffix) if original else target
        untouched = not mended.removed and document.pairs is None and not encoding
        guard.write(target, read_bytes(original) if original and untouched else rendered(document, name))
        return target

    def into_file(source: "Source", mended: "Repair") -> Path | None:
        write(source, rendered(mended.document, destination.format))
        return destination.path

    with destination.writer(guard) as write:
        yield into_folder if destination.is_folder else into_file


def _summary(tally: Counter[str], output: str | None) -> str:
    from temporal_sp.reasoning.wording import counted

    found = [f"{tally['contradictory']:,} contradictory" if tally["contradictory"] else "no contradiction"]
    found += [counted(tally["warnings"], "warning")] * bool(tally["warnings"])
    found += [f"{tally['failed']:,} failed"] * bool(tally["failed"])
    line = f"{counted(tally['documents'], 'document')} with {counted(tally['links'], 'link')}: {', '.join(found)}."
    if output and tally["failed"] < tally["documents"]:
        return f"{line} Removed {counted(tally['removed'], 'link')} and wrote {output}."
    return f"{line} To remove the least trusted links, add --repair -o DIR." if tally["contradictory"] else line
