"""The npm package: its command, its API and its types."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from harness import Buffer, Job, translate, weave, weave_path
from harness.tools import ROOT
from log.running import run_logged

from .running import GRADIENT, REAL, REFUSED, assert_names_no_folder, contents, differences, run, translate_all

HERE = Path(__file__).parent


@pytest.fixture
def command(node_project):
    return node_project / "node_modules/.bin/spirv-weave"


@pytest.fixture
def call(node_project):
    """Makes calls of the API on one instance, and returns their results. A Path stands for its bytes."""
    script = shutil.copy(HERE / "call_api.mjs", node_project)

    def make(*calls, node_flags=()):
        request = json.dumps(calls, default=lambda path: {"file": str(path)})
        return json.loads(run("node", *node_flags, script, stdin=request.encode()).stdout)

    return make


def test_is_webassembly_alone(node_project):
    folder = node_project / "node_modules/spirv-weave"
    manifest = json.loads((folder / "package.json").read_text())
    assert not {"scripts", "dependencies"} & set(manifest)
    assert weave("--version").stdout == f"spirv-weave {manifest['version']}\n"
    assert (folder / "licenses/LLVM-and-libc++.txt").is_file()
    module = (folder / "dist/spirv-weave.wasm").read_bytes()
    assert_names_no_folder(module)


def test_command_gives_the_native_bytes(command, modules, native_outputs, tmp_path):
    assert differences(translate_all([command], modules, tmp_path), native_outputs) == []


def test_command_uses_streams_and_keeps_files_after_an_error(command, tmp_path):
    piped = run(command, "-", "-o", "-", "--format=spv", "--legalize-rust-gpu", stdin=GRADIENT.read_bytes()).stdout
    assert piped == run(weave_path(), GRADIENT, "-o", "-", "--format=spv", "--legalize-rust-gpu").stdout

    (tmp_path / "é.wgsl").write_text("old")
    failed = run(command, GRADIENT, "-o", "é.wgsl", "--reflect=missing/a.json", cwd=tmp_path, status=1)
    assert b"cannot write `missing/a.json`" in failed.stderr
    assert contents(tmp_path) == {"é.wgsl": b"old"}
    shutil.copy(GRADIENT, tmp_path / "in.spv")
    assert b"would replace the input" in run(command, "in.spv", "-o", "./in.spv", cwd=tmp_path, status=2).stderr


def test_command_runs_a_validator(command):
    objects = "import sys; sys.exit('no ' + open(sys.argv[1]).read().split('fn ')[-1][:7])"
    assert b"no main_fs" in run(command, "check", GRADIENT, "--", sys.executable, "-c", objects, status=1).stderr


@pytest.mark.parametrize(
    "words", [[ROOT / "examples/gradient.spvasm"], [GRADIENT, "-O"], [GRADIENT, "--legalize-rust-gpu", "--validate"]]
)
def test_spirv_tools_is_said_to_be_absent(command, words):
    done = run(command, *words, "-o", "-", "--format=spv", status=None)
    assert done.returncode and b"absent from this build" in done.stderr


def test_misspelt_flag_is_unknown(command):
    assert b"--flip-y" in run(command, GRADIENT, "--flip-x", "-o", "-", status=2).stderr


def test_translate_and_link(call, tmp_path):
    parts = {
        "wgsl": "",
        "sourceMap": ".map",
        "reflection": ".json",
        "html": ".html",
        "typescript": ".ts",
        "rust": ".rs",
    }
    flags = ["--source-map", "--reflect", "--html", "--typescript", "--rust", "--push-constants=uniform:2:3"]
    options = {**dict.fromkeys(parts, True), "outputName": "out.wgsl"}
    options |= {"flags": ["-Oconfig=my/flags"], "files": {"my/flags": flags[-1]}}
    inputs = [GRADIENT, REAL / "collatz.shipped.spv"]
    named = [{"name": path.name, "bytes": path} for path in inputs]
    results = call(["translate", named[0], options], ["link", named, options])
    for result, words in zip(results, [inputs[:1], ["link", *inputs]], strict=True):
        run(weave_path(), *words, *flags, "-o", tmp_path / "out.wgsl")
        for part, extension in parts.items():
            assert result[part] == (tmp_path / f"out.wgsl{extension}").read_text(), part


def test_check_and_explain(call):
    refused, fine, translated = call(
        ["check", REFUSED], ["check", GRADIENT], ["translate", GRADIENT, {"sourceMap": True}]
    )
    assert (refused["ok"], fine["ok"]) == (False, True)
    [span] = refused["diagnostics"][0]["spans"]
    assert (span["file_name"], span["line_start"]) == ("src/lib.rs", 7)

    line = next(number for number, text in enumerate(translated["wgsl"].split("\n"), 1) if "arrayLength" in text)
    info = {"messages": [{"type": "error", "message": "no", "lineNum": line, "linePos": 3}]}
    for result in call(*(["explain", translated["sourceMap"], subject] for subject in ({"line": line}, info))):
        assert "--> src/lib.rs:" in result["diagnostics"][0]["rendered"]


def test_decode(call, tmp_path):
    shader = translate(REAL / "panics.post-inline.spv", ["--log"])
    slots = [(each["group"], each["binding"]) for each in shader.reflection["bindings"] if "origin" not in each]
    entry = shader.reflection["entryPoints"][0]["originalName"]
    logged = run_logged(shader, Job(entry=entry, buffers=[Buffer(slot, bytes(16)) for slot in slots]))
    (tmp_path / "log").write_bytes(logged.buffer)
    reflection = json.dumps(shader.reflection)
    decoded, foreign = call(["decode", reflection, tmp_path / "log"], ["decode", reflection, GRADIENT])
    assert "panicked at" in decoded["text"] and decoded["text"] == logged.text()
    assert not foreign["ok"]


def test_bad_input_and_no_memory_are_errors_and_the_next_call_works(call, tmp_path):
    (tmp_path / "cut").write_bytes(GRADIENT.read_bytes()[:1000])
    (tmp_path / "large").write_bytes(GRADIENT.read_bytes() + bytes(70 << 20))
    good = ["translate", GRADIENT]
    calls = [good, ["translate", tmp_path / "cut"], good, ["translate", tmp_path / "large"], good]
    first, cut, second, large, third = call(*calls, node_flags=["--wasm-max-mem-pages=1024"])
    assert first["ok"] and first == second == third
    assert not cut["ok"] and cut["diagnostics"][0]["level"] == "error"
    assert (large["ok"], large["diagnostics"][0]["message"]) == (False, "out of memory")


def test_types(node_project):
    shutil.copy(HERE / "typed.ts", node_project)
    flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "--ignoreConfig"]
    run(ROOT / "test/node_modules/.bin/tsc", *flags, "typed.ts", cwd=node_project)
