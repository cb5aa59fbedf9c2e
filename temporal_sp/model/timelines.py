"""`timeline`: from documents in any state, raw or predicted, to one chronology."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any

from temporal_sp.document.records import Document
from temporal_sp.document.soundness import require_document, require_spans
from temporal_sp.document.values import require_date_order
from temporal_sp.document.zones import require_timezone
from temporal_sp.formats.dates import date_value
from temporal_sp.formats.json_document import parse_json
from temporal_sp.formats.reading import sources
from temporal_sp.formats.source import ReadOptions, Source
from temporal_sp.language.annotator import words_of_each
from temporal_sp.language.parsing import Parsed, Words
from temporal_sp.language.summaries import summarised
from temporal_sp.model.batch import GROUP_WEIGHT, parsed_ahead, weight
from temporal_sp.model.model import Model, load
from temporal_sp.reasoning.timeline.building import build_timeline
from temporal_sp.reasoning.timeline.edits import Edit, parsed_edits
from temporal_sp.reasoning.timeline.records import Skipped, Timeline
from temporal_sp.reasoning.timeline.selection import Selection, selected
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.failures import Failure, attempt
from temporal_sp.runtime.files import read_text
from temporal_sp.runtime.workers.pool import Workers

Name = str | os.PathLike[str]
Edits = Name | Mapping[str, Any]


def is_ready(document: Document) -> bool:
    """Whether it has all that a timeline needs of a model and of the parser."""
    return bool(document.links or document.prediction) and all(event.summary for event in document.events)


@dataclass(frozen=True)
class Preparer:
    """What a worker does with documents. A document's own links are used; if it has none, they are predicted."""

    model: Model
    options: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self, documents: Sequence[Document | Failure]) -> Iterator[Document | Failure]:
        raw = [None if isinstance(document, Failure) or is_ready(document) else document for document in documents]
        for document, unready, words in zip(documents, raw, parsed_ahead(raw, self.model), strict=True):
            yield document if unready is None else attempt(self._prepared, unready, words)

    def _prepared(self, document: Document, words: Words | None) -> Document:
        words = words_of_each([document], self.model.spacy_model)[0] if words is None else words
        if not document.links and not document.prediction:
            profile = self.options.get("profile") or self.model.timeline_profile
            document = self.model.predict(
                replace(document, pairs=None), **{**self.options, "profile": profile}, words=words
            )
        if not is_ready(document) and len(words):
            document = replace(document, events=summarised(Parsed(document, words)))
        return replace(document, markup=None)


def prepared(
    found: Iterable[Source], preparer: Preparer, workers: Workers
) -> Iterator[tuple[Source, Document | Failure]]:
    """In order. Files are read here, so workers need no shared disk."""
    names, loading = tee(found)
    for document in workers.map_groups(preparer, (attempt(source.load) for source in loading), weight, GROUP_WEIGHT):
        yield next(names), document


def read_edits(edits: Edits | None) -> tuple[Edit, ...]:
    if edits is None or isinstance(edits, Mapping):
        return parsed_edits(edits, "edits") if edits is not None else ()
    return parsed_edits(parse_json(read_text(Path(edits)), str(edits)), str(edits))


def whole_timeline(
    results: Iterable[tuple[str, Document | Failure]], edits: Sequence[Edit], show_zone: str | None
) -> Timeline:
    """Of every event, from each file's name with its document, or the cause of there being none."""
    named, skipped = [], []
    for file, result in results:
        if isinstance(result, Failure):
            skipped.append(Skipped(file, result.cause.rpartition(f"{file}:")[2].strip()))
        else:
            named.append((file, result))
    whole = build_timeline(named, edits, show_zone)
    return replace(
        whole, skipped=tuple(sorted(skipped, key=lambda each: each.file)), edits=tuple(edit.written for edit in edits)
    )


def selection_of(
    key: int | None,
    all: bool,
    about: str | Iterable[str],
    since: str | date | None,
    until: str | date | None,
    date_order: str | None,
) -> Selection:
    first, last = (None if end is None else date_value(end, date_order) for end in (since, until))
    return Selection(key, all, (about,) if isinstance(about, str) else tuple(about), first, last)


def file_name(source: Source) -> str:
    """As a reader would look for it: its place in the folder that was given."""
    if source.path is None or source.path.stem != source.stem.name:
        return source.name if source.path is None else Path(source.name).name
    return source.stem.with_name(source.path.name).as_posix()


@checked
def timeline(
    documents: Name | Document | Iterable[Name | Document],
    model: Model | Name | None = None,
    *,
    key: int | None = None,
    all: bool = False,
    about: str | Iterable[str] = (),
    since: str | date | None = None,
    until: str | date | None = None,
    timezone: str | None = None,
    show_zone: str | None = None,
    edits: Edits | None = None,
    date_order: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Timeline:
    """One chronology of documents, files and folders. Those without links are predicted, by `default` unless named.

    It has the events that happened and matter; with `key`, that many which matter most; with `all`, every one. `about`,
    `since` and `until` filter them. `timezone` is that of clock times that name none, and `show_zone` the one that
    times are shown in. `edits` is an edits file, or its JSON. A file that cannot be read is listed in `skipped`.
    """
    selection = selection_of(key, all, about, since, until, date_order)
    require_timezone(timezone)
    require_date_order(date_order)
    require_timezone(show_zone)
    corrections = read_edits(edits)
    chosen = model if isinstance(model, Model) else load(model or "default")
    preparer = Preparer(chosen, {"timezone": timezone, "date_order": date_order})
    results = prepared(
        _sources(documents, ReadOptions(date_order=date_order, include=("all",))), preparer, Workers(jobs, scheduler)
    )
    return selected(
        whole_timeline(((file_name(s), result) for s, result in results), corrections, show_zone), selection
    )


def _sources(given: Any, options: ReadOptions) -> Iterator[Source]:
    for item in (
        [given] if isinstance(given, str | os.PathLike | Document) or not isinstance(given, Iterable) else given
    ):
        if isinstance(item, Document):
            require_document(item, "timeline")
            require_spans(item)
            yield Source(item.id, Path("document"), partial(replace, item))
        elif isinstance(item, str | os.PathLike) and os.path.lexists(item):
            yield from sources(Path(item), options)
        else:
            what = (
                f"{str(item)[:60]!r} is no file or folder"
                if isinstance(item, str | os.PathLike)
                else f"not {type(item).__name__}"
            )
            raise InputError(f"timeline takes documents, files and folders; {what}. For a text, use from_text()")
