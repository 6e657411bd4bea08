"""Rounding modes, NoContraction and the float execution modes: exact, or an error that `--allow` accepts."""

import numpy as np
import pytest

from harness import Buffer, Job, Rejected, assemble, disassemble, naga, run_on_dawn, run_on_wgpu, tint, translate
from harness.job import unpack
from values.glsl import buffer, glsl


def edited(binary, old, new):
    text = disassemble(binary)
    assert old in text
    return assemble(text.replace(old, new, 1))


def decorated(binary, opcode, decoration):
    """With `decoration` on the first instruction of that opcode."""
    result = next(line.split()[0] for line in disassemble(binary).splitlines() if f"= {opcode} " in line)
    return edited(binary, "OpDecorate", f"OpDecorate {result} {decoration}\nOpDecorate")


def rounded(values, narrow, mode):
    with np.errstate(over="ignore"):
        nearest = values.astype(narrow)
        below = np.where(nearest > values, np.nextafter(nearest, narrow(-np.inf)), nearest)
        above = np.where(nearest < values, np.nextafter(nearest, narrow(np.inf)), nearest)
    return {"RTE": nearest, "RTN": below, "RTP": above, "RTZ": np.where(values < 0, above, below)}[mode]


def hard_values(wide, narrow):
    """Numbers of the narrow type and ties between them, with their neighbours, over its whole range and past it."""
    info = np.finfo(narrow)
    steps = np.array([0, 1, 2, 3, 2**info.nmant - 1], np.float64) * float(info.eps)
    exact = np.concatenate([(1 + steps) * 2.0**power for power in (info.minexp, -1, 0, 5, info.maxexp - 1)])
    ties = exact + 2.0 ** np.floor(np.log2(exact)) * float(info.eps) / 2
    # A driver may flush a subnormal f32, but lavapipe keeps a subnormal f16.
    tiny = np.array([0.25, 0.5, 1, 1.5, 2.5, 700.5] if narrow is np.float16 else []) * float(info.smallest_subnormal)
    points = np.concatenate([exact, ties, tiny, [4 * float(info.max)]]).astype(wide)
    points = np.concatenate([points, np.nextafter(points, wide(np.inf)), np.nextafter(points[1:], wide(0)), [0]])
    return np.concatenate([points, -points]).astype(wide)


