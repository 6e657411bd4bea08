"""spirv-weave itself, and the assembler, as functions."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import HarnessError, MissingTool, Rejected, RunnerDied

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 120

Module = bytes | str | Path
"""A SPIR-V binary, assembly text, or a file that holds either."""


def find_tool(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise MissingTool(f"{name} is not on PATH")
    return path


def run_tool(command: Sequence[str | Path], stdin: bytes = b"") -> bytes:
    """Returns the command's standard output."""
    return _run(command, stdin).stdout


def _run(command: Sequence[str | Path], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """Raises Rejected if the command fails, and RunnerDied if it crashes or hangs."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=TIMEOUT_SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise RunnerDied(f"{name} ran for more than {TIMEOUT_SECONDS} s") from error
    message = (done.stderr or done.stdout).decode(errors="replace").strip() if done.returncode else ""
    if done.returncode < 0:
        raise RunnerDied(f"{name} died of signal {-done.returncode}\n{message}")
    if done.returncode > 0:
        raise Rejected(message or f"{name} exited with status {done.returncode}")
    return done


def assemble(text: str, env: str = "spv1.3") -> bytes:
    return run_tool([find_tool("spirv-as"), "--target-env", env, "-", "-o", "-"], text.encode())


def disassemble(binary: bytes) -> str:
    return run_tool([find_tool("spirv-dis"), "-"], binary).decode()


def compile_glsl(path: Path) -> bytes:
    """The stage is the file's extension: `.comp`, `.vert` or `.frag`."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output.spv")
        run_tool([find_tool("glslangValidator"), "--target-env", "vulkan1.1", path, "-o", output])
        return output.read_bytes()


def weave_path() -> Path:
    path = Path(os.environ.get("SPIRV_WEAVE") or ROOT / "build/bin/spirv-weave").absolute()
    if not path.is_file():
        raise HarnessError(f"{path} does not exist: build it, or set SPIRV_WEAVE")
    return path


def weave(
    *arguments: str | Path, cwd: Path | None = None, stdin: str | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs the command with exactly these arguments, whatever its exit status turns out to be."""
    return subprocess.run(
        [weave_path(), *arguments],
        cwd=cwd,
        input=stdin or "",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )


def _convert(module: Module, flags: Sequence[str], output: Path) -> str:
    """Returns the warnings."""
    if isinstance(module, Path):
        source = module
    else:
        source = output.with_name("input.spv" if isinstance(module, bytes) else "input.spvasm")
        source.write_bytes(module if isinstance(module, bytes) else module.encode())
    return _run([weave_path(), "--check-recipe", *flags, source, "-o", output]).stderr.decode(errors="replace")


def transform(module: Module, flags: Sequence[str] = ()) -> bytes:
    """The SPIR-V binary that spirv-weave makes of `module`."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output.spv")
        _convert(module, flags, output)
        return output.read_bytes()


@dataclass(frozen=True)
class Translation:
    wgsl: str
    reflection: dict[str, Any]
    warnings: str = ""


def translate(module: Module, flags: Sequence[str] = ()) -> Translation:
    """The WGSL and reflection that spirv-weave makes of `module`."""
    with tempfile.TemporaryDirectory() as folder:
        output, reflection = Path(folder, "output.wgsl"), Path(folder, "output.json")
        warnings = _convert(module, [*flags, f"--reflect={reflection}"], output)
        return Translation(output.read_text(), json.loads(reflection.read_text()), warnings)


def link(modules: Sequence[bytes | Path], flags: Sequence[str] = ()) -> Translation:
    """The same for `spirv-weave link`. A binary is the file `inputN.spv`."""
    with tempfile.TemporaryDirectory() as folder:
        output, reflection = Path(folder, "output.wgsl"), Path(folder, "output.json")
        inputs = [each if isinstance(each, Path) else Path(folder, f"input{at}.spv") for at, each in enumerate(modules)]
        for path, module in zip(inputs, modules, strict=True):
            if isinstance(module, bytes):
                path.write_bytes(module)
        done = _run([weave_path(), "link", "--check-recipe", *flags, *inputs, f"--reflect={reflection}", "-o", output])
        return Translation(output.read_text(), json.loads(reflection.read_text()), done.stderr.decode(errors="replace"))
