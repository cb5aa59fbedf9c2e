"""Finding the documents in files and folders, without reading them before they are needed."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from temporal_sp.document.records import Document
from temporal_sp.document.zones import require_timezone
from temporal_sp.formats.registry import FORMATS, read_as, readable
from temporal_sp.formats.source import File, ReadOptions, Source
from temporal_sp.graph.schemes import Scheme, chosen_scheme
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.registry import imported


def read(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    date_order: str | None = None,
    timezone: str | None = None,
    scheme: str | os.PathLike[str] | Scheme | None = None,
) -> Document:
    """The one document in a file, in the format that its name says. `scheme` gives the meaning of its links' labels."""
    require_timezone(timezone)
    options = ReadOptions(encoding, date_order, None if scheme is None else chosen_scheme(scheme))
    found = list(islice(sources(Path(path), options), 2))
    if len(found) != 1 or Path(path).is_dir():
        raise InputError(f"{path}: holds {'several documents; use corpus()' if found else 'no document'}")
    return replace(found[0].load(), date_order=date_order, timezone=timezone)


def document_files(folder: Path) -> Iterator[Path]:
    """Every file of a known kind under a folder, in a fixed order. Hidden files and folders are passed over."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        # A link may lead back to a folder that has been read.
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not name.startswith(".") and read_as(PurePath(name)):
                yield Path(parent, name)


def sources(path: Path, options: ReadOptions = ReadOptions()) -> Iterator[Source]:
    """The documents of a file or folder. A file that cannot be read gives a source that fails when loaded."""
    if not path.is_dir():
        return file_sources(File(str(path), PurePath(path.stem), options, path))
    if not any(document_files(path)):
        suffixes = ", ".join(suffix for name in readable() for suffix in FORMATS[name].suffixes)
        raise InputError(f"{path}: holds no documents; expected files that end in {suffixes}")
    files = (File(str(file), file.relative_to(path).with_suffix(""), options, file) for file in document_files(path))
    return (source for file in files for source in file_sources(file))


def file_sources(file: File, name: str | None = None) -> Iterator[Source]:
    """Unless the format is named, the file's suffix decides it, or else its first characters."""
    try:
        if not (name := name or (read_as(file.path) if file.path else None)):
            file = replace(file, content=file.data())
            name = format_by_opening(file)
        known = FORMATS.named(name)
        reader = imported(known.reader or "")
        yield from reader(file) if known.several else [file.source(partial(reader, file))]
    except InputError as error:
        yield file.failing(error)


def format_by_opening(file: File) -> str:
    data = (file.text().encode() if file.options.encoding else file.data()).removeprefix(BOM_UTF8)
    openings = ((name, FORMATS[name].opening) for name in readable())
    return next((name for name, opening in openings if opening and re.match(opening, data, re.IGNORECASE)), "text")
