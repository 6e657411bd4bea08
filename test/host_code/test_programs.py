"""A TypeScript program in Chromium and a Rust program on wgpu run shaders through generated code alone.

WEAVE_HOST_SEEDS=N tries more random layouts.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import ROOT, MissingTool, assemble, compile_glsl, weave
from harness.tools import find_tool, run_tool
from harness.vulkan import DRIVER_ENVIRONMENT
from harness.web import served, tsc

from .layouts import Shader

HERE = Path(__file__).parent
LAYOUTS = [Shader(seed) for seed in range(int(os.environ.get("WEAVE_HOST_SEEDS", "8")))]
EXPECTED = {
    "resources": [10, 1, 30, 4.5, -5.5, -5, 6, 77, 50],
    "names": [1, 9, 3, 4, 5],
    "scene": [12, 24, 36, 4],
    **{shader.name: shader.words for shader in LAYOUTS},
}
STRICTEST = [
    *["--strict", "--noUnusedLocals", "--noUnusedParameters", "--noUncheckedIndexedAccess", "--declaration"],
    *["--exactOptionalPropertyTypes", "--noPropertyAccessFromIndexSignature", "--erasableSyntaxOnly"],
]


def generate(folder, name, module, *flags):
    (folder / f"{name}.spv").write_bytes(module)
    done = weave(f"{name}.spv", "-o", f"{name}.wgsl", "--rust", *flags, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = shutil.copytree(HERE / "programs", tmp_path_factory.mktemp("programs") / "src")
    generate(folder, "resources", compile_glsl(HERE / "shaders/resources.comp"), "--typescript", "--log")
    generate(folder, "names", assemble((HERE / "shaders/names.spvasm").read_text()), "--typescript")
    generate(folder, "rays", compile_glsl(HERE / "shaders/rays.comp"), "--wgsl-target=wgpu")
    for stage in ["vert", "frag"]:
        (folder / f"{stage}.spv").write_bytes(compile_glsl(HERE / f"shaders/scene.{stage}"))
    for flags in [["--typescript"], ["--rust", "--push-constants=immediate"]]:
        done = weave("link", "vert.spv", "frag.spv", "-o", "scene.wgsl", *flags, cwd=folder)
        assert (done.returncode, done.stderr) == (0, "")
    for shader in LAYOUTS:
        generate(folder, shader.name, assemble(shader.assembly, "spv1.4"), "--typescript")
        (folder / f"{shader.name}.ts").write_text(shader.typescript())
        (folder / f"{shader.name}.rs").write_text(shader.rust())
    return folder


@pytest.fixture(scope="module")
def chromium(sources):
    tsc("--ignoreConfig", *STRICTEST, "--target", "es2022", "--module", "esnext", *sources.glob("*.ts"))
    with served(sources) as url:
        results = json.loads(run_tool([find_tool("node"), HERE / "browse.cjs", find_tool("chromium"), url, *EXPECTED]))
    if results is None:
        raise MissingTool("Chromium has no software adapter for WebGPU")
    return results


@pytest.fixture(scope="module")
def cargo(sources):
    """Runs cargo with clippy as the compiler, on the runner's dependencies, which are built already."""
    runner = ROOT / "test/harness/wgpu_runner"
    manifest = (runner / "Cargo.toml").read_text().replace('"wgpu-runner"', '"host-code-test"')
    (sources.parent / "Cargo.toml").write_text(manifest + '\n[[bin]]\nname = "wrong"\npath = "src/wrong.rs"\n')
    if (runner / "Cargo.lock").exists():
        shutil.copy(runner / "Cargo.lock", sources.parent)
    target = Path(find_tool("wgpu-runner")).resolve().parents[1]
    environment = {**os.environ, **DRIVER_ENVIRONMENT, "RUSTC_WORKSPACE_WRAPPER": find_tool("clippy-driver")}
    environment |= {"CARGO_TARGET_DIR": str(target), "CARGO_INCREMENTAL": "0"}

    def run(*arguments):
        command = [find_tool("cargo"), *arguments, "--quiet", "--offline"]
        return subprocess.run(
            command, cwd=sources.parent, env=environment, capture_output=True, text=True, timeout=900, check=False
        )

    return run


@pytest.fixture(scope="module")
def wgpu(sources, cargo):
    modules = "".join(f"mod {name};\n" for name in EXPECTED)
    calls = "\n    ".join(f'results.insert("{name}".into(), {name}::run(&gpu).into());' for name in EXPECTED)
    (sources / "main.rs").write_text(f"""#![deny(warnings, clippy::all)]
{modules}mod rays;
mod support;
use support::Gpu;

fn main() {{
    let gpu = Gpu::open(&Default::default());
    let mut results = serde_json::Map::new();
    {calls}
    println!("{{}}", serde_json::Value::Object(results));
}}
""")
    done = cargo("run", "--bin", "host-code-test")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", EXPECTED)
def test_typescript(chromium, name):
    assert chromium[name] == EXPECTED[name]


@pytest.mark.parametrize("name", EXPECTED)
def test_rust(wgpu, name):
    assert wgpu[name] == EXPECTED[name]


def test_wrong_rust_does_not_compile(cargo):
    lines = (HERE / "programs/wrong.rs").read_text().splitlines()
    marked = {(str(number), line[-5:]) for number, line in enumerate(lines, 1) if re.search(r"// E\d{4}$", line)}
    errors = cargo("build", "--bin", "wrong", "--message-format=short").stderr
    assert set(re.findall(r"src/wrong.rs:(\d+):\d+: error\[(E\d+)\]", errors)) == marked, errors
