"""WebGPU takes the textures that Vulkan takes for a shader, through the layout in the reflection file."""

import pytest

from harness import Buffer, Job, Rejected, assemble, compile_glsl, disassemble, naga, run_on_dawn, translate
from harness.job import Sampler, Texture, pack, unpack

RESULT, IMAGE, SAMPLER, COMPARER = (0, 0), (0, 1), (0, 2), (0, 3)
COLORS = Texture(IMAGE, "sampled", "2d", "rgba8unorm", (2, 1, 1), [bytes([255, 0, 0, 255, 255, 255, 0, 255])])
DEPTHS = Texture(IMAGE, "sampled", "2d", "depth16unorm", (2, 2, 1), [pack("u16", [65535] * 4), pack("u16", [0])])


@pytest.fixture
def shader(tmp_path):
    def make(image, result, *edits):
        """`edits` are pairs of texts in the assembly, for what GLSL cannot say."""
        source = tmp_path / "shader.comp"
        source.write_text(f"""#version 460
            #extension GL_EXT_samplerless_texture_functions : require
            layout(binding = 0) buffer Result {{ vec4 result; }};
            layout(binding = 1) uniform {image} t;
            layout(binding = 2) uniform sampler s;
            layout(binding = 3) uniform samplerShadow comparer;
            void main() {{ result = vec4({result}); }}""")
        text = disassemble(compile_glsl(source))
        for old, new in edits:
            assert old in text
            text = text.replace(old, new, 1)
        return translate(assemble(text))

    return make


def run(translation, texture, linear=False):
    assert naga(translation.wgsl) is None
    samplers = [Sampler(SAMPLER, linear), Sampler(COMPARER, compares=True)]
    [outputs] = run_on_dawn(
        translation, [Job(buffers=[Buffer(RESULT, bytes(16))], textures=[texture], samplers=samplers)]
    )
    return unpack("f32", outputs[RESULT])


DECLARED_AS_DEPTH = ("2D 0 0 0 1", "2D 1 0 0 1")
CENTRE = "textureLod(sampler2D(t, s), vec2(0.5), 0)"


def test_an_image_declared_with_depth_may_hold_colors_that_are_filtered(shader):
    assert run(shader("texture2D", CENTRE, DECLARED_AS_DEPTH), COLORS, linear=True) == pytest.approx(
        [1, 0.5, 0, 1], abs=0.01
    )


@pytest.mark.parametrize("texture", [COLORS, DEPTHS], ids=["colors", "depths"])
@pytest.mark.parametrize("read", [CENTRE, "texelFetch(t, ivec2(0), 0)", "textureGather(sampler2D(t, s), vec2(0.5))"])
def test_one_channel_of_an_image_declared_with_depth_comes_from_either_format(shader, read, texture):
    assert run(shader("texture2D", read + ".x", DECLARED_AS_DEPTH), texture) == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        ("textureGrad(sampler2D(t, s), vec2(0.5), vec2(0), vec2(0))", [1, 0, 0, 1]),
        ("textureGrad(sampler2D(t, s), vec2(0.5), vec2(1, 0), vec2(0, 1))", [0, 0, 0, 1]),
        ("textureGather(sampler2D(t, s), vec2(0.5), 1)", [0, 0, 0, 0]),
        ("textureGather(sampler2D(t, s), vec2(0.5), 3)", [1, 1, 1, 1]),
    ],
)
def test_a_shadow_map_can_be_read_in_any_way(shader, read, expected):
    lit = "textureLod(sampler2DShadow(t, comparer), vec3(0.5), 0)"
    assert run(shader("texture2D", f"{read} * {lit}"), DEPTHS) == expected


@pytest.mark.parametrize(
    ("read", "expected"), [("texelFetch(t, 0, 1).x", 30), ("textureSize(t, 1)", 1), ("textureQueryLevels(t)", 2)]
)
def test_a_1d_image_whose_levels_are_used_is_2d(shader, read, expected):
    row = Texture(IMAGE, "sampled", "2d", "r32float", (2, 1, 1), [pack("f32", [10, 20]), pack("f32", [30])])
    assert run(shader("texture1D", read), row) == [expected] * 4


def test_a_1d_image_of_one_level_stays_1d(shader):
    row = Texture(IMAGE, "sampled", "1d", "r32float", (2, 1, 1), [pack("f32", [10, 20])])
    assert run(shader("texture1D", "texelFetch(t, 1, 0).x + textureSize(t, 0)"), row) == [22] * 4


@pytest.mark.parametrize(
    ("image", "edit", "texels", "expected"),
    [
        ("utexture2D", (" Lod ", " Lod|SignExtend "), "rgba8sint", -2),
        ("itexture2D", (" Lod ", " Lod|ZeroExtend "), "rgba8uint", 254),
        ("utexture2D", ("1 Unknown", "1 Rgba8i"), "rgba8sint", -2),
    ],
)
def test_the_access_says_whether_texels_are_signed(shader, image, edit, texels, expected):
    texture = Texture(IMAGE, "sampled", "2d", texels, (1, 1, 1), [bytes([254] * 4)])
    assert run(shader(image, "ivec4(texelFetch(t, ivec2(0), 0))", edit), texture) == [expected] * 4


def test_texels_that_are_both_signed_and_unsigned_are_refused(shader):
    with pytest.raises(Rejected, match="both with signed and with unsigned texels"):
        shader("utexture2D", "texelFetch(t, ivec2(0), 0) + texelFetch(t, ivec2(1), 0)", (" Lod ", " Lod|SignExtend "))
