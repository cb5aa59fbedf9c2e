"""Reading and writing files so that a failure gives a clear error and leaves nothing half written."""

import os
import secrets
from pathlib import Path

from temporal_sp.errors import InputError, TspError

MAX_FILE_BYTES = 64 * 2**20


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


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Bytes as text, without a byte order mark. Line ends stay as they are, so that offsets match the file."""
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError as error:
        raise InputError(f"--encoding {encoding}: no such text encoding; try utf-8, utf-16 or cp1252") from error
    except UnicodeError as error:
        raise InputError(
            f"{name}: not {encoding or 'UTF-8'} text; name its encoding with --encoding, such as cp1252 or utf-16"
        ) from error
    return text


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode_text(read_bytes(path), str(path), encoding)


def write_atomically(path: Path, data: bytes) -> None:
    """Write beside the target, then rename: a reader sees the old file or the whole new one."""
    partial = path.with_name(f".tsp-{secrets.token_hex(6)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise TspError(f"{path}: cannot be written: {error.strerror}") from error


def cache_folder() -> Path:
    """Where downloads are kept: `$TSP_CACHE`, else the user's cache folder."""
    if folder := os.environ.get("TSP_CACHE"):
        return Path(folder)
    import pooch

    return Path(pooch.os_cache("temporal_sp"))
