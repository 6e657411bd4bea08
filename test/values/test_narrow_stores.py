"""Stores of 8 and 16 bits leave the rest of their word alone, also where they are joined or invocations share it."""

import random

import pytest

from harness import Buffer, Job, naga, run_on_dawn, run_on_vulkan, spirv_val, transform, translate
from values.glsl import glsl

PRELUDE = """layout(local_size_x = 64) in;
struct Pixel { uint8_t r, g; uint16_t depth; };
layout(binding = 0) buffer A { uint8_t bytes[1024]; uint16_t halves[512]; Pixel pixels[128]; };
layout(binding = 1) buffer B { uint8_t skew[3]; uint8_t others[1021]; };
#define PUT(INDEX, VALUE) bytes[INDEX] = uint8_t(VALUE);
"""


@pytest.mark.parametrize(
    ("body", "atomic_stores"),
    [
        ("PUT(i, i * 7)", 1),
        ("PUT(4 * i, i) PUT(4 * i + 1, 200) PUT(4 * i + 2, i >> 1) PUT(3 + (i << 2), ~i)", 0),
        ("PUT(4 * i + 3, others[i]) PUT(4 * i + 1, others[i + 1])", 1),
        ("PUT(4 * i, i) PUT(4 * i + 1, 1) PUT(4 * i, i + 9)", 1),
        ("PUT(4 * (i + 1) + 3, i) PUT(4 * i + 8, 1)", 2),
        ("PUT(3 * i, i) PUT(3 * i + 1, 1) PUT(3 * i + 2, 2)", 3),
        ("PUT(4 * i, i) PUT(4 * i + 1, bytes[4 * i] + 1)", 2),
        ("PUT(4 * i, i) PUT(4 * i + i % 2, 5) PUT(4 * i + 1, 6)", 3),
        ("PUT(4 * i, i) barrier(); PUT(4 * i + 1, 3)", 2),
        ("halves[2 * i] = uint16_t(i * 999); halves[2 * i + 1] = uint16_t(7);", 0),
        ("pixels[i] = Pixel(uint8_t(i), uint8_t(1), uint16_t(i * 300));", 0),
        ("pixels[i].depth = uint16_t(i); others[4 * i] = uint8_t(i); pixels[i].r = uint8_t(9);", 2),
        ("others[4 * i] = uint8_t(i); others[4 * i + 1] = uint8_t(2); others[4 * i + 2] = uint8_t(3);", 2),
        ("uint k = 0; do { PUT(4 * i + k, k + i) } while (++k < 3);", 1),
        # All invocations store the same value to each of these.
        ("PUT(i / 128, 0xa5) PUT(5 + i / 64, 1) PUT(9 + i / 2, i / 2)", 3),
    ],
)
def test_as_on_vulkan(body, atomic_stores):
    source = f"void main() {{ uint i = gl_GlobalInvocationID.x; {body} }}"
    binary = transform(glsl("comp", PRELUDE + source), ["--ssa-rewrite"])
    rng = random.Random(1)
    jobs = [
        Job(dispatch=(2, 1, 1), buffers=[Buffer((0, 0), fill(2560)), Buffer((0, 1), fill(1024))])
        for fill in (rng.randbytes, bytes)
    ]
    assert spirv_val(transform(binary, ["--pass=legalize-buffer-layouts"]), "vulkan1.1") is None
    shader = translate(binary)
    assert naga(shader.wgsl) is None
    assert run_on_dawn(shader, jobs) == run_on_vulkan(binary, jobs)
    assert shader.wgsl.count("atomicOr") == atomic_stores
