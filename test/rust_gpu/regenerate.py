"""Makes `modules/` and `native_values.json` again, for the shaders named or for all.

scripts/rust-gpu python3 -m rust_gpu.regenerate [NAME...]
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from .shader import INPUT, OTHER_DUMPS, OUTPUT_WORDS, README_SHADER, SHADERS, VALUES, Shader

EXAMPLES = Path(__file__).parents[2] / "examples"
OP_SOURCE_CONTINUED, OP_SOURCE, OP_STRING = 2, 3, 7
HEADER_BYTES = 20
OP_DECORATE_STRING = 5632
DEBUG_PRINTF = [
    "-Cllvm-args=--abort-strategy=debug-printf+backtrace",
    "-Ctarget-feature=+ext:SPV_KHR_non_semantic_info",
]

MANIFEST = """[package]
name = "{name}"
edition = "2024"
[dependencies]
spirv-std = "=0.10.0-alpha.1"
[lints.rust]
unexpected_cfgs = "allow"
[profile.dev]
debug = false
[workspace]
"""

# A panic ends its own invocation, as on the GPU.
NATIVE_MAIN = """#![allow(warnings)]
#[path = {source}] mod shader;
fn main() {{
    let (input, mut output) = (vec!{input}, vec![0u32; {words}]);
    for x in 0..64 {{
        std::panic::set_hook(Box::new(move |panic| {{
            let (at, message) = (panic.location().unwrap(), panic.payload_as_str().unwrap());
            let file = at.file().split_once("/library/").map_or("src/lib.rs", |(_, in_library)| in_library);
            println!("[{{x}}, {{message:?}}, {{file:?}}, {{}}, {{}}]", at.line(), at.column());
        }}));
        let invocation = || shader::{function}([x, 0, 0].into(), &input, &mut output);
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(invocation));
    }}
    println!("{{output:?}}");
}}
"""


def toolchain() -> Path:
    return Path(os.environ["WEAVE_RUST_GPU"])


def run(*command: str | Path, cwd: Path, **variables: str) -> str:
    return subprocess.run(
        command, cwd=cwd, env=os.environ | variables, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def make_crate(name: str, file: str, text: str) -> Path:
    crate = toolchain() / "crates" / name
    (crate / "src").mkdir(parents=True, exist_ok=True)
    (crate / "src" / file).write_text(text, encoding="utf-8")
    (crate / "Cargo.toml").write_text(MANIFEST.format(name=name))
    if not (crate / "Cargo.lock").exists():
        # This spirv-std takes any glam, and the newest need not compile for SPIR-V.
        run("cargo", "update", "--quiet", cwd=crate)
        run("cargo", "update", "--quiet", "glam", "--precise", "0.31.0", cwd=crate)
    return crate


def compile_shader(shader: Shader, flags: Sequence[str]) -> bytes:
    """The flags reach the shader's crate alone, so that core is compiled once."""
    crate = make_crate(shader.name, "lib.rs", shader.source.read_text(encoding="utf-8"))
    features = ["-Ctarget-feature=+" + each.replace(",", ",+") for each in shader.settings("features")]
    flags = [*features, *shader.settings("rustc"), *flags, "-Cllvm-args=--spirv-metadata=full"]
    backend, target = toolchain() / "lib/librustc_codegen_spirv.so", toolchain() / "shader-target"
    printed = run(
        "spirv-build", backend, crate, "spirv-unknown-vulkan1.2", target, cwd=crate, LAST_CRATE_ARGS="\n".join(flags)
    )
    return Path(printed.splitlines()[-1]).read_bytes()


def instructions(module: bytes) -> Iterator[tuple[int, bytes]]:
    """Each opcode, and the bytes of its operands."""
    at = HEADER_BYTES
    while at < len(module):
        opcode, words = struct.unpack_from("<HH", module, at)
        yield opcode, module[at + 4 : at + 4 * words]
        at += 4 * words


