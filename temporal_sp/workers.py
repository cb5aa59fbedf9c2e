"""Running one function over many items: in this process, on several cores, or on a Dask cluster.

Results come in the order of the items and only a few are in flight, so the output does not depend on how the work
is spread, and memory does not grow with the number of items.
"""

import atexit
import gc
import logging
import pickle
import secrets
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from typing import Any, TypeVar

from temporal_sp.errors import InputError, TspError, UnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")
_Submit = Callable[[Any], Any]

_IN_FLIGHT_PER_WORKER = 8
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

# On a worker: the functions that it has been sent, with the model inside them, by the token of their run.
_functions: dict[str, Callable[[Any], Any]] = {}
# spaCy pipelines and the capture of warnings are not made for the threads of one Dask worker to share.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """`jobs` processes on this machine, or the workers of the Dask scheduler at the address `scheduler`."""

    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(f"jobs must be at least 1, not {self.jobs}")

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """`function` must pickle; it is sent to each worker once. What it logs there is logged again here."""
        if self.jobs == 1 and not self.scheduler:
            yield from map(function, items)
            return
        token, payload = secrets.token_hex(8), pickle.dumps(function)
        pool = _cluster(self.scheduler, token, payload) if self.scheduler else _processes(self.jobs, token, payload)
        with pool as (submit, workers):
            pending: deque[Any] = deque()
            for item in items:
                pending.append(submit(item))
                while pending and (len(pending) >= _IN_FLIGHT_PER_WORKER * workers or pending[0].done()):
                    yield _collect(pending.popleft())
            while pending:
                yield _collect(pending.popleft())


def collect_garbage_rarely() -> None:
    """For processes of our own. We make many small records and few cycles, so the usual sweeps only cost time."""
    gc.set_threshold(100_000, 20, 100)
    # Taking spaCy's objects apart one by one, just before the system frees them all, is a sixth of a short run.
    atexit.register(gc.freeze)


def _collect(future: Any) -> Any:
    result, messages = future.result()
    for level, message in messages:
        logging.getLogger("temporal_sp").log(level, "%s", message)
    return result


def _install(token: str, payload: bytes) -> None:
    _functions[token] = pickle.loads(payload)


def _call(token: str, item: Any) -> tuple[Any, list[tuple[int, str]]]:
    logger, capture = logging.getLogger("temporal_sp"), BufferingHandler(capacity=2**62)
    with _one_at_a_time:
        logger.addHandler(capture)
        try:
            return _functions[token](item), [(record.levelno, record.getMessage()) for record in capture.buffer]
        finally:
            logger.removeHandler(capture)


def _start_process(token: str, payload: bytes) -> None:
    import multiprocessing
    import os
    import time

    def follow(parent: int) -> None:
        """End with the parent even if it is killed, which leaves it no time to stop us."""
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # Ctrl-C reaches the whole process group; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=follow, args=(parent.pid,), daemon=True).start()
    collect_garbage_rarely()
    _install(token, payload)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts in here inherits the hold, so Ctrl-C cannot catch it before it has begun to ignore that."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _processes(jobs: int, token: str, payload: bytes) -> Iterator[tuple[_Submit, int]]:
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(jobs, initializer=_start_process, initargs=(token, payload), env=_ONE_THREAD)

    def submit(item: Any) -> Any:
        with _interrupts_held():
            return executor.submit(_call, token, item)

    try:
        yield submit, jobs
    except BrokenExecutor as error:
        raise TspError("a worker process died, perhaps for lack of memory; run again with fewer jobs") from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str, token: str, payload: bytes) -> Iterator[tuple[_Submit, int]]:
    try:
        from distributed import Client, KilledWorker, WorkerPlugin
    except ImportError as error:
        raise UnavailableError("--scheduler needs Dask: install temporal_sp with its extra, '.[cluster]'") from error
    from concurrent.futures import CancelledError

    class Installer(WorkerPlugin):
        """The scheduler hands a plugin to every worker, also to those that join or restart later."""

        def setup(self, worker: Any) -> None:
            _install(token, payload)

        def teardown(self, worker: Any) -> None:
            _uninstall(token)

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from error
    try:
        client.register_plugin(Installer(), name=f"temporal_sp-{token}")
        if not (workers := len(client.nthreads())):
            logging.getLogger(__name__).warning("waiting for workers; start them with `dask worker %s`", address)
        yield (lambda item: client.submit(_call_packed, token, pickle.dumps(item), pure=False)), max(workers, 2)
    except (KilledWorker, CancelledError) as error:
        raise TspError(f"the cluster at {address} lost its scheduler, or one document kept killing workers") from error
    finally:
        if client.status == "running":
            client.unregister_worker_plugin(f"temporal_sp-{token}")
        client.close()


def _uninstall(token: str) -> None:
    _functions.pop(token, None)


def _call_packed(token: str, item: bytes) -> tuple[Any, list[tuple[int, str]]]:
    """Items travel as bytes, because Dask would otherwise take records apart in search of its own futures."""
    return _call(token, pickle.loads(item))
