"""Finding the documents in files and folders, without reading them before they are needed."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath

from temporal_sp.document import Document
from temporal_sp.errors import InputError
from temporal_sp.files import MAX_FILE_BYTES, decode_text, read_bytes, require_text, wrong_encoding
from temporal_sp.formats.json_document import from_json, parse_json
from temporal_sp.formats.text import from_text
from temporal_sp.formats.timeml.reader import read_timeml

_KINDS = {".tml": "tml", ".xml": "tml", ".timeml": "tml", ".txt": "text", ".text": "text", ".json": "json"}
_KINDS |= {".jsonl": "jsonl", ".ndjson": "jsonl"}
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|TimeML|DOC\b|TEXT\b)", re.IGNORECASE)
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')


@dataclass(frozen=True)
class Reading:
    """How to read: the text encoding (UTF-8 if None), and the order of ambiguous numeric dates."""

    encoding: str | None = None
    date_order: str | None = None


@dataclass(frozen=True)
class Source:
    """One document, not yet read. `name` is for messages; `stem` is where its output goes in an output folder.

    A document of a named corpus is `annotated`: if it has no times, that is because there are none.
    """

    name: str
    stem: PurePath
    load: Callable[[], Document]
    path: Path | None = None
    annotated: bool = False

    def then(self, change: Callable[[Document], Document]) -> "Source":
        return replace(self, load=lambda: change(self.load()))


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
            if not name.startswith(".") and PurePath(name).suffix.lower() in _KINDS:
                yield Path(parent, name)


def sources(path: Path, reading: Reading = Reading()) -> Iterator[Source]:
    """The documents of a file or folder. A file that cannot be read gives a source that fails when loaded."""
    if not path.is_dir():
        return _file_sources(path, PurePath(path.stem), reading)
    if not any(document_files(path)):
        raise InputError(f"{path}: holds no documents; expected files that end in {', '.join(_KINDS)}")
    stems = ((file, file.relative_to(path).with_suffix("")) for file in document_files(path))
    return (source for file, stem in stems for source in _file_sources(file, stem, reading))


def _file_sources(path: Path, stem: PurePath, reading: Reading) -> Iterator[Source]:
    kind, name = _KINDS.get(path.suffix.lower()), str(path)
    try:
        if kind in ("tml", "text"):
            yield Source(name, stem, lambda: _single(read_bytes(path), name, kind, reading), path)
        elif kind == "jsonl":
            yield from _line_sources(_file_lines(path, reading.encoding), name, stem, reading, path)
        else:
            yield from data_sources(read_bytes(path), name, stem, reading, kind, path)
    except InputError as error:
        yield Source(name, stem, partial(_fail, error), path)


def _fail(error: InputError) -> Document:
    raise error


def data_sources(
    data: bytes, name: str, stem: PurePath, reading: Reading, kind: str | None = None, path: Path | None = None
) -> Iterator[Source]:
    """The documents in some bytes, such as standard input. With no `kind`, their first characters decide it."""
    if reading.encoding:
        data, reading = decode_text(data, name, reading.encoding).encode(), replace(reading, encoding="utf-8")
    if kind != "json" and not _JSON_START.match(data):
        yield Source(name, stem, partial(_single, data, name, "text", reading), path)
        return
    text = decode_text(data, name, reading.encoding)
    if re.search(r"\}\s*\n\s*\{", text):
        yield from _line_sources(iter(text.split("\n")), name, stem, reading, path)
        return
    value = parse_json(text, name)
    if isinstance(value, list):
        yield from (_record_source(item, f"{name}[{n}]", n, stem, reading, path) for n, item in enumerate(value, 1))
    else:
        yield Source(name, stem, partial(from_json, value, name, stem.name, reading.date_order), path)


def _single(data: bytes, name: str, kind: str, reading: Reading) -> Document:
    if kind == "tml" or _XML_START.match(data):
        return read_timeml(data, name, reading.encoding, reading.date_order)
    if PurePath(name).suffix.lower() in (".csv", ".tsv"):
        raise InputError(f"{name}: a table is not a document; give texts as JSON Lines, and a pair list with --pairs")
    text = decode_text(data, name, reading.encoding)
    if text.startswith(("%PDF-", "{\\rtf")):
        raise InputError(f"{name}: a PDF or RTF file; save it as plain text")
    return from_text(text, id=PurePath(name).stem)


def _file_lines(path: Path, encoding: str | None) -> Iterator[str]:
    """Lines as they are read, so that a file of any length streams. Bad bytes spoil only their own line."""
    try:
        with path.open(encoding=encoding or "utf-8", errors="surrogateescape") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_FILE_BYTES), "")):
                if number == 0:
                    require_text(line, str(path), encoding)
                if len(line) == MAX_FILE_BYTES:
                    raise InputError(f"{path}: a line is longer than the limit of {MAX_FILE_BYTES // 2**20} MB")
                yield line.removeprefix("\ufeff")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except (LookupError, UnicodeError) as error:
        raise wrong_encoding(str(path), encoding) from error


def _line_sources(
    lines: Iterator[str], name: str, stem: PurePath, reading: Reading, path: Path | None
) -> Iterator[Source]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{name}:{number}"
            try:
                if re.search("[\udc80-\udcff]", line):
                    raise wrong_encoding(place, reading.encoding)
                yield _record_source(parse_json(line, place), place, number, stem, reading, path)
            except InputError as error:
                yield Source(place, stem / str(number), partial(_fail, error), path)


def _record_source(
    value: object, name: str, number: int, stem: PurePath, reading: Reading, path: Path | None
) -> Source:
    """One of several records in a file. Its output is named for its id, made safe as a file name."""
    ids = [item for key, item in value.items() if key.lower() == "id"] if isinstance(value, dict) else []
    identifier = str(ids[0]) if ids and ids[0] not in (None, "") else f"{stem.name}-{number}"
    safe = re.sub(r"^\.|[^\w.+@=, -]", "_", identifier).encode()[:200].decode(errors="ignore")
    return Source(name, stem / safe, partial(from_json, value, name, identifier, reading.date_order), path)
