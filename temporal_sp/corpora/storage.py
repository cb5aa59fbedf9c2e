"""Where corpus files are: under `$TSP_DATA`, or in the user's cache, downloaded from pinned commits on first use."""

import gzip
import logging
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from temporal_sp.runtime.errors import UnavailableError
from temporal_sp.runtime.places import ASSETS, cache_folder, download_into_place

log = logging.getLogger(__name__)

REGISTRY = ASSETS / "corpus-files.tsv.gz"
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
    if folder not in registry():
        raise UnavailableError(
            f"the corpus folder {folder} is missing, and is not one that can be downloaded; put its files in "
            f"{data_root() / folder}, or set TSP_DATA to a folder that holds {folder}"
        )
    log.info("Downloading %s into %s (once)", folder, cached)
    try:
        download_into_place(cached, partial(_download, registry()[folder]))
    except (OSError, ValueError) as error:
        cause = "a file failed its checksum" if isinstance(error, ValueError) else "the download failed"
        raise UnavailableError(
            f"the corpus folder {folder} is missing and {cause}; put its files in {data_root() / folder}, "
            f"or set TSP_DATA to a folder that holds {folder}"
        ) from error
    return cached


def _download(files: Iterable[RemoteFile], scratch: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    (folder := scratch / "files").mkdir()

    def fetch(file: RemoteFile) -> None:
        pooch.retrieve(file.url, f"sha256:{file.sha256}", file.name, folder)

    first, *rest = files
    # One file alone first, so that being offline costs one failed request.
    fetch(first)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(fetch, rest))
    return folder
