"""Arrays of images and samplers become a binding for each element."""

import pytest

from harness import Job, Rejected, cases, naga, run_on_dawn, spirv_val, transform, translate
from harness.job import TARGET_SET, Sampler, Texture, pack, unpack
from values.glsl import buffer, glsl

HEAD = """#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_samplerless_texture_functions : enable
layout(binding = 0) buffer B { float values[]; };
"""


def slot(binding, element):
    """Where a job has an element, since its resources are not arrays."""
    return 0, binding + 100 * element


def run(module, alone=True, **job):
    """`alone`: the pass also works without those that follow handles into functions."""
    shader = translate(module)
    assert naga(shader.wgsl) is None
    assert not alone or spirv_val(transform(module, ["--pass=split-handle-arrays"])) is None
    for origin in (binding.get("origin", {}) for binding in shader.reflection["bindings"]):
        if "element" in origin:
            origin["group"], origin["binding"] = slot(origin["binding"], origin["element"])
    [outputs] = run_on_dawn(shader, [Job(**job)])
    return outputs


def compute(text, count, **job):
    """Invocation i finds i in `values[i]`, and leaves its result there."""
    module = glsl("comp", f"{HEAD}layout(local_size_x = {count}) in;\n#define i gl_LocalInvocationIndex\n{text}")
    return unpack("f32", run(module, buffers=[buffer(range(count), "f32")], **job)[0, 0])


def rows(count):
    """Element n has the texels 8n and 8n + 4."""
    return [
        Texture(slot(1, n), "sampled", "2d", "r32float", (2, 1, 1), [pack("f32", [8 * n, 8 * n + 4])])
        for n in range(count)
    ]


def test_only_the_elements_that_are_used_get_a_binding():
    text = """layout(binding = 1) uniform texture2D maps[200];
              void main() { values[0] = texelFetch(maps[150], ivec2(0), 0).r; }"""
    [_, element] = translate(glsl("comp", HEAD + text)).reflection["bindings"]
    assert element["origin"] == {"kind": "array-element", "group": 0, "binding": 1, "element": 150, "length": 200}
    with pytest.raises(Rejected, match="any of the 200 elements of `maps`"):
        translate(glsl("comp", HEAD + text.replace("150", "int(values[1])")))


@pytest.mark.parametrize("index", ["i", "int(i)", "uint16_t(i)", "nonuniformEXT(i)"])
def test_combined_samplers(index):
    text = f"""layout(binding = 1) uniform sampler2D maps[3];
               void main() {{ values[i] = textureLod(maps[{index}], vec2(0.625), 0).r; }}"""
    samplers = [Sampler(slot(1, n), linear=n == 1) for n in range(3)]
    assert compute(text, 3, textures=rows(3), samplers=samplers) == [4, 11, 20]


def test_an_image_and_a_sampler_with_an_index_each():
    text = """layout(binding = 1) uniform texture2D maps[3];
              layout(binding = 2) uniform sampler samplers[2];
              void main() { values[i] = textureLod(sampler2D(maps[i / 2], samplers[i % 2]), vec2(0.625), 0).r; }"""
    samplers = [Sampler(slot(2, n), linear=n == 1) for n in range(2)]
    assert compute(text, 6, textures=rows(3), samplers=samplers) == [4, 3, 12, 11, 20, 19]


def test_an_element_that_is_passed_to_a_function_in_a_loop():
    text = """layout(binding = 1) uniform texture2D maps[3];
              float last(texture2D map) { return texelFetch(map, textureSize(map, 0) - 1, 0).r; }
              void main() { values[i] = 0; for (uint n = 0; last(maps[n]) < 7 * i; ++n) values[i] += last(maps[n]); }"""
    assert compute(text, 3, alone=False, textures=rows(3)) == [0, 4, 16]


def test_storage_images():
    text = """layout(binding = 1, r32f) uniform image2D images[2];
              void main() { imageStore(images[gl_WorkGroupID.x], ivec2(0), vec4(values[gl_WorkGroupID.x])); }"""
    textures = [Texture(slot(1, n), "storage", "2d", "r32float", (1, 1, 1), [bytes(4)]) for n in range(2)]
    outputs = run(glsl("comp", HEAD + text), buffers=[buffer([5, 6], "f32")], textures=textures, dispatch=(2, 1, 1))
    assert [unpack("f32", outputs[slot(1, n)]) for n in range(2)] == [[5], [6]]


@pytest.mark.parametrize(("bias", "level"), [("", 1), (", 1.0", 2)])
def test_neighbouring_pixels_that_pick_different_elements_keep_their_level(bias, level):
    text = f"""layout(binding = 1) uniform sampler2D maps[2];
               layout(location = 0) out vec4 color;
               #define at gl_FragCoord.xy
               void main() {{ color = texture(maps[nonuniformEXT(int(at.x) % 2)], at / 2{bias}); }}"""
    levels = [[pack("f32", [8 * n + at] * (4 >> at) ** 2) for at in range(3)] for n in range(2)]
    textures = [Texture(slot(1, n), "sampled", "2d", "r32float", (4, 4, 1), levels[n]) for n in range(2)]
    samplers = [Sampler(slot(1, n), linear=False) for n in range(2)]
    outputs = run(glsl("frag", HEAD + text), draw=cases.cover(2, "rgba32float"), textures=textures, samplers=samplers)
    assert unpack("f32", outputs[TARGET_SET, 0])[::4] == [level, 8 + level] * 2
