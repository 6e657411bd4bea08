"""Inputs that are read away from the pixel's centre, and levels of detail on a cube."""

import pytest

from differential.modules.binary import Decoration
from differential.modules.interface import Varying
from differential.modules.partners import vertex_partner
from differential.types import F32
from harness import Job, Rejected, naga, run_on_dawn, run_on_vulkan, translate
from harness.job import TARGET_SET, Draw, Sampler, Texture, pack, unpack
from values.glsl import glsl

SIZE = 8
# Each has the value at location 0, then the position. Two triangles cover all pixels, and recede.
CORNERS = [
    [1, 2, -3, 4, -1, -1, 0, 1],
    [50, -6, 7, 8, 3, -3, 0, 3],
    [9, 30, 11, -12, -2, 2, 0, 2],
    [0, 5, 20, 1, 4, 4, 0, 4],
]
VERTICES = [value for corner in (0, 1, 2, 2, 1, 3) for value in CORNERS[corner]]


def shader(text):
    return glsl("frag", text.replace("void main", "layout(location = 0) out vec4 color; void main"))


def jobs(*interpolation, **resources):
    partner = vertex_partner((Varying(0, F32.times(4), interpolation),))
    attributes = [(0, "f32"), (1, "f32")]
    draw = Draw("fragment", *partner, attributes, pack("f32", VERTICES), 6, [(0, "rgba32float")], size=SIZE)
    return [Job(draw=draw, **resources)]


def pixels(results):
    return unpack("f32", results[0][TARGET_SET, 0])


@pytest.mark.parametrize(
    ("qualifier", "decorations"),
    [("", ()), ("noperspective", (Decoration.NoPerspective,)), ("flat", (Decoration.Flat,))],
)
def test_interpolating_at_an_offset(qualifier, decorations):
    """In a function, through an index, and where a pixel's neighbours take another branch."""
    binary = shader(
        f"""layout(location = 0) {qualifier} in vec4 v[1];
            vec4 shifted(int i) {{ return interpolateAtOffset(v[i], vec2(0.375, -0.25)); }}
            void main() {{ color = v[0]; if (int(gl_FragCoord.x) % 2 == 0) color = shifted(int(color.x > 1e6)); }}"""
    )
    translation = translate(binary, ["--check-recipe"])
    assert naga(translation.wgsl) is None
    expected = pixels(run_on_vulkan(binary, jobs(*decorations)))
    assert pixels(run_on_dawn(translation, jobs(*decorations))) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "value", ["v + interpolateAtCentroid(v)", "interpolateAtSample(v, 1)", "interpolateAtOffset(c, vec2(0.25))"]
)
def test_a_second_place_is_an_error(value):
    inputs = "layout(location = 0) in vec4 v; layout(location = 1) centroid in vec4 c;"
    with pytest.raises(Rejected, match="interpolates each input at one place"):
        translate(shader(f"{inputs} void main() {{ color = {value}; }}"))


def test_the_values_at_each_vertex():
    """It is not run, since lavapipe lacks the feature."""
    binary = shader(
        """#extension GL_EXT_fragment_shader_barycentric : require
           layout(location = 0) pervertexEXT in vec4 v[];
           void main() { color = v[int(gl_FragCoord.x) % 3]; }"""
    )
    with pytest.raises(Rejected, match="--wgsl-target=wgpu"):
        translate(binary)
    translation = translate(binary, ["--wgsl-target=wgpu"])
    assert naga(translation.wgsl) is None
    assert translation.reflection["features"] == ["shader-per-vertex"]
    assert "@location(0) @interpolate(per_vertex) v_0: array<vec4<f32>, 3>" in translation.wgsl


@pytest.mark.parametrize("face", ["p.x, p.y, 1.0", "-2.0, p.y, p.x", "p.x, 1.0 + 0.3 * p.x, p.y"])
def test_the_level_of_detail_of_a_cube(face):
    binary = shader(
        f"""layout(binding = 1) uniform samplerCube t;
            void main() {{
              vec2 p = (gl_FragCoord.xy - 4.0) / 16.0;
              color = vec4(textureQueryLod(t, vec3({face})), textureClampARB(t, vec3({face}), 3.0).x / 10.0, 0.0);
            }}"""
    )
    levels = [pack("f16", [10 * level] * (4 * 6 * (128 >> level) ** 2)) for level in range(5)]
    cube = jobs(
        textures=[Texture((0, 1), "sampled", "cube", "rgba16float", (128, 128, 6), levels)], samplers=[Sampler((0, 1))]
    )
    results = pixels(run_on_dawn(translate(binary, ["--allow=query-lod"]), cube))
    # A pixel is two texels of the second face, and about four of the others.
    level = 1 if face.startswith("-2") else 2
    assert results == pytest.approx([level, level, 3, 0] * SIZE * SIZE, abs=0.25)
