"""A compute shader that applies a list of operations to each row of a table of values."""

import functools
import math
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from differential.assembly import Assembly, wrap
from differential.types import U32, Array, Member, Numeric, Struct, Type
from harness import Buffer, Job, assemble
from harness.job import SCALAR_FORMATS, pack, unpack

Row = Mapping[str, Any]
"""A value for each column."""

U64 = Numeric("u", 64)
PAIR = U32.times(2)
OUTPUT = (0, 1)


@dataclass(frozen=True)
class Bits:
    """An integer operand, as an operation may read it."""

    u: int
    s: int


@dataclass(frozen=True)
class Operation:
    instruction: str
    """An opcode or an instruction of GLSL.std.450. With `{}` in it, the operands go there and not at the end."""
    result: Numeric | tuple[Numeric, Numeric]
    operands: Sequence[tuple[str, Numeric]]
    """The column and the type of each."""
    reference: Callable[..., Any]
    """Gives a component of the result from those of the operands, or None where it is undefined."""
    tolerance: float = 0

    @property
    def members(self) -> tuple[Numeric, ...]:
        return self.result if isinstance(self.result, tuple) else (self.result,)

    def __str__(self) -> str:
        operands = " ".join(f"{of.name}x{of.count}" for _, of in self.operands)
        return f"{self.instruction} {self.members[0].name}x{self.members[0].count} {operands}"


def to_bits(of: Numeric, value: Any) -> int:
    if of.kind != "f":
        return int(value) & ((1 << of.width) - 1)
    try:
        return int.from_bytes(struct.pack("<" + SCALAR_FORMATS[of.name], float(value)), "little")
    except OverflowError:
        return to_bits(of, math.copysign(math.inf, value))


