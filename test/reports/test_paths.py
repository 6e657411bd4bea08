"""What outputs say of the machine that built the module."""

import json
import re

import pytest

from harness import disassemble, transform, weave
from reports import located_shader
from reports.shaders import OWN, source_text

OUTPUTS = ["out.wgsl", "out.wgsl.map", "out.wgsl.json", "out.wgsl.html"]


AT_HOME = located_shader().replace(b"/build/alice", b"/home/alice")


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def naming(path, *, lines=True, message="[Rust panicked at {}:3:5]"):
    """A module that has `path` wherever a compiler puts one."""
    return f"""
        OpCapability Shader
        OpExtension "SPV_KHR_non_semantic_info"
        %printf = OpExtInstImport "NonSemantic.DebugPrintf"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %file = OpString {quoted(path)}
        %text = OpString {quoted(message.format(path.replace("%", "%%")))}
        OpName %closure {quoted(f"apply::<{{closure@{path}:7:9: 7:12}}>")}
        OpModuleProcessed {quoted(f"dxc -I{path} --source={path}")}
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %one = OpConstant %uint 1
        %pointer = OpTypePointer Workgroup %uint
        %shared = OpVariable %pointer Workgroup
        %main = OpFunction %void None %fn
        %entry = OpLabel
        {"OpLine %file 3 4" if lines else ""}
        %said = OpExtInst %void %printf 1 %text
        %called = OpFunctionCall %void %closure
        OpReturn
        OpFunctionEnd
        %closure = OpFunction %void None %fn
        %start = OpLabel
        {"OpLine %file 7 9" if lines else ""}
        OpStore %shared %one
        OpReturn
        OpFunctionEnd
    """


def publish(folder, module, *flags):
    (folder / "in.spvasm").write_bytes(module if isinstance(module, bytes) else module.encode())
    done = weave("in.spvasm", "-o", "out.wgsl", "--source-map", "--reflect", "--html", *flags, cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "out.wgsl.map").read_text()), done.stderr


@pytest.mark.parametrize("lines", [True, False], ids=["located", "listing"])
@pytest.mark.parametrize(
    ("path", "written"),
    [
        ("/home/zelda/demo/lib.rs", "~/demo/lib.rs"),
        ("/var/home/zelda/demo/lib.rs", "~/demo/lib.rs"),
        ("/Users/zelda/demo/lib.rs", "~/demo/lib.rs"),
        ("/mnt/c/Users/zelda/demo/lib.rs", "~/demo/lib.rs"),
        ("../../home/zelda/demo/lib.rs", "~/demo/lib.rs"),
        ("C:\\Users\\Ann zelda\\demo\\lib.rs", "~\\demo\\lib.rs"),
        ("\\\\?\\d:\\users\\zelda\\demo\\lib.rs", "~\\demo\\lib.rs"),
        ("C:/Users/zelda/demo/lib.rs", "~/demo/lib.rs"),
        ("\\\\wsl$\\Debian\\home\\zelda\\lib.rs", "~\\lib.rs"),
    ],
)
def test_no_output_names_an_account(tmp_path, path, written, lines):
    source_map, messages = publish(tmp_path, naming(path, lines=lines))
    assert [name for name in OUTPUTS if "zelda" in (tmp_path / name).read_text()] == []
    if lines:
        assert source_map["sources"] == [written]
        assert f"--> {path}:3:" in messages  # The warning about DebugPrintf.


@pytest.mark.parametrize("path", ["src/home/page/lib.rs", "/srv/home/lib.rs", "/work/a/src/users/list/lib.rs"])
def test_other_paths_stay(tmp_path, path):
    assert publish(tmp_path, naming(path))[0]["sources"] == [path]


def test_real_paths_on_request_and_in_spirv(tmp_path):
    path = "/home/zelda/lib.rs"
    assert publish(tmp_path, naming(path), "--real-paths")[0]["sources"] == [path]
    assert disassemble(transform(naming(path), ["--lower-debuginfo=opline"])).count(path) == 5


def test_check_prints_real_paths(tmp_path):
    publish(tmp_path, AT_HOME)
    line = 1 + (tmp_path / "out.wgsl").read_text().partition("1001u")[0].count("\n")
    done = weave("check", "in.spvasm", "--", "sh", "-c", f'echo "$0:{line}:30 error: no"; exit 1', cwd=tmp_path)
    assert done.returncode == 1
    assert "--> /home/alice/" in done.stderr


@pytest.mark.parametrize(
    ("path", "flag", "written"),
    [
        ("/home/user/proj/lib.rs", "/home/user=~", "~/proj/lib.rs"),
        ("C:\\Users\\Émile\\proj\\lib.rs", "c:/users/émile/=me", "me/proj\\lib.rs"),
        ("c:/users/ann/lib.rs", "C:\\Users\\Ann=", "lib.rs"),
        ("\\\\?\\C:\\src\\lib.rs", "C:\\src=x", "x\\lib.rs"),
        ("/50%/lib.rs", "/50%=/100%u", "/100%u/lib.rs"),
    ],
)
def test_a_remapping_reaches_messages_names_and_command_lines(path, flag, written):
    assert transform(naming(path), [f"--remap-path-prefix={flag}"]) == transform(naming(written))


def test_a_remapping_takes_whole_paths_only():
    module = naming("src/lib.rs", message="src is /other/src/x, at {}:3:5")
    text = disassemble(transform(module, ["--remap-path-prefix=src=demo"]))
    assert '"src is /other/src/x, at demo/lib.rs:3:5"' in text


def test_case_counts_on_linux(tmp_path):
    source_map, messages = publish(tmp_path, naming("/src/lib.rs"), "--remap-path-prefix=/SRC=x")
    assert source_map["sources"] == ["/src/lib.rs"]
    assert "`--remap-path-prefix` changes nothing: no path starts with `/SRC`" in messages


def test_explain_finds_a_source_below_the_home_folder(tmp_path, monkeypatch):
    (tmp_path / "demo/src").mkdir(parents=True)
    (tmp_path / "demo/src/lib.rs").write_text(source_text(OWN))
    publish(tmp_path, AT_HOME, "--no-source-text")
    line = 1 + (tmp_path / "out.wgsl").read_text().partition("1006u")[0].count("\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    done = weave("explain", "out.wgsl.map", str(line), "--source-root=demo", cwd=tmp_path)
    assert re.search(r"^\d \| .*(step\(x|fn shade)", done.stdout, re.MULTILINE), done.stdout


def test_columns_far_into_a_long_line(tmp_path):
    prefix = "é\t😀 " * 200  # 8 bytes, 8 cells and 5 UTF-16 code units each time.
    module = naming("lib.rs").replace("OpLine %file 7 9", "OpLine %file 1 1200")
    module = module.replace("OpName", f'OpSource Unknown 0 %file "{prefix}x"\nOpName')
    publish(tmp_path, module)
    line = 1 + (tmp_path / "out.wgsl").read_text().partition(" = 1u")[0].count("\n")
    assert "lib.rs:1:601" in weave("explain", "out.wgsl.map", str(line), cwd=tmp_path).stdout
