"""The archives: Windows under wine, aarch64 under qemu. The one for macOS is looked at, and not run."""

import os
import shutil

import pytest

from harness import weave_path
from harness.tools import ROOT, find_tool

from .running import GRADIENT, REFUSED, assert_names_no_folder, contents, differences, package, run, translate_all

EMULATORS = {"linux-x86_64": None, "linux-aarch64": "qemu-aarch64", "windows-x86_64": "wine"}


def unpack(platform, folder):
    shutil.unpack_archive(
        package(f"spirv-weave-*-{platform}.*"), folder, **({} if "windows" in platform else {"filter": "data"})
    )
    assert len(list(folder.glob("*/LICENSE-*"))) == 2 and list(folder.glob("*/licenses/LLVM*"))
    [program] = folder.glob("*/bin/*")
    assert_names_no_folder(program.read_bytes())
    return program


@pytest.fixture(scope="module", params=EMULATORS)
def command(request, tmp_path_factory):
    program = unpack(request.param, tmp_path_factory.mktemp("archive"))
    emulator = EMULATORS[request.param]
    prefix = os.path.join(os.environ["WEAVE_DEPS"], "wine")
    environment = ["env", "LC_ALL=C.UTF-8", "WINEDEBUG=-all", f"WINEPREFIX={prefix}"]
    words = [*environment, *([find_tool(emulator)] if emulator else []), program]
    run(*words, "--version")  # wine reports on its first start.
    return words


def test_gives_the_native_bytes(command, modules, native_outputs, tmp_path):
    assert differences(translate_all(command, modules, tmp_path), native_outputs) == []


def test_standard_streams_are_binary(command):
    words = ["-", "-o", "-", "--format=spv", "--legalize-rust-gpu"]
    module = GRADIENT.read_bytes()
    assert b"\n" in module and b"\x1a" in module
    assert run(*command, *words, stdin=module).stdout == run(weave_path(), *words, stdin=module).stdout


def test_paths_and_replacing_a_file(command, tmp_path):
    folder = tmp_path / "Zoë 着色器"
    folder.mkdir()
    shutil.copy(GRADIENT, folder / "ñ😀.spv")
    (folder / "ü.flags").write_text("--push-constants=uniform:2:3")
    (folder / "ø.wgsl").write_text("old")
    start = folder.name + ("\\" if command[-1].suffix == ".exe" else "/")
    outputs = ["-o", f"{start}ø.wgsl", "--source-map", f"-Oconfig={start}ü.flags"]

    before = contents(folder)
    run(*command, "-", *outputs, cwd=tmp_path, stdin=REFUSED.read_bytes(), status=1)
    clash = run(*command, f"{start}ñ😀.spv", "-o", f"./{start}ñ😀.spv", cwd=tmp_path, status=2)
    assert "would replace the input" in clash.stderr.decode() and "ñ😀" in clash.stderr.decode()
    assert contents(folder) == before

    run(*command, f"{start}ñ😀.spv", *outputs, cwd=tmp_path)
    made = contents(folder)
    run(weave_path(), "ñ😀.spv", "-o", "ø.wgsl", "--source-map", "-Oconfig=ü.flags", cwd=folder)
    assert made == contents(folder) and b"@group(2) @binding(3)" in made["ø.wgsl"]


def test_has_spirv_tools_if_it_has_its_licence(command):
    words = [os.path.relpath(ROOT / "examples/gradient.spvasm"), "--legalize-rust-gpu", "-O", "--validate"]
    done = run(*command, *words, "-o", "-", "--format=spvasm", status=None)
    if (command[-1].parents[1] / "licenses/SPIRV-Tools.txt").exists():
        assert b"OpEntryPoint Fragment" in done.stdout, done.stderr
    else:
        assert b"absent from this build" in done.stderr


def test_macos_aarch64_is_a_signed_program(tmp_path):
    program = unpack("macos-aarch64", tmp_path).read_bytes()
    assert program[:8] == bytes.fromhex("cffaedfe 0c000001")
    # Apple silicon runs nothing without a signature, if only an ad hoc one.
    assert bytes.fromhex("fade0cc0") in program
