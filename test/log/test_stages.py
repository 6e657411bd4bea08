"""What is logged in each stage, and that the shader computes the same with the log as without."""

import json
import re
import struct

import pytest

from differential.modules.partners import vertex_partner
from harness import Buffer, Job, Translation, naga, tint, translate, weave
from harness.job import TARGET_SET, Draw, pack, unpack

from .running import RUNNERS, compile_with_lines, line_of, log_binding, run_logged

PRINTF = "#version 450\n#extension GL_EXT_debug_printf : require\n"
SIZE = 8


def triangle():
    """It covers the pixels above a diagonal, so that the quads along that need helper invocations."""
    spirv, wgsl = vertex_partner(())
    vertices = pack("f32", [-1, 1, 0, 1, 0.9, 1, 0, 1, -1, -0.9, 0, 1])
    return Job(draw=Draw("fragment", spirv, wgsl, [(0, "f32")], vertices, 3, [(0, "rgba32float")], size=SIZE))


@pytest.mark.parametrize("runner", RUNNERS)
def test_barriers_stay_uniform_and_values_stay_the_same(runner):
    binary = compile_with_lines("barriers.comp")
    job = Job(dispatch=(2, 1, 1), buffers=[Buffer((0, 0), pack("u32", range(16)))])
    run = run_logged(translate(binary, ["--log"]), job, runner=RUNNERS[runner])
    assert [run.outputs] == RUNNERS[runner](translate(binary), [job])
    assert unpack("u32", run.outputs[0, 0]) == [1, 3, 5, 7, 9, 11, 13, 7, 36, 40, 44, 48, 52, 56, 14, 40]
    assert sorted((record["invocation"][0], record["message"]) for record in run.records()) == [
        (2, "offers 2"),
        (10, "offers 10"),
        (10, "offers 21"),
        (14, "gives up with 52"),
    ]


def test_a_record_has_the_calls_that_led_to_it():
    shader = translate(compile_with_lines("barriers.comp"), ["--log"])
    [record] = run_logged(shader, Job(buffers=[Buffer((0, 0), pack("u32", [1] * 8))])).records()
    assert [(frame["function"].split("(")[0], frame["file"], frame["line"]) for frame in record["frames"]] == [
        ("neighbour", "barriers.comp", line_of("barriers.comp", "offers")),
        ("main", "barriers.comp", line_of("barriers.comp", "+= neighbour")),
    ]