def to_float(of: Numeric, bits: int) -> float:
    return unpack(of.name, bits.to_bytes(8, "little")[: of.width // 8])[0]


def seen_as(of: Numeric, value: Any) -> Any:
    """What a reference is given."""
    if of.kind == "f":
        return to_float(of, to_bits(of, value))
    return bool(value) if of.kind == "bool" else Bits(to_bits(of, value), wrap(of.of_kind("i"), value))


class Shader(Assembly):
    """Reads and writes pairs of words, so that it does not depend on how buffers of other types are translated."""

    def __init__(self) -> None:
        super().__init__()
        self.body: list[str] = []
        block = Struct((Member(Array(PAIR, 0, 8), 0),), block=True)
        self._buffers = [self.variable("StorageBuffer", block, "DescriptorSet 0", f"Binding {at}") for at in (0, 1)]

    def emit(self, instruction: str, of: Type, *operands: object) -> str:
        name = f"%v{len(self.body)}"
        text = " ".join(map(str, operands))
        opcode, _, rest = (instruction.format(text) if "{}" in instruction else f"{instruction} {text}").partition(" ")
        if not opcode.startswith("Op"):
            opcode, rest = "OpExtInst", f"%glsl {opcode} {rest}"
        self.body.append(f"{name} = {opcode} {self.type(of)} {rest}")
        return name

    def built_in(self, name: str, of: Numeric = U32) -> str:
        return self.emit("OpLoad", of, self.variable("Input", of, f"BuiltIn {name}"))

    def _element(self, binding: int, base: str, offset: int) -> str:
        index = self.emit("OpIAdd", U32, base, self.u32(offset))
        name = f"%v{len(self.body)}"
        pointer = self.pointer("StorageBuffer", PAIR)
        self.body.append(f"{name} = OpAccessChain {pointer} {self._buffers[binding]} {self.u32(0)} {index}")
        return name

    def read(self, of: Numeric, base: str, offset: int) -> str:
        value = self.emit("OpLoad", PAIR, self._element(0, base, offset))
        if of.width < 64:
            value = self.emit("OpCompositeExtract", U32, value, 0)
        if of.kind == "bool":
            return self.emit("OpINotEqual", of, value, self.u32(0))
        if of.width < 32:
            value = self.emit("OpUConvert", of.of_kind("u"), value)
        return self.emit("OpBitcast", of, value)

    def write(self, of: Numeric, value: str, base: str, offset: int) -> None:
        """A narrow integer is extended by its own signedness, which shows any stray bits of its emulation."""
        if of.kind == "bool":
            value = self.emit("OpSelect", U32, value, self.u32(1), self.u32(0))
        elif of.width == 64:
            value = self.emit("OpBitcast", PAIR, value)
        elif of.width == 32:
            value = self.emit("OpBitcast", U32, value)
        elif of.kind == "f":
            value = self.emit("OpUConvert", U32, self.emit("OpBitcast", of.of_kind("u"), value))
        else:
            value = self.emit("OpSConvert" if of.kind == "i" else "OpUConvert", U32, value)
        if of.width < 64:
            value = self.emit("OpCompositeConstruct", PAIR, value, self.u32(0))
        self.body.append(f"OpStore {self._element(1, base, offset)} {value}")

    def components(self, of: Numeric, value: str) -> list[str]:
        if of.count == 1:
            return [value]
        return [self.emit("OpCompositeExtract", of.scalar, value, index) for index in range(of.count)]

    def exact_constant(self, of: Numeric, value: Any) -> str:
        if of.kind != "f":
            return self.constant(of, value)
        bits = to_bits(of, value)
        words = f"!{bits & 0xFFFFFFFF}" + (f" !{bits >> 32}" if of.width == 64 else "")
        return self.intern(f"OpConstant {self.type(of)} {words}")

    def binary(self, invocations: int, extensions: Sequence[str] = ()) -> bytes:
        text = self.text("GLCompute", f"LocalSize {invocations} 1 1", self.body)
        declared = "".join(f'OpExtension "{name}"\n' for name in extensions)
        return assemble(text.replace("%glsl =", declared + "%glsl =", 1), self.ENV)


def job(inputs: Sequence[int], outputs: int, workgroups: int = 1) -> Job:
    buffers = [Buffer((0, 0), pack("u64", inputs or [0])), Buffer(OUTPUT, bytes(8 * outputs))]
    return Job(dispatch=(workgroups, 1, 1), buffers=buffers)


def matches(of: Numeric, expected: Any, found: int, tolerance: float = 0) -> bool:
    """Whether `found` is what `Shader.write` stores for `expected`. The sign of a zero does not count."""
    if of.kind == "f":
        wanted, value = seen_as(of, expected), to_float(of, found)
        close = math.isclose(wanted, value, rel_tol=tolerance, abs_tol=tolerance)
        return close or (math.isnan(wanted) and math.isnan(value))
    return found == to_bits(U64 if of.width == 64 else U32, expected if of.kind == "bool" else wrap(of, expected))


class Kernel:
    """One invocation for each row. The components of a vector come from neighbouring rows.

    With `constants`, the operands at those positions are constants, and one invocation does all rows.
    """

    def __init__(self, operations: Sequence[Operation], rows: Sequence[Row], constants: Sequence[int] = ()) -> None:
        self._operations, self._rows, self._constants = operations, rows, constants
        self._shader = shader = Shader()
        self._inputs = list(dict.fromkeys(operand for operation in operations for operand in operation.operands))
        self._loaded: dict[tuple[str, str, Numeric], str] = {}
        self._input_size = sum(of.count for _, of in self._inputs)
        output_size = sum(of.count for operation in operations for of in operation.members)
        if constants:
            for index in range(len(rows)):
                self._emit_row(shader.u32(index * self._input_size), shader.u32(index * output_size), index)
        else:
            row = shader.emit("OpCompositeExtract", U32, shader.built_in("WorkgroupId", U32.times(3)), 0)
            bases = [shader.emit("OpIMul", U32, row, shader.u32(size)) for size in (self._input_size, output_size)]
            self._emit_row(bases[0], bases[1], 0)

        if any(of == Numeric("f", 64) for _, of in self._inputs):
            shader.require("Float64")
        extensions = []
        if any("Dot" in operation.instruction for operation in operations):
            shader.require("DotProduct", "DotProductInputAll", "DotProductInput4x8BitPacked")
            extensions.append("SPV_KHR_integer_dot_product")
        self.binary = shader.binary(1, extensions)
        inputs = [
            to_bits(of, self._cell(index, column, component))
            for index in range(len(rows))
            for column, of in self._inputs
            for component in range(of.count)
        ]
        self.job = job(inputs, output_size * len(rows), 1 if constants else len(rows))

    def _cell(self, row: int, column: str, component: int) -> Any:
        return self._rows[(row + component) % len(self._rows)][column]

    def _load(self, base: str, column: str, of: Numeric) -> str:
        if (base, column, of) not in self._loaded:
            offset = sum(earlier.count for _, earlier in self._inputs[: self._inputs.index((column, of))])
            parts = [self._shader.read(of.scalar, base, offset + component) for component in range(of.count)]
            whole = parts[0] if of.count == 1 else self._shader.emit("OpCompositeConstruct", of, *parts)
            self._loaded[base, column, of] = whole
        return self._loaded[base, column, of]

    def _constant(self, row: int, column: str, of: Numeric) -> str:
        parts = [self._shader.exact_constant(of.scalar, self._cell(row, column, at)) for at in range(of.count)]
        return parts[0] if of.count == 1 else self._shader.composite(of, parts)

    def _emit_row(self, inputs: str, outputs: str, row: int) -> None:
        shader = self._shader
        offset = 0
        for operation in self._operations:
            operands = [
                self._constant(row, *operand) if position in self._constants else self._load(inputs, *operand)
                for position, operand in enumerate(operation.operands)
            ]
            if isinstance(operation.result, tuple):
                both = shader.emit(operation.instruction, Struct(tuple(map(Member, operation.result))), *operands)
                values = [shader.emit("OpCompositeExtract", of, both, at) for at, of in enumerate(operation.result)]
            else:
                values = [shader.emit(operation.instruction, operation.result, *operands)]
            for of, value in zip(operation.members, values, strict=True):
                for component in shader.components(of, value):
                    shader.write(of.scalar, component, outputs, offset)
                    offset += 1

    @functools.cached_property
    def _expectations(self) -> list[tuple[Operation, Numeric, list[Any], Any]]:
        """For each output: what computes it, its type, the arguments and the right value."""
        seen = {(column, of): [seen_as(of, row[column]) for row in self._rows] for column, of in self._inputs}
        columns = [[(seen[operand], operand[1].count > 1) for operand in each.operands] for each in self._operations]
        expectations = []
        for row in range(len(self._rows)):
            for operation, operands in zip(self._operations, columns, strict=True):
                for member, of in enumerate(operation.members):
                    for component in range(of.count):
                        arguments = [cells[(row + component * varies) % len(cells)] for cells, varies in operands]
                        value = operation.reference(*arguments)
                        expectations.append(
                            (operation, of, arguments, value[member] if isinstance(value, tuple) else value)
                        )
        return expectations

    def differences(self, output: bytes) -> Iterator[str]:
        for (operation, of, arguments, expected), bits in zip(self._expectations, unpack("u64", output), strict=True):
            if expected is not None and not matches(of, expected, int(bits), operation.tolerance):
                yield f"{operation}: {arguments} gave {int(bits):#x}, not {expected}"
