"""Small modules that stand for very large ones. The tests of docs/limits.md run them with memory capped."""

import os
import resource
import struct
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import assemble
from harness.tools import weave_path

MEMORY_CAP_BYTES = 1_000_000_000
CPU_CAP_SECONDS = 120
"""Ends a run that would never end. It is far above what any build needs."""

_HEADER = """
OpCapability Shader
OpCapability VariablePointers
OpMemoryModel Logical GLSL450
OpEntryPoint {stage} %main "main" {interface}
OpExecutionMode %main {mode}
OpDecorate %Result Block
OpMemberDecorate %Result 0 Offset 0
OpDecorate %result DescriptorSet 0
OpDecorate %result Binding 0
{decorations}
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%float = OpTypeFloat 32
%action = OpTypeFunction %void
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%two = OpConstant %uint 2
%huge = OpConstant %uint 100000000
%Result = OpTypeStruct %uint
%ResultPointer = OpTypePointer StorageBuffer %Result
%Word = OpTypePointer StorageBuffer %uint
%result = OpVariable %ResultPointer StorageBuffer
{declarations}
%main = OpFunction %void None %action
%entry = OpLabel
{variables}
%word = OpAccessChain %Word %result %zero
%x = OpLoad %uint %word
%condition = OpIEqual %bool %x %one
{body}
OpReturn
OpFunctionEnd
{functions}
"""


def shader(*, fragment: bool = False, interface: str = "", env: str = "spv1.3", **sections: Iterable[str]) -> bytes:
    """In `body`, `%word` points into a buffer, `%x` is what it holds, and `%condition` depends on that."""
    names = ("decorations", "declarations", "variables", "body", "functions")
    text = _HEADER.format(
        stage="Fragment" if fragment else "GLCompute",
        mode="OriginUpperLeft" if fragment else "LocalSize 1 1 1",
        interface=interface,
        **{name: "\n".join(sections.get(name, ())) for name in names},
    )
    return assemble(text, env)


def with_id_bound(bound: int) -> bytes:
    module = shader()
    return module[:12] + struct.pack("<I", bound) + module[16:]


def _variable(name: str, storage: str, type_: str, initializer: str = "") -> list[str]:
    return [
        f"%{name}Pointer = OpTypePointer {storage} {type_}",
        f"%{name} = OpVariable %{name}Pointer {storage} {initializer}",
    ]


def _binding(name: str, binding: int) -> list[str]:
    return [f"OpDecorate %{name} DescriptorSet 0", f"OpDecorate %{name} Binding {binding}"]


def structs(name: str, leaf: str, depth: int, members: int = 2) -> list[str]:
    """`%NAME{depth}` holds `members ** depth` leaves."""
    parts = [leaf, *(f"%{name}{level}" for level in range(1, depth))]
    return [f"%{name}{level} = OpTypeStruct" + f" {part}" * members for level, part in enumerate(parts, 1)]


def array_of_length(length: int) -> list[str]:
    return [f"%length = OpConstant %uint {length}", "%Array = OpTypeArray %uint %length"]


def _read_through(variable: str, storage: str, depth: int) -> list[str]:
    return [
        f"%leaf = OpAccessChain %{storage}Leaf %{variable}" + " %zero" * depth,
        "%read = OpLoad %uint %leaf",
        "OpStore %word %read",
    ]


def nested_types(depth: int, members: int = 1, storage: str = "Private") -> bytes:
    """A variable whose pointer type is `depth` + 1 levels above a scalar."""
    return shader(
        declarations=[
            *structs("S", "%uint", depth, members),
            *_variable("v", storage, f"%S{depth}"),
            f"%{storage}Leaf = OpTypePointer {storage} %uint",
        ],
        body=_read_through("v", storage, depth),
    )


def nested_selections(depth: int) -> bytes:
    body = []
    for level in range(depth):
        body += [
            f"OpSelectionMerge %merge{level} None",
            f"OpBranchConditional %condition %then{level} %merge{level}",
            f"%then{level} = OpLabel",
        ]
    for level in reversed(range(depth)):
        body += ["OpStore %word %two", f"OpBranch %merge{level}", f"%merge{level} = OpLabel"]
    return shader(body=body)


def nested_loops(depth: int) -> bytes:
    body = []
    for level in range(depth):
        body += [
            f"OpBranch %head{level}",
            f"%head{level} = OpLabel",
            f"OpLoopMerge %merge{level} %next{level} None",
            f"OpBranchConditional %condition %body{level} %merge{level}",
            f"%body{level} = OpLabel",
        ]
    for level in reversed(range(depth)):
        body += ["OpStore %word %two", f"OpBranch %next{level}", f"%next{level} = OpLabel"]
        body += [f"OpBranch %head{level}", f"%merge{level} = OpLabel"]
    return shader(body=body)


def doubling_constants(depth: int, op: str = "OpConstantComposite") -> bytes:
    leaf = "OpSpecConstant" if op.startswith("OpSpec") else "OpConstant"
    constants = [f"%c{level} = {op} %S{level} %c{level - 1} %c{level - 1}" for level in range(1, depth + 1)]
    return shader(
        decorations=["OpDecorate %c0 SpecId 0"] if op.startswith("OpSpec") else [],
        declarations=[
            *structs("S", "%uint", depth),
            f"%c0 = {leaf} %uint 7",
            *constants,
            *_variable("v", "Private", f"%S{depth}", f"%c{depth}"),
            "%PrivateLeaf = OpTypePointer Private %uint",
        ],
        body=_read_through("v", "Private", depth),
    )


