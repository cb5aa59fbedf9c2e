"""Writing documents in any format, with the configuration that its tool needs, and counting what is lost."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePath

from temporal_sp.document.records import Document
from temporal_sp.formats.inventory import MARK, Inventory
from temporal_sp.formats.json_files import file_name
from temporal_sp.formats.losses import losses
from temporal_sp.formats.reading import file_sources
from temporal_sp.formats.registry import FORMATS
from temporal_sp.formats.rows import json_list
from temporal_sp.formats.source import File, ReadOptions
from temporal_sp.formats.validation import warn_unless_readable
from temporal_sp.graph.schemes import Scheme
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.files import read_bytes, write_atomically
from temporal_sp.runtime.overwriting import Guard
from temporal_sp.runtime.registry import imported

log = logging.getLogger(__name__)


class Export:
    """Documents go into the folder `path` or, unless `is_folder`, into that one file. `finish` ends the work."""

    def __init__(self, format: str, path: Path, is_folder: bool, guard: Guard) -> None:
        self.format, self.known, self.guard = format, FORMATS[format], guard
        self.folder = path if is_folder else path.parent
        self.file = (path / self.known.bundle if self.known.bundle else None) if is_folder else path
        self.losses: Counter[str] = Counter()
        self._inventory, self._joined, self._ids = Inventory(), list[bytes](), set[str]()
        if self.file:
            guard.require_free(self.file)

    def add(self, document: Document, stem: PurePath) -> None:
        document.require_ids(link.edge[:2] for link in document.links)
        path, data = self._written(document, PurePath(self.file.stem) if self.file else stem)
        self._inventory.add(document)
        warn_unless_readable(document, data if self.known.reader else b"")
        own = document.scheme if isinstance(document.scheme, Scheme) and not self.known.scheme else None
        if self.known.reader:
            file = File(str(path or self.file), stem, ReadOptions(scheme=own), path, data)
            back = next(file_sources(file, self.format)).load()
            self.losses += losses(document, back)
        else:
            self.losses += losses(document, replace(document, markup=None, prediction=None, blocks=(), dangling=()))
            self.losses.update({"texts": 1, "spans of events and times": len(document.nodes)})
            self.losses["links' confidence"] += sum(link.confidence is not None for link in document.links)
        self.losses["documents' meanings of labels (give --scheme again)"] += bool(own) and self.format != "json"

    def _written(self, document: Document, stem: PurePath) -> tuple[Path | None, bytes]:
        """The file with the annotations, unless it is shared and still to come, and this document's part of it."""
        if self.known.files:
            files = imported(self.known.files)(document, stem.name)
        else:
            files = {stem.name + self.known.suffixes[0]: imported(self.known.writer or "")(document)}
        targets = {self.folder / stem.parent / name: data for name, data in files.items()}
        main, data = next(iter(targets.items()))
        if self.file and self.known.joins:
            if document.id in self._ids:
                log.warning("%s: an earlier document also has the id %s", self.file, document.id)
            self._ids.add(document.id)
            self._joined.append(data)
            return None, data
        if self.file:
            targets = {self.file: targets.pop(main), **targets}
        main, *texts = targets
        for target in targets:
            self.guard.require_free(target)
        # A text without annotations beside it is no earlier output, and may be the user's only copy.
        for text in (text for text in texts if text.is_file() and not main.exists()):
            if read_bytes(text) != targets[text]:
                raise InputError(f"{text} is there already, and would be changed; choose another place with -o")
        # The text comes first, so that annotations are never without it.
        for target, content in reversed(targets.items()):
            self.guard.write(target, content)
        return main, data

    def finish(self) -> list[Path]:
        """Returns the files of configuration. One that is the user's own stays."""
        if self.file and self._joined:
            as_list = self.format == "label-studio" or (
                self.format == "json" and self.file.suffix.lower() == ".json" and len(self._joined) > 1
            )
            self.guard.write(self.file, json_list(self._joined) if as_list else b"".join(self._joined))
        written = []
        if self.known.configuration and self._inventory.labels:
            for name, data in imported(self.known.configuration)(self._inventory).items():
                if (path := self.folder / name).is_file() and MARK.encode() not in read_bytes(path):
                    log.warning("%s is your own, and is kept; to get ours, write into an empty folder", path)
                else:
                    write_atomically(path, data)
                    written.append(path)
        return written

    @property
    def report(self) -> str:
        """What was lost, or empty."""
        counts = "".join(f"\n  {count:>7,}  {kind}" for kind, count in (+self.losses).most_common())
        return f"not carried over into {self.format}:{counts}" if counts else ""


def require_fitting(format: str, path: Path, several: bool) -> None:
    """Whether one file of this name can hold the documents."""
    known = FORMATS[format]
    if several and not known.joins:
        raise InputError(f"several documents cannot share one {format} file; give a folder with -o DIR")
    if format == "anafora" or (format == "brat" and path.suffix.lower() != ".ann"):
        raise InputError(f"{path}: {format} writes several files for a document; give a folder with -o DIR")


def export_one(document: Document, path: Path, format: str) -> None:
    """A path without a suffix is a folder, in which the document is named by its id."""
    is_folder = path.is_dir() or not path.suffix
    if not is_folder:
        require_fitting(format, path, several=False)
    export = Export(format, path, is_folder, Guard(()))
    export.add(document, PurePath(file_name(document.id)))
    export.finish()
    if export.report:
        log.warning("%s: %s", path, export.report)
