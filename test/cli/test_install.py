"""The installed product, used from a shell, C++, C, CMake and cargo."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import MissingTool, weave
from harness.tools import ROOT, find_tool, weave_path

GRADIENT = ROOT / "examples/gradient.spvasm"
# Has a shell's, CMake's and cargo's syntax in it.
INSTRUCTION = "cargo::rustc-cfg=$(false)"
UNTRANSLATABLE = f"""
    OpCapability Shader
    OpCapability Float64
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %file = OpString "src/lib.rs
{INSTRUCTION}"
    OpSource Unknown 0 %file "let wide = 1f64; // {INSTRUCTION}"
    %void = OpTypeVoid
    %void_fn = OpTypeFunction %void
    %double = OpTypeFloat 64
    %pointer = OpTypePointer Workgroup %double
    %one = OpConstant %double 1
    %wide = OpVariable %pointer Workgroup
    %main = OpFunction %void None %void_fn
    %entry = OpLabel
    OpLine %file 1 4
    %old = OpLoad %double %wide
    %new = OpFAdd %double %old %one
    OpStore %wide %new
    OpReturn
    OpFunctionEnd
"""


def run(*command, succeeds=True, cwd=None, **variables):
    """Runs as a user would, without the variables that put our own dependencies in reach."""
    ours = ("LD_LIBRARY_PATH", "SPIRV_WEAVE", "CMAKE_PREFIX_PATH", "CARGO_TARGET_DIR", "CARGO_TERM_COLOR")
    env = {name: value for name, value in os.environ.items() if name not in ours} | variables
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", timeout=300, check=False)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done


def expected_wgsl(*flags):
    return weave(GRADIENT, "--format=wgsl", "-o", "-", *flags).stdout


@pytest.fixture(scope="module")
def build():
    """The build folder of the command under test."""
    folder = weave_path().parents[1]
    cache = folder / "CMakeCache.txt"
    if not cache.is_file() or not (folder / "lib/libspirv-weave.so").exists():
        raise MissingTool(f"{folder} is not a build folder with the shared library in it")
    if re.search(r"^WEAVE_SANITIZE:\w+=.", cache.read_text(), re.MULTILINE):
        pytest.skip("only a sanitized program can use a sanitized library")
    return folder


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    """An installation that has been moved since."""
    folder = tmp_path_factory.mktemp("install")
    run(find_tool("cmake"), "--install", build, "--prefix", "first", cwd=folder)
    return (folder / "first").rename(folder / "moved here")


def assert_self_contained(prefix):
    binaries = [prefix / "bin/spirv-weave", *prefix.glob("lib*/**/libspirv-weave.so")]
    assert len(binaries) == 2
    for binary in binaries:
        for name, path in re.findall(r"(\S+) => (.*?)(?: \(0x\w+\))?$", run("ldd", binary).stdout, re.MULTILINE):
            assert path.startswith((str(prefix), "/lib", "/usr/lib")), f"{binary.name} takes {name} from {path}"
    for file in prefix.glob("lib*/**/*.cmake"):
        assert str(ROOT) not in file.read_text()
    assert run(binaries[0], GRADIENT, "--format=wgsl", "-o", "-").stdout == expected_wgsl()


def test_installation_needs_only_itself_and_the_system(prefix):
    assert_self_contained(prefix)


def test_archive_needs_only_itself_and_the_system(build, tmp_path):
    run(find_tool("cpack"), "--config", build / "CPackConfig.cmake", "-B", tmp_path)
    (archive,) = tmp_path.glob("*.tar.gz")
    run("tar", "xf", archive, cwd=tmp_path)
    assert_self_contained(tmp_path / archive.name.removesuffix(".tar.gz"))


def test_command_takes_no_library_from_the_current_folder(build, prefix, tmp_path):
    (tmp_path / "libstdc++.so.6").write_text("not a library")
    for folder in build, prefix:
        run(folder / "bin/spirv-weave", "--version", cwd=tmp_path)


def test_command_needs_spirv_tools_only_for_what_uses_it(prefix, tmp_path):
    if not list(prefix.glob("lib*/**/libspirv-weave-bridge*")):
        pytest.skip("SPIRV-Tools is linked statically")
    binary = tmp_path / "gradient.spv"
    weave(GRADIENT, "-o", binary)
    (tmp_path / "bin").mkdir()
    alone = shutil.copy(prefix / "bin/spirv-weave", tmp_path / "bin")
    assert run(alone, binary, "--format=wgsl", "-o", "-").stdout == expected_wgsl()
    for arguments in [GRADIENT], [binary, "--validate", "--target-env=vulkan1.2"], [binary, "-O"]:
        done = run(alone, *arguments, "-o", tmp_path / "out.wgsl", succeeds=False)
        assert done.stderr.startswith("error: cannot load SPIRV-Tools")
        assert not (tmp_path / "out.wgsl").exists()


def test_library_exports_only_its_interface(prefix):
    (library,) = prefix.glob("lib*/**/libspirv-weave.so")
    symbols = run(
        find_tool("nm"), "--dynamic", "--defined-only", "--demangle", "--just-symbols", library
    ).stdout.splitlines()
    assert "weave_run" in symbols
    assert [
        name for name in symbols if not re.match(r"weave_|weave::", name) or re.search(r"llvm::|\bir::", name)
    ] == []


def configure(source, folder, prefix, succeeds=True):
    return run(
        find_tool("cmake"), "-S", source, "-B", folder, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", succeeds=succeeds
    )


@pytest.mark.parametrize("language, compiler", [("c", "cc"), ("cpp", "c++")])
def test_program_of_the_systems_compiler(prefix, tmp_path, language, compiler):
    find_tool(compiler)
    configure(ROOT / "examples" / language, tmp_path, prefix)
    run("cmake", "--build", tmp_path)
    program = tmp_path / f"translate-{language}"
    assert run(program, GRADIENT, "--flip-y").stdout == expected_wgsl("--flip-y") != expected_wgsl()
    if language == "cpp":
        assert (tmp_path / "shaders/gradient.wgsl").read_text() == expected_wgsl()

    (tmp_path / "wide.spvasm").write_text(UNTRANSLATABLE)
    assert "64-bit floats" in run(program, tmp_path / "wide.spvasm", succeeds=False).stderr


def cmake_project(folder, body):
    head = "cmake_minimum_required(VERSION 3.25)\nproject(user LANGUAGES NONE)\nfind_package(spirv-weave 0.1 REQUIRED)"
    (folder / "CMakeLists.txt").write_text(f"{head}\n{body}\n")


def test_cmake_function(prefix, tmp_path):
    module = Path(shutil.copy(GRADIENT, tmp_path / "it's $a.b.spvasm"))
    cmake_project(
        tmp_path,
        f'spirv_weave_add_wgsl(shaders SOURCES "{module.name}" OUTPUT_DIRECTORY out TYPESCRIPT RUST FLAGS --flip-y)',
    )
    configure(tmp_path, tmp_path / "build", prefix)
    command = ("cmake", "--build", tmp_path / "build")
    assert "Translating" in run(*command).stdout
    output = tmp_path / "build/out" / module.stem
    assert Path(f"{output}.wgsl").read_text() == expected_wgsl("--flip-y")
    assert json.loads(Path(f"{output}.wgsl.map").read_text())["sources"] == ["src/lib.rs"]
    assert len(json.loads(Path(f"{output}.wgsl.json").read_text())["entryPoints"]) == 2
    assert "export const pipelines" in Path(f"{output}.wgsl.ts").read_text()
    assert "Translating" not in run(*command).stdout
    Path(f"{output}.wgsl.rs").unlink()
    assert "Translating" in run(*command).stdout
    assert "pub mod pipelines" in Path(f"{output}.wgsl.rs").read_text()

    module.write_text(UNTRANSLATABLE)
    assert "64-bit floats" in run(*command, succeeds=False).stdout


def test_cmake_function_refuses_two_modules_of_one_name(prefix, tmp_path):
    cmake_project(tmp_path, "spirv_weave_add_wgsl(shaders SOURCES a/shader.spv b/shader.spv)")
    assert "would both become" in " ".join(
        configure(tmp_path, tmp_path / "build", prefix, succeeds=False).stderr.split()
    )


@pytest.fixture(scope="module")
def cargo():
    version = run(find_tool("cargo"), "--version").stdout.split()[1]
    if tuple(map(int, version.split(".")[:2])) < (1, 84):
        raise MissingTool("cargo is older than 1.84")
    return "cargo"


def test_crates_own_tests(cargo, prefix, tmp_path):
    crate = shutil.copytree(prefix / "share/spirv-weave/rust", tmp_path / "crate")
    assert "0 failed" in run(cargo, "test", "--lib", cwd=crate).stdout


def test_cargo_project(cargo, prefix, tmp_path):
    project = shutil.copytree(ROOT / "examples/cargo", tmp_path / "cargo", ignore=shutil.ignore_patterns("target"))
    module = Path(shutil.copy(GRADIENT, tmp_path))
    manifest = project / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace("../../bindings/rust", str(prefix / "share/spirv-weave/rust")))

    def cargo_run(**options):
        path = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
        return run(cargo, "run", cwd=project, PATH=path, **options)

    assert cargo_run().stdout == expected_wgsl()
    assert sorted(file.name for file in project.glob("target/debug/build/gradient-*/out/*")) == [
        "gradient.wgsl",
        "gradient.wgsl.json",
        "gradient.wgsl.map",
    ]
    assert "Compiling" not in cargo_run().stderr
    (prefix / "bin/spirv-weave").touch()
    assert "Compiling" in cargo_run().stderr

    module.write_text(UNTRANSLATABLE)
    errors = cargo_run(succeeds=False).stderr
    assert re.search(r"^error: gradient@0\.1\.0: .*64-bit floats", errors, re.MULTILINE)
    assert f"let wide = 1f64; // {INSTRUCTION}" in errors
    assert not re.search("^cargo:", errors, re.MULTILINE)

    assert "cannot run `/no/such/command`" in cargo_run(succeeds=False, SPIRV_WEAVE="/no/such/command").stderr
