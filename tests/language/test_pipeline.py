"""The first run's download, against a conda channel of our own on the loopback address, and pipelines that won't do."""

import io
import socket
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest
import spacy

import temporal_sp as tsp
from temporal_sp.language import pipeline
from temporal_sp.runtime.errors import UnavailableError
from tests.serving import Answer

NAME, PACKAGE = "toy_pipeline", "spacy-model-toy_pipeline-3.8.0-pyhd8ed1ab_0"
PATH = f"/channel/noarch/{PACKAGE}.conda"


def package(config):
    with tarfile.open(fileobj=(files := io.BytesIO()), mode="w") as archive:
        member = tarfile.TarInfo(f"site-packages/{NAME}/{NAME}-3.8.0/config.cfg")
        member.size = len(config)
        archive.addfile(member, io.BytesIO(config))
    # A Zstandard frame with one block that is not compressed.
    frame = b"\x28\xb5\x2f\xfd\x00\x58" + (files.tell() << 3 | 1).to_bytes(3, "little") + files.getvalue()
    with zipfile.ZipFile(whole := io.BytesIO(), "w") as archive:
        archive.writestr(f"pkg-{PACKAGE}.tar.zst", frame)
    return Answer(body=whole.getvalue())


@pytest.fixture
def channel(server, tmp_path, monkeypatch):
    server.answers[PATH] = [good := package(b"whole")]
    monkeypatch.setattr(pipeline, "_CHANNEL", f"{server.address}/channel")
    monkeypatch.setitem(pipeline._CHECKSUMS, NAME, sha256(good.body).hexdigest())
    monkeypatch.setenv("TSP_CACHE", str(tmp_path / "cache"))
    return server.answers[PATH]


def test_first_runs_at_once_share_one_whole_copy_despite_a_busy_server(channel, tmp_path):
    channel.insert(0, Answer(503))
    with ThreadPoolExecutor(4) as threads:
        (folder,) = set(threads.map(pipeline.locate_pipeline, [NAME] * 4))
    assert (folder / "config.cfg").read_text() == "whole"
    assert list((tmp_path / "cache").iterdir()) == [folder]


def test_a_changed_package_is_refused(channel, tmp_path):
    channel[:] = [package(b"other")]
    with pytest.raises(UnavailableError, match=r"could not be fetched.*checksum"):
        pipeline.locate_pipeline(NAME)
    assert list((tmp_path / "cache").iterdir()) == []


def test_offline_the_message_says_what_to_install(channel, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(pipeline, "_CHANNEL", f"http://127.0.0.1:{deaf.getsockname()[1]}/channel")
        with pytest.raises(UnavailableError, match=f"refused.*spacy download {NAME}.*--spacy-model DIR"):
            pipeline.locate_pipeline(NAME)


def test_a_pipeline_that_cannot_parse_is_refused_at_load(run, tmp_path, harbour):
    spacy.blank("en").to_disk(tmp_path / "blank")
    result = run("predict", harbour, "--model", "sparse", "--spacy-model", "blank", status=1)
    assert (result.stdout, "blank: this spaCy pipeline has no tagger, no parser" in result.stderr) == ("", True)
    with pytest.raises(tsp.TspError, match="has no tagger"):
        tsp.load("sparse", spacy_model=tmp_path / "blank")


def test_each_missing_part_is_named_and_a_whole_pipeline_passes(nlp):
    assert pipeline._fault(nlp) is None
    for part in ("parser", "lemmatizer"):
        with nlp.select_pipes(disable=[part]):
            assert pipeline._fault(nlp) == f"has no {part}"
    assert pipeline._fault(spacy.blank("xx")) == "is for the language 'xx'"
    (untrained := spacy.blank("en")).add_pipe("tagger")
    assert "untrained" in pipeline._fault(untrained)
