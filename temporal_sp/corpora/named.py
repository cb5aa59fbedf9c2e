"""Reading a corpus from its record."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from temporal_sp.corpora.record import CorpusRecord
from temporal_sp.corpora.registry import LAYOUTS
from temporal_sp.corpora.storage import data_folder
from temporal_sp.document.records import Document
from temporal_sp.formats.pair_list import PairList, read_pair_list
from temporal_sp.formats.source import File, ReadOptions, Source
from temporal_sp.graph.schemes import INTERVAL, Scheme
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import imported


def record_sources(record: CorpusRecord, split: str | None) -> Iterator[Source]:
    """The documents of one split, or of the whole corpus."""
    scheme, layout = Scheme.load(record.scheme), LAYOUTS.named(record.layout)
    pairs = _pairs(record, scheme)
    options = ReadOptions(scheme=None if pairs or scheme == INTERVAL else scheme)
    for pattern in record.patterns(split):
        shared = record.rule and sum(pattern in patterns for patterns in record.files.values()) > 1
        for path in _paths(pattern):
            for source in layout(File(str(path), PurePath(path.stem), options, path)):
                name = source.stem.name
                if name in record.left_out or (split and shared and imported(record.rule or "")(name) != split):
                    continue
                if pairs is None:
                    yield replace(source, annotated=True)
                elif pairs.rows_for(name):
                    yield replace(source.then(partial(_labelled, pairs, name)), annotated=True)


def record_paths(record: CorpusRecord, split: str | None) -> list[Path]:
    return [path for pattern in record.patterns(split) for path in _paths(pattern)]


def _paths(pattern: str) -> list[Path]:
    path = Path(pattern)
    folder = path.parent if path.is_absolute() else data_folder(path.parent.as_posix())
    if not (paths := sorted(folder.glob(path.name))):
        raise InputError(
            f"{folder}: holds no {path.name.lstrip('*')} files; fill it, or remove it to have it downloaded"
        )
    return paths


def _pairs(record: CorpusRecord, scheme: Scheme) -> PairList | None:
    lists = [read_pair_list(path, scheme=scheme) for pattern in record.pair_lists for path in _paths(pattern)]
    rows = {name: rows for part in lists for name, rows in part.rows.items()}
    return PairList(lists[0].name, lists[0].scheme, rows) if lists else None


def _labelled(pairs: PairList, name: str, document: Document) -> Document:
    # The published lists name a few events that this release of TimeBank lacks; docs/corpora.md counts them.
    return pairs.label(document, name, quiet=True)
