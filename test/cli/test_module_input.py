"""Modules as people have them give the same result as clean ones, and what is no module is named."""

import array
import re
from pathlib import Path

import pytest

from harness import ROOT, Rejected, assemble, disassemble, transform, translate, weave

EXAMPLE = ROOT / "examples/gradient.spvasm"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(
    ("encoding", "mark"), [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "\ufeff")]
)
def test_encodings_of_assembly(encoding: str, mark: str, line_end: str) -> None:
    text = EXAMPLE.read_text(encoding="utf-8").replace('OpString "', 'OpString "é🦀/', 1)
    assert transform((mark + text.replace("\n", line_end)).encode(encoding)) == transform(text)


@pytest.mark.parametrize(
    "text", ["OpCapability Shader", "\ufeffOpCapability \ud800 Shader"], ids=["unmarked", "damaged"]
)
def test_utf_16_that_cannot_be_read_is_named(text: str) -> None:
    with pytest.raises(Rejected, match="UTF-16, it is damaged or lacks its byte order mark"):
        transform(text.encode("utf-16-le", errors="surrogatepass"))


def test_either_byte_order() -> None:
    binary = transform(EXAMPLE)
    words = array.array("I", binary)
    words.byteswap()
    assert transform(words.tobytes()) == binary


def test_assembly_without_its_header_comment() -> None:
    text = disassemble(transform(EXAMPLE, ["--legalize-rust-gpu"]))
    bare = re.sub(r"\A(;.*\n)+", "", text)
    assert "Version" in text and "Version" not in bare
    assert translate(bare).wgsl == translate(text).wgsl
    transform(bare, ["--validate"])


@pytest.mark.parametrize(
    ("preamble", "interface", "minor"),
    [
        ("", "", 3),
        ("", "%private", 4),
        ("OpCapability ShaderNonUniform", "%private", 5),
        ('OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"', "", 3),
        ("; Version: 1.0", "", 0),
    ],
)
def test_the_version_of_assembly(preamble: str, interface: str, minor: int) -> None:
    text = f"""{preamble}
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" {interface}
OpExecutionMode %main LocalSize 1 1 1
%text = OpString "; Version: 1.6"
%void = OpTypeVoid
%bool = OpTypeBool
%fn = OpTypeFunction %void
%pointer = OpTypePointer Private %bool
%private = OpVariable %pointer Private
%main = OpFunction %void None %fn
%start = OpLabel
OpReturn
OpFunctionEnd
"""
    assert transform(text, ["--validate"])[4:8] == bytes([0, minor, 1, 0])


def test_a_module_without_markers_comes_back_byte_for_byte() -> None:
    paths = [path for path in sorted((ROOT / "test/cases").rglob("*.spvasm")) if path.parent.name != "debug"]
    assert paths
    for path in paths:
        binary = assemble(path.read_text(encoding="utf-8"), "spv1.5")
        assert transform(binary) == binary, path.name


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"@compute @workgroup_size(1) fn main() {}", "looks like WGSL"),
        (b"#version 450\nvoid main() {}", "looks like GLSL source"),
        (b"#![no_std]\n#[spirv(fragment)]\npub fn main() {}", "looks like Rust source"),
        (b"[numthreads(1, 1, 1)] void main() {}", "looks like HLSL or Slang source"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "looks like a Git LFS pointer"),
        (b'OpCapability Shader\n%1 = OpString "pub fn "\nOpNonsense', "line 3: Invalid Opcode name"),
        (b"Dear reader,", "neither a SPIR-V binary nor valid SPIR-V assembly"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "does not start with SPIR-V's magic number"),
        (b"", "is empty"),
        (b"\x03\x02", "truncated"),
    ],
)
def test_what_is_no_module_is_named(tmp_path: Path, contents: bytes, message: str) -> None:
    (tmp_path / "in").write_bytes(contents)
    done = weave(tmp_path / "in", "-o", tmp_path / "out.wgsl")
    assert done.returncode == 1 and message in done.stderr


def test_a_truncated_binary_is_refused() -> None:
    binary = transform(EXAMPLE)
    for size in (8, 20, 21, len(binary) // 8 * 4, len(binary) - 4):
        with pytest.raises(Rejected, match="truncated"):
            transform(binary[:size])
