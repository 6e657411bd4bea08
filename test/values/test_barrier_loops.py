"""Loops with barriers that invocations leave early: their values, that they end, and which of them need a vote.

WEAVE_CONTROL_SEEDS=N tries more random ones.
"""

import os

import pytest

from generators.random_barrier_loops import Program
from harness import Buffer, Job, compile_glsl, naga, run_on_dawn, spirv_val, transform, translate
from harness.job import pack, unpack

# As glslang writes it, with variables, and as rust-gpu does, with phis and with flags that lead to one return.
FORMS = {"variables": [], "phis": ["--merge-return", "--ssa-rewrite", "--eliminate-dead-code-aggressive"]}

SHADER = """#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer In {{ uint n; uint counts[]; }};
layout(binding = 1) buffer Out {{ uint results[]; }};
shared uint tile[4];
void main() {{
  uint lane = gl_LocalInvocationID.x, id = gl_GlobalInvocationID.x, group = gl_WorkGroupID.x;
  results[id] = 0 * n;
  {body}
}}
"""
# Adds 1 by way of the first invocation, which shows that the barriers still keep them in step.
STEP = "tile[lane] = results[id] + 1; barrier(); results[id] = tile[0]; barrier();"


def compiled(tmp_path, source, form):
    path = tmp_path / "shader.comp"
    path.write_text(source)
    return transform(compile_glsl(path), FORMS[form])


def votes(wgsl):
    return "sometimes" if "trips_since_vote" in wgsl else "always" if "workgroupUniformLoad" in wgsl else "never"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("body", "n", "expected", "voting"),
    [
        ("if (id >= n) return; for (uint i = 0; i < n; ++i) { STEP }", 3, [3, 3, 3, 0, 0, 0, 0, 0], "never"),
        # The count wraps to 2^32 - 1 where nobody is left to run it.
        ("if (id >= n) return; for (uint i = 0; i < n - 1; ++i) { STEP }", 0, [0] * 8, "never"),
        (
            "if (lane > 1) return; for (uint i = 0; i < counts[group]; ++i) { STEP }",
            0,
            [2, 2, 0, 0, 40, 40, 0, 0],
            "never",
        ),
        ("for (uint i = 0; i < n; ++i) { if (lane > i) return; STEP }", 2, [2, 0, 0, 0] * 2, "never"),
        ("if (id == n) return; for (uint s = 128; s > 0; s >>= 1) { STEP }", 1, [8, 0, 8, 8, 8, 8, 8, 8], "never"),
        ("if (id == 1) return; for (uint i = 0; i < n; ++i) { STEP }", 50, [50, 0, *[50] * 6], "sometimes"),
        ("for (uint i = 0; i < n; ++i) { if (results[id] == 20) return; STEP }", 0xFFFFFFFF, [20] * 8, "sometimes"),
        ("for (uint i = 0; i < 5; i += n) { if (results[id] == 3) break; STEP }", 0, [3] * 8, "sometimes"),
        (
            "for (uint i = 0; i < n; ++i) for (uint j = i; j < n; ++j) for (uint k = 0; k < n; ++k) "
            "{ if (results[id] == 7) return; STEP }",
            0xFFFFFFFF,
            [7] * 8,
            "sometimes",
        ),
        # Each carried value is read after the other has its next one, or after the loop has ended in between.
        (
            "if (id > 4) return; uint a = 0, b = 1; "
            "for (uint i = 0; i < n; ++i) { uint sum = a + b; barrier(); a = b; b = sum; } results[id] = a;",
            10,
            [55] * 5 + [0] * 3,
            "never",
        ),
        (
            "uint a = 1; for (uint i = 0; i < 9; ++i) { uint next = a * 2; barrier(); if (i == id) break; a = next; } "
            "results[id] = a;",
            0,
            [1, 2, 4, 8, 16, 32, 64, 128],
            "never",
        ),
        ("while (results[id] < n) { STEP }", 5, [5] * 8, "always"),
    ],
)
def test_values_and_votes(tmp_path, body, n, expected, voting, form):
    shader = translate(compiled(tmp_path, SHADER.format(body=body.replace("STEP", STEP)), form))
    job = Job(dispatch=(2, 1, 1), buffers=[Buffer((0, 0), pack("u32", [n, 2, 40])), Buffer((0, 1), bytes(32))])
    assert unpack("u32", run_on_dawn(shader, [job], timeout=30)[0][0, 1]) == expected
    assert votes(shader.wgsl) == voting


def test_the_size_of_the_module_does_not_decide_the_vote(tmp_path):
    """A dump of rust-gpu has hundreds of thousands of ids."""
    body = f"if (id >= n) return; for (uint i = 0; i < n; ++i) {{ {STEP} }}"
    binary = compiled(tmp_path, SHADER.format(body=body), "variables")
    assert votes(translate(binary[:12] + pack("u32", [400_000]) + binary[16:]).wgsl) == "never"


@pytest.mark.parametrize(
    ("declaration", "cell"),
    [
        ("uint big[4096]", "big[0]"),
        ("int big[64][64]", "big[0][0]"),
        ("vec4 big[1023]", "big[0].y"),
        ("struct Item { mat2 m; }; shared Item big[1024]", "big[0].m[0].x"),
    ],
)
def test_a_vote_fits_beside_full_workgroup_memory(tmp_path, declaration, cell):
    """The last invocation stays longest, and the cell that the vote borrows counts the rounds."""
    declaration = declaration if "shared" in declaration else f"shared {declaration}"
    body = f"""if (lane == 3) {cell} = 0 * int(n);
        for (uint i = 0; i <= results[4] * lane; ++i) {{
          barrier(); if (lane == 3) {cell} += 1; barrier(); results[lane] = uint({cell});
        }}"""
    source = SHADER.format(body=body).replace("shared uint tile[4]", declaration)
    shader = translate(compiled(tmp_path, source, "variables"))
    assert "vote_claim" not in shader.wgsl
    assert shader.reflection["limits"] == {}
    assert naga(shader.wgsl) is None
    job = Job(buffers=[Buffer((0, 0), bytes(8)), Buffer((0, 1), pack("u32", [9, 9, 9, 9, 2]))])
    assert unpack("u32", run_on_dawn(shader, [job], timeout=30)[0][0, 1]) == [1, 3, 5, 7, 2]


@pytest.mark.parametrize("seed", range(int(os.environ.get("WEAVE_CONTROL_SEEDS", "10"))))
def test_random_loops(tmp_path, seed):
    program = Program(seed)
    binary = compiled(tmp_path, program.glsl, "phis" if seed % 2 else "variables")
    assert spirv_val(transform(binary, ["--pass=uniform-barriers"]), "vulkan1.1") is None
    shader = translate(binary, ["--no-optimize"] if seed % 4 < 2 else [])
    assert naga(shader.wgsl) is None
    assert run_on_dawn(shader, [program.job])[0][0, 1] == program.expected
