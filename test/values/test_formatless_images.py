"""A storage image without a format that is only read is a sampled texture."""

import pytest

from harness import Job, Rejected, naga, run_on_dawn, translate
from harness.job import Texture, pack, unpack
from values.glsl import buffer, glsl


def shader(image, statement):
    text = f"""#extension GL_EXT_shader_image_load_formatted : require
               layout(binding = 0) buffer B {{ vec4 result; }};
               layout(binding = 1) uniform {image} t;
               void main() {{ {statement}; }}"""
    return translate(glsl("comp", text))


@pytest.mark.parametrize(
    ("image", "at", "dimension", "size"),
    [
        ("image2D", "ivec2(1, 0)", "2d", (2, 1, 1)),
        ("image1DArray", "ivec2(0, 1)", "2d-array", (1, 1, 2)),
        ("imageCube", "ivec3(0, 0, 1)", "2d-array", (1, 1, 6)),
    ],
)
@pytest.mark.parametrize(("texel_format", "others"), [("r32float", []), ("rg32float", [7])])
def test_one_translation_reads_any_format(image, at, dimension, size, texel_format, others):
    translation = shader(image, f"result = vec4(imageLoad(t, {at}).rga, imageSize(t).x)")
    assert naga(translation.wgsl) is None
    texels = pack("f32", [value for index in range(size[0] * size[2]) for value in [3 + index, *others]])
    job = Job(buffers=[buffer([0] * 4)], textures=[Texture((0, 1), "sampled", dimension, texel_format, size, [texels])])
    [outputs] = run_on_dawn(translation, [job])
    assert unpack("f32", outputs[0, 0]) == [4, sum(others), 1, size[0]]


def test_writing_needs_the_format():
    with pytest.raises(Rejected, match="needs the format"):
        shader("image2D", "imageStore(t, ivec2(0), result)")
