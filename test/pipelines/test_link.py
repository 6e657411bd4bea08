"""`link`, and `check` with several files."""

import json

import pytest

from harness import Job, Scalar, link, run_on_dawn, weave
from harness.job import unpack
from harness.tools import find_tool, run_tool
from values.glsl import buffer, glsl

DATA = "layout(binding = 0) buffer Data { uint data[]; };"


def kernel(size, default, kind="uint"):
    return glsl(
        "comp",
        f"""layout(local_size_x = {size}) in; {DATA}
        layout(constant_id = 0) const {kind} k = {default};
        void main() {{ data[gl_LocalInvocationIndex] = uint(k) * gl_WorkGroupSize.x; }}""",
    )


def with_lines(path, source):
    """The source comes from standard input, so every module has the same name for it."""
    path.parent.mkdir(exist_ok=True)
    stage = path.suffixes[0][1:]
    run_tool([find_tool("glslangValidator"), "-V", "-g", "--stdin", "-S", stage, "-o", path], source.encode())
    return path


def run(shader, index, overrides):
    entries = shader.reflection["entryPoints"]
    one = type(shader)(shader.wgsl, shader.reflection | {"entryPoints": [entries[index]]})
    [outputs] = run_on_dawn(one, [Job(buffers=[buffer([0] * 4)], overrides=overrides)])
    return unpack("u32", outputs[0, 0])


def test_each_kernel_keeps_its_workgroup_size_and_its_constants():
    shader = link([kernel(1, 5), kernel(2, 5), kernel(3, 7), kernel(4, 1.5, "float")])
    reflection = shader.reflection
    assert [each["name"] for each in reflection["pipelines"]] == [f"input{n}_main" for n in range(4)]
    assert [(each["id"], each.get("originalId"), each.get("input")) for each in reflection["overrides"]] == [
        (0, None, None),
        (1, 0, "input2.spv"),
        (2, 0, "input3.spv"),
    ]
    assert [run(shader, index, {}) for index in range(4)] == [[5, 0, 0, 0], [10, 10, 0, 0], [21, 21, 21, 0], [4] * 4]
    assert run(shader, 1, {0: Scalar("u32", 3)}) == [6, 6, 0, 0]
    assert run(shader, 2, {0: Scalar("u32", 3), 1: Scalar("u32", 2)}) == [6, 6, 6, 0]


def test_a_workgroup_size_can_still_be_overridden():
    sized = glsl("comp", f"layout(local_size_x_id = 3) in; {DATA} void main() {{ data[gl_LocalInvocationIndex] = 1; }}")
    shader = link([kernel(4, 1), sized])
    first, second = shader.reflection["entryPoints"]
    assert "workgroupSizeOverrides" not in first
    [extent, *rest] = second["workgroupSizeOverrides"]
    assert (shader.reflection["overrides"][extent["override"]]["id"], rest) == (3, [None, None])
    assert run(shader, 1, {3: Scalar("u32", 3)}) == [1, 1, 1, 0]


@pytest.fixture
def stages(tmp_path):
    """Two modules with one file name for their sources."""
    vertex = """#version 450
        layout(location = 0) out float v;
        void main() {
          v = 1.5;
          gl_Position = vec4(v);
        }"""
    fragment = """#version 450
        layout(location = 0) in float v;
        layout(location = 0) out vec4 c;
        void main() {
          c = vec4(v * 2.5);
        }"""
    return [with_lines(tmp_path / "a/s.vert.spv", vertex), with_lines(tmp_path / "b/s.frag.spv", fragment)]


@pytest.mark.parametrize("flags", [[], ["-O"]], ids=str)
def test_one_map_leads_to_each_source(tmp_path, stages, flags):
    output = tmp_path / "s.wgsl"
    done = weave("link", *stages, *flags, "-o", output, "--source-map", "--reflect")
    assert (done.returncode, done.stderr) == (0, "")
    lines = output.read_text().splitlines()
    for literal, source in (("1.5f", "v = 1.5;"), ("2.5f", "c = vec4(v * 2.5);")):
        number = next(at for at, line in enumerate(lines, 1) if literal in line)
        assert source in weave("explain", f"{output}.map", str(number)).stdout
    entries = json.loads((tmp_path / "s.wgsl.json").read_text())["entryPoints"]
    assert [(each["name"], each["input"]) for each in entries] == [
        ("s_vert_main", "s.vert.spv"),
        ("s_frag_main", "s.frag.spv"),
    ]


def test_a_module_can_be_linked_with_itself(stages):
    shader = link([stages[0], stages[0]])
    assert [each["name"] for each in shader.reflection["entryPoints"]] == ["s_vert_main", "s_vert_main_1"]


def test_a_bad_input_is_named_and_nothing_is_written(tmp_path, stages):
    bad, output = tmp_path / "bad.spv", tmp_path / "out.wgsl"
    bad.write_bytes(stages[0].read_bytes()[:50])
    output.write_text("kept")
    for other in (bad, tmp_path / "missing.spv"):
        done = weave("link", stages[0], other, "-o", output)
        assert (done.returncode, other.name in done.stderr, output.read_text()) == (1, True, "kept")


def test_a_wrong_command_line_is_refused(tmp_path, stages):
    for arguments, message in [
        ([], "writes one file"),
        (["--out-dir", tmp_path], "writes one file"),
        (["-o", tmp_path / "out.spv"], "only WGSL"),
        (["-o", stages[1], "--format=wgsl"], "would replace the input"),
        (["-", "-", "-o", tmp_path / "out.wgsl"], "named twice"),
    ]:
        done = weave("link", *stages, *arguments)
        assert (done.returncode, message in done.stderr) == (2, True)


def test_check_reports_on_every_file(tmp_path, stages):
    assert weave("check", *stages).stderr == ""
    source = """#version 450
        layout(local_size_x = 512) in;
        shared uint a[4096], b[4];
        void main() {
          a[gl_LocalInvocationIndex] = 1;
          b[0] = a[0];
        }"""
    large, bad = with_lines(tmp_path / "large.comp.spv", source), tmp_path / "bad.spv"
    bad.write_bytes(b"\x03\x02\x23\x07")
    done = weave("check", bad, *stages, large)
    assert done.returncode == 1
    messages = done.stderr.split("\n\n")
    assert "bad.spv" in messages[0]
    assert any("maxComputeWorkgroupSizeX is 256" in each for each in messages)
    assert any("maxComputeWorkgroupStorageSize" in each and "b[0] = a[0];" in each for each in messages)
