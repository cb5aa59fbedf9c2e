"""A corpus as data."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

_UNSTATED = "no licence stated"


@dataclass(frozen=True)
class CorpusRecord:
    """`files` gives each split its patterns, such as `te3/platinum/*.tml`, under the data folder unless absolute.

    `layout` names the reader of those files. Where splits share files, `rule` names a function, as `module:name`, that
    gives a document's split from its name. The rows of any `pair_lists` replace the links, and pick the documents.
    `left_out` names documents that overlap a test set.
    The sources and checksums of the files that can be downloaded are in assets/corpus-files.tsv.gz.
    """

    description: str
    files: Mapping[str, tuple[str, ...]]
    layout: str = "files"
    scheme: str = "interval"
    rule: str | None = None
    pair_lists: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    credit: str = ""
    terms: str = _UNSTATED

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(self.files)

    def patterns(self, split: str | None) -> list[str]:
        """Those of one split, or of the whole corpus."""
        return list(
            dict.fromkeys(p for name, patterns in self.files.items() if split in (None, name) for p in patterns)
        )

    @property
    def data_folders(self) -> list[str]:
        """The folders under the data folder that it needs."""
        paths = map(PurePosixPath, (*self.patterns(None), *self.pair_lists))
        return list(dict.fromkeys(str(path.parent) for path in paths if not path.is_absolute()))