@pytest.mark.parametrize("mode", ["RTE", "RTZ", "RTP", "RTN"])
@pytest.mark.parametrize(
    ("source", "result", "wide", "narrow"),
    [("vec2", "f16vec2", np.float32, np.float16), ("dvec2", "vec2", np.float64, np.float32)],
    ids=["f32-to-f16", "f64-to-f32"],
)
def test_a_conversion_rounds_as_it_asks(source, result, wide, narrow, mode):
    binary = glsl(
        "comp",
        f"""layout(local_size_x = 1) in;
            layout(binding = 0) buffer A {{ {source} a[]; }};
            layout(binding = 1) buffer B {{ {result} b[]; }};
            void main() {{ b[gl_WorkGroupID.x] = {result}(a[gl_WorkGroupID.x]); }}""",
    )
    binary = decorated(binary, "OpFConvert", f"FPRoundingMode {mode}")
    values = hard_values(wide, narrow)
    expected = rounded(values, narrow, mode)
    buffers = [Buffer((0, 0), values.tobytes()), Buffer((0, 1), bytes(expected.nbytes))]
    jobs = [Job(dispatch=(len(values) // 2, 1, 1), buffers=buffers)]
    if wide is np.float64:
        [outputs] = run_on_wgpu(translate(binary, ["--wgsl-target=wgpu", "--wgpu-version=31"]), jobs)
    else:
        [outputs] = run_on_dawn(translate(binary), jobs)
    assert [x.hex() for x in np.frombuffer(outputs[0, 1], narrow).tolist()] == [x.hex() for x in expected.tolist()]


TWO_SUM = """layout(local_size_x = 1) in;
  layout(binding = 0) buffer B { float big, small, error; };
  TYPE lost(TYPE a, TYPE b) { PRECISE TYPE e = b - ((a + b) - a); return e; }
  void main() { error = float(lost(TYPE(big), TYPE(small))FIRST); }"""


def two_sum(of="float", first="", precise="precise"):
    return glsl("comp", TWO_SUM.replace("TYPE", of).replace("FIRST", first).replace("PRECISE", precise))


def error_of(binary, flags=(), big=1e8):
    shader = translate(binary, flags)
    assert naga(shader.wgsl) is None
    return unpack("f32", run_on_dawn(shader, [Job(buffers=[buffer([big, 1, 0], "f32")])])[0][0, 0])[2]


@pytest.mark.parametrize(
    ("of", "first", "big"),
    [("vec3", ".z", 1e8), ("mat2", "[1][1]", 1e8), ("float16_t", "", 8192), ("f16vec2", ".y", 8192)],
)
def test_a_precise_sum_keeps_its_rounding_error(of, first, big):
    assert error_of(two_sum(of, first), big=big) == 1


def test_a_precise_sum_may_go_through_variables():
    steps = "precise float sum = a + b, part = sum - a, e = b - part;"
    text = TWO_SUM.replace("PRECISE TYPE e = b - ((a + b) - a);", steps).replace("TYPE", "float").replace("FIRST", "")
    assert error_of(glsl("comp", text)) == 1


def test_a_vertex_shader_can_be_precise():
    binary = glsl(
        "vert", "layout(location = 0) in vec4 p; precise gl_Position; void main() { gl_Position = p * p.w + p; }"
    )
    wgsl = translate(binary).wgsl
    assert "opaque_zero" in wgsl
    assert (tint(wgsl), naga(wgsl)) == (None, None)


def test_a_shader_that_is_not_precise_pays_nothing():
    assert "opaque_zero" not in translate(two_sum(precise="")).wgsl


def with_mode(binary, mode):
    return edited(binary, "OpExecutionMode", f"OpExecutionMode %main {mode}\nOpExecutionMode")


@pytest.mark.parametrize(
    "mode", ["DenormPreserve", "DenormFlushToZero", "SignedZeroInfNanPreserve", "RoundingModeRTE", "RoundingModeRTZ"]
)
def test_a_float_mode_is_an_error_where_it_has_arithmetic_to_change(mode):
    with pytest.raises(Rejected, match=f"(?s){mode}.*--allow=float-controls "):
        translate(with_mode(two_sum(), f"{mode} 32"))
    assert "fn lost" in translate(with_mode(two_sum(), f"{mode} 32"), ["--allow=float-controls"]).wgsl
    assert translate(with_mode(two_sum(), f"{mode} 16")).warnings == ""


def test_reconvergence_is_an_error_where_subgroups_part():
    def kernel(value):
        body = f"void main() {{ if (n > gl_LocalInvocationIndex) n = 1u; n = {value}; }}"
        binary = glsl("comp", "layout(local_size_x = 8) in; layout(binding = 0) buffer B { uint n; };" + body)
        return with_mode(binary, "SubgroupUniformControlFlowKHR")

    with pytest.raises(Rejected, match="--allow=reconvergence "):
        translate(kernel("subgroupAdd(n)"))
    assert "subgroupAdd" in translate(kernel("subgroupAdd(n)"), ["--allow=reconvergence"]).wgsl
    assert translate(kernel("n + 1u")).warnings == ""


def test_negative_zero_keeps_its_sign_in_every_type():
    binary = glsl(
        "comp",
        """layout(local_size_x = 1) in;
           layout(binding = 0) buffer B { vec2 pair; f16vec2 halves; uint index; float element, global; };
           const float table[2] = {1.0, -0.0};
           float initialized = -0.0;
           void main() {
             pair = vec2(-0.0, 0.0); halves = f16vec2(0.0, -0.0); element = table[index]; global = initialized;
           }""",
    )
    [outputs] = run_on_dawn(translate(binary), [Job(buffers=[buffer([1] * 6)])])
    assert unpack("u32", outputs[0, 0]) == [1 << 31, 0, 1 << 31, 1, 1 << 31, 1 << 31]
