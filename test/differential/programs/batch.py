"""Several programs in one module, which spreads the cost of a pipeline, and the comparison of their results."""

from collections.abc import Sequence
from functools import cached_property

from harness import Buffer, Job, Outputs, assemble
from harness.job import unpack

from ..assembly import Assembly
from ..types import U32, Array, Member, Struct, fields
from .choices import Choices
from .cooperation import WORKGROUP_SIZE
from .program import INVOCATIONS, WORKGROUPS, Program

LARGEST_BATCH = 8
"""Two buffers a program, and Dawn offers 16."""

_TRACE_SLOT = (1, 0)
_TRACE_WORDS = 16384
"""For each invocation: a count, then pairs of a tag and a word."""

_TRACER = """\
%trace = OpFunction %u32 None {signature}
%tag = OpFunctionParameter %u32
%word = OpFunctionParameter %u32
%trace_entry = OpLabel
%ids = OpLoad %u32x3 {invocation}
%id = OpCompositeExtract %u32 %ids 0
%count_at = OpAccessChain {pointer} {log} {zero} %id {zero}
%count = OpLoad %u32 %count_at
%used = OpExtInst %u32 %glsl UMin %count {last}
%tag_index = OpIAdd %u32 %used {one}
%word_index = OpIAdd %u32 %tag_index {one}
%tag_at = OpAccessChain {pointer} {log} {zero} %id %tag_index
%word_at = OpAccessChain {pointer} {log} {zero} %id %word_index
OpStore %tag_at %tag
OpStore %word_at %word
OpStore %count_at %word_index
OpReturnValue %word
OpFunctionEnd"""


def _write_tracer(assembly: Assembly, invocation: str) -> str:
    logs = Array(Array(U32, _TRACE_WORDS, 4), INVOCATIONS, 4 * _TRACE_WORDS)
    decorations = f"DescriptorSet {_TRACE_SLOT[0]}", f"Binding {_TRACE_SLOT[1]}"
    text = _TRACER.format(
        log=assembly.variable("StorageBuffer", Struct((Member(logs, 0),), block=True), *decorations),
        signature=assembly.intern("OpTypeFunction %u32 %u32 %u32"),
        invocation=invocation,
        pointer=assembly.pointer("StorageBuffer", U32),
        zero=assembly.u32(0),
        one=assembly.u32(1),
        last=assembly.u32(_TRACE_WORDS - 4),
    )
    assembly.code.append(text)
    return "%trace"


class Batch:
    def __init__(self, seeds: Sequence[int], without: frozenset[str] = frozenset(), traced: bool = False) -> None:
        """With `traced`, the programs also log every value that they compute."""
        assembly = Assembly()
        invocation = assembly.variable("Input", U32.times(3), "BuiltIn GlobalInvocationId")
        tracer = _write_tracer(assembly, invocation) if traced else None
        self._programs = [
            Program(assembly, Choices(seed, without), position, invocation, tracer)
            for position, seed in enumerate(seeds)
        ]
        body = [line for program in self._programs for line in program.call()]
        self.text = assembly.text("GLCompute", f"LocalSize {WORKGROUP_SIZE} 1 1", body)

        buffers = [buffer for program in self._programs for buffer in program.buffers]
        if traced:
            buffers.append(Buffer(_TRACE_SLOT, bytes(4 * _TRACE_WORDS * INVOCATIONS)))
        overrides = {spec_id: value for program in self._programs for spec_id, value in program.overrides.items()}
        self.job = Job(dispatch=(WORKGROUPS, 1, 1), buffers=buffers, overrides=overrides)

    @cached_property
    def binary(self) -> bytes:
        """Valid for Vulkan."""
        return assemble(self.text, Assembly.ENV)

    @cached_property
    def input_text(self) -> str:
        """What spirv-weave gets: an "unstructured" program has no merge instructions, as in a linker's dump."""
        return "".join(line for line in self.text.splitlines(keepends=True) if not line.endswith("; optional\n"))

    @cached_property
    def input_binary(self) -> bytes:
        return self.binary if self.input_text == self.text else assemble(self.input_text, Assembly.ENV)

    def differences(self, reference: Outputs, subject: Outputs) -> list[str | None]:
        """For each program, the first place where the results differ."""
        return [_difference(program, reference, subject) for program in self._programs]

    def first_divergence(self, reference: Outputs, subject: Outputs) -> str | None:
        """For a traced batch of one: the first instruction that gave different values, and what led up to it."""
        instructions = self._programs[0].shared.traced
        logs = [unpack("u32", outputs[_TRACE_SLOT]) for outputs in (reference, subject)]
        for invocation in range(INVOCATIONS):
            start = invocation * _TRACE_WORDS + 1
            left, right = (
                [(int(log[i]), int(log[i + 1])) for i in range(start, start + _TRACE_WORDS - 2, 2)] for log in logs
            )
            at = next((i for i, entry in enumerate(left) if entry != right[i]), None)
            if at is None:
                continue
            (tag, expected), (other_tag, actual) = left[at], right[at]
            if tag != other_tag:
                following = instructions[other_tag] if other_tag < len(instructions) else "?"
                return f"invocation {invocation}: goes on to `{following}`, not `{instructions[tag]}`"
            lines = [f"invocation {invocation}: `{instructions[tag]}` gives {actual:#x}, not {expected:#x}"]
            for operand in instructions[tag].split()[4:]:
                words = [f"{word:#x}" for t, word in left[:at] if instructions[t].startswith(operand + " ")]
                if words:
                    lines.append(f"  latest words of {operand}: {' '.join(words[-8:])}")
            return "\n".join(lines)
        return None


def _difference(program: Program, reference: Outputs, subject: Outputs) -> str | None:
    slot = program.buffers[1].slot
    if reference[slot] == subject[slot]:
        return None
    left, right = bytearray(reference[slot]), bytearray(subject[slot])
    # Neither API promises the sign of a zero.
    for field in fields(program.records_type):
        span = slice(field.offset, field.offset + field.type.width // 8)
        if field.type.kind == "f" and unpack(field.type.name, left[span]) == unpack(field.type.name, right[span]):
            right[span] = left[span]
    at = next((i for i, byte in enumerate(left) if byte != right[i]), None)
    if at is None:
        return None
    record, offset = divmod(at, program.records_type.stride)
    return f"record {record} differs at byte {offset}: {right[at]:#04x}, not {left[at]:#04x}"
