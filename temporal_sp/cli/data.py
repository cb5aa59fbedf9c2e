"""`tsp data`."""

import logging
from collections import Counter

import click

from temporal_sp.cli.options import say, usage

log = logging.getLogger(__name__)


@click.command()
@click.argument("name", metavar="[CORPUS]", required=False)
def data(name: str | None) -> None:
    """List the named corpora, or describe one, downloading it if need be."""
    from temporal_sp.corpora.corpus import corpus_sources, family_of
    from temporal_sp.corpora.registry import CORPORA
    from temporal_sp.corpora.storage import data_root, is_present, registry

    if name is None:
        for family, known in CORPORA.items():
            missing = [folder for folder in known.data_folders if not is_present(folder)]
            state = "here" if not missing else "to download" if set(missing) <= registry().keys() else "missing"
            say(f"{family:<16} {state:<12} {' '.join(known.splits):<15} {known.description}")
        say(f"\nCorpora are looked for in {data_root()}. `tsp data NAME` fetches one.")
        return
    if named := family_of(name):
        log.info("Credit: %s. Terms: %s.", CORPORA[named].credit, CORPORA[named].terms)
    parts = [f"{name}:{split}" for split in CORPORA[named].splits] if named and ":" not in name else [name]
    for part in parts:
        with usage():
            sources = corpus_sources(part)
        totals: Counter[str] = Counter(documents=0)
        labels: Counter[str] = Counter()
        for document in (source.load() for source in sources):
            totals.update(documents=1, events=len(document.events), times=len(document.timexes))
            totals.update(links=len(document.links))
            labels.update(link.relation for link in document.links)
        say(f"{part}: " + ", ".join(f"{count:,} {what}" for what, count in totals.items()))
        say("  " + ", ".join(f"{label} {count:,}" for label, count in labels.most_common()))
