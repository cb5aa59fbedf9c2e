"""Downloads from a server, and through a proxy, that the tests start on the loopback address."""

import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import pytest

from temporal_sp.runtime import downloads
from temporal_sp.runtime.downloads import RemoteFile, download, download_folder
from temporal_sp.runtime.errors import UnavailableError
from tests.serving import Answer, serving

GOOD = Answer(body=b"content")
CHECKSUM = sha256(GOOD.body).hexdigest()
STALL = Answer(body=b"con", length=7, stalls=True)


def files(server, count):
    server.answers |= {f"/{n}": [GOOD] for n in range(count)}
    return [RemoteFile(str(n), CHECKSUM, f"{server.address}/{n}") for n in range(count)]


@pytest.mark.parametrize("fault", [Answer(503), Answer(429), Answer(body=b"con", length=7), Answer(body=b"other")])
def test_a_passing_fault_is_tried_again(server, fault):
    (file,) = files(server, 1)
    server.answers["/0"] = [fault, fault, GOOD]
    assert download(file) == GOOD.body


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        (Answer(503), "127.0.0.1 answered 503 Service Unavailable, after 4 tries", 4),
        (Answer(404), "answered 404 Not Found for 0", 1),
        (Answer(body=b"con", length=7), "broke off in the middle", 4),
        (Answer(body=b"other"), "0 failed its checksum", 4),
        (Answer(body=b"<p>Log in", headers=(("Content-Type", "text/html"),)), "a web page came in place of 0", 1),
    ],
)
def test_a_lasting_fault_is_named(server, fault, cause, tries):
    (file,) = files(server, 1)
    server.answers["/0"] = [fault]
    with pytest.raises(UnavailableError, match=cause):
        download(file)
    assert len(server.asked) == tries


def test_a_stall_ends(server, monkeypatch):
    monkeypatch.setattr(downloads, "_TIMEOUT", 0.03)
    (file,) = files(server, 1)
    server.answers["/0"] = [STALL]
    with pytest.raises(UnavailableError, match=r"sent nothing for 0\.03 seconds"):
        download(file)


def test_a_proxys_fault_is_called_that_and_its_password_is_not_shown(server, monkeypatch):
    secure = server.address.replace("http", "https")
    with serving() as proxy, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy.answers = {f"{server.address}/0": [Answer(407)], secure.removeprefix("https://"): [Answer(403)]}
        for address, port, cause in [
            (server.address, proxy.server_port, "the proxy answered 407"),
            (secure, proxy.server_port, "the proxy failed: .*403"),
            (secure, deaf.getsockname()[1], "the proxy failed: Connection refused"),
            (secure, "no-port", "the proxy's address cannot be used"),
        ]:
            monkeypatch.setenv("all_proxy", f"http://me:secret@127.0.0.1:{port}")
            with pytest.raises(UnavailableError, match=cause) as raised:
                download(RemoteFile("0", CHECKSUM, f"{address}/0"))
            assert "secret" not in str(raised.value)
    assert not server.asked


def test_finished_files_are_kept_for_the_next_run_and_damaged_ones_are_not(server, tmp_path):
    listed = files(server, 2)
    server.answers["/1"] = [Answer(503)]
    with pytest.raises(UnavailableError, match="503"):
        download_folder(listed, tmp_path / "corpus")
    assert not (tmp_path / "corpus").exists()
    (tmp_path / ".corpus.unfinished" / "1").write_text("cont")
    server.answers["/1"], server.asked = [GOOD], []
    download_folder(listed, tmp_path / "corpus")
    assert server.asked == ["/1"]
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*/*")} == dict.fromkeys("01", GOOD.body)


def test_first_runs_at_once_end_with_one_whole_folder(server, tmp_path):
    listed = files(server, 6)
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(download_folder, [listed] * 3, [tmp_path / "corpus"] * 3))
    assert sorted(path.name for path in (tmp_path / "corpus").iterdir()) == list("012345")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_ends_a_stalled_download(server, tmp_path):
    listed = files(server, 3)
    server.answers["/2"] = [STALL]
    code = (
        "import pathlib, signal; from temporal_sp.runtime import downloads as d; RemoteFile = d.RemoteFile\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler); d._TIMEOUT = None\n"
        f"d.download_folder({listed}, pathlib.Path({str(tmp_path / 'corpus')!r}))"
    )
    process = subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.DEVNULL)
    assert server.stalled.wait(60)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == -signal.SIGINT
    assert (tmp_path / ".corpus.unfinished" / "0").read_bytes() == GOOD.body
