"""Timing whole processes against each other on a machine whose speed drifts.

The processes take turns of a fraction of a second while the others are stopped, and each is charged the wall-clock
time of its own turns. So a slow minute slows them all alike.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

_TURN, _POLL = 0.25, 0.005


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


class _Runner:
    """Runs Python with some arguments over and over, a turn at a time."""

    def __init__(self, arguments: Sequence[object], share: float) -> None:
        self._turn = _TURN * share
        self.command = [sys.executable, *map(str, arguments)]
        self.costs: list[Cost] = []
        self._process: subprocess.Popen[bytes] | None = None
        self._seconds = 0.0

    def turn(self) -> None:
        start = time.perf_counter()
        if self._process:
            os.killpg(self._process.pid, signal.SIGCONT)
        else:
            silent = subprocess.DEVNULL
            self._process = subprocess.Popen(self.command, stdout=silent, stderr=silent, process_group=0)
            self._seconds = 0.0
        while not (ended := os.wait4(self._process.pid, os.WNOHANG))[0] and time.perf_counter() - start < self._turn:
            time.sleep(_POLL)
        self._seconds += time.perf_counter() - start
        pid, status, usage = ended
        if not pid:
            os.killpg(self._process.pid, signal.SIGSTOP)
            return
        self._process = None
        if status:
            raise SystemExit(f"failed: {' '.join(self.command)}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        self.costs.append(Cost(self._seconds, megabytes, usage.ru_utime + usage.ru_stime))

    def close(self) -> None:
        if self._process:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


def costs(*commands: Sequence[object], runs: int = 1, shares: Sequence[float] = ()) -> list[Cost]:
    """The mean cost of each list of Python's arguments. Quick ones repeat until the slowest has run `runs` times.

    `shares` scales the turns. With a rough guess at the costs, all end together and little has to be repeated.
    """
    runners = [_Runner(*each) for each in zip(commands, shares or [1] * len(commands), strict=True)]
    try:
        while any(len(runner.costs) < runs for runner in runners):
            for runner in runners:
                runner.turn()
    finally:
        for runner in runners:
            runner.close()
    return [Cost(*map(mean, zip(*runner.costs, strict=True))) for runner in runners]
