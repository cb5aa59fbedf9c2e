"""The documents that a command line names."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePath
from typing import Any

from temporal_sp.corpora.corpus import Corpus, corpus_sources, family_of, with_pairs
from temporal_sp.document.records import Document
from temporal_sp.document.zones import require_timezone
from temporal_sp.formats.companions import text_beside
from temporal_sp.formats.dating import Dating
from temporal_sp.formats.folders import Listing, included, output_stems
from temporal_sp.formats.pair_list import read_pair_list
from temporal_sp.formats.reading import file_sources
from temporal_sp.formats.registry import output_format
from temporal_sp.formats.source import File, ReadOptions, Source
from temporal_sp.graph.schemes import Scheme
from temporal_sp.reasoning.wording import counted
from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.failures import Failure, attempt
from temporal_sp.runtime.files import MAX_FILE_BYTES, require_encoding

log = logging.getLogger(__name__)

READING_KEYS = ("dct", "dct_from", "date_order", "encoding", "pairs", "scheme", "timezone", "include")
_MOST_NAMED = 5


class Inputs:
    """Paths, corpus names and `-`, read the way that the options say."""

    def __init__(
        self,
        dct: str | None = None,
        dct_from: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        pairs: Path | None = None,
        scheme: Scheme | None = None,
        timezone: str | None = None,
        include: str | None = None,
        texts_first: bool = False,
    ) -> None:
        require_encoding(encoding)
        require_timezone(timezone)
        self.timezone = timezone
        self.options = ReadOptions(encoding, date_order, scheme, included(include), texts_first=texts_first)
        self.dating = Dating.of(dct, dct_from, self.options)
        self.pairs = read_pair_list(pairs, encoding, scheme) if pairs else None
        self._tables = [Path(table) for table in (pairs, dct_from) if table]
        self.failed = 0

    @classmethod
    def of(cls, given: Mapping[str, Any], every_suffix: bool = False, texts_first: bool = False) -> "Inputs":
        """From the parameters of a command. With `every_suffix`, folders are read as by `--include all`."""
        given = {**given, "include": "all"} if every_suffix else given
        return cls(**{key: given.get(key) for key in READING_KEYS}, texts_first=texts_first)

    def sources(self, names: Sequence[str], output: str | None = None, formats: Sequence[str] = ()) -> Iterator[Source]:
        """A name that stands for nothing is an error at once, before any document is read.

        `formats` are those in which an earlier run may have left outputs in the folder `output`; none stands for any.
        """
        # A shell's * gives brat's texts along with their annotations.
        texts = {text_beside(Path(name)) for name in names}
        names = [name for name in names if Path(name) not in texts]
        files = [name for name in names if Path(name).is_file()]
        stems = dict(zip(files, output_stems([PurePath(Path(name).name) for name in files]), strict=True))
        found = chain.from_iterable([self._named(name, stems.get(name)) for name in names])
        folder = _output_folder(names, output)
        return map(self._prepared, _outside(folder, found, formats) if folder else found)

    def _named(self, name: str, stem: PurePath | None) -> Iterator[Source]:
        if name == "-":
            return self._standard_input()
        if stem:
            return file_sources(File(str(Path(name)), stem, self.options, Path(name)))
        return corpus_sources(name, self.options)

    def files(self, names: Sequence[str], output: str | None = None) -> Iterator[Path]:
        """Every file that will be read."""
        for path in self._files(names, output):
            yield from filter(None, (path, text_beside(path)))

    def _files(self, names: Sequence[str], output: str | None) -> Iterator[Path]:
        folder = _output_folder(names, output)
        yield from self._tables
        for name in names:
            if family_of(name):
                yield from (source.path for source in corpus_sources(name) if source.path)
            elif Path(name).is_dir():
                yield from (file for file in self._listed(Path(name)) if not _is_under(file, folder))
            else:
                yield Path(name)

    def require_apart(self, names: Sequence[str], output: str | None) -> None:
        """Documents in an output folder inside an input folder may be earlier outputs, or the user's own."""
        folder = _output_folder(names, output)
        if folder and any(_is_under(folder, Path(name)) for name in names) and self._listed(folder):
            raise InputError(f"{output} lies inside an input folder and holds documents; choose another with -o")

    def documents(self, name: str) -> Iterator[Document]:
        """The documents that can be read. The others are named with their cause, and counted in `failed`."""
        for source in self.sources([name]):
            document = attempt(source.load)
            if isinstance(document, Failure):
                log.warning("%s; the file is skipped", document.message(source.name))
                self.failed += 1
            else:
                yield document

    def corpus(self, name: str, split: str) -> Corpus:
        """A bare name means that split. A pair list applies to the user's own files, never to a named corpus."""
        family = family_of(name)
        name = f"{name}:{split}" if family and ":" not in name else name
        documents = tuple(Inputs().documents(name) if family else self.documents(name))
        if self.pairs and not family:
            documents = tuple(document for document in documents if document.pairs)
            if not documents:
                raise InputError(f"{self.pairs.name}: names no pair of any document in {name}")
            stems = (source.stem.name for source in corpus_sources(name, self.options)) if name != "-" else ()
            self.pairs.warn_of_unused([*(document.id for document in documents), *stems])
        return Corpus(name if family else Path(name).name, family or "custom", documents)

    def _listed(self, folder: Path) -> list[Path]:
        return Listing.of(folder, self.options).files

    def _prepared(self, source: Source) -> Source:
        source = self.dating.apply(source) if self.dating else source
        source = source.then(lambda document: replace(document, timezone=self.timezone)) if self.timezone else source
        return with_pairs(source, self.pairs) if self.pairs else source

    def _standard_input(self) -> Iterator[Source]:
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"standard input is past the limit of {MAX_FILE_BYTES // 2**20} MB; give a .jsonl file")
        yield from file_sources(File("stdin", PurePath("stdin"), self.options, content=data))


def _output_folder(names: Sequence[str], output: str | None) -> Path | None:
    """An output folder inside an input folder holds the outputs of an earlier run, which are not inputs."""
    if not output or Path(output).is_file() or any(_is_under(Path(name), Path(output)) for name in names):
        return None
    return Path(output)


def _outside(folder: Path, sources: Iterator[Source], formats: Sequence[str]) -> Iterator[Source]:
    """Files in the output folder that are the output of no input may be the user's own, so they are named."""
    stems, inside = set(), {}
    for source in sources:
        if source.path and _is_under(source.path, folder):
            inside[source.path] = source.path.resolve().relative_to(folder.resolve()).with_suffix("")
        else:
            stems.add(source.stem)
            yield source
    suffixes = {suffix for name in formats for suffix in output_format(name).suffixes}
    ours = {path for path in inside if not formats or path.suffix.lower() in suffixes}
    if others := [str(path) for path, stem in inside.items() if stem not in stems or path not in ours]:
        named = ", ".join(others[:_MOST_NAMED]) + ", ..." * (len(others) > _MOST_NAMED)
        log.warning("%s: passed over %s, as this is the output folder: %s", folder, counted(len(others), "file"), named)


def _is_under(path: Path | None, folder: Path | None) -> bool:
    return bool(path and folder and path.resolve().is_relative_to(folder.resolve()))
