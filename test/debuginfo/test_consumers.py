"""Our DebugInfo.100 in the tools that read it: RenderDoc, the validation layers and stock spirv-opt."""

import json
import os
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

from debuginfo.dispatch import MISSING
from debuginfo.reader import DebugView, Op
from harness import ROOT, Buffer, Job, MissingTool, spirv_val, transform
from harness.job import pack
from harness.tools import TIMEOUT_SECONDS, find_tool, run_tool
from harness.vulkan import DRIVER_ENVIRONMENT
from harness.worker import encode

DUMP = ROOT / "test/cases/debug/custom_inlined.spvasm"
ABORTS = ROOT / "test/cases/debug/aborts.spvasm"
TO_100 = ["--legalize-rust-gpu", "--lower-debuginfo=100"]
CALLS = ROOT / "test/debuginfo/calls_after_phis.spvasm"
SYSTEM_PYTHON = "/usr/bin/python3"
VALIDATION = "VK_LAYER_KHRONOS_validation"


def job_for(entry: str, words: list[int]) -> Job:
    return Job(entry=entry, buffers=[Buffer((0, 0), pack("u32", words)), Buffer((0, 1), pack("u32", [2] * 256))])


def dispatch(binary: bytes, job: Job, arguments: list[str], environment: dict[str, str]) -> str:
    """What the layer prints."""
    done = subprocess.run(
        [sys.executable, "-m", "debuginfo.dispatch", *arguments],
        input=encode({"spirv": binary, "jobs": [asdict(job) | {"overrides": []}]}),
        env=DRIVER_ENVIRONMENT | dict(os.environ) | environment,
        cwd=ROOT / "test",
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    if done.returncode == MISSING:
        raise MissingTool(f"{arguments[0]} is not available: {done.stderr}")
    assert done.returncode == 0, done.stderr
    return done.stdout


def debug_in_renderdoc(binary: bytes, job: Job, folder: Path) -> Any:
    layer = ["VK_LAYER_RENDERDOC_Capture", str(folder / "dispatch")]
    dispatch(binary, job, layer, {"ENABLE_VULKAN_RENDERDOC_CAPTURE": "1"})
    (capture,) = folder.glob("*.rdc")
    return json.loads(run_tool([SYSTEM_PYTHON, Path(__file__).with_name("replay.py"), capture, "1"]))


@pytest.mark.parametrize("cut_short", [False, True], ids=["whole", "one text cut short"])
def test_renderdoc_steps_through_the_source(tmp_path, cut_short):
    module = DUMP.read_text(encoding="utf-8")
    if cut_short:
        module, count = re.subn(r'(OpSource \S+ \d+ %\S*lib\S* "[^\n]*\n)(?:\\.|[^"\\])*', r"\1", module)
        assert count == 1
    texts = {name: "".join(pieces).split("\n") for name, pieces in DebugView(transform(module)).texts.items()}
    shown = debug_in_renderdoc(transform(module, TO_100), job_for("main_cs", [4, 3, 2]), tmp_path)
    assert shown["files"][0] == "src/lib.rs"
    for step in shown["steps"]:
        assert step["text"] == "".join(texts[step["file"]][step["line"] - 1 : step["line"]])
    innermost = max(shown["steps"], key=lambda step: len(step["stack"]))
    assert innermost["stack"] == ["main_cs", "demo::main_cs", "demo::util::pick", "demo::util::at"]
    assert (innermost["file"], innermost["line"]) == ("src/util.rs", 11) and "[" in innermost["text"]


@pytest.mark.parametrize("flags", [[], ["-O"]], ids=str)
def test_the_validation_layers_print_a_panic_with_its_backtrace_and_quote_its_line(flags):
    environment = {
        # scripts/setup puts conda-forge's layers beside the tests' Python.
        "VK_ADD_LAYER_PATH": str(Path(sys.prefix, "vulkan/layers")),
        "VK_INSTANCE_LAYERS": VALIDATION,
        "VK_LAYER_PRINTF_ONLY_PRESET": "1",
        "VK_LAYER_PRINTF_VERBOSE": "1",
    }
    binary = transform(ABORTS, ["--lower-abort=debug-printf", *TO_100, *flags])
    printed = dispatch(binary, job_for("main", [4, 3, 2]), [VALIDATION], environment)
    assert "[Rust panicked at src/100%.rs:7:20]\n index out of bounds: the len is 3 but the index is 3\n" in printed
    assert "in demo::main_cs\n        called at src/100%.rs:2:1\n      by main()" in printed
    assert re.search(r"7: +sum \+= slice\[row \* 2 \+ column\];", printed)


def frames_by_result(binary: bytes) -> dict[int, Any]:
    kinds = (Op.Load, Op.IAdd, Op.IMul)
    return {each.operands[1]: (each.place, each.calls) for each in DebugView(binary).code if each.opcode in kinds}


def stock_spirv_opt(binary: bytes, *flags: str) -> bytes:
    output = run_tool([find_tool("spirv-opt"), *flags, "-", "-o", "-"], binary)
    assert spirv_val(output) is None
    return output


SPIRV_OPT_FLAGS = [
    [],
    ["--inline-entry-points-exhaustive"],
    ["--merge-return", "--inline-entry-points-exhaustive"],
    ["-O"],
]


@pytest.mark.parametrize("flags", SPIRV_OPT_FLAGS, ids=str)
@pytest.mark.parametrize("source", [DUMP, ABORTS, CALLS], ids=lambda path: path.stem)
def test_stock_spirv_opt_keeps_lines_and_frames(source, flags):
    binary = transform(source, TO_100)
    before, after = frames_by_result(binary), frames_by_result(stock_spirv_opt(binary, *flags))
    kept = before.keys() & after.keys()
    assert kept and {id: after[id] for id in kept} == {id: before[id] for id in kept}
    assert spirv_val(transform(source, [*TO_100, *flags])) is None


@pytest.mark.parametrize("stock", [True, False], ids=["stock", "ours"])
def test_a_call_after_a_phi_gets_its_frame(stock):
    binary = stock_spirv_opt(transform(CALLS, TO_100), "-O") if stock else transform(CALLS, [*TO_100, "-O"])
    products = [each for each in DebugView(binary).code if each.opcode == Op.IMul]
    assert [(each.place.line, each.calls[0][0]) for each in products] == [(2, "square")] * 3
    assert products[0].calls[0][1].line == 6
