"""Signals, other runs, open descriptors and a lack of memory cost nothing that was there before."""

import fcntl
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import weave, weave_path
from reports import SIMPLE, located_shader


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in.spvasm").write_bytes(located_shader())
    (tmp_path / "simple.spvasm").write_text(SIMPLE)
    return tmp_path


def start(folder, *arguments, **options):
    return subprocess.Popen([weave_path(), *arguments], cwd=folder, **options)


def wait_for(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("it never happened")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
def test_a_descriptor_keeps_what_its_file_holds(folder, name):
    (folder / "link").symlink_to("/dev/stdout")
    log = folder / "log"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        assert start(folder, "in.spvasm", "--format=wgsl", "-o", name, stdout=stream).wait() == 0
        stream.write("later\n")
    assert (
        log.read_text() == "earlier\n" + weave("in.spvasm", "--format=wgsl", "-o", "-", cwd=folder).stdout + "later\n"
    )


@pytest.mark.parametrize("config", [["-Oconfig=flags.json"], ["-Oconfig", "./flags.json"]])
def test_no_output_replaces_a_flag_file(folder, config):
    (folder / "flags.json").write_text("--no-source-text")
    done = weave("in.spvasm", *config, "-o", "out.wgsl", "--reflect=flags.json", cwd=folder)
    assert done.returncode == 2
    assert "would replace the input" in done.stderr
    assert (folder / "flags.json").read_text() == "--no-source-text"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_temporary_file(folder, number):
    os.mkfifo(folder / "out.wgsl")  # Opening it waits for a reader, once the map's temporary file exists.
    before = set(folder.iterdir())
    process = start(folder, "in.spvasm", "-o", "out.wgsl", "--source-map", preexec_fn=lambda: signal.signal(number, 0))
    wait_for(lambda: set(folder.iterdir()) != before)
    wait_for(lambda: Path(f"/proc/{process.pid}/stat").read_text().split()[2] == "S")
    process.send_signal(number)
    assert process.wait(20) == -number
    assert set(folder.iterdir()) == before


def test_a_signal_leaves_no_folder_of_check(folder):
    (folder / "tmp").mkdir()
    environment = {**os.environ, "TMPDIR": str(folder / "tmp")}
    process = start(folder, "check", "in.spvasm", "--", "sh", "-c", "kill -TERM $PPID", env=environment)
    assert process.wait(60) == -signal.SIGTERM
    assert list((folder / "tmp").iterdir()) == []


def test_two_runs_leave_the_files_of_one(folder):
    def outputs():
        return [(folder / name).read_text() for name in ["out.wgsl", "out.wgsl.map", "out.wgsl.json"]]

    flags = ["-o", "out.wgsl", "--source-map", "--reflect"]
    inputs = ["in.spvasm", "simple.spvasm"]
    whole = [outputs() for name in inputs if weave(name, *flags, cwd=folder).returncode == 0]
    for _ in range(10):
        runs = [start(folder, name, *flags, stderr=subprocess.DEVNULL) for name in inputs * 2]
        assert [run.wait() for run in runs] == [0] * 4
        assert outputs() in whole
    assert [path for path in folder.iterdir() if path.name.startswith(".")] == []


def test_a_lock_on_the_folder_does_not_stop_a_run(folder):
    descriptor = os.open(folder, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    assert weave("in.spvasm", "-o", "out.wgsl", "--reflect", cwd=folder).returncode == 0
    os.close(descriptor)


def test_too_little_memory_to_read_the_input(folder):
    with (folder / "large.spv").open("wb") as stream:
        stream.truncate(120 << 20)
    limit = (100 << 20, 100 << 20)
    process = start(
        folder,
        *["large.spv", "-o", "out.wgsl"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit),
    )
    assert process.communicate()[1].startswith(b"error: out of memory")
    assert process.returncode == 1
