"""Making sure that no output replaces an input, or another output of the same run."""

import os
from collections.abc import Iterable
from pathlib import Path

from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import write_atomically


class Guard:
    """Knows files by identity, not by name, so that links and case-blind disks cannot hide that two are one."""

    def __init__(self, inputs: Iterable[Path]) -> None:
        self._inputs = {_identity(path) for path in inputs} - {None}
        self._outputs: set[int | None] = set()

    def require_free(self, target: Path) -> None:
        if (identity := _identity(target)) in self._inputs:
            raise InputError(f"the output {target} would overwrite an input; choose another place with -o")
        if identity is not None and identity in self._outputs:
            raise InputError(f"the output {target} is already taken by another input of the same name; rename one")

    def write(self, target: Path, data: bytes) -> None:
        self.require_free(target)
        write_atomically(target, data)
        self._outputs.add(_identity(target))

    def adopt(self, target: Path) -> bool:
        """Take an output of an earlier run as this run's own, if there is one."""
        identity = _identity(target)
        if identity is None or identity in self._inputs or identity in self._outputs:
            return False
        self._outputs.add(identity)
        return True


def _identity(path: Path) -> int | None:
    if not os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it never raises)
        return None
    status = path.stat()
    return status.st_ino << 64 | status.st_dev
