"""Where `tsp predict` puts its outputs: standard output, one file, or a folder."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from temporal_sp.cli.options import emit
from temporal_sp.formats.registry import output_format, written_as
from temporal_sp.formats.source import Source
from temporal_sp.formats.timeml.writer import holds_scheme
from temporal_sp.formats.writing import implied_format, is_well_known
from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.errors import DiskFullError, InputError
from temporal_sp.runtime.files import MAX_FILE_BYTES, atomic_file
from temporal_sp.runtime.overwriting import Guard

log = logging.getLogger(__name__)


class _NothingWrittenError(Exception):
    """Every document failed, so a file that was there stays."""


@dataclass(frozen=True)
class Destination:
    """`path` None is standard output. Several documents in a `.json` file make a list, so that it is valid JSON."""

    path: Path | None
    is_folder: bool
    format: str
    is_list: bool

    @classmethod
    def of(
        cls, output: str | None, asked: str | None, several: bool, scheme: str | Scheme = "interval"
    ) -> "Destination":
        """A name that does not exist yet is a folder if it ends in a slash or has no suffix."""
        path = None if output in (None, "-") else Path(output or "")
        is_folder = False
        if path:
            unknown = not written_as(path) and not is_well_known(path)
            looks_so = str(output).endswith(("/", os.sep)) or not path.suffix or (several and unknown)
            is_folder = path.is_dir() or (looks_so and not path.exists())
        usual = "tml" if scheme == "interval" and (is_folder or not several) else "json"
        name = asked or (implied_format(path, usual) if path and not is_folder else usual)
        if several and not is_folder and not output_format(name).joins:
            raise InputError(f"several documents cannot share one {name} file; give a folder with -o DIR")
        if name == "tml" and not holds_scheme(scheme):
            raise InputError("start-point labels are not TimeML relations; use --format json or --format pairs")
        is_list = several and name == "json" and not is_folder and str(path).lower().endswith(".json")
        return cls(path, is_folder, name, is_list)

    def target(self, source: Source) -> Path:
        return Path(self.path or "", source.stem.with_name(source.stem.name + output_format(self.format).suffixes[0]))

    @contextmanager
    def writer(self, guard: Guard) -> Iterator[Callable[[Source, bytes], None]]:
        if self.is_folder:
            yield lambda source, data: guard.write(self.target(source), data)
        elif self.path is None:
            yield _Joined(self.format, emit)
        else:
            with suppress(_NothingWrittenError), atomic_file(self.path) as file:
                yield (joined := _Joined("list" if self.is_list else self.format, partial(self._add, file)))
                if not joined.started:
                    raise _NothingWrittenError
                file.write(b"\n]\n" * self.is_list)
            if self.is_list and self.path.is_file() and self.path.stat().st_size > MAX_FILE_BYTES:
                limit = MAX_FILE_BYTES // 2**20
                log.warning("%s: past the limit of %d MB, so tsp cannot read it back; write a .jsonl", self.path, limit)

    def _add(self, file: BinaryIO, data: bytes) -> None:
        """A shared file that has lost a part is of no use, so this failure is never that of one document."""
        try:
            file.write(data)
        except OSError as error:
            raise DiskFullError(f"{self.path}: cannot be written: {error.strerror}") from error


@dataclass
class _Joined:
    """Documents one after another: a CSV keeps only its first header, and tables get a line between them."""

    format: str
    write: Callable[[bytes], object]
    started: bool = False

    def __call__(self, source: Source, data: bytes) -> None:
        if self.started and self.format == "csv":
            data = data.partition(b"\n")[2]
        elif self.started and self.format == "table":
            data = b"\n" + data
        elif self.format == "list":
            data = (b",\n" if self.started else b"[\n") + data.rstrip()
        self.write(data)
        self.started = True
