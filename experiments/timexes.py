"""Score the time finder from bare text: `python -m experiments.timexes [CORPUS...] [--errors]`."""

import argparse
from collections.abc import Iterator
from dataclasses import replace

from experiments.parses import parsed_corpus
from experiments.tables import RESULTS, publish, table
from temporal_sp.document.records import Document, Timex
from temporal_sp.document.zones import split_offset
from temporal_sp.evaluation.counts import Counts
from temporal_sp.evaluation.entities import align, timex_counts
from temporal_sp.language.times.finder import find_timexes

CORPORA = ["te3:train", "te3:dev", "te3:test", "wikiwars:train", "wikiwars:test"]
MEASURES = ("relaxed", "strict", "value", "type")


def errors(gold: Document, system: Document) -> Iterator[str]:
    ids = align(gold, system)
    found = {ids[timex.id]: timex for timex in system.timexes if timex.id in ids}
    for timex in gold.timexes:
        if timex.id not in found:
            yield f"missed   {describe(gold, timex)}"
        elif found[timex.id].value != timex.value:
            yield f"value    {describe(gold, timex)}, found [{found[timex.id].text}] {found[timex.id].value}"
    yield from (f"spurious {describe(gold, timex)}" for timex in system.timexes if timex.id not in ids)


def describe(document: Document, timex: Timex) -> str:
    before, after = document.text[max(timex.start - 45, 0) : timex.start], document.text[timex.end : timex.end + 25]
    created = document.dct.value[:10] if document.dct else "undated"
    return " ".join(f"{created} {before}[{timex.text}]{after} = {timex.value}".split())


def misplaced(gold: Document, system: Document) -> tuple[int, int]:
    """Of the matches where both sides give a period, how many do not overlap, and how many there are."""
    ids = align(gold, system)
    pairs = [(timex.period, gold.periods.get(ids.get(timex.id, ""))) for timex in system.timexes]
    apart = [a.end <= b.start or b.end <= a.start for a, b in pairs if a and b]
    return sum(apart), len(apart)


def as_written(document: Document) -> Document:
    """Without the offsets of zones, which the corpora leave out of their values."""
    return replace(document, timexes=tuple(replace(t, value=split_offset(t.value)[0]) for t in document.timexes))


def report(name: str, show_errors: bool) -> list[str]:
    corpus = parsed_corpus(name)
    bare = [Document(parsed.document.id, parsed.document.text, dct=parsed.document.dct) for parsed in corpus]
    found = [find_timexes(document, parsed.words) for document, parsed in zip(bare, corpus, strict=True)]
    pairs = [(parsed.document, replace(d, timexes=t)) for parsed, d, t in zip(corpus, bare, found, strict=True)]
    strictly = Counts.total(timex_counts(*pair)["value"] for pair in pairs)
    pairs = [(as_written(gold), as_written(system)) for gold, system in pairs]
    if show_errors:
        print(*(line for pair in pairs for line in errors(*pair)), sep="\n")
    counts = [timex_counts(*pair) for pair in pairs]
    totals = [*(Counts.total(count[key] for count in counts) for key in MEASURES), strictly]
    wrong, dated = map(sum, zip(*(misplaced(*pair) for pair in pairs), strict=True))
    return [f"`{name}`", *(f"{total.f1:.1f}" for total in totals), f"{wrong} of {dated:,}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=CORPORA)
    parser.add_argument("--errors", action="store_true", help="list each error with its context")
    arguments = parser.parse_args()
    if arguments.errors and any(not name.endswith((":train", ":dev", "silver")) for name in arguments.corpora):
        parser.error("--errors is for train, dev and silver only, which must be named: a test set stays unread")
    header = ["corpus", *MEASURES, "value, with the zone", "dated values outside the gold period"]
    text = table(header, [report(name, arguments.errors) for name in arguments.corpora])
    publish("timexes", text, RESULTS.with_name("times.md")) if arguments.corpora == CORPORA else print(text)


if __name__ == "__main__":
    main()
