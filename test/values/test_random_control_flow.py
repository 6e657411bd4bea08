"""Random control-flow graphs compute the same values once structured. WEAVE_CONTROL_SEEDS=N tries more of them."""

import os

import pytest

from generators.random_control_flow import Program
from harness import assemble, naga, run_on_dawn, run_on_vulkan, spirv_val, transform, translate
from harness.judges import brace_depth

COUNT = int(os.environ.get("WEAVE_CONTROL_SEEDS", "10"))
PROGRAMS = [
    pytest.param(seed, barriers, deep, id=f"{'deep' if deep else 'wide'}{'-barriers' if barriers else ''}-{seed}")
    for deep in (False, True)
    for barriers in (False, True)
    for seed in range(COUNT // 10 if deep else COUNT)
]


@pytest.mark.parametrize(("seed", "barriers", "deep"), PROGRAMS)
def test_passes_on_vulkan(seed, barriers, deep):
    program = Program(seed, barriers, deep)
    structured = transform(assemble(program.assembly), ["--structurize"])
    assert spirv_val(structured, "vulkan1.1") is None
    assert transform(structured, ["--structurize", "--pass=simplify-exits", "--pass=limit-nesting"]) == structured
    if barriers:
        structured = transform(structured, ["--pass=uniform-barriers"])
        assert spirv_val(structured, "vulkan1.1") is None
    assert run_on_vulkan(structured, [program.job])[0][0, 1] == program.expected


@pytest.mark.parametrize(("seed", "barriers", "deep"), PROGRAMS)
def test_wgsl_on_dawn(seed, barriers, deep):
    program = Program(seed, barriers, deep)
    shader = translate(assemble(program.assembly))
    assert brace_depth(shader.wgsl) <= 48
    assert naga(shader.wgsl) is None
    assert run_on_dawn(shader, [program.job])[0][0, 1] == program.expected
