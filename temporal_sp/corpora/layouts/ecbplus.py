"""ECB+: the sentences whose events were checked, with each event's cluster within and across documents."""

import csv
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from temporal_sp.corpora.layouts.building import event, joined
from temporal_sp.document.records import Document
from temporal_sp.formats.source import File, Source
from temporal_sp.formats.timeml.tree import parse_xml
from temporal_sp.runtime.files import read_text


@cache
def _checked_sentences(path: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for topic, name, sentence in list(csv.reader(read_text(path).splitlines()))[1:]:
        found.setdefault(f"{topic}_{name}", []).append(sentence)
    return found


def ecbplus_sources(file: File) -> Iterator[Source]:
    """Elsewhere an unmarked word may still be an event, so the other sentences are left out."""
    if _checked(file):
        yield file.source(lambda: ecbplus_document(file))


def _checked(file: File) -> list[str]:
    return _checked_sentences(Path(file.name).parents[1] / "ECBplus_coreference_sentences.csv").get(file.stem.name, [])


def ecbplus_document(file: File, whole: bool = False) -> Document:
    """The `whole` text is all but the address that opens some. Its events are still those of the checked sentences."""
    checked = _checked(file)
    root, rows = parse_xml(file.data(), file.name), dict[str, dict[str, str]]()
    for token in root.iter("token"):
        number = token.get("sentence")
        if number in checked or (whole and (number != "0" or "ecbplus" not in file.stem.name)):
            rows.setdefault(number, {})[token.get("t_id")] = (token.text or "").strip()
    text, found = joined(list(row.values()) for row in rows.values())
    kept = ((row, places) for (number, row), places in zip(rows.items(), found, strict=True) if number in checked)
    spans = {key: span for row, places in kept for key, span in zip(row, places, strict=True)}
    clusters = {
        source.get("m_id"): relation.get("note") or f"{file.stem}-r{relation.get('r_id')}"
        for relation in root.find("Relations")
        for source in relation.iter("source")
    }
    events = []
    for mention in root.find("Markables"):
        tokens = [spans[key] for anchor in mention if (key := anchor.get("t_id")) in spans]
        if tokens and "ACTION" in mention.tag:
            key, span = mention.get("m_id"), (min(tokens)[0], max(tokens)[1])
            events.append(event(text, f"ei{key}", span, cluster=clusters.get(key, f"{file.stem}-m{key}")))
    return Document(file.stem.name, text, tuple(sorted(events, key=lambda event: event.start)))
