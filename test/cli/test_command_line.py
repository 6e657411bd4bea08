"""Flags, exit statuses, batches and what a terminal gets."""

import json
import os
import pty
import re
import subprocess

import pytest

from harness import assemble, weave, weave_path
from harness.tools import find_tool
from reports import GEOMETRY, MARKERS, SIMPLE, located_shader


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in.spvasm").write_text(SIMPLE)
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no input is named"),
        ("in.spvasm", "no output is named"),
        ("in.spvasm -o", "`-o` needs a value"),
        ("in.spvasm -o out.txt", "does not say which format"),
        ("in.spvasm -o -", "does not say which format"),
        ("in.spvasm -o a.spv -o b.spv", "given twice"),
        ("in.spvasm other.spv -o a.spv", "takes one input"),
        ("in.spvasm -o a.spv --out-dir d", "exclude each other"),
        ("in.spvasm --out-dir d", "needs `--format`"),
        ("- --out-dir d --format=spv", "standard input"),
        ("in.spvasm --out-dir d --format=wgsl --reflect=r.json", "cannot name a file"),
        ("in.spvasm --out-dir d --format=wgsl -j0", "`0` is not a value for `-j`"),
        ("in.spvasm -o - --format=wgsl --source-map", "needs a file"),
        ("in.spvasm -o a.spv --html", "needs WGSL output"),
        ("in.spvasm -o a.wgsl --format=glsl", "write `--format=spv|spvasm|wgsl`"),
        ("in.spvasm -o a.wgsl --sourcemap", "did you mean `--source-map`?"),
        ("in.spvasm -o a.wgsl --structurise", "did you mean `--structurize`?"),
        ("in.spvasm -o a.wgsl --merge-block", "did you mean `--merge-blocks`?"),
        ("in.spvasm -o a.wgsl --remove-dead-code", "did you mean `--pass=remove-dead-code`?"),
        ("in.spvasm -o a.wgsl --pass=remove-ded-code", "did you mean `--pass=remove-dead-code`?"),
        ("in.spvasm -o a.wgsl --xyzzy", "see `spirv-weave --help`"),
        ("in.spvasm -o a.wgsl --flip-y=yes", "takes no value"),
        ("in.spvasm -o a.wgsl --entry-point", "needs a value"),
        ("in.spvasm -o a.wgsl --lower-debuginfo=300", "opline|100|200"),
        ("in.spvasm -o a.wgsl --push-constants=uniform:1", "uniform[:GROUP:BINDING]|immediate"),
        ("in.spvasm -o a.wgsl --sampler=0:1:2", "GROUP:BINDING:GROUP:BINDING"),
        ("in.spvasm -o a.wgsl --storage-format=rgb7", "[GROUP:BINDING:]FORMAT"),
        ("in.spvasm -o a.wgsl --target-env=vulkan9", "is not a value"),
        ("in.spvasm -o a.wgsl --remap-path-prefix=a", "FROM=TO"),
        ("in.spvasm -o a.wgsl --source-root=missing", "`missing`"),
        ("in.spvasm -o a.wgsl -Oconfig=missing", "cannot read `missing`"),
        ("in.spvasm -o a.wgsl -Oconfig=/dev/zero", "larger than the limit of 1024 KiB"),
        ("in.spvasm -o a.wgsl -Oconfig=.", "cannot read `.`"),
        ("in.spvasm -o a.wgsl --scalar-replacement=x", "scalar-replacement"),
        ("check in.spvasm -o a.wgsl", "`check` does not take `-o`"),
        ("check in.spvasm --", "not followed by a command"),
        ("explain", "no source map"),
        ("explain a.map 1 --flip-y", "`explain` does not take `--flip-y`"),
    ],
)
def test_a_wrong_command_line(folder, arguments, message):
    done = weave(*arguments.split(), cwd=folder)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert [path.name for path in folder.iterdir()] == ["in.spvasm"]


def test_every_flag_that_help_lists_is_known(folder):
    done = weave("-h")
    assert done.returncode == 0
    rows = [line.strip().split("  ")[0] for line in done.stdout.splitlines() if line.startswith("  -")]
    flags = [flag for row in rows for flag in re.findall(r"(?:^| )(--pass=[\w-]+|--?[\w-]+)", row)]
    assert {"--structurize", "--ccp", "-Os", "--pass=remove-dead-code", "--html", "--skip-validation"} <= set(flags)
    for flag in flags:
        assert "unknown" not in weave(flag, cwd=folder).stderr


def test_version():
    assert re.fullmatch(r"spirv-weave \d+\.\d+\.\d+\n", weave("--version").stdout)