def without_machine(string: bytes) -> bytes:
    text = re.sub(re.escape(bytes(toolchain())) + rb"/crates/\w+/", b"", string.rstrip(b"\0"))
    text = re.sub(rb"/\S*/rustlib/src/rust/", b"/rustc/", text)
    text = re.sub(rb"/\S*/registry/src/[^/]+/", b"/cargo/registry/src/crates/", text)
    return text + bytes(4 - len(text) % 4)


def scrub(module: bytes) -> bytes:
    """Leaves out the text of other people's crates, and this machine's part of each path. The code stays as it is."""
    output, ours, keeps_text = bytearray(module[:HEADER_BYTES]), set(), False
    for opcode, original in instructions(module):
        operands = original
        if opcode == OP_STRING:
            operands = original[:4] + without_machine(original[4:])
            if operands[4:].rstrip(b"\0") == b"src/lib.rs":
                ours.add(original[:4])
        elif opcode == OP_DECORATE_STRING:  # Early dumps keep places in these.
            operands = original[:8] + without_machine(original[8:])
        elif opcode == OP_SOURCE:
            keeps_text = original[8:12] in ours
            operands = original if keeps_text else original[:12]
        elif opcode == OP_SOURCE_CONTINUED and not keeps_text:
            continue
        output += struct.pack("<HH", opcode, 1 + len(operands) // 4) + operands
    return bytes(output)


def compile_with_dumps(shader: Shader, stages: Sequence[str]) -> dict[str, bytes]:
    """The shipped module and each dump, by its form."""
    with tempfile.TemporaryDirectory() as dumps:
        modules = {"shipped": compile_shader(shader, [f"-Cllvm-args=--dump-{each}={dumps}/{each}" for each in stages])}
        for stage in stages:
            (dump,) = Path(dumps, stage).glob(f"{shader.name}*.spv")
            modules[stage] = dump.read_bytes()
        return modules


def write_modules(shader: Shader) -> None:
    modules = compile_with_dumps(shader, ["post-inline", *OTHER_DUMPS.get(shader.name, [])])
    if "debug-printf" in shader.forms:
        modules["debug-printf"] = compile_shader(shader, DEBUG_PRINTF)
    for form, module in modules.items():
        shader.module(form).write_bytes(scrub(module))
    if shader.name == README_SHADER:
        shutil.copy(shader.source, EXAMPLES)
        shutil.copy(shader.module("shipped"), EXAMPLES / f"{shader.name}.spv")


def run_natively(shader: Shader) -> dict[str, object]:
    function = "oracle" if shader.defines("oracle") else "main_cs"
    main = NATIVE_MAIN.format(source=json.dumps(str(shader.source)), input=INPUT, words=OUTPUT_WORDS, function=function)
    crate = make_crate("native-values", "main.rs", main)
    checks = "on" if "-Coverflow-checks=on" in shader.settings("rustc") else "off"
    run("cargo", "rustc", "--quiet", "--target-dir=target", "--", f"-Coverflow-checks={checks}", cwd=crate)
    *panics, output = map(json.loads, run(crate / "target/debug/native-values", cwd=crate).splitlines())
    keys = ("invocation", "message", "file", "line", "column")
    return {"output": output, "panics": [dict(zip(keys, panic, strict=True)) for panic in panics]}


def write_values(shader: Shader) -> None:
    results = json.loads(VALUES.read_text()) | {shader.name: run_natively(shader)}
    lines = [f'"{name}": {json.dumps(each, separators=(",", ":"))}' for name, each in sorted(results.items())]
    VALUES.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    if not shutil.which("spirv-build"):
        sys.exit(f"usage: {__doc__.splitlines()[-1]}")
    for name in sys.argv[1:] or [shader.name for shader in SHADERS]:
        shader = Shader(name)
        if shader.defines("main_cs"):
            write_values(shader)
        write_modules(shader)


if __name__ == "__main__":
    main()
