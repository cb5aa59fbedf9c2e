"""Where `tsp predict` puts its outputs: standard output, one file, or a folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from temporal_sp.cli.options import emit
from temporal_sp.errors import InputError
from temporal_sp.files import atomic_file
from temporal_sp.formats.registry import FORMATS, format_of
from temporal_sp.formats.sources import Source
from temporal_sp.overwriting import Guard


class _NothingWrittenError(Exception):
    """Every document failed, so a file that was there stays."""


@dataclass(frozen=True)
class Destination:
    """`path` None is standard output."""

    path: Path | None
    is_folder: bool
    format: str

    @classmethod
    def of(cls, output: str | None, asked: str | None, several: bool, is_timeml: bool) -> "Destination":
        """A name that does not exist yet is a folder if it ends in a slash or has no suffix."""
        path = None if output in (None, "-") else Path(output or "")
        is_folder = False
        if path:
            looks_so = str(output).endswith(("/", os.sep)) or not path.suffix or (several and not format_of(path))
            is_folder = path.is_dir() or (looks_so and not path.exists())
        implied = format_of(path) if path and not is_folder else None
        name = asked or implied or ("tml" if is_timeml and (is_folder or not several) else "json")
        if several and not is_folder and not FORMATS[name].joins:
            raise InputError(f"several documents cannot share one {name} file; give a folder with -o DIR")
        if name == "tml" and not is_timeml:
            raise InputError("start-point labels are not TimeML relations; use --format json or --format pairs")
        return cls(path, is_folder, name)

    def target(self, source: Source) -> Path:
        return Path(self.path or "", source.stem.with_name(source.stem.name + FORMATS[self.format].suffixes[0]))

    @contextmanager
    def writer(self, guard: Guard) -> Iterator[Callable[[Source, bytes], None]]:
        if self.is_folder:
            yield lambda source, data: guard.write(self.target(source), data)
        elif self.path is None:
            yield _Joined(self.format, emit)
        else:
            with suppress(_NothingWrittenError), atomic_file(self.path) as file:
                yield (joined := _Joined(self.format, file.write))
                if not joined.started:
                    raise _NothingWrittenError


@dataclass
class _Joined:
    """Documents one after another: a CSV keeps only its first header, and tables get a line between them."""

    format: str
    write: Callable[[bytes], object]
    started: bool = False

    def __call__(self, source: Source, data: bytes) -> None:
        if self.started and self.format == "csv":
            data = data.partition(b"\n")[2]
        self.write(b"\n" + data if self.started and self.format == "table" else data)
        self.started = True
