"""Reading and writing files so that a failure gives a clear error and leaves nothing half written."""

import codecs
import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import webencodings

from temporal_sp.runtime.errors import DiskFullError, InputError, TspError

MAX_FILE_BYTES = 64 * 2**20
_OPENING_BYTES = 2**16


def read_bytes(path: Path) -> bytes:
    """The content of one input file, refused if it is past the size limit."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB; split it into several files")
    return data


def require_encoding(encoding: str | None) -> None:
    try:
        "text".encode(encoding or "utf-8")
    except LookupError as error:
        raise InputError(f"--encoding {encoding}: no such text encoding; try utf-8, utf-16 or cp1252") from error


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Bytes as text, as a byte order mark or else `encoding` says. Line ends stay, so that offsets match the file."""
    try:
        text = _decode(data, encoding, "strict")[0]
    except UnicodeError as error:
        raise wrong_encoding(name, encoding) from error
    require_text(text, name, encoding)
    return text


def opening_text(data: bytes, encoding: str | None) -> str:
    """The first characters of what may not be text at all."""
    try:
        return _decode(data[:_OPENING_BYTES], encoding, "replace")[0]
    except UnicodeError:
        return ""


def marked_encoding(opening: bytes, encoding: str | None) -> str:
    """The encoding of a file that starts with these bytes."""
    return _decode(opening, encoding, "ignore")[1]


def _decode(data: bytes, encoding: str | None, errors: str) -> tuple[str, str]:
    require_encoding(encoding)
    codec = codecs.lookup(encoding or "utf-8")
    # The web has no UTF-32, whose mark starts as that of UTF-16 does.
    if codec.name.startswith("utf-32"):
        return codec.decode(data, errors)[0].removeprefix("\ufeff"), codec.name
    text, used = webencodings.decode(data, webencodings.Encoding(codec.name, codec), errors)
    return text, used.codec_info.name


def wrong_encoding(name: str, encoding: str | None) -> InputError:
    return InputError(
        f"{name}: not {encoding or 'UTF-8'} text; name its encoding with --encoding, such as cp1252 or utf-16, "
        "in a run of its own if other inputs differ"
    )


def require_text(text: str, name: str, encoding: str | None) -> None:
    """UTF-16 and binary files can pass for UTF-8, but full of NUL characters."""
    if text.count("\0") > len(text) / 10:
        raise wrong_encoding(name, encoding)


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode_text(read_bytes(path), str(path), encoding)


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file to write that takes the name `path` only once it is whole. Until then the old file stays."""
    try:
        if path.exists() and not path.is_file():
            # Renaming onto a device or a pipe would replace it.
            with path.open("wb") as file:
                yield file
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".tsp-{secrets.token_hex(6)}.partial")
        try:
            with _nameless_until_closed(partial) as draft:
                yield draft
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        kind = DiskFullError if error.errno in (errno.ENOSPC, errno.EDQUOT) else TspError
        raise kind(f"{path}: cannot be written: {error.strerror}") from error


@contextmanager
def _nameless_until_closed(path: Path) -> Iterator[BinaryIO]:
    """Where the system allows it the file has no name while it is written, so that even a kill leaves nothing."""
    with ExitStack() as stack:
        try:
            names = os.open("/proc/self/fd", os.O_RDONLY)
            stack.callback(os.close, names)
            nameless = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
        except (AttributeError, OSError):
            nameless = None
        file = stack.enter_context(path.open("xb") if nameless is None else os.fdopen(nameless, "wb"))
        yield file
        file.flush()
        if nameless is not None:
            os.link(str(nameless), path, src_dir_fd=names)


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_file(path) as file:
        file.write(data)
