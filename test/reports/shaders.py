"""Assembly in the shape that rust-gpu gives it, in which each operation has a constant and a line of its own."""

from dataclasses import dataclass

OWN = "/build/alice/demo/src/lib.rs"
LIBRARY = "/build/alice/.cargo/registry/src/example.org-0123456789abcdef/mix-1.0.0/src/lib.rs"
HOSTILE = (
    "</script><script>globalThis.attacked = true</script><!-- <img src=x onerror='globalThis.attacked = true'> "
    '{{data}} "quoted" \\ \x1b[31m\x07\r\x7f\x9b\u2028\u202e \udcff\udcc3'
)
"""Encode it with `surrogateescape`, to get bytes that are not UTF-8."""

SIMPLE = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%unused = OpConstant %uint 77
%main = OpFunction %void None %fn
%entry = OpLabel
OpReturn
OpFunctionEnd
"""
GEOMETRY = SIMPLE.replace("GLCompute", "Geometry").replace("LocalSize 1 1 1", "InputPoints")


@dataclass(frozen=True)
class Marker:
    constant: int
    opcode: str
    file: str
    line: int
    before: str
    """The text of its line before the operation."""
    cells: int
    """How wide rustc takes that to be."""

    @property
    def code(self) -> str:
        return f"step(x, {self.constant})"

    @property
    def utf16_column(self) -> int:
        return len(self.before.encode("utf-16-le")) // 2

    @property
    def place(self) -> str:
        """As a diagnostic has it."""
        return f"{self.file}:{self.line}:{len(self.before) + 1}"


MARKERS = [
    Marker(1001, "OpIAdd", OWN, 2, "    x = ", 8),
    Marker(1002, "OpIMul", OWN, 3, "\t\tx = ", 12),
    Marker(1003, "OpBitwiseXor", OWN, 4, "    /* é */ x = ", 16),
    Marker(1004, "OpISub", LIBRARY, 2, "\t/* 漢字 */ x = ", 19),
    Marker(1005, "OpBitwiseOr", LIBRARY, 3, "    /* 😀 */ x = ", 17),
    Marker(1006, "OpIMul", OWN, 6, " \t/* é😀漢 */ x = ", 21),
]
CALL_LINE = 5
_SPANS = sorted({1, 4, 8, 14, CALL_LINE} | {n for m in MARKERS for n in (m.line, m.cells, m.cells + len(m.code))})


def source_text(file: str, comment: str = "") -> str:
    lines = {1: "pub fn shade(mut x: u32) {", CALL_LINE: "    x = mix(x);"} if file == OWN else {1: "fn mix() {"}
    lines |= {m.line: f"{m.before}{m.code}; // {comment}" for m in MARKERS if m.file == file}
    return "".join(lines[number] + "\n" for number in sorted(lines)) + "}\n"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def located_shader(
    *, frames: bool = False, pointer_struct: bool = False, text: bool = True, comment: str = ""
) -> bytes:
    """Without `frames` it has OpLine, and calls the library. With it, the call is inlined, in rust-gpu's custom set."""

    def at(file: str, line: int, start: int, end: int) -> str:
        name = "%own" if file == OWN else "%library"
        if frames:
            return f"%at_{name[1:]}_{line}_{start} = OpExtInst %void %rust 0 {name} %n{line} %n{line} %n{start} %n{end}"
        return f"OpLine {name} {line} {start}"

    def steps(markers: list[Marker], value: str) -> str:
        lines = []
        for m in markers:
            lines.append(at(m.file, m.line, m.cells, m.cells + len(m.code)))
            lines.append(f"%x{m.constant} = {m.opcode} %uint {value} %n{m.constant}")
            value = f"%x{m.constant}"
        return "\n".join(lines)

    def source(name: str, file: str) -> str:
        embedded = f"OpSource Unknown 0 {name} {_quoted(source_text(file, comment))}" if text else ""
        return f"{name} = OpString {_quoted(file)}\n{embedded}"

    constants = "\n".join(f"%n{n} = OpConstant %uint {n}" for n in [0, *_SPANS, *(m.constant for m in MARKERS)])
    inlined = f"""%push = OpExtInst %void %rust 2 %mix_name
{steps(MARKERS[3:5], "%x1003")}
%pop = OpExtInst %void %rust 3"""
    callee = f"""%mix = OpFunction %uint DontInline %mix_type
%argument = OpFunctionParameter %uint
%mix_entry = OpLabel
{steps(MARKERS[3:5], "%argument")}
OpReturnValue %x1005
OpFunctionEnd"""
    through_struct = "%pair = OpCompositeConstruct %Pair %cell %x1001\n%place = OpCompositeExtract %pointer %pair 0"
    return f"""; Version: 1.3
OpCapability Shader
{'%rust = OpExtInstImport "Rust.rustc_codegen_spirv.0_10_0.0"' if frames else ""}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
{source("%own", OWN)}
{source("%library", LIBRARY)}
{'%mix_name = OpString "mix::mix"' if frames else 'OpName %mix "mix::mix"'}
OpName %main "demo::shade"
OpName %buffer {_quoted("data::état" + comment)}
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
%void = OpTypeVoid
%uint = OpTypeInt 32 0
%main_type = OpTypeFunction %void
%mix_type = OpTypeFunction %uint %uint
%Block = OpTypeStruct %uint
%block_pointer = OpTypePointer StorageBuffer %Block
%pointer = OpTypePointer StorageBuffer %uint
{"%Pair = OpTypeStruct %pointer %uint" if pointer_struct else ""}
%buffer = OpVariable %block_pointer StorageBuffer
{constants}
%main = OpFunction %void None %main_type
%entry = OpLabel
{at(OWN, 1, 0, 14)}
%cell = OpAccessChain %pointer %buffer %n0
%x = OpLoad %uint %cell
{steps(MARKERS[:3], "%x")}
{at(OWN, CALL_LINE, 8, 14)}
{inlined if frames else "%mixed = OpFunctionCall %uint %mix %x1003"}
{steps(MARKERS[5:], "%x1005" if frames else "%mixed")}
{at(OWN, 6, 1, 4)}
{through_struct if pointer_struct else ""}
OpStore {"%place" if pointer_struct else "%cell"} %x1006
OpReturn
OpFunctionEnd
{"" if frames else callee}
""".encode(errors="surrogateescape")


def wgsl_position(wgsl: str, text: str) -> tuple[int, int]:
    """The line and column, from 1, of `text`, which occurs once."""
    assert wgsl.count(text) == 1, wgsl
    before = wgsl[: wgsl.index(text)]
    return before.count("\n") + 1, len(before) - before.rfind("\n")
