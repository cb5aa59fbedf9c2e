"""Workers on a Dask cluster, which may come and go.

All that is sent there is defined inside a function and names none of our modules directly. So it travels as code, the
scheduler needs no copy of this package, and a worker that lacks one can say so.
"""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from temporal_sp.runtime.errors import TspError, UnavailableError
from temporal_sp.runtime.version import __version__
from temporal_sp.runtime.workers.calls import Submit, call

_PACKAGE, _CALLS = "temporal_sp", call.__module__


@contextmanager
def cluster(address: str, token: str, payload: bytes) -> Iterator[tuple[Submit, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise UnavailableError("--scheduler needs Dask: install temporal_sp with its extra, '.[cluster]'") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"no Dask scheduler answers at {address}; start one with `dask scheduler`") from error
    name = f"{_PACKAGE}-{token}"
    try:
        client.register_plugin(_remover(name, client.id), name=name)
        client.register_plugin(_installer(token, payload), name=name)
        if not (workers := len(client.nthreads())):
            logging.getLogger(__name__).warning("waiting for workers; start them with `dask worker %s`", address)
        task = _task(name, token)
        # Items travel as bytes, because Dask would otherwise take records apart in search of its own futures.
        yield (lambda item: client.submit(task, pickle.dumps(item), pure=False)), max(workers, 2)
    except ImportError as error:
        raise UnavailableError(
            f"{error}; install {_PACKAGE} {__version__} on every worker of the cluster at {address}"
        ) from error
    except (KilledWorker, CancelledError) as error:
        raise TspError(f"the cluster at {address} lost its scheduler, or one document kept killing workers") from error
    finally:
        client.close()


def _installer(token: str, payload: bytes) -> Any:
    from distributed import WorkerPlugin

    class Installer(WorkerPlugin):
        """The scheduler hands a plugin to every worker, also to those that join or restart later."""

        fault = ""

        def setup(self, worker: Any) -> None:
            try:
                if (version := import_module(_PACKAGE).__version__) != __version__:
                    raise ImportError(f"it has version {version}")
                import_module(_CALLS).install(token, payload)
            # Raising here would stop a worker that joins later, which may serve others too.
            except Exception as error:
                self.fault = f"the Dask worker {worker.name} cannot run {_PACKAGE} ({error})"

        def teardown(self, worker: Any) -> None:
            if not self.fault:
                import_module(_CALLS).uninstall(token)

    return Installer()


def _remover(name: str, owner: str) -> Any:
    from distributed import SchedulerPlugin

    class Remover(SchedulerPlugin):
        """Takes the model off the workers when its client goes, which a killed client cannot do itself."""

        def remove_client(self, scheduler: Any, client: str) -> None:
            if client == owner:
                scheduler.remove_plugin(name)
                if name in scheduler.worker_plugins:
                    scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, name)

    return Remover()


def _task(name: str, token: str) -> Callable[[bytes], Any]:
    def temporal_sp(item: bytes) -> Any:
        from distributed import get_worker

        if fault := get_worker().plugins[name].fault:
            raise ImportError(fault)
        return import_module(_CALLS).call(token, pickle.loads(item))

    return temporal_sp
