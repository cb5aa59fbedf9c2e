"""The corpora that have names, as a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from temporal_sp.corpora.splits import DENSE, dense_split, tempeval_split
from temporal_sp.corpora.storage import data_folder
from temporal_sp.document import Document
from temporal_sp.errors import InputError
from temporal_sp.files import read_bytes
from temporal_sp.formats.pair_list import PairList, read_pair_list
from temporal_sp.formats.sources import Source
from temporal_sp.formats.timeml.reader import read_timeml

SAMPLE_FOLDER = Path(__file__).parents[1] / "assets" / "sample"
_TEMPEVAL = ("te3/timebank", "te3/aquaint", "te3/platinum")
_ALL_SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class NamedCorpus:
    """TimeML from `folders`. If there are `pair_lists`, their rows replace the links, and pick the documents."""

    description: str
    folders: tuple[str, ...]
    split_of: Callable[[str, str], str | None]
    splits: tuple[str, ...] = _ALL_SPLITS
    pair_lists: tuple[str, ...] = ()

    @property
    def data_folders(self) -> list[str]:
        """The folders of the data layout that it needs."""
        lists = (file.partition("/")[0] for file in self.pair_lists)
        return [folder for folder in dict.fromkeys([*self.folders, *lists]) if folder != "sample"]

    def sources(self, split: str | None) -> Iterator[Source]:
        pairs = self._pairs()
        for folder in self.folders:
            if split and "te3/platinum" in self.folders and (split == "test") != (folder == "te3/platinum"):
                continue
            place = SAMPLE_FOLDER if folder == "sample" else data_folder(folder)
            paths = sorted(place.glob("*.tml"))
            if not paths:
                raise InputError(f"{place}: holds no .tml files; fill it, or remove it to have it downloaded")
            for path in paths:
                wanted = split is None or self.split_of(PurePath(folder).name, path.stem) == split
                if wanted and (pairs is None or pairs.rows_for(path.stem)):
                    yield Source(str(path), PurePath(path.stem), partial(_load, path, pairs), path, annotated=True)

    def _pairs(self) -> PairList | None:
        paths = (data_folder(PurePath(file).parts[0]) / PurePath(file).name for file in self.pair_lists)
        lists = [read_pair_list(path) for path in paths]
        rows = {name: rows for part in lists for name, rows in part.rows.items()}
        return PairList(lists[0].name, lists[0].scheme, rows) if lists else None


def _load(path: Path, pairs: PairList | None) -> Document:
    document = read_timeml(read_bytes(path), str(path))
    # The published lists name a few events that this release of TimeBank lacks; docs/corpora.md counts them.
    return pairs.label(document, path.stem, quiet=True) if pairs else document


def _dense(_: str, name: str) -> str | None:
    return dense_split(name) if name in DENSE else None


def _sample(_: str, name: str) -> str:
    return "dev" if int(name[:2]) % 5 == 0 else "train"


def _discourse(description: str, prefix: str) -> NamedCorpus:
    lists = tuple(f"tddiscourse/{prefix}{split.title()}.tsv" for split in _ALL_SPLITS)
    return NamedCorpus(description, ("te3/timebank",), _dense, pair_lists=lists)


NAMED = {
    "sample": NamedCorpus(
        "15 short made-up stories, model-labelled, with dense links", ("sample",), _sample, ("train", "dev")
    ),
    "tbdense": NamedCorpus(
        "TimeBank-Dense: every pair within adjacent sentences",
        ("te3/timebank",),
        _dense,
        pair_lists=("tbdense/TimebankDense.T3.txt",),
    ),
    "te3": NamedCorpus("TempEval-3: TimeBank and AQUAINT, with platinum as the test set", _TEMPEVAL, tempeval_split),
    "matres": NamedCorpus(
        "MATRES: the order of verbs' start points",
        _TEMPEVAL,
        tempeval_split,
        pair_lists=("matres/timebank.txt", "matres/aquaint.txt", "matres/platinum.txt"),
    ),
    "tdd-man": _discourse("TDDiscourse: distant event pairs, labelled by its annotators", "TDDMan"),
    "tdd-auto": _discourse("TDDiscourse: distant event pairs, inferred from dates", "TDDAuto"),
    "verbclause": NamedCorpus(
        "Verbs and the clauses they govern, in TimeBank's WSJ articles",
        ("te3/timebank",),
        tempeval_split,
        ("train", "dev"),
        ("verbclause/timebank-verb-clause.txt",),
    ),
    "silver": NamedCorpus(
        "TempEval-3 silver: 2,452 machine-annotated articles", ("te3/silver",), lambda *_: "train", ("train",)
    ),
}
