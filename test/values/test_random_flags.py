"""The optimizer changes no result of a random program. WEAVE_FLAG_SEEDS=N tries more of them."""

import os
import re
import subprocess

import pytest

from generators.random_flags import Program
from harness import (
    assemble,
    compile_glsl,
    disassemble,
    naga,
    run_on_dawn,
    run_on_vulkan,
    spirv_val,
    transform,
    translate,
)
from harness.tools import find_tool

FIRST = int(os.environ.get("WEAVE_FIRST_FLAG_SEED", "0"))
COUNT = int(os.environ.get("WEAVE_FLAG_SEEDS", "18"))
STEPS = [
    "promote-variables",
    "split-phis",
    "simplify-values",
    "move-latch-exits",
    "thread-exits",
    "fuse-selections",
    "inline-trivial-calls",
    "simplify-branches",
    "sink-values",
]


def as_written(binary):
    return binary


def as_shipped(binary):
    """With what spirv-opt does to rust-gpu's modules: one return for each function, and phis of whole structs."""
    flags = ["--eliminate-dead-branches", "--merge-return", "--inline-entry-points-exhaustive", "--ssa-rewrite"]
    return subprocess.run(
        [find_tool("spirv-opt"), *flags, "-", "-o", "-"], input=binary, capture_output=True, check=True
    ).stdout


def as_dumped(binary):
    """Without merge instructions."""
    return assemble(re.sub(r"Op(Selection|Loop)Merge.*", "", disassemble(as_shipped(binary))))


@pytest.mark.parametrize("seed", range(FIRST, FIRST + COUNT))
def test_same_values(seed, tmp_path):
    form = (as_written, as_shipped, as_dumped)[seed % 3]
    program = Program(seed, subgroups=form is as_written and seed % 2 == 0)
    source = tmp_path / "program.comp"
    source.write_text(program.source)
    original = compile_glsl(source)
    expected = run_on_vulkan(original, [program.job])
    binary = form(original)

    # Each step must leave valid SPIR-V in any order.
    steps = program.random.sample(STEPS, len(STEPS))
    for passes in (["optimize"], steps):
        optimized = transform(binary, ["--structurize", *(f"--pass={name}" for name in passes)])
        assert spirv_val(optimized, "vulkan1.1") is None
        assert run_on_vulkan(optimized, [program.job]) == expected

    shader = translate(binary)
    assert program.subgroups or naga(shader.wgsl) is None
    assert run_on_dawn(shader, [program.job]) == expected
