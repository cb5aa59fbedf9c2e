"""Outputs that the system cuts short, in real processes."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import click
import pytest

from temporal_sp.cli.main import tsp
from temporal_sp.cli.streams import guard_standard_streams

resource = pytest.importorskip("resource", reason="needs a POSIX system")

TSP = [sys.executable, "-m", "temporal_sp"]


def finish(*arguments, unbuffered="1", **options):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    return subprocess.run([*TSP, *arguments], stderr=subprocess.PIPE, text=True, env=environment, **options)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_write_that_is_taken_in_part_is_an_error(tmp_path, unbuffered):
    with (tmp_path / "out").open("wb") as file:
        cap = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
        done = finish("--help", stdout=file, preexec_fn=cap, unbuffered=unbuffered)
    assert (done.returncode, done.stderr) == (1, "Error: standard output cannot be written: File too large\n")


def test_a_closed_output_is_an_error_and_a_closed_pipe_is_quiet():
    assert "standard output cannot be written" in finish("--version", preexec_fn=lambda: os.close(1)).stderr
    reader, writer = os.pipe()
    os.close(reader)
    assert finish("--version", stdout=writer).stderr == ""
    os.close(writer)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs the device that is always full")
@pytest.mark.parametrize(
    "command",
    [
        "predict {} --model sparse",
        "timeline {} --model sparse",
        "ask {} sank said",
        "check {}",
        "evaluate {} {}",
        "agree {} {}",
        "data",
    ],
)
def test_every_command_fails_on_a_full_disk(monkeypatch, harbour, command):
    with Path("/dev/full").open("w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        guard_standard_streams()
        with pytest.raises(click.ClickException, match="standard output cannot be written: No space left"):
            tsp([str(harbour) if word == "{}" else word for word in command.split()], standalone_mode=False)


def test_a_file_of_several_documents_is_not_kept_with_one_missing(run, tmp_path, harbour):
    (tmp_path / "a.txt").write_text("It rained. " * 2000)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    # The first document is too long and the second fits.
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, before[1]))
    try:
        result = run("check", "a.txt", harbour, "--repair", "-o", "out.jsonl", status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert "Error: out.jsonl: cannot be written: File too large" in result.stderr
    assert not (tmp_path / "out.jsonl").exists()
