"""Where the package's own files and its downloads are kept."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

ASSETS = Path(__file__).parents[1] / "assets"


def cache_folder() -> Path:
    """`$TSP_CACHE`, else the user's cache folder."""
    if folder := os.environ.get("TSP_CACHE"):
        return Path(folder)
    from platformdirs import user_cache_path

    return user_cache_path("temporal_sp")


def download_into_place(target: Path, download: Callable[[Path], Path]) -> None:
    """`download` fills a scratch folder beside `target`, and returns the folder in it that is to become the target.

    So the target is whole or absent, and two first runs at once both end with one whole copy.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".download-") as scratch:
        folder = download(Path(scratch))
        try:
            folder.rename(target)
        except OSError:
            # Another process finished first.
            if not target.is_dir():
                raise
