"""The instructions of extensions give the values that their specifications ask for. lavapipe lacks most of them."""

import random
from fractions import Fraction

import numpy as np
import pytest

from harness import Buffer, Job, Rejected, assemble, disassemble, run_on_dawn, run_on_vulkan, translate
from harness.job import Sampler, Texture, pack, unpack
from values.glsl import buffer, glsl


def kernel(extensions, text, size="local_size_x = 1"):
    required = "".join(f"#extension {name} : require\n" for name in extensions.split())
    return glsl("comp", f"{required}layout({size}) in;\n{text}")


def run(binary, values, scalar_type, flags=(), **job):
    jobs = [Job(buffers=[buffer(values, scalar_type)], **job)]
    return unpack(scalar_type, run_on_dawn(translate(binary, ["--check-recipe", *flags]), jobs)[0][0, 0])


def nearest_f32(exact):
    guess = np.float32(float(exact))
    candidates = [guess, np.nextafter(guess, np.float32(np.inf)), np.nextafter(guess, np.float32(-np.inf))]
    return float(min(candidates, key=lambda x: (abs(Fraction(float(x)) - exact), int(x.view(np.uint32)) & 1)))


def test_fma_khr_rounds_once():
    text = disassemble(
        kernel(
            "",
            """layout(binding = 0) buffer B { vec4 rows[]; };
               void main() { vec4 x = rows[gl_WorkGroupID.x]; rows[gl_WorkGroupID.x].w = fma(x.x, x.y, x.z); }""",
        )
    )
    text = text.replace("OpExtInst %float %1 Fma", "OpFmaKHR %float")
    text = text.replace("OpCapability Shader", 'OpCapability Shader\nOpCapability FMAKHR\nOpExtension "SPV_KHR_fma"')
    assert "OpFmaKHR" in text
    rng = random.Random(1)
    rows = [(1 + 2**-12, 1 + 2**-12, 2**-60), (1 + 2**-12, 1 + 2**-12, -(2**-60)), (3, 5, -15), (0, 7, 2)]
    for _ in range(300):
        a, b = (float(np.float32(rng.uniform(-4, 4) * 2 ** rng.randint(-20, 20))) for _ in range(2))
        rows.append((a, b, float(np.float32(-a * b * rng.choice([1, 1 + 2**-20, 2 ** rng.randint(-40, 40), -0.3])))))
    results = run(assemble(text), [x for row in rows for x in (*row, 0)], "f32", dispatch=(len(rows), 1, 1))
    assert results[3::4] == [nearest_f32(Fraction(a) * Fraction(b) + Fraction(c)) for a, b, c in rows]


def test_amd_arithmetic():
    binary = kernel(
        "GL_AMD_shader_trinary_minmax GL_AMD_gcn_shader",
        """layout(binding = 0) buffer B { float a, b, c, r[9]; };
           void main() {
             vec2 st = cubeFaceCoordAMD(vec3(a, b, c));
             r = float[](min3(a, b, c), mid3(a, b, c), max3(a, b, c), mid3(int(c), int(a), int(b)),
                         mid3(uint(int(a)), uint(int(b)), uint(c)), cubeFaceIndexAMD(vec3(a, b, c)),
                         cubeFaceIndexAMD(vec3(b, c, a)), st.x, st.y);
           }""",
    )
    assert run(binary, [2, -8, 4] + [0] * 9, "f32")[3:] == [-8, 2, 4, 2, 4, 3, 1, 0.625, 0.25]


def test_long_vectors():
    binary = kernel(
        "GL_EXT_long_vector GL_EXT_scalar_block_layout",
        """layout(binding = 0, scalar) buffer B { vector<float, 6> a; float index, total, picked; };
           void main() {
             vector<float, 6> twice = a * 2.0;
             twice[int(index)] = -1.0;
             total = dot(a, twice);
             picked = a[int(index) + 1];
             a = max(twice, a) + vector<float, 6>(1.0);
           }""",
    )
    assert run(binary, [1, 2, 3, 4, 5, 6, 4, 0, 0], "f32") == [3, 5, 7, 9, 6, 13, 4, 127, 6]


