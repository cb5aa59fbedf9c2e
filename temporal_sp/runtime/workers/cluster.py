"""Workers on a Dask cluster, which may come and go."""

import logging
import pickle
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from temporal_sp.runtime.errors import TspError, UnavailableError
from temporal_sp.runtime.workers.calls import Submit, call, install, uninstall


@contextmanager
def cluster(address: str, token: str, payload: bytes) -> Iterator[tuple[Submit, int]]:
    try:
        from distributed import Client, KilledWorker, WorkerPlugin
    except ImportError as error:
        raise UnavailableError("--scheduler needs Dask: install temporal_sp with its extra, '.[cluster]'") from error

    class Installer(WorkerPlugin):
        """The scheduler hands a plugin to every worker, also to those that join or restart later."""

        def setup(self, worker: Any) -> None:
            install(token, payload)

        def teardown(self, worker: Any) -> None:
            uninstall(token)

    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from error
    try:
        client.register_plugin(Installer(), name=f"temporal_sp-{token}")
        if not (workers := len(client.nthreads())):
            logging.getLogger(__name__).warning("waiting for workers; start them with `dask worker %s`", address)
        yield (lambda item: client.submit(_packed_call, token, pickle.dumps(item), pure=False)), max(workers, 2)
    except (KilledWorker, CancelledError) as error:
        raise TspError(f"the cluster at {address} lost its scheduler, or one document kept killing workers") from error
    finally:
        if client.status == "running":
            client.unregister_worker_plugin(f"temporal_sp-{token}")
        client.close()


def _packed_call(token: str, item: bytes) -> tuple[Any, list[tuple[int, str]]]:
    """Items travel as bytes, because Dask would otherwise take records apart in search of its own futures."""
    return call(token, pickle.loads(item))
