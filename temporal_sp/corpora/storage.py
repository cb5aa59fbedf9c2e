"""Where corpus files are: under `$TSP_DATA`, or in the user's cache, downloaded from pinned commits on first use."""

import gzip
import logging
import os
from functools import cache
from pathlib import Path
from urllib.parse import quote

from temporal_sp.runtime.downloads import RemoteFile, download_folder
from temporal_sp.runtime.errors import TspError, UnavailableError
from temporal_sp.runtime.places import ASSETS, cache_folder

log = logging.getLogger(__name__)

REGISTRY = ASSETS / "corpus-files.tsv.gz"
_HOST = "https://raw.githubusercontent.com"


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
        download_folder(registry()[folder], cached)
    except (TspError, OSError) as error:
        raise UnavailableError(
            f"the corpus folder {folder} could not be downloaded ({error}). Finished files are kept, so run again; or "
            f"put its files in {data_root() / folder}, or set TSP_DATA to a folder that holds {folder}"
        ) from error
    return cached