def doubling_calls(depth: int, returns_pointer: bool = False) -> bytes:
    """Each function calls the one before it twice. One that returns a pointer has to be inlined."""
    result = "%Word" if returns_pointer else "%uint"
    functions = []
    for level in range(depth + 1):
        functions += [f"%f{level} = OpFunction {result} None %Signature"]
        functions += [f"%p{level} = OpFunctionParameter {result}", f"%top{level} = OpLabel"]
        if level:
            functions += [f"%a{level} = OpFunctionCall {result} %f{level - 1} %p{level}"]
            functions += [f"%b{level} = OpFunctionCall {result} %f{level - 1} %a{level}"]
        functions += [f"OpReturnValue %b{level}" if level else "OpReturnValue %p0", "OpFunctionEnd"]
    call = f"%r = OpFunctionCall {result} %f{depth}"
    return shader(
        declarations=[f"%Signature = OpTypeFunction {result} {result}"],
        body=[f"{call} %word", "OpStore %r %one"] if returns_pointer else [f"{call} %x", "OpStore %word %r"],
        functions=functions,
    )


def copied_logically(one: Sequence[str], other: Sequence[str]) -> bytes:
    """Copies between the last types of the two lists."""
    source, target = (types[-1].split()[0] for types in (one, other))
    return shader(
        env="spv1.4",
        interface="%result %a %b",
        declarations=[*one, *other, *_variable("a", "Private", source), *_variable("b", "Private", target)],
        body=[f"%from = OpLoad {source} %a", f"%to = OpCopyLogical {target} %from", "OpStore %b %to"],
    )


def held_pointers(types: Sequence[str]) -> bytes:
    """A value of the last type, which holds pointers."""
    type_ = types[-1].split()[0]
    indices = " 0" * len(types)
    return shader(
        declarations=[*types, f"%nothing = OpUndef {type_}"],
        body=[
            f"%all = OpCompositeInsert {type_} %word %nothing{indices}",
            f"%taken = OpCompositeExtract %Word %all{indices}",
            "OpStore %taken %one",
        ],
    )


def copied_whole(storage: str, types: Sequence[str], decorations: Sequence[str] = (), *, value: str = "") -> bytes:
    """Loads a variable of the last type and stores it in a private one, or stores `value` in it."""
    type_ = types[-1].split()[0]
    staged = storage in ("Input", "Output")
    if staged:
        decorations = [*decorations, "OpDecorate %v Location 0", *(["OpDecorate %v Flat"] if not value else [])]
    elif storage in ("Uniform", "StorageBuffer", "UniformConstant"):
        decorations = [*decorations, *_binding("v", 1), f"OpDecorate {type_} Block"]
    declarations = [*types, *_variable("v", storage, type_), *_variable("copy", "Private", type_)]
    return shader(
        fragment=staged,
        interface="%v" if staged else "",
        decorations=decorations,
        declarations=[*declarations, f"%whole = {value} {type_}"] if value else declarations,
        body=["OpStore %v %whole"] if value else [f"%whole = OpLoad {type_} %v", "OpStore %copy %whole"],
    )


def huge_array(storage: str, element: str = "%uint", stride: int = 4, value: str = "") -> bytes:
    types = ["%Byte = OpTypeInt 8 0", "%Long = OpTypeInt 64 0", f"%Array = OpTypeArray {element} %huge"]
    if storage not in ("Uniform", "StorageBuffer"):
        return copied_whole(storage, types, value=value)
    layout = [f"OpDecorate %Array ArrayStride {stride}", "OpMemberDecorate %Block 0 Offset 0"]
    return copied_whole(storage, [*types, "%Block = OpTypeStruct %Array"], layout, value=value)


def doubling_structs(storage: str, depth: int, leaf: str = "%uint", size: int = 4, value: str = "") -> bytes:
    types = ["%Byte = OpTypeInt 8 0", "%Long = OpTypeInt 64 0", *structs("S", leaf, depth)]
    offsets = [
        f"OpMemberDecorate %S{level + 1} {member} Offset {(member * size << level) % 2**32}"
        for level in range(depth if storage in ("Uniform", "StorageBuffer") else 0)
        for member in range(2)
    ]
    return copied_whole(storage, types, offsets, value=value)


def decoration_groups(count: int) -> bytes:
    """`count` decorations on each of `count` ids."""
    targets = " ".join(f"%c{index}" for index in range(count))
    return shader(
        decorations=[
            *["OpDecorate %group RelaxedPrecision"] * count,
            "%group = OpDecorationGroup",
            f"OpGroupDecorate %group {targets}",
        ],
        declarations=[f"%c{index} = OpConstant %uint {index}" for index in range(count)],
    )


@dataclass(frozen=True)
class Outcome:
    status: int
    message: str
    output_bytes: int
    cpu_seconds: float
    peak_bytes: int


def translate_capped(module: bytes | Path, flags: Sequence[str] = (), cap: int | None = MEMORY_CAP_BYTES) -> Outcome:
    """Runs the command with its address space capped."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP_SECONDS, CPU_CAP_SECONDS))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if cap:
            resource.setrlimit(resource.RLIMIT_AS, (cap, cap))

    with tempfile.TemporaryDirectory() as folder:
        source, output, log = (Path(folder, name) for name in ("input.spv", "output.wgsl", "log"))
        if isinstance(module, Path):
            source = module
        else:
            source.write_bytes(module)
        with log.open("wb") as errors:
            process = subprocess.Popen([weave_path(), *flags, source, "-o", output], stderr=errors, preexec_fn=limit)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        size = output.stat().st_size if output.exists() else 0
        cpu = usage.ru_utime + usage.ru_stime
        return Outcome(process.returncode, log.read_text(errors="replace"), size, cpu, usage.ru_maxrss * 1024)
