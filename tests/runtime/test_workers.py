"""Workers that grow, lack the package or lose their client, in real processes on the loopback address."""

import os
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest

from temporal_sp.runtime.errors import UnavailableError
from temporal_sp.runtime.workers.pool import Workers

ROOT = Path(__file__).parents[2]
CLUSTER = """
import sys
sys.modules["temporal_sp"] = None
from distributed import LocalCluster
options = dict(processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None, silence_logs=100)
cluster = LocalCluster(n_workers=1, threads_per_worker=1, **options)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""
CLIENT = """
import sys
from temporal_sp.runtime.workers.pool import Workers
results = Workers(scheduler=sys.argv[1]).map(abs, [-1, -2])
print(next(results), flush=True)
sys.stdin.read()
"""


def test_psutil_is_a_dependency_since_loky_cannot_end_workers_without_it_or_pgrep():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert any(name.startswith("psutil") for name in project["dependencies"])


def test_a_worker_that_grows_is_not_replaced(monkeypatch, recwarn):
    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "1e6")
    # loky looks at a worker's memory once a second.
    look = "setattr(__import__('loky').process_executor, '_MEMORY_LEAK_CHECK_DELAY', 0)"
    grow = f"{look} or __import__('sys').path_hooks.append(b'x' * 2**22) or __import__('os').getpid()"
    workers = set(Workers(jobs=2).map(eval, [grow] * 12))
    assert len(workers) <= 2
    assert os.getpid() not in workers
    assert not recwarn.list


def test_a_cluster_without_the_package_says_so_and_a_killed_client_leaves_nothing():
    distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")

    def held(dask_worker):
        calls = sys.modules.get("temporal_sp.runtime.workers.calls")
        return [name for name in dask_worker.plugins if "temporal_sp" in name] + list(calls._functions if calls else ())

    def registered(dask_scheduler):
        return [name for name in (*dask_scheduler.plugins, *dask_scheduler.worker_plugins) if "temporal_sp" in name]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], stderr=subprocess.DEVNULL, **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        with pytest.raises(UnavailableError, match=r"^the Dask worker 0 cannot run temporal_sp .* on every worker.*$"):
            list(Workers(scheduler=address).map(abs, [-1]))
        with distributed.Client(address, set_as_default=False) as onlooker:
            onlooker.run(lambda: sys.modules.pop("temporal_sp"))
            with subprocess.Popen([sys.executable, "-c", CLIENT, address], **pipes) as client:
                assert client.stdout.readline() == "1\n"
                assert [len(names) for names in onlooker.run(held).values()] == [2]
                client.kill()
            deadline = time.monotonic() + 60
            while any(onlooker.run(held).values()) or onlooker.run_on_scheduler(registered):
                assert time.monotonic() < deadline, "the function is still there"
                time.sleep(0.02)
        cluster.kill()