@pytest.mark.parametrize("runner", RUNNERS)
def test_exactly_the_pixels_that_are_drawn_log(runner):
    binary = compile_with_lines("pixels.frag")
    run = run_logged(translate(binary, ["--log"]), triangle(), runner=RUNNERS[runner])
    assert [run.outputs] == RUNNERS[runner](translate(binary), [triangle()])
    red = unpack("f32", run.outputs[TARGET_SET, 0])[::4]
    drawn = [(index % SIZE, index // SIZE) for index, value in enumerate(red) if value == 1]
    assert drawn == [(x, y) for y in range(SIZE) for x in range(SIZE) if x + y < 7 and x not in (1, 2)]
    records = run.records()
    prints = sorted(
        (tuple(each["pixel"]), each["message"].split(" has")[0]) for each in records if each["kind"] == "print"
    )
    assert prints == sorted(((x, y), f"{x}, {y}") for x, y in drawn)
    aborts = sorted((*each["pixel"], each["message"]) for each in records if each["kind"] == "abort")
    assert aborts == [(0, 3, "row 3"), (0, 4, "row four"), (3, 3, "row 3")]
    assert f"pixel (0, 3) aborted at pixels.frag:{line_of('pixels.frag', 'row %u')}:\nrow 3\n" in run.text()


def test_the_log_does_not_rule_out_early_fragment_tests():
    source = PRINTF + 'layout(early_fragment_tests) in;\nvoid main() { debugPrintfEXT("hello"); }'
    shader = translate(compile_with_lines("early.frag", source), ["--log"])
    assert tint(shader.wgsl) is None
    assert len(shader.reflection["log"]["sites"]) == 1
    assert "fragments that fail the depth or stencil test are logged too" in shader.warnings


@pytest.mark.parametrize(
    "body",
    [
        "data[i] = i; memoryBarrierBuffer(); PRINT; result[i] = data[i ^ 1];",
        "for (uint k = 0; k < i; ++k) { PRINT; } data[i] = i; memoryBarrierBuffer(); result[i] = 1;",
        "for (uint k = 0; k < i; ++k) { PRINT; } data[i] = i; subgroupBarrier(); result[i] = data[i ^ 1];",
    ],
    ids=["fence", "loop and fence", "loop and subgroup barrier"],
)
def test_the_log_is_no_signal_between_invocations(body):
    source = f"""{PRINTF}#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data {{ uint data[4]; uint result[4]; }};
void main() {{ uint i = gl_LocalInvocationIndex; {body.replace("PRINT", 'debugPrintfEXT("%u", i)')} }}"""
    binary = compile_with_lines("signal.comp", source)
    barriers = lambda *flags: re.findall(r"\w+Barrier", translate(binary, flags).wgsl)  # noqa: E731
    assert barriers("--log") == barriers() != []


def test_a_vertex_shader_gets_a_warning_and_no_log():
    source = PRINTF + 'void main() {\n  debugPrintfEXT("%f", 1);\n  gl_Position = vec4(1);\n}'
    shader = translate(compile_with_lines("hello.vert", source), ["--log"])
    assert "the vertex shader `main` can panic or print here, which is not logged" in shader.warnings
    assert "hello.vert:4" in shader.warnings
    assert shader.warnings.count("warning") == 1
    assert shader.reflection["bindings"] == []
    assert tint(shader.wgsl) is None
    assert naga(shader.wgsl) is None


def test_a_module_with_nothing_to_log_says_how_to_build_one():
    binary = compile_with_lines("idle.comp", "#version 450\nvoid main() {}")
    shader = translate(binary, ["--log"])
    assert "--dump-post-inline" in shader.warnings
    assert "debugPrintfEXT" in shader.warnings
    assert shader.wgsl == translate(binary).wgsl


def test_the_flag_can_name_the_binding():
    shader = translate(compile_with_lines("barriers.comp"), ["--log=2:7"])
    assert (log_binding(shader)["group"], log_binding(shader)["binding"]) == (2, 7)
    run = run_logged(shader, Job(buffers=[Buffer((0, 0), pack("u32", [1] * 8))]))
    assert [record["message"] for record in run.records()] == ["offers 1"]


@pytest.mark.parametrize(
    ("flag", "status", "message"), [("--log=0:0", 1, "--log"), ("--log=1", 2, "--log[=GROUP:BINDING]")]
)
def test_a_binding_that_cannot_be_had_is_an_error(tmp_path, flag, status, message):
    (tmp_path / "in.spv").write_bytes(compile_with_lines("barriers.comp"))
    done = weave(flag, "in.spv", "-o", "out.wgsl", cwd=tmp_path)
    assert done.returncode == status
    assert message in done.stderr


@pytest.mark.parametrize("flags", [["-O"], ["--strip-debug"], ["--structurize"]], ids=" ".join)
def test_the_log_survives_other_passes(flags):
    source = PRINTF + 'layout(binding = 0) buffer B { int n; };\nvoid main() { debugPrintfEXT("%d", 2 * n); }'
    shader = translate(compile_with_lines("twice.comp", source), [*flags, "--log"])
    run = run_logged(shader, Job(buffers=[Buffer((0, 0), struct.pack("<i", 21))]))
    assert [record["message"] for record in run.records()] == ["42"]


@pytest.mark.parametrize("flags", [[], ["--minify"]], ids=["plain", "minified"])
def test_linked_modules_share_one_log(tmp_path, flags):
    source = PRINTF + 'layout(binding = 0) buffer B { int n; };\nvoid main() { debugPrintfEXT("NAME has %d", n); }'
    for name in ("left", "right"):
        (tmp_path / f"{name}.spv").write_bytes(compile_with_lines(f"{name}.comp", source.replace("NAME", name)))
    done = weave("link", "left.spv", "right.spv", "--log", "--reflect", *flags, "-o", "both.wgsl", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    reflection = json.loads((tmp_path / "both.wgsl.json").read_text())
    for entry in reflection["entryPoints"]:
        shader = Translation((tmp_path / "both.wgsl").read_text(), {**reflection, "entryPoints": [entry]})
        run = run_logged(shader, Job(entry["originalName"], buffers=[Buffer((0, 0), struct.pack("<i", 7))]))
        name = entry["input"].removesuffix(".spv")
        assert run.text() == f"invocation (0, 0, 0) printed at {name}.comp:4: {name} has 7\n"
