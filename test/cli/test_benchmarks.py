"""The run-time benchmark still runs, and notices a kernel with other values. No time is judged."""

import subprocess
import sys

from harness import ROOT, run_on_vulkan, tint


def runtime(*arguments):
    command = [sys.executable, ROOT / "bench/runtime.py", "--shrink", "32", "-n", "pixels-u8", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def test_runtime_compares_values(tmp_path):
    assert runtime(tmp_path, "--prepare", tmp_path).returncode == 0
    right = (tmp_path / "pixels-u8.weave.wgsl").read_text()
    # Either of these skips the test where the benchmark could not run.
    assert tint(right) is None
    assert run_on_vulkan((tmp_path / "pixels-u8.spv").read_bytes(), []) == []
    (tmp_path / "pixels-u8.wrong.wgsl").write_text(right.replace("91u", "92u"))
    done = runtime("--measure", tmp_path)
    assert done.returncode == 1
    assert [line for line in done.stderr.splitlines() if line.startswith("pixels-u8")] == [
        "pixels-u8, wrong: other values than the SPIR-V's"
    ]
    assert "| pixels-u8 " in done.stdout
