"""Mapping a function over items, wherever the work is done.

Results come in the order of the items and only a few are in flight, so the output does not depend on how the work
is spread, and memory does not grow with the number of items.
"""

import pickle
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.workers.calls import collect
from temporal_sp.runtime.workers.cluster import cluster
from temporal_sp.runtime.workers.processes import processes

Item = TypeVar("Item")
Result = TypeVar("Result")

_IN_FLIGHT_PER_WORKER = 8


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
        pool = cluster(self.scheduler, token, payload) if self.scheduler else processes(self.jobs, token, payload)
        with pool as (submit, workers):
            pending: deque[Any] = deque()
            for item in items:
                pending.append(submit(item))
                while pending and (len(pending) >= _IN_FLIGHT_PER_WORKER * workers or pending[0].done()):
                    yield collect(pending.popleft())
            while pending:
                yield collect(pending.popleft())
