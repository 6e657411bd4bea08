"""Measures whole commands."""

import os
import platform
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness.tools import find_tool

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


def run(command: Command) -> float:
    """The wall time of one run. Raises CalledProcessError if it fails."""
    start = time.perf_counter()
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - start


def run_together(commands: Sequence[Command]) -> float:
    """The wall time until the last has finished."""
    start = time.perf_counter()
    with ThreadPoolExecutor(len(commands)) as pool:
        list(pool.map(run, commands))
    return time.perf_counter() - start


def peak_bytes(command: Command) -> int:
    # A child of this process would inherit Python's own peak, so GNU time stands between.
    done = subprocess.run([find_tool("time"), "--format=\n%M", *command], capture_output=True, check=True)
    return int(done.stderr.split()[-1]) * 1024


def instructions(command: Command) -> int:
    """How many the command executes, which depends neither on the caches nor on the machine's load."""
    counter = [find_tool("valgrind"), "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]
    done = subprocess.run([*counter, *command], capture_output=True, check=True)
    return int(re.findall(rb"I +refs: +([\d,]+)", done.stderr)[-1].replace(b",", b""))


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """In memory where possible, so that the disk is not what is measured."""
    return tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None)


def measure(commands: Sequence[Command], runs: int) -> list[Cost]:
    """The least time of each command. They take turns, so that a busy moment of the machine is not one's alone."""
    rounds = [[run(command) for command in commands] for _ in range(runs)]
    times = zip(*rounds, strict=True)
    return [Cost(min(seconds), peak_bytes(command)) for command, seconds in zip(commands, times, strict=True)]


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    return f"{processor}, {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.{2 if seconds < 0.01 else 1}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"
