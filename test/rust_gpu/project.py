"""A cargo project in a temporary folder, built with the rust-gpu of `scripts/setup rust-gpu`."""

import os
import shutil
import subprocess
from pathlib import Path

from harness import MissingTool
from harness.tools import ROOT, run_tool, weave_path

FIRST_BUILD_SECONDS = 3600


class Project:
    """The application is built by the usual Rust, so that it shares wgpu with the harness. Only the shader is not."""

    def __init__(self, template: Path, folder: Path) -> None:
        self.folder = folder
        # With new times, or cargo would take the files for those of the last run.
        ignored = shutil.ignore_patterns("target", "rust-toolchain.toml", "shader.*", "Cargo.lock")
        shutil.copytree(template, folder, ignore=ignored, copy_function=shutil.copy)
        crate = os.path.relpath(ROOT / "bindings/rust", template)
        self.edit("Cargo.toml", crate, str(ROOT / "bindings/rust"))

        toolchain = Path(os.environ.get("WEAVE_RUST_GPU", ""))
        backend = toolchain / "lib/librustc_codegen_spirv.so"
        if not backend.is_file():
            raise MissingTool("there is no rust-gpu: run scripts/test-rust-gpu")
        self.target = Path(os.environ["WEAVE_DEPS"], "cargo-target")
        # Where spirv-builder builds, and where core already is.
        shader_target = self.target / "spirv-builder"
        if not shader_target.exists():
            (toolchain / "shader-target").mkdir(exist_ok=True)
            self.target.mkdir(exist_ok=True)
            shader_target.symlink_to(toolchain / "shader-target")

        self.rust = Path(run_tool(["rustc", "--print=sysroot"]).decode().strip(), "bin")
        self.environment = os.environ | {
            "PATH": f"{toolchain / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "RUSTC": str(self.rust / "rustc"),
            "CARGO_TARGET_DIR": str(self.target),
            "CARGO_PROFILE_DEV_BUILD_OVERRIDE_OPT_LEVEL": "0",  # The compiler is not among the build dependencies.
            "CARGO_TERM_COLOR": "never",
            "SPIRV_WEAVE": str(weave_path()),
            "SPIRV_WEAVE_RUST_GPU_BACKEND": str(backend),
        }

        # This spirv-std takes any glam, and the newest need not compile for SPIR-V.
        self.cargo("update", "--manifest-path=shader/Cargo.toml", "glam", "--precise=0.31.0")

    def edit(self, file: str, old: str, new: str) -> None:
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))

    def cargo(self, *arguments: str, succeeds: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [self.rust / "cargo", *arguments],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            timeout=FIRST_BUILD_SECONDS,
            check=False,
        )
        assert (done.returncode == 0) == succeeds, done.stderr
        return done
