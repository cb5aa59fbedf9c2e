"""The first run's download, against a conda channel of our own on the loopback address."""

import io
import json
import socket
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from temporal_sp.language import pipeline
from temporal_sp.runtime.errors import UnavailableError

NAME, PACKAGE = "toy_pipeline", "spacy-model-toy_pipeline-3.8.0-0.tar.bz2"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    (folder := tmp_path / "channel" / "noarch").mkdir(parents=True)
    with tarfile.open(folder / PACKAGE, "w:bz2") as archive:
        member = tarfile.TarInfo(f"site-packages/{NAME}/{NAME}-3.8.0/config.cfg")
        member.size = 5
        archive.addfile(member, io.BytesIO(b"whole"))
    checksum = sha256((folder / PACKAGE).read_bytes()).hexdigest()
    record = {"name": f"spacy-model-{NAME}", "version": "3.8.0", "build": "0", "build_number": 0, "depends": []}
    index = {"info": {"subdir": "noarch"}, "packages": {PACKAGE: record | {"sha256": checksum, "subdir": "noarch"}}}
    (folder / "repodata.json").write_text(json.dumps(index))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(pipeline, "_CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        monkeypatch.setitem(pipeline._CHECKSUMS, NAME, checksum)
        monkeypatch.setenv("TSP_CACHE", str(tmp_path / "cache"))
        yield folder
        server.shutdown()


def test_first_runs_at_once_share_one_whole_copy(channel, tmp_path):
    with ThreadPoolExecutor(4) as threads:
        (folder,) = set(threads.map(pipeline.locate_pipeline, [NAME] * 4))
    assert (folder / "config.cfg").read_text() == "whole"
    assert list((tmp_path / "cache").iterdir()) == [folder]


def test_a_changed_package_is_refused(channel, tmp_path):
    with tarfile.open(channel / PACKAGE, "w:bz2") as archive:
        archive.addfile(tarfile.TarInfo(f"site-packages/{NAME}/{NAME}-3.8.0/config.cfg"))
    with pytest.raises(UnavailableError, match="could not be fetched"):
        pipeline.locate_pipeline(NAME)
    assert list((tmp_path / "cache").iterdir()) == []


def test_offline_the_message_says_what_to_install(channel, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(pipeline, "_CHANNEL", f"http://127.0.0.1:{deaf.getsockname()[1]}/channel")
        with pytest.raises(UnavailableError, match=f"spacy download {NAME}.*--spacy-model DIR"):
            pipeline.locate_pipeline(NAME)
