"""Standard output that takes every byte or fails aloud, whoever writes to it."""

import io
import os
import select
import sys
from typing import Any

import click


class _WholeWrites(io.FileIO):
    """The system may take only part of a write, and Python's unbuffered streams then drop the rest in silence."""

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        try:
            while rest:
                written: int | None = super().write(rest)
                # A parent process may have made the pipe non-blocking.
                if written is None:
                    select.select([], [self], [])
                rest = rest[written or 0 :]
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"standard output cannot be written: {error.strerror}") from error
        return len(whole)


def guard_standard_streams() -> None:
    """Python makes a closed stream None, and then prints its text to another stream or nowhere."""
    # In this order each takes the number of the one that is closed, which an output file could otherwise get.
    sys.stdin = sys.stdin or _null(os.O_RDONLY, "r")
    # Opened for reading, so that a write fails as it would on the closed one.
    sys.stdout = sys.stdout or _null(os.O_RDONLY, "w")
    sys.stderr = sys.stderr or _null(os.O_WRONLY, "w")
    # A terminal takes all, and that of Windows is no plain file.
    if not sys.stdout.isatty():
        raw = _WholeWrites(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(raw, sys.stdout.encoding, sys.stdout.errors, write_through=True)


def _null(flags: int, mode: str) -> Any:
    return os.fdopen(os.open(os.devnull, flags), mode, errors="replace", closefd=False)
