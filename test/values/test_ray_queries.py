"""Ray queries on wgpu, through three triangles that lie across the z axis."""

import pytest

from harness import Job, Rejected, naga, run_on_wgpu, translate
from harness.job import Scene, pack, unpack
from values.glsl import buffer, glsl

DEPTHS = [3, 1, 2]
# The instance is twice as large as its triangles, and moved by 1 along z: they are at 7, 3 and 5.
SCENE = Scene(
    (0, 1),
    pack("f32", [value for z in DEPTHS for value in (0, 0, z, 4, 0, z, 0, 4, z)]),
    [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 1],
    custom_index=42,
)

PRELUDE = """#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { vec4 result; };
layout(binding = 1) uniform accelerationStructureEXT scene;
#define START(q, scene, flags) rayQueryInitializeEXT(q, scene, flags, 0xff, vec3(2, 4, 0), 0.5, vec3(0, 0, 1), 100.0)
#define OPAQUE(q) rayQueryEXT q; START(q, scene, gl_RayFlagsOpaqueEXT); while (rayQueryProceedEXT(q)) {}
#define T(q) rayQueryGetIntersectionTEXT(q, true)
#define KIND(q) rayQueryGetIntersectionTypeEXT(q, true)
#define PRIMITIVE(q, committed) rayQueryGetIntersectionPrimitiveIndexEXT(q, committed)
"""

SHADERS = {
    "the closest hit": (
        """void main() {
             OPAQUE(q)
             result = vec4(KIND(q), T(q), PRIMITIVE(q, true), rayQueryGetIntersectionInstanceCustomIndexEXT(q, true));
           }""",
        [1, 3, 1, 42],
    ),
    "the place of the hit": (
        """void main() {
             OPAQUE(q)
             mat4x3 transform = rayQueryGetIntersectionObjectToWorldEXT(q, true);
             result = vec4(rayQueryGetIntersectionBarycentricsEXT(q, true), transform[0].x, transform[3].z);
           }""",
        [0.25, 0.5, 2, 1],
    ),
    "the ray": (
        """void main() {
             OPAQUE(q)
             result = vec4(rayQueryGetRayTMinEXT(q) + rayQueryGetRayFlagsEXT(q), rayQueryGetWorldRayOriginEXT(q).y,
                           rayQueryGetIntersectionObjectRayOriginEXT(q, true).z,
                           rayQueryGetIntersectionObjectRayDirectionEXT(q, true).z);
           }""",
        [1.5, 4, -0.5, 0.5],
    ),
    "candidates, of which the closest is turned down": (
        """void main() {
             rayQueryEXT q; START(q, scene, 0);
             float kinds = 0.0;
             while (rayQueryProceedEXT(q)) {
               kinds += rayQueryGetIntersectionTypeEXT(q, false);
               if (PRIMITIVE(q, false) != 1) rayQueryConfirmIntersectionEXT(q);
             }
             result = vec4(KIND(q), T(q), PRIMITIVE(q, true), kinds);
           }""",
        [1, 5, 2, 0],
    ),
    "the committed hit, before the traversal has ended": (
        """void main() {
             rayQueryEXT q; START(q, scene, 0);
             while (rayQueryProceedEXT(q) && PRIMITIVE(q, false) != 2) {}
             result.x = KIND(q);
             rayQueryConfirmIntersectionEXT(q);
             result.yzw = vec3(KIND(q), T(q), PRIMITIVE(q, true));
             rayQueryTerminateEXT(q);
           }""",
        [0, 1, 5, 2],
    ),
    "a query and a scene that are passed to functions": (
        """void start(rayQueryEXT q, accelerationStructureEXT where) { START(q, where, gl_RayFlagsOpaqueEXT); }
           float finish(rayQueryEXT q) { while (rayQueryProceedEXT(q)) {} return T(q); }
           float alone() { OPAQUE(own) return T(own); }
           void main() { rayQueryEXT q; start(q, scene); result.x = alone(); result.y = finish(q); }""",
        [3, 3, 0, 0],
    ),
}


def shader(name):
    return glsl("comp", PRELUDE + SHADERS[name][0])


@pytest.mark.parametrize("name", SHADERS)
def test_a_query_gives_what_vulkan_says(name):
    translation = translate(shader(name), ["--wgsl-target=wgpu", "--check-recipe"])
    assert naga(translation.wgsl) is None
    [outputs] = run_on_wgpu(translation, [Job(buffers=[buffer([0] * 4)], scenes=[SCENE])])
    assert unpack("f32", outputs[0, 0]) == pytest.approx(SHADERS[name][1], abs=1e-5)


def test_the_reflection_names_what_the_device_needs():
    reflection = translate(shader("the ray"), ["--wgsl-target=wgpu"]).reflection
    assert reflection["features"] == ["experimental-ray-query"]
    assert reflection["limits"] == {"maxAccelerationStructuresPerShaderStage": 1}


def test_the_web_has_none():
    with pytest.raises(Rejected, match=r"(?s)standard WGSL has no ray queries.*--wgsl-target=wgpu"):
        translate(shader("the ray"))
