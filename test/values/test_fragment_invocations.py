"""Which fragment invocations run, and that each of them ends, whether Dawn demotes an invocation or emulates that."""

import pytest

from harness import Job, Rejected, cases, naga, run_on_dawn, translate
from harness.job import CLEAR_VALUE, TARGET_SET, Sampler, Texture, pack, unpack
from values.glsl import buffer, glsl

SIZE = 4
TARGET = (TARGET_SET, 0)


def cover(texel_format="rgba32float", **resources):
    return [Job(draw=cases.cover(SIZE, texel_format), **{"buffers": [buffer([0])], **resources})]


def shader(text):
    return glsl("frag", "layout(location = 0) out vec4 color; layout(binding = 0) buffer B { uint word; };\n" + text)


def reds(outputs):
    return unpack("f32", outputs[TARGET])[::4]


ADVANCE = "float advance(float x) { if (gl_FragCoord.x < 1.0) discard; return x + 1.0; }\n"
DEMOTE = "if (gl_FragCoord.x < 1.0) demote;"
# Each leaves the left column as it was, and gives the others 3. The number is what `word` ends as.
DISCARDING = {
    "a kill ends the caller's loop": (
        ADVANCE + "void main() { float x = 0.0; while (x < 3.0) x = advance(x); color = vec4(x); }",
        0,
    ),
    "a kill two calls deep, in a continue construct": (
        ADVANCE
        + """float step_once(float x) { return advance(x); }
             void main() { float x; for (x = 0.0; x < 3.0; x = step_once(x)) {} color = vec4(x); }""",
        0,
    ),
    "a kill before a loop that its result steps": (
        ADVANCE + "void main() { float d = advance(0.0), x = 0.0; while (x < 3.0) x += d; color = vec4(x); }",
        0,
    ),
    "a compare-exchange after a demote": (
        f"void main() {{ {DEMOTE} atomicCompSwap(word, 0u, 5u); color = vec4(3.0 * dFdx(gl_FragCoord.x)); }}",
        5,
    ),
    "a compare-exchange after a kill in a callee": (
        ADVANCE + "void main() { color = vec4(advance(2.0)); atomicCompSwap(word, 0u, 5u); }",
        5,
    ),
    "a float atomic after a demote": (
        f"""layout(binding = 0) buffer F {{ float total; }};
            void main() {{ {DEMOTE} atomicAdd(total, 1.0); color = vec4(3); }}""",
        0x41400000,
    ),
}


@pytest.mark.parametrize("emulate_discard", [False, True], ids=["demoted", "emulated"])
@pytest.mark.parametrize("name", DISCARDING)
def test_a_discarded_invocation_ends(name, emulate_discard):
    text, word = DISCARDING[name]
    translation = translate(shader(text))
    [outputs] = run_on_dawn(translation, cover(), timeout=20, emulate_discard=emulate_discard)
    assert reds(outputs) == [CLEAR_VALUE, 3, 3, 3] * SIZE
    assert unpack("u32", outputs[0, 0]) == [word]
    assert naga(translation.wgsl) is None


@pytest.mark.parametrize(
    ("declaration", "statement", "runs"),
    [
        ("", "", 1),
        ("", "int unused = gl_SampleID;", 4),
        ("", "vec2 unused = gl_SamplePosition;", 4),
        ("layout(location = 0) sample in float shade;", "float unused = shade;", 4),
    ],
)
def test_an_unused_input_still_asks_for_each_sample(declaration, statement, runs):
    binary = shader(f"{declaration} void main() {{ {statement} atomicAdd(word, 1u); color = vec4(1); }}")
    [outputs] = run_on_dawn(translate(binary), cover("rgba8unorm"), samples=4)
    [count] = unpack("u32", outputs[0, 0])
    # Clipping splits the triangle, and a pixel on the seam is shaded for each half.
    assert count == 4 * SIZE * SIZE if runs == 4 else count < 2 * SIZE * SIZE


def test_a_precise_sum_keeps_its_rounding_error_in_a_fragment_shader():
    binary = shader(
        """void main() {
             float big = uintBitsToFloat(word), small = floor(gl_FragCoord.x) * 0.25;
             precise float error = small - ((big + small) - big);
             color = vec4(error);
           }"""
    )
    [outputs] = run_on_dawn(translate(binary), cover(buffers=[buffer([1e8], "f32")]))
    assert reds(outputs) == [0, 0.25, 0.5, 0.75] * SIZE


def levels(texel_format, scalar_type):
    """A texture whose levels hold 10, 20 and 30."""
    contents = [pack(scalar_type, [10 * (level + 1)] * (4 * 4 ** (2 - level))) for level in range(3)]
    return {
        "textures": [Texture((0, 1), "sampled", "2d", texel_format, (4, 4, 1), contents)],
        "samplers": [Sampler((0, 1), linear=False)],
    }


@pytest.mark.parametrize("sample", ["textureLod(t, uv, 1.0)", "texture(t, uv)", "textureGrad(t, uv, uv, uv)"])
def test_an_integer_texture_at_another_level_is_an_error(sample):
    text = "layout(binding = 1) uniform usampler2D t; void main() { vec2 uv = vec2(0.3); color = vec4(SAMPLE); }"
    with pytest.raises(Rejected, match="--allow=integer-texture-level "):
        translate(shader(text.replace("SAMPLE", sample)))
    allowed = translate(shader(text.replace("SAMPLE", sample)), ["--allow=integer-texture-level"])
    for translation in (allowed, translate(shader(text.replace("SAMPLE", "textureLod(t, uv, 0.0)")))):
        assert reds(run_on_dawn(translation, cover(**levels("rgba32uint", "u32")))[0]) == [10] * SIZE * SIZE


def test_asking_for_the_level_of_detail_is_an_error():
    binary = shader(
        """layout(binding = 1) uniform sampler2D t;
           void main() { color = textureQueryLod(t, gl_FragCoord.xy / 2.0).xyxy; }"""
    )
    with pytest.raises(Rejected, match="--allow=query-lod "):
        translate(binary)
    [outputs] = run_on_dawn(translate(binary, ["--allow=query-lod"]), cover(**levels("rgba16float", "f16")))
    assert reds(outputs) == pytest.approx([1] * SIZE * SIZE)


@pytest.mark.parametrize(("scale", "red"), [("0.25, 0.25", 20), ("1.0, 0.25", 30), ("1.0, 1.0", 30)])
def test_min_lod_limits_the_level(scale, red):
    sample = f"textureClampARB(t, gl_FragCoord.xy * vec2({scale}), 1.0)"
    binary = shader(f"layout(binding = 1) uniform sampler2D t; void main() {{ color = {sample}; }}")
    [outputs] = run_on_dawn(translate(binary), cover(**levels("rgba16float", "f16")))
    assert reds(outputs) == [red] * SIZE * SIZE