def test_the_extension_or_the_flag_picks_the_format(folder):
    for arguments, start in [
        (["a.spv"], b"\x03\x02\x23\x07"),
        (["a.spvasm"], b"; SPIR-V"),
        (["a.WGSL"], b"//"),
        (["b.spv", "--format", "spvasm"], b"; SPIR-V"),
    ]:
        assert weave("in.spvasm", "-o", *arguments, cwd=folder).returncode == 0
        assert (folder / arguments[0]).read_bytes().startswith(start)


def test_standard_input_and_output(folder):
    done = weave("-", "-o", "-", "--format=wgsl", "--reflect=r.json", cwd=folder, stdin=SIMPLE)
    assert "fn main()" in done.stdout
    assert json.loads((folder / "r.json").read_text())["entryPoints"][0]["name"] == "main"


def test_a_value_may_follow_as_its_own_word_and_a_double_dash_ends_the_flags(folder):
    (folder / "-in").write_text(SIMPLE)
    flags = [
        "--entry-point",
        "main",
        "--wgsl-target",
        "wgpu",
        "--pass",
        "remove-dead-code",
        "--target-env",
        "vulkan1.2",
    ]
    assert weave(*flags, "--reflect", "-o=a.wgsl", "--", "-in", cwd=folder).returncode == 0
    assert json.loads((folder / "a.wgsl.json").read_text())["target"] == "wgpu"


def test_our_passes_and_spirv_opts_run_in_the_order_given(folder):
    flags = ["--ccp", "--pass=remove-dead-code", "--merge-blocks", "--pass=remove-dead-code", "--print-all"]
    done = weave(*flags, "in.spvasm", "-o", "a.spv", cwd=folder)
    assert re.findall(r"^; IR (?:before pass|after) (.*)", done.stderr, re.MULTILINE)[-1] == "last pass"
    assert re.findall(r"^; IR before pass (.*)", done.stderr, re.MULTILINE) == [
        "record-bindings",
        "ccp",
        "remove-dead-code",
        "merge-blocks",
        "remove-dead-code",
    ]


@pytest.mark.parametrize("flags", [["-O"], ["--strip-debug", "-Os"], ["--scalar-replacement=10", "--compact-ids"]])
def test_spirv_opts_flags_alone_give_its_bytes(tmp_path, flags):
    (tmp_path / "in.spv").write_bytes(assemble(located_shader().decode()))
    subprocess.run([find_tool("spirv-opt"), *flags, "in.spv", "-o", "theirs.spv"], cwd=tmp_path, check=True)
    assert weave(*flags, "in.spv", "-o", "ours.spv", "--validate", cwd=tmp_path).returncode == 0
    assert (tmp_path / "ours.spv").read_bytes() == (tmp_path / "theirs.spv").read_bytes()


def test_time_report_has_a_row_for_each_step(folder):
    done = weave("in.spvasm", "-o", "a.wgsl", "--time-report", cwd=folder)
    steps = re.findall(r"^ *\d+\.\d+ +\d+\.\d%  (.*)$", done.stderr, re.MULTILINE)
    assert {"(read and verify)", "remove-dead-code", "(write WGSL)"} <= set(steps)
    assert steps[-1] == "total"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_flag_file(folder, encoding):
    text = '# comment\r\n--entry-point "main" # trailing\r\n\r\n  --eliminate-dead-const'
    (folder / "é flags").write_bytes(text.encode(encoding))
    done = weave("in.spvasm", "-Oconfig=é flags", "-o", "-", "--format=spvasm", cwd=folder)
    assert done.returncode == 0
    assert "77" not in done.stdout


def test_a_mistake_in_a_flag_file_names_it(folder):
    for text, message in [("--flipy", "did you mean `--flip-y`"), ("-Oconfig=flags", "another flag file")]:
        (folder / "flags").write_text(text)
        done = weave("in.spvasm", "-Oconfig=flags", "-o", "a.spv", cwd=folder)
        assert done.returncode == 2
        assert message in done.stderr
        assert "`flags`" in done.stderr


@pytest.mark.parametrize("ours", [[], ["--pass=remove-dead-code"]])
def test_a_warning_of_spirv_opt_is_passed_on(folder, ours):
    (folder / "in.spvasm").write_text("""
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %out
        OpDecorate %out Location 0
        %void = OpTypeVoid
        %void_fn = OpTypeFunction %void
        %float = OpTypeFloat 32
        %pointer = OpTypePointer Output %float
        %one = OpConstant %float 1
        %out = OpVariable %pointer Output
        %main = OpFunction %void None %void_fn
        %entry = OpLabel
        %slope = OpDPdx %float %one
        OpStore %out %slope
        OpReturn
        OpFunctionEnd""")
    done = weave("in.spvasm", *ours, "--skip-validation", "--replace-invalid-opcode", "-o", "a.spv", cwd=folder)
    assert done.returncode == 0
    assert done.stderr.count("warning: spirv-opt: Removing DPdx") == 1


