"""Signals, full disks, caps and dying workers, each brought about in real processes."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

import temporal_sp as tsp

resource = pytest.importorskip("resource", reason="needs a POSIX system")

TSP = [sys.executable, "-m", "temporal_sp"]
COUNT = 60


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def has_written(folder, count=3):
    return lambda: len(list(folder.glob("*.tml"))) >= count


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """A folder of texts, and the outputs of an undisturbed run in one process."""
    root, sample = tmp_path_factory.mktemp("archive"), tsp.corpus("sample")
    (root / "in").mkdir()
    for number in range(COUNT):
        (root / "in" / f"{number:02}.txt").write_text(sample[number % 15].text + sample[number // 15].text)
    subprocess.run(
        [*TSP, "predict", root / "in", "-o", root / "out"], check=True, env=os.environ | {"PYTHONHASHSEED": "1"}
    )
    return root / "in", contents(root / "out")


def start(*arguments, **options):
    # Where the tests run as a shell's background job, their children would ignore Ctrl-C.
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    return subprocess.Popen(
        [*TSP, *map(str, arguments)], stderr=subprocess.PIPE, text=True, start_new_session=True, **options
    )


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, 2), (signal.SIGTERM, 1), (signal.SIGKILL, 2)])
def test_a_stopped_run_leaves_whole_files_and_resumes(archive, tmp_path, run, stop, jobs):
    inputs, expected = archive
    process = start("predict", inputs, "-o", tmp_path / "out", "--jobs", jobs)
    wait_until(has_written(tmp_path / "out"))
    children = psutil.Process(process.pid).children(recursive=True)
    # A terminal sends Ctrl-C to the whole group; `kill` names one process.
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    messages = process.communicate()[1]
    assert process.returncode == (-9 if stop == signal.SIGKILL else 130)
    assert "Traceback" not in messages
    wait_until(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    written = contents(tmp_path / "out")
    assert len(written) < COUNT
    assert all(data in expected.values() for data in written.values())
    run("predict", inputs, "-o", tmp_path / "out", "--resume")
    assert contents(tmp_path / "out").items() >= expected.items()


def test_ctrl_c_while_the_workers_start_is_quiet(archive, tmp_path):
    process = start("predict", archive[0], "-o", tmp_path / "out", "--jobs", 2)

    def workers():
        running = (other.info for other in psutil.process_iter(["ppid", "cmdline", "cpu_times"]))
        return [info for info in running if info["ppid"] == process.pid and "popen_loky" in str(info["cmdline"])]

    # Far enough for Python to have set its own handler, and long before ours.
    wait_until(lambda: any(worker["cpu_times"].user > 0.03 for worker in workers()))
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files with no name")
def test_a_kill_in_the_middle_of_one_file_leaves_nothing(tmp_path):
    (tmp_path / "out").write_text("old")
    code = (
        "import os, pathlib; from temporal_sp.runtime.files import atomic_file\n"
        "with atomic_file(pathlib.Path('out')) as file: file.write(b'x' * 10**6); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -9
    assert contents(tmp_path) == {"out": b"old"}


def test_a_write_that_runs_out_of_room_keeps_the_old_file(tmp_path, harbour):
    (tmp_path / "out.tml").write_text("old")
    process = start(
        "predict",
        harbour,
        "-o",
        tmp_path / "out.tml",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert "out.tml: cannot be written" in process.communicate()[1]
    assert (process.returncode, contents(tmp_path)) == (1, {"out.tml": b"old"})


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs the device that is always full")
def test_a_full_disk_ends_the_run_with_one_line(archive, tmp_path, run):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "01.tml").symlink_to("/dev/full")
    assert "01.tml: cannot be written: No space left" in run("predict", archive[0], "-o", "out", status=1).stderr
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["00.tml", "01.tml"]
    with Path("/dev/full").open("wb") as full:
        messages = start("data", stdout=full).communicate()[1]
    assert messages == "Error: standard output cannot be written: No space left on device\n"


def test_input_past_the_limits_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (40, 40))

    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(2**33)
    (tmp_path / "long.txt").write_text("It rained. " * 500_000)
    (tmp_path / "deep.tml").write_text("<TimeML>" + "<a>" * 10**6)
    (tmp_path / "many.tml").write_text("<TimeML><TEXT>" + "<EVENT>x</EVENT>" * 3_000_000 + "</TEXT></TimeML>")
    laughs = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    (tmp_path / "bomb.tml").write_text(
        f'<!DOCTYPE TimeML [<!ENTITY a0 "ha">{laughs}]><TimeML><TEXT>&a12;</TEXT></TimeML>'
    )
    messages = start("predict", tmp_path, preexec_fn=capped).communicate()[1]
    assert messages.count("limit of") == 4, messages
    assert "never expanded" in messages
    assert "5 documents: 5 failed" in messages


def test_a_dead_local_worker_is_reported(archive, tmp_path):
    process = start("predict", archive[0], "-o", tmp_path, "--jobs", 2)
    wait_until(has_written(tmp_path))
    max(psutil.Process(process.pid).children(), key=lambda child: child.memory_info().rss).kill()
    messages = process.communicate()[1]
    assert (process.returncode, "a worker process died" in messages, "Traceback" in messages) == (1, True, False)


def test_a_cluster_gives_the_same_bytes_though_a_worker_is_killed(archive, tmp_path):
    pytest.importorskip("distributed", reason="needs the extra `cluster`")
    with ExitStack() as stack:

        def dask(*arguments):
            options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *options]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        wait_until(lambda: (tmp_path / "scheduler.json").exists() and "}" in (tmp_path / "scheduler.json").read_text())
        address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
        workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        # The names are relative to a folder that the workers are not in, so they cannot read the files themselves.
        process = start("predict", "in", "-o", tmp_path / "out", "--scheduler", address, cwd=archive[0].parent)
        stack.callback(process.kill)
        wait_until(lambda: has_written(tmp_path / "out", 10)() or process.poll() is not None)
        workers[0].kill()
        assert not has_written(tmp_path / "out", COUNT)()
        messages = process.communicate(timeout=300)[1]
    assert process.returncode == 0, messages
    assert contents(tmp_path / "out") == archive[1]
