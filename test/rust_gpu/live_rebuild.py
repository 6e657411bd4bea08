"""Cargo builds the shader again after each kind of change, and only then. Run by scripts/test-rust-gpu."""

import json
import re
import shutil
from pathlib import Path

import pytest

from harness import ROOT, Buffer, Job, Translation, run_on_dawn, run_on_vulkan, spirv_val
from harness.job import pack, unpack

from .project import Project

JOB = Job("main_cs", buffers=[Buffer((0, 0), bytes(4))], push_constants=pack("u32", [10]))


class App(Project):
    def __init__(self, folder, features=""):
        super().__init__(Path(__file__).with_name("app"), folder)
        self.command = ("run", f"--features={features}")

    def build(self):
        """Returns the value that the shader then computes. A second build must do nothing."""
        done = self.cargo(*self.command)
        assert "Compiling app" in done.stderr
        # A SpirvBuilder's default is a module without lines.
        assert "warning" not in re.sub(r"(?m)^.*the module has no source lines.*\n.*\n.*\n", "", done.stderr)
        assert "Compiling" not in self.cargo(*self.command).stderr
        self.out_dir = Path(done.stdout)
        self.reflection = json.loads(self.output("wgsl.json"))
        (outputs,) = run_on_dawn(Translation(self.output("wgsl").decode(), self.reflection), [JOB])
        assert spirv_val(self.output("spv")) is None
        assert run_on_vulkan(self.output("spv"), [JOB]) == [outputs]
        return unpack("u32", outputs[0, 0])[0]

    def output(self, extension):
        return (self.out_dir / f"edited_shader.{extension}").read_bytes()


@pytest.mark.parametrize("features", ["", "by-hand"], ids=["from_crate", "new"])
def test_each_change_is_picked_up(tmp_path, features):
    app = App(tmp_path / "my app", features)
    assert app.build() == 1110

    app.edit("shader/src/lib.rs", "+ 100", "+ 200")
    assert app.build() == 1210

    app.edit("shader/constants/src/lib.rs", "1000", "3000")
    assert app.build() == 3210

    app.edit("shader/Cargo.toml", "default = []", 'default = ["double"]')
    assert app.build() == 6420

    app.environment |= {"SHADER_BONUS": "1"}
    assert app.build() == 6421

    app.environment |= {"RUSTGPU_CARGOFLAGS": "--no-default-features"}
    assert app.build() == 3211

    # Any real argument would compile core again. Even this one takes the place of a builder's `extra_args`.
    app.environment |= {"RUSTGPU_CODEGEN_ARGS": " "}
    assert app.build() == 3211

    app.edit("flags.txt", ":7", ":9")
    assert app.build() == 3211
    assert app.reflection["pushConstants"]["binding"] == 9


def test_a_dump_that_is_taken_by_hand_is_not_stale(tmp_path):
    app = App(tmp_path / "app", "by-hand")
    # The toolchain's own way to give an argument to the shader alone. RUSTGPU_CODEGEN_ARGS would compile core again.
    app.environment |= {"LAST_CRATE_ARGS": f"-Cllvm-args=--dump-post-inline={app.folder / 'dumps'}"}
    app.edit("build.rs", "Build::new(result.module", 'Build::new(Path::new("dumps").join(result.module')
    app.edit("build.rs", "unwrap_single())", "unwrap_single().file_name().unwrap()))")
    app.edit("build.rs", "use spirv_weave_build", "use std::path::Path;\nuse spirv_weave_build")
    assert app.build() == 1110
    app.edit("shader/constants/src/lib.rs", "1000", "3000")
    assert app.build() == 3110


def test_rust_that_rust_gpu_refuses_builds_and_errors_are_shown(tmp_path):
    app = App(tmp_path / "app")
    chosen = "{ let (mut a, mut b) = (1, 2); *(if *given > 5 { &mut a } else { &mut b }) += 40; a * b }"
    app.edit("shader/src/lib.rs", "+ 100", f"+ {chosen} + *given as u8 as u64 as u32 - 10")
    # rust-gpu alone would lose an entry point that calls nothing.
    app.edit("shader/src/lib.rs", ".wrapping_mul(FACTOR)", " * FACTOR")
    assert app.build() == 1092

    # As after `cargo clean -p app`, when the shader itself is fresh.
    shutil.rmtree(app.out_dir / "edited-shader.0.dump")
    (app.folder / "flags.txt").touch()
    assert app.build() == 1092

    app.edit("shader/src/lib.rs", "output[0] =", 'unsafe { spirv_std::debug_printf!("%u", *given) };\n    output[0] =')
    app.edit("shader/src/lib.rs", "#![no_std]", "#![no_std]\n#![feature(asm_experimental_arch)]")
    app.edit("build.rs", "build.legalize();", "let build = build.log(true);\n    build.legalize();")
    app.edit("build.rs", "build.flag(", f'build.link(Build::new(r"{ROOT}/examples/slice_struct.spv")).flag(')
    assert "warning" not in app.cargo(*app.command).stderr
    assert len(json.loads(app.output("wgsl.json"))["entryPoints"]) == 2
    assert json.loads(app.output("wgsl.json"))["log"]["sites"]
    assert b"LogBuffer" in app.output("wgsl.rs")
    assert b"index out of bounds" in app.output("spv")

    app.edit("shader/src/lib.rs", "a * b", "a * missing")
    errors = app.cargo(*app.command, succeeds=False).stderr
    assert "cannot find value `missing`" in errors
    assert "cannot compile the shader crate `shader`" in errors
