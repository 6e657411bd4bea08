"""Builds the packages, and writes them to dist/ in the build folder. Publishes nothing."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["WEAVE_BUILD"])
DEPS = Path(os.environ["WEAVE_DEPS"])
CROSS = DEPS / "cross"
ZIG = CROSS / "zig/ziglang"
DIST = BUILD / "dist"
VERSION = re.findall(r"^  VERSION (\S+)$", (ROOT / "CMakeLists.txt").read_text(), re.MULTILINE)[0]

# Each platform's name for zig, and the licence of the C library that is linked in.
PLATFORMS = {
    "linux-x86_64": ("x86_64-linux-musl", "musl/COPYRIGHT"),
    "linux-aarch64": ("aarch64-linux-musl", "musl/COPYRIGHT"),
    "windows-x86_64": ("x86_64-windows-gnu", "mingw/COPYING"),
    "macos-aarch64": ("aarch64-macos.13.3", None),
}
WASM = ("wasm32-wasi", "wasi/LICENSE-MIT")
PLAYGROUND_EXAMPLES = ["gradient", "textured", "shapes", "slice_struct", "particles", "library_f64"]


def run(*command: str | Path, cwd: Path | None = None) -> None:
    done = subprocess.run(command, cwd=cwd, stdout=sys.stderr, check=False)
    if done.returncode:
        sys.exit(f"package: {Path(command[0]).name} failed")


def build_command(target: str, with_spirv_tools: bool) -> Path:
    folder = BUILD / "cross" / target
    options: dict[str, str | Path] = {
        "CMAKE_TOOLCHAIN_FILE:FILEPATH": ROOT / "cmake/cross/Zig.cmake",
        "CMAKE_BUILD_TYPE": "MinSizeRel" if target == WASM[0] else "Release",
        "Python3_EXECUTABLE": sys.executable,
        "SPIRV-Headers_DIR": CROSS / "spirv-headers/share/cmake/SPIRV-Headers",
        "WEAVE_BUILD_SHARED_LIBRARY": "OFF",
        "WEAVE_BUILD_TESTS": "OFF",
        "WEAVE_LLVM_SOURCE": CROSS / "llvm",
        "WEAVE_PRECOMPILE_HEADERS": "ON",
        "WEAVE_SPIRV_TOOLS_SOURCE": CROSS / "spirv-tools",
        "WEAVE_WITH_SPIRV_TOOLS": "ON" if with_spirv_tools else "OFF",
        "WEAVE_ZIG": ZIG / "zig",
        "WEAVE_ZIG_TARGET": target,
        # zig has a cache of its own.
        "CMAKE_CXX_COMPILER_LAUNCHER": "",
    }
    definitions = (f"-D{name}={value}" for name, value in options.items())
    run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "--log-level=WARNING", *definitions)
    run("cmake", "--build", folder, "--target", "spirv-weave")
    return next((folder / "bin").glob("spirv-weave*"))


def stage(name: str, libc_licence: str | None, with_spirv_tools: bool = False) -> Path:
    """An empty folder but for our licences and those of what is linked in."""
    folder = BUILD / "staging" / name
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "licenses").mkdir(parents=True)
    licences = {
        "LLVM-and-libc++": CROSS / "llvm/LICENSE.TXT",
        "SPIRV-Headers": CROSS / "spirv-tools/external/spirv-headers/LICENSE",
        "zig-runtime": ZIG / "LICENSE",
    }
    if libc_licence:
        licences[libc_licence.split("/")[0]] = ZIG / "lib/libc" / libc_licence
    if libc_licence == WASM[1]:
        licences["musl"] = ZIG / "lib/libc/musl/COPYRIGHT"
    if with_spirv_tools:
        licences["SPIRV-Tools"] = CROSS / "spirv-tools/LICENSE"
    for part, file in licences.items():
        shutil.copy(file, folder / "licenses" / f"{part}.txt")
    for file in ROOT.glob("LICENSE-*"):
        shutil.copy(file, folder)
    return folder


def compile_typescript(project: Path, folder: Path, *flags: str) -> None:
    packages = DEPS / "node/node_modules"
    emit = ["--noEmit", "false", "--typeRoots", str(packages / "@types"), "--outDir", str(folder)]
    run(packages / ".bin/tsc", "--project", project, *emit, *flags)


def package_npm() -> None:
    source = ROOT / "bindings/js"
    folder = stage("npm", WASM[1])
    compile_typescript(source, folder / "dist", "--declaration")
    shutil.copyfile(build_command(WASM[0], False), folder / "dist/spirv-weave.wasm")
    for name in ("package.json", "README.md"):
        shutil.copy(source / name, folder)
    run("npm", "pack", "--silent", "--pack-destination", DIST, cwd=folder)
    package_playground(folder)


def package_playground(npm: Path) -> None:
    source, folder, compiled = ROOT / "playground", DIST / "playground", stage("playground", None)
    shutil.rmtree(folder, ignore_errors=True)
    compile_typescript(source, compiled)
    shutil.copytree(compiled / "playground/src", folder)
    shutil.copytree(npm / "dist", folder / "spirv-weave", ignore=shutil.ignore_patterns("*.ts"))
    shutil.copytree(npm / "licenses", folder / "licenses")
    for file in (source / "index.html", source / "style.css", *ROOT.glob("LICENSE-*")):
        shutil.copy(file, folder)
    (folder / "examples").mkdir()
    for name in PLAYGROUND_EXAMPLES:
        shutil.copy(ROOT / f"test/rust_gpu/modules/{name}.post-inline.spv", folder / f"examples/{name}.spv")
    (folder / "examples/index.json").write_text(json.dumps([f"{name}.spv" for name in PLAYGROUND_EXAMPLES]))


def package_crate() -> None:
    folder = stage("crate", WASM[1])
    shutil.copytree(ROOT / "bindings/rust/src", folder / "src")
    shutil.copyfile(build_command(WASM[0], False), folder / "spirv-weave.wasm")
    manifest = (ROOT / "bindings/rust/Cargo.toml").read_text()
    manifest = manifest.replace("\ndefault = []\n", '\ndefault = ["built-in"]\n')
    # Without `include`, cargo would leave out what the repository around the folder ignores.
    manifest = manifest.replace("[package]\n", '[package]\ninclude = ["/src", "/licenses", "/LICENSE-*", "/*.wasm"]\n')
    (folder / "Cargo.toml").write_text(manifest + "\n[workspace]\n")
    run(
        "cargo",
        "package",
        "--quiet",
        "--no-verify",
        "--allow-dirty",
        "--exclude-lockfile",
        "--target-dir=target",
        cwd=folder,
    )
    shutil.copy(folder / f"target/package/spirv-weave-build-{VERSION}.crate", DIST)


def package_archive(platform: str, with_spirv_tools: bool) -> None:
    target, libc_licence = PLATFORMS[platform]
    name = f"spirv-weave-{VERSION}-{platform}"
    folder = stage(name, libc_licence, with_spirv_tools)
    (folder / "bin").mkdir()
    shutil.copy(build_command(target, with_spirv_tools), folder / "bin")
    form = "zip" if platform.startswith("windows") else "gztar"
    shutil.make_archive(str(DIST / name), form, folder.parent, name, owner="root", group="root")


def main() -> None:
    parts = ["npm", "crate", *PLATFORMS]
    parser = argparse.ArgumentParser(prog="scripts/package", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; by default all")
    parser.add_argument(
        "--without-spirv-tools", action="store_true", help="leave SPIRV-Tools out of the archives, for a shorter build"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no part {min(unknown)!r}")
    DIST.mkdir(parents=True, exist_ok=True)
    for part in options.parts or parts:
        if part == "npm":
            package_npm()
        elif part == "crate":
            package_crate()
        else:
            package_archive(part, not options.without_spirv_tools)


if __name__ == "__main__":
    main()
