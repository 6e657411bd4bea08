"""Stages fit when they are seen together, and do not clash when they are translated apart."""

from dataclasses import replace
from pathlib import Path

import pytest

from differential.pairs import Linked, clashes, draw_pair, judge_pair
from differential.random_pairs import random_pair
from differential.verdicts import Outcome
from harness import Rejected, disassemble, link, run_on_wgpu, translate
from harness.pipelines import build_on_dawn, build_on_wgpu
from values.glsl import glsl

INPUTS = Path(__file__).with_name("inputs")


def vertex(declarations, statements=""):
    return glsl("vert", f"{declarations}\nvoid main() {{ gl_Position = vec4(1); {statements} }}")


def fragment(declarations, color):
    return glsl(
        "frag", f"{declarations}\nlayout(location = 0) out vec4 color;\nvoid main() {{ color = vec4({color}); }}"
    )


def complaints(shader):
    pipelines = shader.reflection["pipelines"]
    assert pipelines
    return [c for pipeline in pipelines for build in (build_on_dawn, build_on_wgpu) if (c := build(shader, pipeline))]


def slots(shader):
    return {
        binding["originalName"]: (binding["group"], binding["binding"]) for binding in shader.reflection["bindings"]
    }


@pytest.mark.parametrize("seed", range(3))
def test_a_random_pair_builds_and_draws_as_on_vulkan(seed):
    verdicts = judge_pair("pair", *random_pair(seed), [], range(1))
    assert [(each.outcome, each.detail) for each in verdicts] == [(Outcome.AGREES, "")] * 5


def test_a_random_pair_draws_on_wgpu_too():
    pair = random_pair(4)
    assert draw_pair("pair", *pair, Linked(link(pair), run_on_wgpu), range(1)).outcome == Outcome.AGREES


def test_the_wrong_interpolation_would_be_seen():
    place = "gl_Position = vec4(gl_VertexIndex % 3 == 1 ? 3 : -1, gl_VertexIndex % 3 == 2 ? 3 : -1, 0, 1);"
    pair = (
        vertex("layout(location = 0) out float v;", f"v = gl_VertexIndex; {place}"),
        fragment("layout(location = 0) flat in float v;", "v"),
    )
    shader = link(pair)
    damaged = replace(shader, wgsl=shader.wgsl.replace("@interpolate(flat)", ""))
    assert draw_pair("pair", *pair, Linked(shader), range(1)).outcome == Outcome.AGREES
    assert draw_pair("pair", *pair, Linked(damaged), range(1)).outcome == Outcome.DIFFERS


@pytest.mark.parametrize(
    "name",
    ["duplicate_slot", "flat_entry_point", "stage_fit", "stage_texture_filter", "stage_texture_type", "varying_width"],
)
def test_the_stages_of_one_module_build(name):
    assert complaints(translate(INPUTS / f"{name}.spvasm")) == []


def test_a_color_has_four_channels():
    [*_, entry] = translate(INPUTS / "output_width.spvasm").reflection["entryPoints"]
    assert [output["type"] for output in entry["outputs"]] == ["vec4<f32>"]


@pytest.mark.parametrize("name", ["duplicate_slot", "flat_entry_point", "stage_texture_type", "varying_width"])
def test_an_entry_point_alone_is_as_in_the_whole_module(name):
    def facts(shader, stage):
        reflection = shader.reflection
        [entry] = [each for each in reflection["entryPoints"] if each["stage"] == stage]
        bindings = [reflection["bindings"][index] for index in entry["bindings"]]
        layouts = [(each["group"], each["layout"] | {"visibility": 0}) for each in bindings]
        return entry["inputs"], entry["outputs"], layouts, "@interpolate(flat)" in shader.wgsl

    whole = translate(INPUTS / f"{name}.spvasm")
    for entry in whole.reflection["entryPoints"]:
        alone = translate(INPUTS / f"{name}.spvasm", [f"--entry-point={entry['originalName']}"])
        assert facts(alone, entry["stage"]) == facts(whole, entry["stage"])


def test_new_slots_of_a_lone_stage_depend_on_nothing_else():
    shared = "layout(push_constant) uniform P { vec4 p; } pushed; layout(set = 1, binding = 2) uniform sampler2D map;"
    extra = "layout(binding = 0) uniform U { vec4 u; } block; layout(set = 1, binding = 3) uniform sampler2D other;"
    first = translate(vertex(shared, "gl_Position = pushed.p + textureLod(map, vec2(gl_DrawID), 0);"))
    second = translate(fragment(shared + extra, "pushed.p + block.u + texture(map, vec2(0)) + texture(other, vec2(0))"))
    assert slots(first) == {"pushed": (0, 999), "draw_parameters": (0, 998), "map": (1, 2), "map_sampler": (1, 702)}
    assert all(slots(second)[name] == slots(first)[name] for name in ("pushed", "map_sampler"))
    assert clashes(first, second) == []
    pinned = translate(vertex(shared, "gl_Position = pushed.p;"), ["--push-constants=uniform:0:0"])
    assert clashes(pinned, second) == [(0, 0)]


