"""The packaged crate, with nothing but cargo."""

import os
import shutil
import tarfile
from pathlib import Path

import pytest

from harness import spirv_val

from .running import GRADIENT, REFUSED, contents, differences, package, run

BUILD_SCRIPT = """
use spirv_weave_build::Build;

fn main() {
    println!("cargo::rerun-if-env-changed=MODULES");
    println!("cargo::rerun-if-env-changed=FLAG");
    let out = std::path::PathBuf::from(std::env::var_os("OUT").unwrap());
    for module in std::fs::read_dir(std::env::var_os("MODULES").unwrap()).unwrap() {
        let build = std::env::var("FLAG").into_iter().fold(Build::new(module.unwrap().path()), Build::flag);
        let files = match std::env::var("FLAG").as_deref() {
            Ok("--strip-debug") => vec![build.legalize()],
            Ok(_) => vec![build.translate().wgsl],
            Err(_) => build.try_translate().map_or(vec![], |made| vec![made.wgsl, made.source_map, made.reflection]),
        };
        for file in files {
            std::fs::copy(&file, out.join(file.file_name().unwrap())).unwrap();
        }
    }
}
"""


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Has a project translate these modules, and returns cargo's messages and the files."""
    folder = tmp_path_factory.mktemp("cargo")
    crate = package("spirv-weave-build-*.crate")
    assert crate.stat().st_size < 10_000_000
    with tarfile.open(crate) as archive:
        archive.extractall(folder, filter="data")
    project = folder / "user"
    (project / "src").mkdir(parents=True)
    (project / "src/lib.rs").touch()
    (project / "build.rs").write_text(BUILD_SCRIPT)
    # Unoptimised, the interpreter would take hours for a corpus.
    profile = "[profile.dev.build-override]\nopt-level = 3\n" if "WEAVE_CORPUS" in os.environ else ""
    (project / "Cargo.toml").write_text(
        '[package]\nname = "user"\nedition = "2021"\n'
        f'[build-dependencies]\nspirv-weave-build = {{ path = "../{crate.stem}" }}\n{profile}'
    )

    def translate(modules, status=0, **environment):
        inputs, out = tmp_path_factory.mktemp("é in"), tmp_path_factory.mktemp("out")
        for module in modules:
            shutil.copy(module, inputs)
        environment = {"SPIRV_WEAVE": None, "CARGO_TARGET_DIR": None, **environment}
        done = run("cargo", "build", cwd=project, status=status, MODULES=inputs, OUT=out, **environment)
        return done.stderr.decode(), contents(out)

    return translate


def test_gives_the_native_bytes(build, modules, native_outputs):
    chosen = sorted(modules.iterdir())[:: 1 if "WEAVE_CORPUS" in os.environ else 25]
    stems = {module.stem for module in chosen}
    expected = {name: text for name, text in native_outputs.items() if name.split(".wgsl")[0] in stems}
    assert len(expected) > 15
    assert differences(build(chosen)[1], expected) == []


def test_error_is_at_the_rust_line(build):
    assert "src/lib.rs:7:" in build([REFUSED], status=101, FLAG="--flip-y")[0]


def test_flag_file_and_legalized_output(build, tmp_path):
    (tmp_path / "flags").write_text("--push-constants=uniform:2:3")
    [wgsl] = build([GRADIENT], FLAG=f"-Oconfig={tmp_path / 'flags'}")[1].values()
    assert b"@group(2) @binding(3)" in wgsl
    [binary] = build([GRADIENT], FLAG="--strip-debug")[1].values()
    assert spirv_val(binary) is None


def test_variable_chooses_a_command(build):
    missing = Path("/no/such/command")
    assert f"cannot run `{missing}`" in build([GRADIENT], status=101, FLAG="--flip-y", SPIRV_WEAVE=missing)[0]
