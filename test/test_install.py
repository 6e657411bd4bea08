"""The installed product, moved to another folder, serves the example projects."""

import os
import shutil
import subprocess

import pytest

from harness import ROOT, MissingTool, translate, weave_path
from harness.tools import find_tool

EXAMPLE = ROOT / "examples/gradient.spvasm"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    build = weave_path().parents[1]
    if not (build / "cmake_install.cmake").exists() or not any(build.glob("lib/libspirv-weave.*")):
        raise MissingTool(f"{build} is not a build folder with the target weave_shared")
    folder = tmp_path_factory.mktemp("install")
    run(find_tool("cmake"), "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def expected():
    return translate(EXAMPLE, ["--flip-y"]).wgsl


def test_the_command_takes_no_library_from_the_build(prefix, expected):
    command = prefix / "bin/spirv-weave"
    assert run(command, EXAMPLE, "--flip-y", "--format=wgsl", "-o", "-", env={}) == expected
    libraries = [line.split()[2] for line in run(find_tool("ldd"), command, env={}).splitlines() if "=>" in line]
    assert [each for each in libraries if not each.startswith((str(prefix), "/lib", "/usr/lib"))] == []


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_cmake_project(prefix, expected, tmp_path, language):
    run(find_tool("cmake"), "-S", ROOT / "examples" / language, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run(find_tool("cmake"), "--build", tmp_path)
    assert run(tmp_path / f"translate-{language}", EXAMPLE, "--flip-y") == expected
    if language == "cpp":
        made = sorted(path.name for path in (tmp_path / "shaders").iterdir())
        assert made == ["gradient.wgsl", "gradient.wgsl.json", "gradient.wgsl.map"]


def test_a_cargo_project(prefix, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("target"))
    shutil.copytree(prefix / "share/spirv-weave/rust", tmp_path / "bindings/rust")
    environment = {**os.environ, "SPIRV_WEAVE": str(prefix / "bin/spirv-weave")}
    output = run(find_tool("cargo"), "run", "--offline", "--quiet", cwd=tmp_path / "examples/cargo", env=environment)
    assert "fn main_fs(" in output
