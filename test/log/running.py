"""Runs a shader that was translated with `--log`, and decodes its buffer with the command."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness import Buffer, Job, Outputs, Translation, run_on_dawn, run_on_wgpu, weave
from harness.tools import find_tool

SHADERS = Path(__file__).with_name("shaders")
RUNNERS = {"dawn": run_on_dawn, "wgpu": run_on_wgpu}

Json = dict[str, Any]
Runner = Callable[[Translation, Sequence[Job]], list[Outputs]]


def compile_with_lines(name: str, text: str | None = None) -> bytes:
    """The GLSL or HLSL in `shaders/NAME`, or `text`, with its lines under the file name `name`."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text((SHADERS / name).read_text() if text is None else text)
        command = [
            find_tool("glslangValidator"),
            "--target-env",
            "vulkan1.1",
            "-g",
            "-e",
            "main",
            name,
            "-o",
            "out.spv",
        ]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout
        return Path(folder, "out.spv").read_bytes()


def line_of(name: str, text: str) -> int:
    """The one line of `shaders/NAME` that holds `text`."""
    [line] = [number for number, each in enumerate((SHADERS / name).read_text().splitlines(), 1) if text in each]
    return line


def log_binding(shader: Translation) -> Json:
    binding: Json
    [binding] = [each for each in shader.reflection["bindings"] if each.get("origin", {}).get("kind") == "log"]
    return binding


@dataclass(frozen=True)
class Run:
    shader: Translation
    outputs: Outputs
    """Without the log."""
    buffer: bytes

    def decode(self, *flags: str) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "shader.json").write_text(json.dumps(self.shader.reflection))
            Path(folder, "log.bin").write_bytes(self.buffer)
            return weave("decode", *flags, "shader.json", "log.bin", cwd=Path(folder))

    def text(self, *flags: str) -> str:
        done = self.decode(*flags)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def records(self) -> list[Json]:
        return [json.loads(line) for line in self.text("--message-format=json").split("\n") if line]


def run_logged(shader: Translation, job: Job, spare_bytes: int = 1 << 16, runner: Runner = run_on_dawn) -> Run:
    """The log has `spare_bytes` more than its least size."""
    binding = log_binding(shader)
    slot = binding["group"], binding["binding"]
    log = Buffer(slot, bytes(binding["layout"]["buffer"]["minBindingSize"] + spare_bytes))
    [outputs] = runner(shader, [replace(job, buffers=[*job.buffers, log])])
    buffer = outputs.pop(slot)
    return Run(shader, outputs, buffer)
