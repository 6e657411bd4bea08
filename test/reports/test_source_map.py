"""--source-map, as an independent reader sees it, and what is written about the sources."""

import json
import subprocess

import pytest

from harness import ROOT, assemble, weave
from harness.tools import find_tool
from reports import HOSTILE, LIBRARY, MARKERS, SIMPLE, located_shader, node, wgsl_position
from reports.shaders import CALL_LINE, OWN, source_text


def translate(folder, module, *flags):
    """The WGSL and its map."""
    (folder / "in.spvasm").write_bytes(module)
    done = weave("in.spvasm", "-o", "out.wgsl", "--source-map", *flags, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    return (folder / "out.wgsl").read_text(), json.loads((folder / "out.wgsl.map").read_bytes().decode())


def mapped_lines(library):
    return library.removeprefix("fn mix() {").removesuffix("}\n")


def segment_at(segments, position):
    line, column = position
    return [s for s in segments if s["generatedLine"] == line and s["generatedColumn"] < column][-1]


@pytest.mark.parametrize(
    ("shape", "flags"),
    [
        ({}, []),
        ({}, ["--inline-entry-points-exhaustive"]),
        ({}, ["-O"]),
        ({}, ["--lower-debuginfo=100", "--inline-entry-points-exhaustive"]),
        ({"pointer_struct": True}, []),
        ({"pointer_struct": True}, ["--flatten-pointer-structs", "--inline-entry-points-exhaustive"]),
        ({"frames": True, "pointer_struct": True}, []),
    ],
)
def test_each_operation_maps_to_its_own_line_and_column(tmp_path, shape, flags):
    wgsl, _ = translate(tmp_path, located_shader(**shape), *flags)
    segments = node("trace.cjs", tmp_path / "out.wgsl.map")
    for marker in MARKERS:
        found = segment_at(segments, wgsl_position(wgsl, f"{marker.constant}u"))
        assert (found["source"], found["originalLine"], found["originalColumn"]) == (
            marker.file,
            marker.line,
            marker.utf16_column,
        )


def test_a_declaration_has_its_original_name_and_its_first_use(tmp_path):
    wgsl, _ = translate(tmp_path, located_shader())
    line, _ = wgsl_position(wgsl, "@binding(0)")
    segments = [s for s in node("trace.cjs", tmp_path / "out.wgsl.map") if s["generatedLine"] == line]
    assert "data::état" in [s["name"] for s in segments]
    assert {(s["source"], s["originalLine"]) for s in segments} == {(OWN, 1)}


def test_the_extension_holds_the_inlined_calls(tmp_path):
    wgsl, source_map = translate(tmp_path, located_shader(frames=True))
    extension = source_map["x_spirv_weave"]
    segments = [s for s in node("trace.cjs", tmp_path / "out.wgsl.map") if s["source"]]
    assert (extension["version"], len(extension["segments"])) == (1, len(segments))

    marker = MARKERS[3]
    index = segments.index(segment_at(segments, wgsl_position(wgsl, f"{marker.constant}u")))
    source, *span, name, caller = extension["frames"][extension["segments"][index]]
    assert (source_map["sources"][source], source_map["names"][name]) == (LIBRARY, "mix::mix")
    assert span == [marker.line - 1, marker.utf16_column, marker.line - 1, marker.utf16_column + len(marker.code)]
    source, line, column, *_, caller = extension["frames"][caller]
    assert (source_map["sources"][source], line, column, caller) == (OWN, CALL_LINE - 1, 8, -1)


def test_the_map_has_the_texts_and_marks_libraries(tmp_path):
    _, source_map = translate(tmp_path, located_shader())
    assert source_map["file"] == "out.wgsl"
    assert source_map["sourcesContent"] == [source_text(OWN), mapped_lines(source_text(LIBRARY))]
    assert [source_map["sources"][index] for index in source_map["ignoreList"]] == [LIBRARY]


def test_asking_for_a_map_changes_no_byte_of_the_wgsl(tmp_path):
    for module in (located_shader(frames=True), located_shader().replace(b"OpLine", b";")):
        (tmp_path / "in.spvasm").write_bytes(module)
        assert weave("in.spvasm", "-o", "a.wgsl", cwd=tmp_path).returncode == 0
        assert weave("in.spvasm", "-o", "b.wgsl", "--source-map", "--html", cwd=tmp_path).returncode == 0
        assert (tmp_path / "a.wgsl").read_bytes() == (tmp_path / "b.wgsl").read_bytes()


def test_without_lines_the_map_points_into_the_disassembly(tmp_path):
    (tmp_path / "in.spv").write_bytes(assemble(located_shader().decode().replace("OpLine", ";")))
    done = weave("in.spv", "-o", "out.wgsl", "--source-map", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stderr.count("SpirvMetadata::Full") == 1

    (listing,) = json.loads((tmp_path / "out.wgsl.map").read_text())["sourcesContent"]
    command = [find_tool("spirv-dis"), "--raw-id", "--no-indent", "--no-header", tmp_path / "in.spv"]
    assert listing == subprocess.check_output(command, encoding="utf-8")
    segments = node("trace.cjs", tmp_path / "out.wgsl.map")
    for marker in MARKERS:
        found = segment_at(segments, wgsl_position((tmp_path / "out.wgsl").read_text(), f"{marker.constant}u"))
        assert f"= {marker.opcode} " in listing.split("\n")[found["originalLine"] - 1]


def test_a_batch_gives_the_advice_on_lines_once(tmp_path):
    for name in "abc":
        (tmp_path / name).write_text(SIMPLE)
    done = weave("a", "b", "c", "--out-dir=out", "--format=wgsl", "--source-map", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("SpirvMetadata::Full")) == (0, 1)
    assert len(list((tmp_path / "out").glob("?.wgsl.map"))) == 3


def test_remapping_and_no_source_text_leave_no_trace_in_any_output(tmp_path):
    flags = ["--remap-path-prefix", "/build/alice=~", "--no-source-text"]
    flags.append("--remap-path-prefix=/build/alice/demo=")
    _, source_map = translate(tmp_path, located_shader(frames=True), "--html", "--reflect", *flags)
    assert sorted(source_map["sources"]) == ["src/lib.rs", LIBRARY.replace("/build/alice", "~")]
    for form in ("opline", "100"):
        assert (
            weave("in.spvasm", "-o", f"out.{form}.spv", f"--lower-debuginfo={form}", *flags, cwd=tmp_path).returncode
            == 0
        )
    for output in tmp_path.glob("out.*"):
        assert b"alice" not in output.read_bytes(), output
        assert b"step(x" not in output.read_bytes(), output


def test_a_library_is_still_one_after_remapping(tmp_path):
    _, source_map = translate(tmp_path, located_shader(), f"--remap-path-prefix={LIBRARY}=mix.rs")
    assert [source_map["sources"][index] for index in source_map["ignoreList"]] == ["mix.rs"]


def test_a_library_is_one_whatever_cargos_home_is_called(tmp_path):
    _, source_map = translate(tmp_path, located_shader().replace(b"/.cargo/", b"/tools/"))
    libraries = [source_map["sources"][index] for index in source_map["ignoreList"]]
    assert libraries == [LIBRARY.replace("/.cargo/", "/tools/")]


def test_a_named_file_is_read_only_below_the_source_root(tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    (root / "lib.rs").write_text(source_text(OWN))
    (tmp_path / "secret.rs").write_text("secret")
    (root / "link.rs").symlink_to(tmp_path / "secret.rs")

    def text_of(name, *flags):
        _, source_map = translate(tmp_path, located_shader(text=False).replace(OWN.encode(), name.encode()), *flags)
        return source_map["sourcesContent"][1 - source_map["ignoreList"][0]]

    assert text_of("root/lib.rs") is None
    assert text_of(str(root / "lib.rs")) is None
    for name in ("lib.rs", str(root / "lib.rs")):
        assert text_of(name, "--source-root=root") == source_text(OWN)
    assert text_of(OWN, "--source-root=root", "--remap-path-prefix=/build/alice/demo/src=") == source_text(OWN)
    for name in ("../secret.rs", str(tmp_path / "secret.rs"), "link.rs"):
        assert text_of(name, "--source-root=root") is None


def test_hostile_text_stays_text_in_the_map(tmp_path):
    wgsl, source_map = translate(tmp_path, located_shader(comment=HOSTILE))
    assert wgsl.isascii()
    expected = HOSTILE.replace("\udcff", "\ufffd").replace("\udcc3", "\ufffd")
    assert source_map["sourcesContent"] == [source_text(OWN, expected), mapped_lines(source_text(LIBRARY, expected))]
    assert node("trace.cjs", tmp_path / "out.wgsl.map")


@pytest.mark.parametrize("name", ["messages", "tracer"])
def test_every_statement_of_a_real_shader_has_a_source_line(tmp_path, name):
    wgsl, _ = translate(tmp_path, (ROOT / f"test/rust_gpu/modules/{name}.post-inline.spv").read_bytes())
    mapped = {s["generatedLine"] for s in node("trace.cjs", tmp_path / "out.wgsl.map") if s["source"]}
    lines = enumerate(wgsl.splitlines(), 1)
    statements = {number for number, line in lines if line.startswith("  ") and line.endswith((";", "{"))}
    assert len(statements) > 40
    assert statements <= mapped
