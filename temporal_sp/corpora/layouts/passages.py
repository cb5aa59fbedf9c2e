"""Whole timelines as JSON Lines: each event with its mentions, its step in the order of starts, its date and status."""

import json
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import product
from pathlib import PurePosixPath
from typing import Any

from temporal_sp.corpora.layouts.building import coarse, event, one_of_several
from temporal_sp.corpora.storage import data_folder
from temporal_sp.document.records import Document
from temporal_sp.formats.source import File, Source
from temporal_sp.formats.text import from_text
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import read_text


def passage_sources(file: File) -> Iterator[Source]:
    for record in map(json.loads, file.text().splitlines()):
        yield one_of_several(file, record["id"], _passage, record)


def _text(record: dict[str, Any]) -> str:
    """A record without a text names the file under the data folder that its spans are of."""
    if "text" in record:
        return record["text"]
    source = PurePosixPath(record["source"])
    text = read_text(path := data_folder(str(source.parent)) / source.name)
    if sha256(text.encode()).hexdigest() != record["sha256"]:
        raise InputError(f"{path}: is not the text that was labelled; restore it")
    return text


def _passage(name: str, record: dict[str, Any]) -> Document:
    """The labels do not tell a planned event from a possible one, so both are read as possible."""
    text, events, links = _text(record), [], []
    for number, given in enumerate(record["events"]):
        details = {"when": given.get("date", ""), "cluster": f"ei{number}", "salience": float("key" in given)}
        for place, span in enumerate(given["mentions"]):
            events.append(event(text, f"ei{number}" + f"m{place}" * bool(place), span, status="happened", **details))
            links.append((f"ei{number}", "SIMULTANEOUS", events[-1].id))
    for key, status in (("denied", "denied"), ("unrealised", "possible")):
        events += [event(text, f"{key}{number}", span, status=status) for number, span in enumerate(record[key])]
    document = from_text(text, record["dct"], id=name)
    return coarse(replace(document, events=tuple(sorted(events, key=lambda e: e.start))), [*links, *_order(record)])


def _order(record: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Few links, from which the whole order follows. Events of one step have no known order."""
    events, steps = record["events"], dict[int, list[str]]()
    for number, given in enumerate(events):
        if given["step"] is not None:
            steps.setdefault(given["step"], []).append(f"ei{number}")
    following = dict(zip(sorted(steps), sorted(steps)[1:], strict=False))
    for number, given in enumerate(events):
        name, step = f"ei{number}", given["step"]
        if step is None:
            yield from ((f"ei{given[key]}", "STARTS_BEFORE", name) for key in ("after",) if key in given)
            yield from ((name, "STARTS_BEFORE", f"ei{given[key]}") for key in ("before",) if key in given)
            continue
        until = max(given.get("until", step), step)
        labels = [("BEFORE", following.get(until))]
        labels += [("STARTS_BEFORE", following.get(step)), ("RUNS_INTO", until)] * (until > step)
        for label, later in labels:
            yield from product([name], [label], steps.get(later or 0, ()))
