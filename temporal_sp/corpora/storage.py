"""Where corpus files are: under `$TSP_DATA`, or in the user's cache, downloaded from pinned commits on first use."""

import gzip
import logging
import os
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from temporal_sp.errors import UnavailableError
from temporal_sp.files import cache_folder

log = logging.getLogger(__name__)

REGISTRY = Path(__file__).parents[1] / "assets" / "corpus-files.tsv.gz"
_HOST = "https://raw.githubusercontent.com"


@dataclass(frozen=True, slots=True)
class RemoteFile:
    name: str
    sha256: str
    url: str


@cache
def registry() -> dict[str, list[RemoteFile]]:
    """The files of each folder of the data layout."""
    folders: dict[str, list[RemoteFile]] = {}
    for line in gzip.decompress(REGISTRY.read_bytes()).decode().splitlines():
        folder, name, sha256, origin = line.split("\t")
        folders.setdefault(folder, []).append(RemoteFile(name, sha256, f"{_HOST}/{origin}/{quote(name)}"))
    return folders


def data_root() -> Path:
    return Path(os.environ.get("TSP_DATA") or cache_folder() / "data")


def is_present(folder: str) -> bool:
    return (data_root() / folder).is_dir() or (cache_folder() / "data" / folder).is_dir()


def data_folder(folder: str) -> Path:
    """One folder of the data layout, such as `te3/platinum`, downloaded if it is in neither place."""
    cached = cache_folder() / "data" / folder
    for place in (data_root() / folder, cached):
        if place.is_dir():
            return place
    log.info("Downloading %s into %s (once)", folder, cached)
    try:
        download(registry()[folder], cached)
    except (OSError, ValueError) as error:
        cause = "a file failed its checksum" if isinstance(error, ValueError) else "the download failed"
        raise UnavailableError(
            f"the corpus folder {folder} is missing and {cause}; put its files in {data_root() / folder}, "
            f"or set TSP_DATA to a folder that holds {folder}"
        ) from error
    return cached


def download(files: Iterable[RemoteFile], target: Path) -> None:
    """Fetch and verify every file, then move the folder into place: a corpus is whole or absent."""
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".download-") as scratch:
        folder = Path(scratch) / target.name
        folder.mkdir()

        def fetch(file: RemoteFile) -> None:
            pooch.retrieve(file.url, f"sha256:{file.sha256}", file.name, folder)

        first, *rest = files
        # One file alone first, so that being offline costs one failed request.
        fetch(first)
        with ThreadPoolExecutor(8) as threads:
            list(threads.map(fetch, rest))
        try:
            folder.rename(target)
        except OSError:
            # Another process finished first.
            if not target.is_dir():
                raise
