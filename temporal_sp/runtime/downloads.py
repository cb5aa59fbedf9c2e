"""Fetching files whose checksums are known, with retries and a limit on waiting."""

import logging
import shutil
import ssl
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from temporal_sp.runtime.errors import TspError, UnavailableError
from temporal_sp.runtime.files import MAX_FILE_BYTES, read_bytes, write_atomically

if TYPE_CHECKING:
    from requests import Response

log = logging.getLogger(__name__)

# Seconds: before each new try, of silence, and the longest Retry-After that is obeyed.
_PAUSES, _TIMEOUT, _LONGEST_PAUSE = (0.5, 1.5, 4.0), 15.0, 30.0
_PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
_THREADS = 8


@dataclass(frozen=True, slots=True)
class RemoteFile:
    name: str
    sha256: str
    url: str


class _PassingError(Exception):
    """A failure that another try may not meet."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def download(file: RemoteFile, given_up: threading.Event | None = None) -> bytes:
    """The file's content, or an UnavailableError whose message is the cause alone."""
    pauses = list(_PAUSES)
    while True:
        try:
            return _fetch(file)
        except _PassingError as error:
            log.debug("%s: %s", file.name, error)
            asked = min(error.retry_after, _LONGEST_PAUSE)
            if not pauses or (given_up or threading.Event()).wait(max(pauses.pop(0), asked)):
                raise UnavailableError(f"{error}, after {len(_PAUSES) + 1} tries") from error


def download_folder(files: Sequence[RemoteFile], target: Path) -> None:
    """`target` appears once it is whole. Until then finished files wait beside it, also for a later run."""
    # Unlike an executor's, its threads are not waited for, so Ctrl-C ends a stalled download at once.
    from multiprocessing.pool import ThreadPool

    unfinished, given_up = target.with_name(f".{target.name}.unfinished"), threading.Event()
    keep = partial(_keep, unfinished, given_up)
    try:
        # One file alone first, so that being offline does not cost a try for each thread.
        keep(files[0])
        with ThreadPool(_THREADS) as threads:
            list(threads.imap_unordered(keep, files[1:]))
        unfinished.rename(target)
    except (TspError, OSError):
        # Another process may have finished first.
        if not target.is_dir():
            raise
        shutil.rmtree(unfinished, ignore_errors=True)
    finally:
        given_up.set()


def _keep(folder: Path, given_up: threading.Event, file: RemoteFile) -> None:
    path = folder / file.name
    if not given_up.is_set() and not (path.is_file() and sha256(read_bytes(path)).hexdigest() == file.sha256):
        write_atomically(path, download(file, given_up))


def _fetch(file: RemoteFile) -> bytes:
    import requests

    try:
        with requests.Session() as session:
            # The system's authorities, since an organisation's own is seldom among those that requests brings.
            session.verify = ssl.get_default_verify_paths().cafile or True
            with session.get(file.url, stream=True, timeout=_TIMEOUT) as response:
                return _content(response, file)
    # requests reports a bad proxy address as a ValueError, and a missing file of authorities as an OSError.
    except (OSError, ValueError) as error:
        raise _explained(error, file.url) from error


def _content(response: "Response", file: RemoteFile) -> bytes:
    if (status := response.status_code) != HTTPStatus.OK:
        who = "the proxy" if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED else _server(file.url)
        cause, wait = f"{who} answered {status} {response.reason}", response.headers.get("Retry-After", "")
        if status in _PASSING_STATUSES:
            raise _PassingError(cause, float(wait) if wait.isdecimal() else 0)
        raise UnavailableError(f"{cause} for {file.name}")
    content = bytearray()
    for part in response.iter_content(2**16):
        content += part
        if len(content) > MAX_FILE_BYTES:
            raise UnavailableError(f"{_server(file.url)} sent more than {MAX_FILE_BYTES // 2**20} MB for {file.name}")
    if sha256(content).hexdigest() == file.sha256:
        return bytes(content)
    if response.headers.get("Content-Type", "").startswith("text/html"):
        raise UnavailableError(f"a web page came in place of {file.name}, perhaps from a proxy or a network's login")
    raise _PassingError(f"{file.name} failed its checksum")


def _explained(error: Exception, url: str) -> Exception:
    """The library's own messages are long, and may hold a proxy's password."""
    from requests import exceptions

    root: BaseException = error
    while deeper := root.__cause__ or root.__context__:
        root = deeper
    detail = getattr(root, "verify_message", None) or getattr(root, "strerror", None) or str(root)
    if isinstance(error, exceptions.InvalidURL | exceptions.InvalidSchema) or not isinstance(error, OSError):
        return UnavailableError("the proxy's address cannot be used; give HTTPS_PROXY as http://HOST:PORT")
    if isinstance(root, ssl.SSLCertVerificationError):
        return UnavailableError(
            f"the certificate of {_server(url)} is not trusted: {detail}; name your authority's file in SSL_CERT_FILE"
        )
    if isinstance(error, exceptions.ProxyError):
        return _PassingError(f"the proxy failed: {detail}")
    if isinstance(root, TimeoutError):
        return _PassingError(f"{_server(url)} sent nothing for {_TIMEOUT:g} seconds")
    if isinstance(error, exceptions.ChunkedEncodingError):
        return _PassingError(f"{_server(url)} broke off in the middle of a file")
    if isinstance(error, exceptions.ConnectionError):
        return _PassingError(f"{_server(url)} cannot be reached: {detail}")
    return UnavailableError(detail)


def _server(url: str) -> str:
    from requests.utils import get_environ_proxies, select_proxy

    return f"{urlsplit(url).hostname}{' (through the proxy)' * bool(select_proxy(url, get_environ_proxies(url)))}"
