"""What the reflection says of types and limits, and the flags that fit a layout that the application has."""

from pathlib import Path

import pytest

from harness import Job, Rejected, run_on_dawn, transform, translate, weave
from harness.job import unpack
from harness.pipelines import build_on_dawn, build_on_wgpu
from values.glsl import buffer, glsl

INPUTS = Path(__file__).with_name("inputs")
PUSH_AND_SET = """layout(push_constant) uniform P { uint k; } p;
    layout(binding = 0) buffer In { uint x; } source; layout(binding = 1) buffer Out { uint v; } result;
    void main() { result.v = p.k * source.x; }"""
TEXTURES = """layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform sampler s;
    layout(binding = 2, r32f) uniform image2D picture;
    void main() { imageStore(picture, ivec2(0), textureLod(sampler2D(map, s), vec2(0), 0).xxxx); }"""


def places(shader):
    return {b["originalName"]: (b["group"], b["binding"], b.get("origin")) for b in shader.reflection["bindings"]}


def builds(shader):
    [pipeline] = shader.reflection["pipelines"]
    return (build_on_dawn(shader, pipeline), build_on_wgpu(shader, pipeline)) == (None, None)


def spelled(types, index):
    of = types[index]
    match of["kind"]:
        case "struct":
            return [(member["name"], member["offset"], spelled(types, member["type"])) for member in of["members"]]
        case "array":
            return spelled(types, of["element"]), of["count"], of["stride"]
        case "matrix":
            return of["scalar"], of["columns"], of["rows"], of["stride"], of["rowMajor"]
    return of["scalar"] + str(of.get("count", ""))


def test_a_buffer_has_its_declared_type():
    source = """struct Item { uint8_t tag; int16_t small; uint64_t big; };
        layout(binding = 0) buffer Data { layout(row_major) mat2x3 m; u8vec3 rgb; Item items[]; } data;
        void main() { data.items[1].big = data.rgb.y + uint(data.m[1][2]); }"""
    reflection = translate(glsl("comp", source)).reflection
    item = [("tag", 0, "u8"), ("small", 2, "i16"), ("big", 8, "u64")]
    assert spelled(reflection["types"], reflection["bindings"][0]["type"]) == [
        ("m", 0, ("f32", 2, 3, 8, True)),
        ("rgb", 24, "u83"),
        ("items", 32, (item, None, 16)),
    ]


def test_an_array_that_the_wgsl_leaves_open_has_no_count():
    source = """layout(constant_id = 0) const int N = 4;
        layout(binding = 0) buffer A { uint n; float sized[N]; }; layout(binding = 1) buffer B { float open[1]; };
        layout(binding = 2) buffer C { uint8_t odd; uint8_t closed[6]; };
        void main() { sized[n] = open[n]; closed[n] = odd; }"""
    reflection = translate(glsl("comp", source)).reflection
    assert [spelled(reflection["types"], binding["type"])[-1] for binding in reflection["bindings"]] == [
        ("sized", 4, ("f32", None, 4)),
        ("open", 0, ("f32", None, 4)),
        ("closed", 1, ("u8", 6, 1)),
    ]


def test_the_limits_are_those_that_the_pipeline_needs():
    buffers = "".join(f"layout(binding = {n}) buffer B{n} {{ uint v{n}; }};" for n in range(9))
    source = f"""layout(local_size_x = 300) in; shared uint a[5000]; {buffers}
        layout(set = 4, binding = 0) uniform U {{ uint u; }};
        void main() {{ a[u] = u; barrier(); v0 = a[v1] + {" + ".join(f"v{n}" for n in range(2, 9))}; }}"""
    assert translate(glsl("comp", source)).reflection["limits"]["maxBindGroups"] == 5
    shader = translate(glsl("comp", source), ["--move-group=4:1"])
    limits, [pipeline] = dict(shader.reflection["limits"]), shader.reflection["pipelines"]
    assert limits == {
        "maxComputeInvocationsPerWorkgroup": 300,
        "maxComputeWorkgroupSizeX": 300,
        "maxComputeWorkgroupStorageSize": 20000,
        "maxStorageBuffersPerShaderStage": 9,
    }
    assert builds(shader)
    for name, value in limits.items():
        shader.reflection["limits"] = limits | {name: value - 1}
        assert build_on_dawn(shader, pipeline)