def test_a_batch_reports_in_order_whatever_the_sizes(folder):
    names = ["small.spvasm", "large.spvasm", "last.spvasm"]
    for name in names:
        (folder / name).write_text(GEOMETRY + ";" * (100_000 if name == "large.spvasm" else 0))
    done = weave(*names, "--out-dir", "out", "--format=wgsl", "-j1", cwd=folder)
    assert sorted(names, key=done.stderr.index) == names


def write_batch(folder):
    modules = {f"m{index:02}.spvasm": GEOMETRY if index % 5 == 2 else SIMPLE for index in range(12)}
    for name, text in modules.items():
        (folder / name).write_text(text)
    return [*modules, "--format=wgsl", "--reflect"]


def test_a_batch_is_the_same_on_any_number_of_threads_and_goes_on_after_a_failure(tmp_path):
    arguments = write_batch(tmp_path)
    one = weave(*arguments, "--out-dir", "a/one", "-j", "1", cwd=tmp_path)
    four = weave(*arguments, "--out-dir", "a/four", "-j4", cwd=tmp_path)
    assert (one.returncode, four.returncode, one.stderr) == (1, 1, four.stderr)
    assert re.findall(r"m\d\d", one.stderr) == ["m02", "m07"]
    assert one.stderr.endswith("error: 2 of 12 inputs failed\n")
    files = [{path.name: path.read_bytes() for path in (tmp_path / "a" / name).iterdir()} for name in ("one", "four")]
    assert files[0] == files[1]
    assert len(files[0]) == 20


def on_a_terminal(folder, *arguments, **environment):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    with subprocess.Popen([weave_path(), *arguments], cwd=folder, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # How Linux says that the other side has closed.
            pass
    os.close(ours)
    return shown.decode()


def test_a_terminal_gets_progress(tmp_path):
    shown = on_a_terminal(tmp_path, *write_batch(tmp_path), "--out-dir=out")
    assert re.findall(r"\] (\d+)/12", shown) == [str(count) for count in range(1, 13)]
    assert "12/12\r\x1b[K" in shown


def test_colour(tmp_path):
    assert "\x1b[1;31merror" in on_a_terminal(tmp_path, "--xyzzy")
    assert "\x1b" not in on_a_terminal(tmp_path, "--xyzzy", NO_COLOR="1")
    assert "\x1b" not in on_a_terminal(tmp_path, "--xyzzy", "--color=never")
    assert "\x1b" not in weave("--xyzzy").stderr
    assert "\x1b" in weave("--xyzzy", "--color=always").stderr


def test_json_messages(tmp_path):
    assert json.loads(weave("--xyzzy", "--message-format", "json").stderr)["message"] == "unknown flag `--xyzzy`"

    marker = MARKERS[3]
    module = located_shader(frames=True).replace(b"OpISub %uint %x1003 %n1004", b"OpReadClockKHR %uint %n3")
    (tmp_path / "in.spvasm").write_bytes(module)
    done = weave("in.spvasm", "-o", "a.wgsl", "--message-format=json", cwd=tmp_path)
    message = json.loads(done.stderr)
    (span,) = message["spans"]
    assert (done.returncode, message["level"], message["input"]) == (1, "error", "in.spvasm")
    # The fault is in a library, so the span is the user's call.
    assert "{file_name}:{line_start}:{column_start}".format(**span) == "/build/alice/demo/src/lib.rs:5:9"
    assert span["text"][0]["text"][span["column_start"] - 1 : span["column_end"] - 1].startswith("mix")
    assert f"{marker.file}:{marker.line}:" in message["rendered"]
    assert message["rendered"] == weave("in.spvasm", "-o", "a.wgsl", cwd=tmp_path).stderr


@pytest.mark.parametrize("flag", ["--validate", "--validate-after-all"])
def test_spirv_vals_error_is_shown_at_its_source(tmp_path, flag):
    # Memory semantics 6 are both Acquire and Release.
    module = located_shader().replace(b"%x1003 =", b"OpControlBarrier %n2 %n2 %n6\n%x1003 =")
    (tmp_path / "in.spvasm").write_bytes(module)
    done = weave("in.spvasm", "-o", "a.spv", "--pass=remove-dead-code", flag, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("error: spirv-val: ")
    assert f"--> {MARKERS[2].place}\n" in done.stderr
    assert ("after the pass `remove-dead-code`" in done.stderr) == (flag == "--validate-after-all")
