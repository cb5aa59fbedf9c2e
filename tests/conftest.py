import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
if os.environ.get("TSP_DATA"):
    # Some tests change folder.
    os.environ["TSP_DATA"] = str(Path(os.environ["TSP_DATA"]).resolve())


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


@pytest.fixture(scope="session")
def harbour():
    """The path of a small TimeML document with five events, two times and four links."""
    return Path(__file__).parents[1] / "resources" / "harbour.tml"


@pytest.fixture(scope="session")
def model():
    import temporal_sp

    return temporal_sp.load()


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `tsp` in this process, in an empty folder. No command may end in a traceback."""
    from click.testing import CliRunner

    from temporal_sp.cli.main import tsp

    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(tsp, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        assert "unexpected" not in result.stderr
        return result

    return invoke


@pytest.fixture
def server(monkeypatch):
    """A web server on the loopback address. Downloads use no proxy, and do not pause between their tries."""
    from temporal_sp.runtime import downloads
    from tests.serving import serving

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(downloads, "_PAUSES", (0, 0, 0))
    with serving() as started:
        yield started
