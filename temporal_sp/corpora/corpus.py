"""A corpus: the documents behind a name or a path."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import overload

from temporal_sp.corpora.named import record_sources
from temporal_sp.corpora.registry import CORPORA
from temporal_sp.document.records import Document
from temporal_sp.formats.folders import included
from temporal_sp.formats.pair_list import PairList, read_pair_list
from temporal_sp.formats.reading import sources
from temporal_sp.formats.source import ReadOptions, Source
from temporal_sp.graph.schemes import Scheme, chosen_scheme
from temporal_sp.runtime.arguments import checked
from temporal_sp.runtime.errors import InputError


@dataclass(frozen=True, repr=False)
class Corpus(Sequence[Document]):
    """Documents annotated in one style. `family` is a corpus's name without its split, or `custom`."""

    name: str
    family: str
    documents: tuple[Document, ...]

    @overload
    def __getitem__(self, index: int) -> Document: ...
    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...
    def __getitem__(self, index: int | slice) -> "Document | Corpus":
        if isinstance(index, slice):
            return Corpus(self.name, self.family, self.documents[index])
        return self.documents[index]

    def __len__(self) -> int:
        return len(self.documents)

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {len(self)} documents>"


def family_of(name: str | os.PathLike[str]) -> str | None:
    """The named corpus that `name` stands for, or None for a path. An existing path wins over a name."""
    family = str(name).partition(":")[0].lower()
    return family if not os.path.lexists(name) and family in CORPORA else None


def corpus_sources(name: str | os.PathLike[str], options: ReadOptions = ReadOptions()) -> Iterator[Source]:
    """The documents of a path, or of a name with an optional split. A bare name is the whole corpus."""
    family = family_of(name)
    if family is None:
        if not os.path.lexists(name):
            raise InputError(f"{name}: no such file or folder, and no corpus of that name ({', '.join(CORPORA)})")
        return sources(Path(name), options)
    split = str(name).partition(":")[2].lower() or None
    if split and split not in CORPORA[family].splits:
        raise InputError(f"{name}: the splits of {family} are {', '.join(CORPORA[family].splits)}")
    return record_sources(CORPORA[family], split)


def with_pairs(source: Source, pairs: PairList) -> Source:
    return source.then(partial(_label, pairs, source.stem.name))


def _label(pairs: PairList, alias: str, document: Document) -> Document:
    return pairs.label(document, alias)


@checked
def corpus(
    name: str | os.PathLike[str],
    *,
    pairs: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
    scheme: str | os.PathLike[str] | Scheme | None = None,
    include: str | None = None,
) -> Corpus:
    """Read a folder, a file, or a named corpus such as `tbdense:train`.

    With `pairs`, a pair list in the style of TimeBank-Dense or MATRES replaces the documents' own links, and
    documents that it does not name are left out. `scheme` gives the meaning of the labels in your own files.
    `include`, such as "md,pdf" or "all", adds those formats to the ones that are read in a folder.
    """
    options = ReadOptions(encoding, None, None if scheme is None else chosen_scheme(scheme), included(include))
    found = list(corpus_sources(name, options))
    if pairs is None:
        return Corpus(str(name), family_of(name) or "custom", tuple(source.load() for source in found))
    pair_list = read_pair_list(Path(pairs), encoding, options.scheme)
    documents = tuple(document for source in found if (document := with_pairs(source, pair_list).load()).pairs)
    if not documents:
        raise InputError(f"{pairs}: names no pair of any document in {name}; its first column must hold their ids")
    pair_list.warn_of_unused([*(document.id for document in documents), *(source.stem.name for source in found)])
    return Corpus(str(name), "custom", documents)
