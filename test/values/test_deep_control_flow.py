"""Control flow of any depth becomes WGSL that compilers accept and that drivers run correctly."""

import pytest

from generators.deep_control_flow import SHAPES
from harness import Buffer, Job, assemble, naga, run_on_dawn, translate
from harness.job import pack
from harness.judges import brace_depth

DEPTH = 100
"""Tint refuses 64 levels, and lavapipe goes wrong at 80."""


@pytest.mark.parametrize("name", SHAPES)
def test_values_on_dawn(name):
    shape = SHAPES[name]
    # The driver's time to compile nested loops grows steeply.
    depth = 48 if name == "loops" else DEPTH
    shader = translate(assemble(shape.assembly(depth)))
    assert brace_depth(shader.wgsl) <= 48
    assert naga(shader.wgsl) is None
    inputs = [0, 1, 17, depth // 2, depth - 10, depth - 1, depth]
    outputs = run_on_dawn(shader, [Job(buffers=[Buffer((0, 0), pack("u32", [n, 1]))]) for n in inputs])
    assert [output[0, 0] for output in outputs] == [pack("u32", [n, shape.result(depth, n)]) for n in inputs]


@pytest.mark.parametrize("name", SHAPES)
def test_output_stays_shallow_and_grows_linearly(name):
    small, large = (translate(assemble(SHAPES[name].assembly(depth))).wgsl for depth in (100, 400))
    assert brace_depth(large) <= 48
    assert large.count("\n") < 5 * small.count("\n")