def test_a_vertex_shader_is_copied_for_pipelines_that_disagree(tmp_path):
    modules = {
        "mesh": vertex("layout(location = 0) out vec3 v;", "v = vec3(gl_VertexIndex);"),
        "smooth": fragment("layout(location = 0) in vec2 v;", "v, v"),
        "faceted": fragment("layout(location = 0) flat in float v;", "v"),
    }
    for name, binary in modules.items():
        (tmp_path / f"{name}.spv").write_bytes(binary)
    flags = ["--pipeline=a:main,smooth_main", "--pipeline=b:main,faceted_main"]
    shader = link([tmp_path / f"{name}.spv" for name in modules], flags)
    first, second = shader.reflection["pipelines"]
    assert (first["name"], second["name"], shader.warnings) == ("a", "b", "")
    assert first["entryPoints"][0] != second["entryPoints"][0]
    assert complaints(shader) == []


def test_a_1d_texture_that_one_stage_needs_as_2d_is_so_in_both():
    ramp = "layout(binding = 0) uniform sampler1D ramp;"
    shader = link([vertex(ramp, "gl_Position = textureLod(ramp, 0.5, 1);"), fragment(ramp, "texture(ramp, 0.5)")])
    assert complaints(shader) == []


def test_a_sampler_that_only_the_partner_samples_with_is_bound_twice():
    maps = "layout(binding = 0) uniform texture2D a; layout(binding = 1) uniform texture2D b;"
    shader = link(
        [
            vertex(
                maps + "layout(binding = 2) uniform sampler s;",
                "gl_Position = textureLod(sampler2D(a, s), vec2(0), 0);",
            ),
            fragment(maps + "layout(binding = 2) uniform samplerShadow s;", "texture(sampler2DShadow(b, s), vec3(0))"),
        ]
    )
    assert slots(shader)["s_comparison"] == (0, 3)
    assert complaints(shader) == []


@pytest.mark.parametrize(
    ("outputs", "declarations", "color", "message"),
    [
        ("layout(location = 1) out float v;", "layout(location = 0) in float v;", "v", "does not have"),
        ("layout(location = 0) out int v;", "layout(location = 0) in float v;", "v", "as f32, and the vertex shader"),
        (
            "layout(location = 0) out int v; layout(binding = 0) uniform U { int u; };",
            "layout(binding = 0) uniform sampler2D map;",
            "texture(map, vec2(0))",
            "as a 2d float texture, and the vertex shader `main` as a uniform buffer",
        ),
    ],
)
def test_stages_that_cannot_fit_are_an_error_at_both_places(outputs, declarations, color, message):
    with pytest.raises(Rejected) as refusal:
        link([vertex(outputs, "v = u;" if "uniform" in outputs else "v = 1;"), fragment(declarations, color)])
    error, note = str(refusal.value).split("\n\n")
    assert message in error
    assert "input1.spv" in error
    assert note.startswith("note: the vertex shader")
    assert "input0.spv" in note


def test_no_draw_writes_what_its_vertex_shader_reads():
    with pytest.raises(Rejected, match="writable storage buffer"):
        translate(INPUTS / "stage_buffer_access.spvasm")


def test_too_many_pairs_to_guess_are_a_warning():
    count = 257
    text = ["OpCapability Shader", "OpMemoryModel Logical GLSL450"]
    text += [f'OpEntryPoint Vertex %vs "vs{n}" %position %out{n}' for n in range(count)]
    text += [f'OpEntryPoint Fragment %fs{n} "fs{n}" %in{n}' for n in range(count)]
    text += ["OpDecorate %position BuiltIn Position"]
    text += [f"OpDecorate %{side}{n} Location {n}" for n in range(count) for side in ("in", "out")]
    text += ["%void = OpTypeVoid", "%fn = OpTypeFunction %void", "%f32 = OpTypeFloat 32", "%v = OpTypeVector %f32 4"]
    text += [
        "%input = OpTypePointer Input %v",
        "%output = OpTypePointer Output %v",
        "%position = OpVariable %output Output",
    ]
    text += [f"%in{n} = OpVariable %input Input\n%out{n} = OpVariable %output Output" for n in range(count)]
    body = "%{0} = OpFunction %void None %fn\n%{0}_ = OpLabel\n{1}\nOpReturn\nOpFunctionEnd"
    text += [body.format("vs", ""), *(body.format(f"fs{n}", f"%x{n} = OpLoad %v %in{n}") for n in range(count))]
    assert "more than 65536 ways to pair" in translate("\n".join(text), ["--entry-point=vs0"]).warnings


def test_an_output_that_is_never_written_still_feeds_its_input():
    unwritten = vertex("layout(location = 0) out vec2 v;")
    assert "Location 0" in disassemble(unwritten)
    assert complaints(link([unwritten, fragment("layout(location = 0) in vec2 v;", "v, v")])) == []
