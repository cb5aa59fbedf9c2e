"""The documents of a JSON file: one object, a list of them, or one on each line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from io import TextIOWrapper
from pathlib import Path

from temporal_sp.document.records import Document
from temporal_sp.formats.json_document import from_json, parse_json
from temporal_sp.formats.registry import FORMATS, Format
from temporal_sp.formats.source import File, Source
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import MAX_FILE_BYTES, marked_encoding, require_text, wrong_encoding
from temporal_sp.runtime.registry import imported


def json_sources(file: File) -> Iterator[Source]:
    if file.path and file.path.suffix.lower() in (".jsonl", ".ndjson"):
        yield from _line_sources(file, _file_lines(file.path, file.options.encoding))
    elif re.search(r"\}\s*\n\s*\{", text := file.text()):
        yield from _line_sources(file, text.split("\n"))
    elif isinstance(value := parse_json(text, file.name), list):
        yield from (_record_source(file, item, f"{file.name}[{n}]", n) for n, item in enumerate(value, 1))
    else:
        yield file.source(partial(_document, value, file, file.stem.name))


def _file_lines(path: Path, encoding: str | None) -> Iterator[str]:
    """Lines as they are read, so that a file of any length streams. Bad bytes spoil only their own line."""
    try:
        with path.open("rb") as raw:
            file = TextIOWrapper(raw, marked_encoding(raw.peek(4)[:4], encoding), "surrogateescape")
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


def _line_sources(file: File, lines: Iterable[str]) -> Iterator[Source]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{file.name}:{number}"
            try:
                if re.search("[\udc80-\udcff]", line):
                    raise wrong_encoding(place, file.options.encoding)
                yield _record_source(file, parse_json(line, place), place, number)
            except InputError as error:
                yield replace(file, name=place, stem=file.stem / str(number)).failing(error)


def _record_source(file: File, value: object, name: str, number: int) -> Source:
    """One of several records in a file. Its output is named for its id, made safe as a file name."""
    identifier = _id(value, _tool(value, file)) or f"{file.stem.name}-{number}"
    load = partial(_document, value, replace(file, name=name), identifier)
    return Source(name, file.stem / file_name(identifier), load, file.path)


def file_name(identifier: str) -> str:
    return re.sub(r"^\.|[^\w.+@=, -]", "_", identifier).encode()[:200].decode(errors="ignore") or "_"


def _tool(value: object, file: File) -> Format | None:
    """The annotation tool whose record this is, if it is not one of ours."""
    if file.options.format:
        return known if (known := FORMATS[file.options.format]).record else None
    if not isinstance(value, dict) or "text" in map(str.lower, value):
        return None
    return next((known for known in FORMATS.values() if isinstance(value.get(known.key), dict | list)), None)


def _id(value: object, tool: Format | None) -> str:
    """Label Studio numbers its tasks, and keeps the user's own id among their data."""
    holders = [value.get(tool.key), value] if tool and isinstance(value, dict) else [value]
    ids = (item for part in holders if isinstance(part, dict) for key, item in part.items() if key.lower() == "id")
    return next((str(item) for item in ids if item not in (None, "")), "")


def _document(value: object, file: File, default_id: str) -> Document:
    if tool := _tool(value, file):
        return imported(tool.record or "")(value, file, _id(value, tool) or default_id)
    return from_json(value, file.name, default_id, file.options)
