"""Finding the documents in files and folders, without reading them before they are needed."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from temporal_sp.document.records import Document
from temporal_sp.document.values import require_date_order
from temporal_sp.document.zones import require_timezone
from temporal_sp.formats.folders import Listing, folder_suffixes, output_stems
from temporal_sp.formats.registry import FORMATS, read_as, readable
from temporal_sp.formats.source import File, ReadOptions, Source
from temporal_sp.graph.schemes import Scheme, chosen_scheme
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import opening_text
from temporal_sp.runtime.registry import imported

log = logging.getLogger(__name__)


@checked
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
    require_date_order(date_order)
    options = ReadOptions(encoding, date_order, None if scheme is None else chosen_scheme(scheme))
    found = list(islice(sources(Path(path), options), 2))
    if len(found) != 1 or Path(path).is_dir():
        raise InputError(f"{path}: holds {'several documents; use corpus()' if found else 'no document'}")
    return replace(found[0].load(), date_order=date_order, timezone=timezone)


def sources(path: Path, options: ReadOptions = ReadOptions()) -> Iterator[Source]:
    """The documents of a file or folder. A file that cannot be read gives a source that fails when loaded."""
    if not path.is_dir():
        return file_sources(File(str(path), PurePath(path.stem), options, path))
    listing = Listing.of(path, options)
    if not listing.files and not listing.unreadable:
        expected = f"expected files that end in {', '.join(folder_suffixes(options.include, options.format))}"
        raise InputError(f"{path}: holds no documents; {listing.passed_over or expected}")
    return _folder_sources(path, listing, options)


def _folder_sources(folder: Path, listing: Listing, options: ReadOptions) -> Iterator[Source]:
    if listing.passed_over:
        # Whoever asks for everything expects that nothing is left out.
        log.log(
            logging.WARNING if "all" in options.include and listing.others else logging.INFO,
            "%s: %s",
            folder,
            listing.passed_over,
        )
    for path, cause in listing.unreadable:
        error = InputError(f"{path}: the folder cannot be read: {cause}")
        yield File(str(path), path.relative_to(folder) / "folder", options, path).failing(error)
    stems = output_stems([path.relative_to(folder) for path in listing.files])
    for path, stem in zip(listing.files, stems, strict=True):
        yield from file_sources(File(str(path), stem, options, path))


def file_sources(file: File, name: str | None = None) -> Iterator[Source]:
    """Unless the format is named, the file's suffix decides it, or else its first characters."""
    name = name or file.options.format
    load = _read_named if name else _read_by_content
    try:
        if not (name := name or (read_as(file.path) if file.path else None)):
            file = replace(file, content=file.data())
            name = format_by_opening(file)
        known = FORMATS.named(name)
        yield from imported(known.reader or "")(file) if known.several else [file.source(partial(load, file, name))]
    except InputError as error:
        yield file.failing(error)


def _read_named(file: File, name: str) -> Document:
    return imported(FORMATS[name].reader or "")(file)


def _read_by_content(file: File, name: str) -> Document:
    """Several formats end in .xml."""
    if rivals := [other for other in readable() if FORMATS[other].within == name]:
        file = replace(file, content=file.data())
        opening = opening_text(file.data(), file.options.encoding).encode(errors="replace")
        name = next((other for other in rivals if re.match(FORMATS[other].opening or b"", opening)), name)
    return _read_named(file, name)


def format_by_opening(file: File) -> str:
    data = file.data()
    text = opening_text(data, file.options.encoding).encode(errors="replace")
    openings = ((name, opening) for name in readable() if (opening := FORMATS[name].opening))
    known = (name for name, opening in openings for start in (text, data) if re.match(opening, start, re.IGNORECASE))
    return next(known, "text")
