"""Worker processes on this machine, which end with their parent however it ends."""

import atexit
import gc
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import Any

from temporal_sp.runtime.errors import TspError
from temporal_sp.runtime.workers.calls import Submit, call, install

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# loky replaces a worker that has grown by 300 MB, which one long document can cause. Our caches have limits.
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}


def collect_garbage_rarely() -> None:
    """For processes of our own. We make many small records and few cycles, so the usual sweeps only cost time."""
    gc.set_threshold(100_000, 20, 100)
    # Taking spaCy's objects apart one by one, just before the system frees them all, is a sixth of a short run.
    atexit.register(gc.freeze)


def _start_process(token: str, payload: bytes) -> None:
    import multiprocessing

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
    install(token, payload)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts in here inherits the hold, so Ctrl-C cannot catch it before it has begun to ignore that."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    # The first worker would start this helper, and doing that lifts the hold.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def processes(jobs: int, token: str, payload: bytes) -> Iterator[tuple[Submit, int]]:
    from loky import ProcessPoolExecutor

    env = _ONE_THREAD | _NO_RESTARTS
    executor = ProcessPoolExecutor(jobs, initializer=_start_process, initargs=(token, payload), env=env)

    def submit(item: Any) -> Any:
        with _interrupts_held():
            return executor.submit(call, token, item)

    try:
        yield submit, jobs
    except BrokenExecutor as error:
        raise TspError("a worker process died, perhaps for lack of memory; run again with fewer jobs") from error
    finally:
        executor.shutdown(kill_workers=True)
