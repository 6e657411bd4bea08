"""Compute shaders that grow along one axis each. Every value reaches the buffer, so no pass can drop the work."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

TOWERS = 128
"""Depth is limited, so the axes of depth stand this many towers side by side, and make each of them taller."""

TYPES = """
%void = OpTypeVoid
%void_fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%uint_fn = OpTypeFunction %uint %uint
%Buffer = OpTypeStruct %uint
%ptr_Buffer = OpTypePointer StorageBuffer %Buffer
%ptr_uint = OpTypePointer StorageBuffer %uint
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%buffer = OpVariable %ptr_Buffer StorageBuffer
"""


def module(
    code: Iterable[str],
    *,
    entry_points: Iterable[str] = ("main",),
    imports: str = "",
    strings: Iterable[str] = (),
    declarations: Iterable[str] = (),
) -> str:
    entry_points = list(entry_points)
    return "\n".join(
        [
            f"; SPIR-V\n; Version: 1.3\nOpCapability Shader\n{imports}\nOpMemoryModel Logical GLSL450",
            *(f'OpEntryPoint GLCompute %{name} "{name}"' for name in entry_points),
            *(f"OpExecutionMode %{name} LocalSize 1 1 1" for name in entry_points),
            *strings,
            "OpDecorate %Buffer Block\nOpMemberDecorate %Buffer 0 Offset 0",
            "OpDecorate %buffer DescriptorSet 0\nOpDecorate %buffer Binding 0",
            TYPES,
            *declarations,
            *code,
            "",
        ]
    )


def kernel(body: Iterable[str], result: str, name: str = "main") -> Iterator[str]:
    """A function that loads %NAME_in from %NAME_cell in the block %NAME_entry, runs `body`, and stores `result`."""
    yield f"%{name} = OpFunction %void None %void_fn\n%{name}_entry = OpLabel"
    yield f"%{name}_cell = OpAccessChain %ptr_uint %buffer %zero\n%{name}_in = OpLoad %uint %{name}_cell"
    yield from body
    yield f"OpStore %{name}_cell {result}\nOpReturn\nOpFunctionEnd"


def chain(count: int, step: Callable[[int], str]) -> Iterator[str]:
    """A kernel in which step(i) makes %v(i+1) from %v(i)."""
    return kernel(["%v0 = OpIAdd %uint %main_in %one", *map(step, range(count))], f"%v{count}")


def blocks(count: int) -> str:
    """If-else statements in a row."""
    return module(
        chain(
            count,
            lambda i: (
                f"""%c{i} = OpULessThan %bool %v{i} %main_in
OpSelectionMerge %merge{i} None\nOpBranchConditional %c{i} %then{i} %else{i}
%then{i} = OpLabel\nOpStore %main_cell %v{i}\nOpBranch %merge{i}
%else{i} = OpLabel\nOpStore %main_cell %one\nOpBranch %merge{i}
%merge{i} = OpLabel\n%v{i + 1} = OpLoad %uint %main_cell"""
            ),
        )
    )


def phis(count: int) -> str:
    """One loop whose phis rotate their values."""
    body = [
        "OpBranch %header\n%header = OpLabel",
        *(f"%p{i} = OpPhi %uint %main_in %main_entry %p{i + 1} %latch" for i in range(count)),
        "%more = OpINotEqual %bool %p0 %zero\nOpLoopMerge %exit %latch None\nOpBranchConditional %more %latch %exit",
        f"%latch = OpLabel\n%p{count} = OpIAdd %uint %p0 %one\nOpBranch %header\n%exit = OpLabel",
    ]
    return module(kernel(body, "%p0"))


def nesting(depth: int) -> str:
    """Ifs within ifs, as bounds checks leave them."""

    def body() -> Iterator[str]:
        for tower in range(TOWERS):
            levels = range(tower * depth, (tower + 1) * depth)
            for i in levels:
                yield f"%v{i} = OpLoad %uint %main_cell\n%c{i} = OpULessThan %bool %v{i} %main_in"
                yield f"OpSelectionMerge %merge{i} None\nOpBranchConditional %c{i} %then{i} %merge{i}"
                yield f"%then{i} = OpLabel\n%w{i} = OpIAdd %uint %v{i} %one\nOpStore %main_cell %w{i}"
            yield from (f"OpBranch %merge{i}\n%merge{i} = OpLabel" for i in reversed(levels))
        yield "%out = OpLoad %uint %main_cell"

    return module(kernel(body(), "%out"))


def functions(count: int) -> str:
    """Functions that the entry point calls in turn."""
    callees = (
        f"""%f{i} = OpFunction %uint None %uint_fn\n%x{i} = OpFunctionParameter %uint\n%l{i} = OpLabel
%y{i} = OpIMul %uint %x{i} %x{i}\nOpReturnValue %y{i}\nOpFunctionEnd"""
        for i in range(count)
    )
    return module([*callees, *chain(count, lambda i: f"%v{i + 1} = OpFunctionCall %uint %f{i} %v{i}")])


def types(count: int) -> str:
    """Distinct structs, each with a private variable."""
    declarations = (
        f"""%S{i} = OpTypeStruct %uint %uint\n%ptr_S{i} = OpTypePointer Private %S{i}
%var{i} = OpVariable %ptr_S{i} Private"""
        for i in range(count)
    )
    code = chain(
        count,
        lambda i: (
            f"""%s{i} = OpCompositeConstruct %S{i} %v{i} %one\nOpStore %var{i} %s{i}
%t{i} = OpLoad %S{i} %var{i}\n%v{i + 1} = OpCompositeExtract %uint %t{i} 0"""
        ),
    )
    return module(code, strings=(f'OpName %S{i} "S{i}"' for i in range(count)), declarations=declarations)


def entry_points(count: int) -> str:
    """Entry points that share a buffer."""
    names = [f"e{i}" for i in range(count)]
    code = (line for e in names for line in kernel([f"%{e}_out = OpIAdd %uint %{e}_in %one"], f"%{e}_out", e))
    return module(code, entry_points=names)


def inlined(count: int, depth: int) -> str:
    """`count` calls that rust-gpu has inlined, in stacks of `depth`, each from a line of its own."""

    def step(i: int) -> str:
        pops = range(depth if (i + 1) % depth == 0 else 0)
        return "\n".join(
            [
                f"%at{i} = OpExtInst %void %rust 0 %file %line{i} %line{i} %zero %one",
                f"%v{i + 1} = OpIMul %uint %v{i} %main_in",
                f"%push{i} = OpExtInst %void %rust 2 %callee",
                *(f"%pop{i}_{level} = OpExtInst %void %rust 3" for level in pops),
            ]
        )

    count -= count % depth
    return module(
        chain(count, step),
        imports='%rust = OpExtInstImport "Rust.rustc_codegen_spirv.0_9_0.0"',
        strings=['%file = OpString "src/lib.rs"', '%callee = OpString "shader::callee"'],
        declarations=(f"%line{i} = OpConstant %uint {i + 2}" for i in range(count)),
    )


@dataclass(frozen=True)
class Axis:
    generate: Callable[[int], str]
    flags: tuple[str, ...] = ()


AXES = {
    "blocks": Axis(blocks),
    "phis": Axis(phis, ("--allow=large-shader",)),
    "nesting": Axis(nesting),
    "functions": Axis(functions),
    "types": Axis(types, ("--allow=large-shader",)),
    "entry-points": Axis(entry_points, ("--reflect",)),
    "frames": Axis(lambda count: inlined(count, 4), ("--source-map",)),
    "frame-depth": Axis(lambda depth: inlined(TOWERS * depth, depth), ("--source-map",)),
}