def test_partitioned_subgroup_operations():
    """Four invocations are in one subgroup of any size."""
    binary = kernel(
        "GL_NV_shader_subgroup_partitioned",
        """layout(binding = 0) buffer B { uvec4 rows[4]; };
           void main() {
             uvec4 row = rows[gl_SubgroupInvocationID];
             uvec4 peers = subgroupPartitionNV(row.x);
             rows[gl_SubgroupInvocationID] = uvec4(peers.x, subgroupPartitionedAddNV(row.y, peers),
               subgroupPartitionedInclusiveMaxNV(row.y, peers), subgroupPartitionedExclusiveMulNV(row.y, peers));
           }""",
        "local_size_x = 4",
    )
    rows = [7, 5, 0, 0, 9, 20, 0, 0, 7, 3, 0, 0, 7, 11, 0, 0]
    assert run(binary, rows, "u32") == [13, 19, 5, 1, 2, 20, 20, 1, 13, 19, 5, 5, 13, 19, 11, 15]


@pytest.mark.parametrize("group", ["quads", "linear"])
def test_derivatives_in_a_compute_shader(group):
    """Whole quads skip the derivatives, or take them a different number of times."""
    binary = kernel(
        "GL_KHR_compute_shader_derivatives",
        f"""layout(derivative_group_{group}KHR) in;
           layout(binding = 0) buffer B {{ vec4 rows[]; }};
           layout(binding = 1) uniform sampler2D t;
           void main() {{
             vec4 row = rows[gl_LocalInvocationIndex];
             if (row.y == 0.0) return;
             float sum = 0.0;
             for (float i = 0.0; i < row.y; ++i) sum += dFdxFine(row.x);
             vec2 both = fwidthFine(vec2(row.x, 1.0));
             rows[gl_LocalInvocationIndex] = vec4(sum, dFdyFine(row.x), both.x + both.y, texture(t, row.zw, 1.0).x);
           }}""",
        "local_size_x = 4, local_size_y = 4, local_size_z = 2",
    )
    rng = random.Random(2)
    rows = []
    for index in range(32):
        x, y = index % 4, index // 4
        quad, column, line = (y // 2 * 2 + x // 2, x % 2, y % 2) if group == "quads" else (y, x % 2, x // 2)
        rows += [rng.randrange(100), quad % 3, column / 4, line / 4]
    levels = [pack("f16", [10 * (level + 1)] * (4 * 4 ** (2 - level))) for level in range(3)]
    images = {"textures": [Texture((0, 1), "sampled", "2d", "rgba16float", (4, 4, 1), levels)]}
    images["samplers"] = [Sampler((0, 1), linear=False)]
    [expected] = run_on_vulkan(binary, [Job(buffers=[buffer(rows, "f32")], **images)])
    assert 20 in unpack("f32", expected[0, 0])[3::4]
    assert run(binary, rows, "f32", **images) == unpack("f32", expected[0, 0])


def test_sampling_a_3d_texture_of_integers():
    binary = kernel(
        "",
        """layout(binding = 0) buffer B { vec4 rows[]; };
           layout(binding = 1) uniform usampler3D t;
           void main() { rows[gl_WorkGroupID.x].w = textureLod(t, rows[gl_WorkGroupID.x].xyz, 0.0).x; }""",
    )
    with pytest.raises(Rejected, match="--allow=integer-texture-edge "):
        translate(binary)
    results = run(
        binary,
        [0.1, 0.1, 0.1, 0, 0.6, 0.4, 0.9, 0, 0.99, 0.5, 0.49, 0, -3, 1.5, 1, 0],
        "f32",
        ["--allow=integer-texture-edge"],
        dispatch=(4, 1, 1),
        textures=[Texture((0, 1), "sampled", "3d", "r32uint", (4, 2, 2), [pack("u32", range(16))])],
    )
    assert results[3::4] == [0, 10, 7, 12]


@pytest.mark.parametrize(
    ("change", "is_constant"), [("", True), ("level = 0.0;", True), ("level = word;", False), ("raise(level);", False)]
)
def test_a_constant_level_is_found_only_if_nothing_changes_it(change, is_constant):
    binary = kernel(
        "",
        f"""layout(binding = 0) buffer B {{ float word; }};
           layout(binding = 1) uniform sampler2DShadow t;
           void raise(inout float level) {{ level += 1.0; }}
           float lit(float level) {{ return textureLod(t, vec3(0.5), level); }}
           void main() {{ float level = 0.0; word = lit(level); {change} word += lit(level); }}""",
    )
    if not is_constant:
        with pytest.raises(Rejected, match="compares depths at level 0"):
            translate(binary)
        return
    depths = Texture((0, 1), "sampled", "2d", "depth16unorm", (2, 2, 1), [pack("u16", [65535] * 4), pack("u16", [0])])
    job = Job(buffers=[Buffer((0, 0), bytes(4))], textures=[depths], samplers=[Sampler((0, 1), compares=True)])
    assert unpack("f32", run_on_dawn(translate(binary), [job])[0][0, 0]) == [2]