def test_a_binding_past_the_limit_moves():
    shader = translate(INPUTS / "default_limits.spvasm")
    assert "maxBindingsPerBindGroup" in shader.warnings
    assert sorted(origin["binding"] for _, binding, origin in places(shader).values() if binding < 1000) == [1000, 2000]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--move-group=0:2"], {"source": (2, 0), "result": (2, 1), "p": (3, 0)}),
        (["--move-binding=0:0:0:1", "--move-binding=0:1:0:0"], {"source": (0, 1), "result": (0, 0), "p": (1, 0)}),
        (["--move-binding=1:0:0:7"], {"source": (0, 0), "result": (0, 1), "p": (0, 7)}),
    ],
    ids=str,
)
def test_moved_bindings_hold_what_they_did(flags, expected):
    shader = translate(glsl("comp", PUSH_AND_SET), flags)
    assert {name: place[:2] for name, place in places(shader).items()} == expected
    job = Job(buffers=[buffer([6]), buffer([0], binding=1)], push_constants=buffer([7]).data)
    assert unpack("u32", run_on_dawn(shader, [job])[0][0, 1]) == [42]


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        (PUSH_AND_SET, ["--switch-descriptorset=0:1"]),
        (
            """layout(binding = 0) uniform sampler2D base; layout(binding = 1) uniform sampler2D maps[2];
            layout(set = 1, binding = 0) buffer B { vec4 v; };
            void main() { v = textureLod(base, v.xy, 0) + textureLod(maps[0], v.xy, 0);
                          v += textureLod(maps[1], v.zw, 0); }""",
            ["--descriptor-scalar-replacement"],
        ),
        (
            """layout(binding = 0) uniform sampler2D base; layout(binding = 1) buffer B { vec4 v; };
            void main() { v = textureLod(base, v.xy, 0); }""",
            ["--split-combined-image-sampler", "--resolve-binding-conflicts"],
        ),
    ],
    ids=["switch", "replacement", "conflicts"],
)
def test_passes_that_move_bindings_work_in_one_command(source, flags):
    if any(weave(flag, "--version").returncode for flag in flags):
        pytest.skip("this SPIRV-Tools lacks the pass")
    module = glsl("comp", source)
    shader = translate(module, flags)
    assert shader.reflection == translate(transform(module, flags)).reflection
    assert builds(shader)


def test_passes_may_not_put_two_resources_at_one_slot():
    source = """layout(binding = 0) uniform sampler2D maps[2]; layout(binding = 1) uniform sampler2D base;
        layout(set = 1, binding = 0) buffer B { vec4 v; };
        void main() { v = textureLod(base, v.xy, 0) + textureLod(maps[1], v.zw, 0); }"""
    with pytest.raises(Rejected, match=r"both at @group\(0\) @binding\(1\)"):
        translate(glsl("comp", source), ["--descriptor-scalar-replacement"])


def test_a_buffer_that_is_only_read_can_be_storage():
    """Its loads are then not uniform, so the barrier needs more work."""
    source = """layout(local_size_x = 2) in;
        layout(binding = 0) buffer In { uint n; }; layout(binding = 1) buffer Out { uint v; };
        void main() { for (uint i = 0; i < n; i++) { barrier(); atomicAdd(v, 1); } }"""
    shader = translate(glsl("comp", source), ["--binding-type=0:0:storage"])
    assert shader.reflection["bindings"][0]["layout"]["buffer"]["type"] == "storage"
    [outputs] = run_on_dawn(shader, [Job(buffers=[buffer([3]), buffer([0], binding=1)])])
    assert unpack("u32", outputs[0, 1]) == [6]
    assert (
        "var<storage, read>" not in translate(INPUTS / "unwritten_buffer.spvasm", ["--binding-type=0:0:storage"]).wgsl
    )


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("0:0:unfilterable-float", ["unfilterable-float", "non-filtering", "write-only"]),
        ("0:0:depth", ["depth", "non-filtering", "write-only"]),
        ("0:1:non-filtering", ["unfilterable-float", "non-filtering", "write-only"]),
        ("0:2:read-write", ["float", "filtering", "read-write"]),
    ],
)
def test_a_flag_sets_a_type(value, expected):
    shader = translate(glsl("comp", TEXTURES), [f"--binding-type={value}"])
    texture, sampler, storage = shader.reflection["pipelines"][0]["bindGroupLayouts"][0]
    assert [
        texture["texture"]["sampleType"],
        sampler["sampler"]["type"],
        storage["storageTexture"]["access"],
    ] == expected
    assert builds(shader)


@pytest.mark.parametrize(
    ("source", "flags", "message"),
    [
        (PUSH_AND_SET, ["--binding-type=0:1:read-only-storage"], "but it is written"),
        (PUSH_AND_SET, ["--binding-type=0:0:uniform"], "but it is a storage buffer"),
        (PUSH_AND_SET, ["--move-binding=0:0:0:1"], "both at"),
        (PUSH_AND_SET, ["--move-binding=1:0:0:1"], "both at"),
        (PUSH_AND_SET, ["--pipeline=p:main"], "there is none of that name"),
        (TEXTURES, ["--binding-type=0:0:uint"], "but it holds floats"),
        (TEXTURES, ["--binding-type=0:0:depth", "--binding-type=0:1:filtering"], "cannot be filtered"),
    ],
    ids=range(7),
)
def test_a_flag_that_cannot_be_met_is_an_error(source, flags, message):
    with pytest.raises(Rejected, match=message):
        translate(glsl("comp", source), flags)


@pytest.mark.parametrize("flag", ["--move-binding=2:2:0:5", "--move-group=3:1", "--binding-type=0:0:depth"])
def test_a_flag_for_what_is_not_there_says_so(flag):
    assert "changes nothing" in translate(glsl("comp", PUSH_AND_SET), [flag]).warnings
