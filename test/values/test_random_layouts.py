"""Buffer bytes keep their offsets under random layouts. WEAVE_LAYOUT_SEEDS=N tries more of them."""

import os

import pytest

from generators.random_layouts import Program
from harness import assemble, naga, run_on_dawn, run_on_vulkan, spirv_val, transform, translate

SEEDS = range(int(os.environ.get("WEAVE_LAYOUT_SEEDS", "24")))
PASSES = ["--pass=legalize-buffer-layouts", "--pass=separate-atomics", "--pass=expand-logical-copies"]


def written(program, outputs):
    return {slot: outputs[0][slot] for slot in program.expected}


@pytest.mark.parametrize("seed", SEEDS)
def test_passes_on_vulkan(seed):
    program = Program(seed)
    before = assemble(program.assembly, "spv1.4")
    assert written(program, run_on_vulkan(before, [program.job])) == program.expected
    after = transform(before, PASSES)
    # The input needs --scalar-block-layout. The output needs no more than WGSL's rules allow.
    assert spirv_val(after, "vulkan1.2", ["--uniform-buffer-standard-layout"]) is None
    assert written(program, run_on_vulkan(after, [program.job])) == program.expected


@pytest.mark.parametrize("seed", SEEDS)
def test_wgsl_on_dawn(seed):
    program = Program(seed)
    shader = translate(assemble(program.assembly, "spv1.4"))
    assert naga(shader.wgsl) is None
    assert written(program, run_on_dawn(shader, [program.job])) == program.expected
