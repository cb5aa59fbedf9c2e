import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora. Tests that use it skip where there is none."""
    folder = Path(os.environ.get("TSP_DATA") or "no-such-folder")
    if not (folder / "te3").is_dir():
        pytest.skip("needs the corpora: set TSP_DATA to a folder laid out as in docs/corpora.md")
    return folder


@pytest.fixture(scope="session")
def nlp():
    from temporal_sp.language.pipeline import load_pipeline

    return load_pipeline()
