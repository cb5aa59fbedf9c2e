"""Mapping a function over items, wherever the work is done.

Results come in the order of the items and only a few are in flight, so the output does not depend on how the work
is spread, and memory does not grow with the number of items.
"""

import pickle
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from temporal_sp.runtime.errors import InputError
from temporal_sp.runtime.groups import groups
from temporal_sp.runtime.workers.calls import Submit, collect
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
        with self._pool(function) as (submit, workers):
            yield from _in_order(submit, workers, items)

    def map_groups(
        self,
        function: Callable[[list[Item]], Iterable[Result]],
        items: Iterable[Item],
        weight: Callable[[Item], int],
        most: int,
    ) -> Iterator[Result]:
        """As `map`, for a function that takes a few items at once, of at most that weight, and has a result for each.

        Which items go together depends on the number of workers, so no result may depend on it.
        """
        if self.jobs == 1 and not self.scheduler:
            yield from chain.from_iterable(map(function, groups(items, weight, most)))
            return
        with self._pool(partial(_listed, function)) as (submit, workers):
            yield from chain.from_iterable(_in_order(submit, workers, groups(items, weight, most, workers)))

    def _pool(self, function: Callable[[Any], Any]) -> AbstractContextManager[tuple[Submit, int]]:
        token, payload = secrets.token_hex(8), pickle.dumps(function)
        return cluster(self.scheduler, token, payload) if self.scheduler else processes(self.jobs, token, payload)


def _listed(function: Callable[[list[Item]], Iterable[Result]], group: list[Item]) -> list[Result]:
    return list(function(group))


def _in_order(submit: Submit, workers: int, items: Iterable[Any]) -> Iterator[Any]:
    pending: deque[Any] = deque()
    for item in items:
        pending.append(submit(item))
        while pending and (len(pending) >= _IN_FLIGHT_PER_WORKER * workers or pending[0].done()):
            yield collect(pending.popleft())
    while pending:
        yield collect(pending.popleft())
