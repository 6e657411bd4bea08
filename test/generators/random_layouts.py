"""Seeded compute shaders that move data between two random layouts of one type, with the bytes that they must give."""

import random
import struct
from dataclasses import dataclass, field, replace

from harness import Buffer, Job

SCALARS = {"u8": 1, "i8": 1, "u16": 2, "i16": 2, "f16": 2, "u32": 4, "i32": 4, "f32": 4, "u64": 8, "i64": 8}
# In any position, these bytes make floats that are normal and finite, and integers of both signs.
SAFE_BYTES = [*range(0x21, 0x60), *range(0xA1, 0xE0)]
SOURCE, TARGET, INDICES, LOG = (0, 0), (0, 1), (0, 2), (0, 3)


@dataclass
class Type:
    """A scalar, vector, matrix, array or struct. `offsets` has one entry for each of `parts`."""

    kind: str
    parts: list["Type"] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    size: int = 0
    align: int = 1
    stride: int = 0
    row_major: bool = False
    runtime: bool = False

    def scalars(self, at: int) -> list[tuple[int, int]]:
        """The offset and size of each scalar."""
        if not self.parts:
            return [(at, self.size)]
        return [
            leaf for part, offset in zip(self.parts, self.offsets, strict=True) for leaf in part.scalars(at + offset)
        ]


def round_up(value: int, align: int) -> int:
    return -(-value // align) * align


def random_type(rng: random.Random, scalars: list[str], depth: int) -> Type:
    kind = rng.choice(["scalar", "scalar", "vector", "vector", "matrix"] + ["array", "struct"] * depth)
    if kind == "scalar":
        return Type(rng.choice(scalars))
    if kind == "vector":
        return Type(kind, [Type(rng.choice(scalars))] * rng.randint(2, 4))
    if kind == "matrix":
        column = Type("vector", [Type(rng.choice([s for s in scalars if s[0] == "f"]))] * rng.randint(2, 4))
        return Type(kind, [column] * rng.randint(2, 4))
    if kind == "array":
        count = rng.choice([1, 2, 3, 5, 35] if depth == 1 else [1, 2, 3])
        return Type(kind, [random_type(rng, scalars, depth - 1)] * count)
    return Type(kind, [random_type(rng, scalars, depth - 1) for _ in range(rng.randint(1, 4))])


def lay_out(rng: random.Random, shape: Type, rules: str, gaps: bool) -> Type:
    """`shape` under the scalar, std430 or std140 rules. With `gaps`, it is loose and out of order."""

    def loosen(value: int, align: int) -> int:
        return round_up(value, align) + (align * rng.choice([0, 0, 1, 2]) if gaps else 0)

    def repeat(kind: str, part: Type, count: int) -> Type:
        align = max(part.align, 16) if rules == "std140" else part.align
        stride = loosen(part.size, align)
        return Type(kind, [part] * count, [stride * i for i in range(count)], stride * count, align, stride)

    if not shape.parts:
        return Type(shape.kind, size=SCALARS[shape.kind], align=SCALARS[shape.kind])
    count = len(shape.parts)
    if shape.kind == "vector":
        part = lay_out(rng, shape.parts[0], rules, gaps)
        align = part.size if rules == "scalar" else part.size * (2 if count == 2 else 4)
        return Type("vector", [part] * count, [part.size * i for i in range(count)], part.size * count, align)
    if shape.kind == "matrix" and rng.random() < 0.4:
        column = shape.parts[0]
        row = lay_out(rng, Type("vector", column.parts[:1] * count), rules, gaps)
        rows = repeat("matrix", row, len(column.parts))
        strided = Type("vector", row.parts[:1] * len(column.parts), rows.offsets)
        return replace(rows, parts=[strided] * count, offsets=row.offsets, row_major=True)
    if shape.kind != "struct":
        return replace(repeat(shape.kind, lay_out(rng, shape.parts[0], rules, gaps), count), runtime=shape.runtime)
    parts = [lay_out(rng, part, rules, gaps) for part in shape.parts]
    order = [i for i in range(count) if not parts[i].runtime]
    if gaps and rng.random() < 0.3:
        rng.shuffle(order)
    offsets, end = [0] * count, 0
    for i in order + [i for i in range(count) if parts[i].runtime]:
        offsets[i] = loosen(end, parts[i].align)
        end = offsets[i] + parts[i].size
    align = max([part.align for part in parts] + [16 if rules == "std140" else 1])
    return Type("struct", parts, offsets, round_up(end, align), align)


class Assembler:
    def __init__(self) -> None:
        self.decorations: list[str] = []
        self.globals: list[str] = []
        self.body: list[str] = []
        self.known: dict[str, str] = {}

    def declare(self, text: str, *decorations: str) -> str:
        """`decorations` have {} for the new id."""
        key = text + "".join(decorations)
        if key not in self.known:
            self.known[key] = name = f"%g{len(self.known)}"
            self.globals.append(f"{name} = {text}")
            self.decorations += [line.format(name) for line in decorations]
        return self.known[key]

    def emit(self, text: str) -> str:
        self.body.append(f"%v{len(self.body)} = {text}")
        return f"%v{len(self.body) - 1}"

    def u32(self, value: int) -> str:
        return self.declare(f"OpConstant {self.type(Type('u32'))} {value}")

    def type(self, of: Type, *decorations: str) -> str:
        if not of.parts:
            width = of.kind[1:]
            return self.declare(
                f"OpTypeFloat {width}" if of.kind[0] == "f" else f"OpTypeInt {width} {int(of.kind[0] == 'i')}"
            )
        if of.kind == "struct":
            lines = list(decorations)
            for index, (part, offset) in enumerate(zip(of.parts, of.offsets, strict=True)):
                notes = [f"Offset {offset}"]
                while part.kind == "array":
                    part = part.parts[0]
                if part.kind == "matrix":
                    notes += [f"MatrixStride {part.stride}", "RowMajor" if part.row_major else "ColMajor"]
                lines += [f"OpMemberDecorate {{}} {index} {note}" for note in notes]
            return self.declare("OpTypeStruct " + " ".join(self.type(part) for part in of.parts), *lines)
        part = self.type(of.parts[0])
        if of.kind != "array":
            return self.declare(f"OpType{of.kind.title()} {part} {len(of.parts)}")
        text = f"OpTypeRuntimeArray {part}" if of.runtime else f"OpTypeArray {part} {self.u32(len(of.parts))}"
        return self.declare(text, f"OpDecorate {{}} ArrayStride {of.stride}")

    def variable(self, of: Type, storage: str, slot: tuple[int, int]) -> "Variable":
        pointer = self.declare(f"OpTypePointer {storage} {self.type(of, 'OpDecorate {} Block')}")
        place = [f"OpDecorate {{}} DescriptorSet {slot[0]}", f"OpDecorate {{}} Binding {slot[1]}"]
        notes = [] if storage == "PushConstant" else place
        if slot == TARGET:
            notes.append("OpDecorate {} Aliased")
        return Variable(self.declare(f"OpVariable {pointer} {storage}", *notes), of, storage)


@dataclass
class Variable:
    name: str
    type: Type
    storage: str


class Program:
    """`assembly` run as `job` must leave `expected` in the buffers that it writes."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.asm = Assembler()
        self.dynamic = rng.choice([0.0, 0.5])
        scalars = rng.choice([["u32", "i32", "f32"], ["u32", "f32", "f16", "u64"], list(SCALARS)])
        shape = Type("struct", [random_type(rng, scalars, 2) for _ in range(rng.randint(1, 5))])
        storage = rng.choice(["Uniform", "Uniform", "StorageBuffer"])
        source = self.lay_out(shape)
        if source.size <= 128 and rng.random() < 0.5:
            storage = "PushConstant"
        tail = Type("array", [shape.parts[0]] * rng.randint(1, 3), runtime=True)
        target = self.lay_out(Type("struct", shape.parts + [tail] * rng.randint(0, 1)))

        self.source_bytes = bytes(rng.choices(SAFE_BYTES, k=round_up(source.size, 16)))
        initial = bytes(rng.choices(SAFE_BYTES, k=round_up(target.size, 16)))
        self.target_bytes = bytearray(initial)
        self.log: list[int] = []
        words = Type("struct", [Type("array", [Type("u32")], stride=4, runtime=True)], [0])
        self.source = self.asm.variable(source, storage, SOURCE)
        self.target = self.asm.variable(target, "StorageBuffer", TARGET)
        self.indices = self.asm.variable(words, "StorageBuffer", INDICES)
        self.logged = self.asm.variable(words, "StorageBuffer", LOG)
        variables = [self.source, self.target, self.indices, self.logged]

        actions = [self.copy] * 4 + [self.move, self.observe] + [self.update] * rng.randint(0, 2)
        for _ in range(10):
            rng.choice(actions)()
        if target.parts[-1].runtime:
            length = self.asm.emit(f"OpArrayLength {self.u32} {self.target.name} {len(shape.parts)}")
            self.record(length, (len(initial) - target.offsets[-1]) // target.parts[-1].stride)
        if rng.random() < 0.15:
            variables.append(self.asm.variable(words, "StorageBuffer", TARGET))
            self.peek(variables[-1])

        buffers = [
            Buffer(TARGET, initial),
            Buffer(INDICES, struct.pack("<35I", *range(35))),
            Buffer(LOG, bytes(4 * len(self.log) + 4)),
        ]
        if storage != "PushConstant":
            buffers.append(Buffer(SOURCE, self.source_bytes, "uniform" if storage == "Uniform" else "storage"))
        self.job = Job(buffers=buffers, push_constants=self.source_bytes if storage == "PushConstant" else b"")
        self.expected = {TARGET: bytes(self.target_bytes), LOG: struct.pack(f"<{len(self.log)}I4x", *self.log)}
        self.assembly = self.finish(variables)

    @property
    def u32(self) -> str:
        return self.asm.type(Type("u32"))

    def lay_out(self, shape: Type) -> Type:
        return lay_out(
            self.rng, shape, self.rng.choice(["scalar", "scalar", "std430", "std140"]), self.rng.random() < 0.5
        )

    def word(self, variable: Variable, index: int) -> str:
        pointer = self.asm.declare(f"OpTypePointer StorageBuffer {self.u32}")
        return self.asm.emit(f"OpAccessChain {pointer} {variable.name} {self.asm.u32(0)} {self.asm.u32(index)}")

    def record(self, value: str, expected: int) -> None:
        self.asm.body.append(f"OpStore {self.word(self.logged, len(self.log))} {value}")
        self.log.append(expected % 2**32)

    def path(self, deepen: float) -> list[int]:
        """Into the members that both buffers have."""
        at, path = self.source.type, []
        while at.parts and (not path or self.rng.random() < deepen):
            path.append(self.rng.randrange(len(at.parts)))
            at = at.parts[path[-1]]
        return path

    def point(self, variable: Variable, path: list[int]) -> tuple[str, Type, int]:
        """A pointer, its type and its offset. It takes another element of each array, at random."""
        at, offset, pointer, pending = variable.type, 0, variable.name, []
        if path[0] == 0 and at.parts[-1].runtime and self.rng.random() < 0.7:
            path = [len(at.parts) - 1, 0, *path[1:]]
        for depth, wanted in enumerate(path):
            index = wanted if at.kind == "struct" else self.rng.randrange(len(at.parts))
            if at.kind != "struct" and self.rng.random() < self.dynamic:
                pending.append(self.asm.emit(f"OpLoad {self.u32} {self.word(self.indices, index)}"))
            else:
                pending.append(self.asm.u32(index))
            at, offset = at.parts[index], offset + at.offsets[index]
            if depth == len(path) - 1 or self.rng.random() < 0.3:
                result = self.asm.declare(f"OpTypePointer {variable.storage} {self.asm.type(at)}")
                pointer, pending = self.asm.emit(f"OpAccessChain {result} {pointer} {' '.join(pending)}"), []
        return pointer, at, offset

    def transfer(self, variable: Variable, data: bytes) -> None:
        path = self.path(0.5)
        source, source_type, source_at = self.point(variable, path)
        target, target_type, target_at = self.point(self.target, path)
        value = self.asm.emit(f"OpLoad {self.asm.type(source_type)} {source}")
        if self.asm.type(source_type) != self.asm.type(target_type):
            value = self.asm.emit(f"OpCopyLogical {self.asm.type(target_type)} {value}")
        self.asm.body.append(f"OpStore {target} {value}")
        for (read, size), (write, _) in zip(
            source_type.scalars(source_at), target_type.scalars(target_at), strict=True
        ):
            self.target_bytes[write : write + size] = data[read : read + size]

    def copy(self) -> None:
        self.transfer(self.source, self.source_bytes)

    def move(self) -> None:
        self.transfer(self.target, bytes(self.target_bytes))

    def observe(self) -> None:
        """Logs a narrow or wide integer, so that a fault cannot cancel out between a load and a store."""
        pointer, scalar, at = self.point(self.source, self.path(1))
        if scalar.kind[0] == "f" or scalar.size == 4:
            return
        signed = self.rng.random() < 0.5
        value = self.asm.emit(f"OpLoad {self.asm.type(scalar)} {pointer}")
        value = self.asm.emit(f"Op{'S' if signed else 'U'}Convert {self.u32} {value}")
        self.record(value, int.from_bytes(self.source_bytes[at : at + scalar.size], "little", signed=signed))

    def update(self) -> None:
        """An atomic instruction on a 32-bit scalar."""
        pointer, scalar, at = self.point(self.target, self.path(1))
        if scalar.size != 4:
            return
        old, new = bytes(self.target_bytes[at : at + 4]), bytes(self.rng.choices(SAFE_BYTES, k=4))
        op = "Exchange" if scalar.kind == "f32" else self.rng.choice(["Exchange", "SMin", "SMax", "UMin", "UMax"])
        result = self.asm.type(scalar)
        operand = self.asm.u32(int.from_bytes(new, "little"))
        if scalar.kind != "u32":
            operand = self.asm.emit(f"OpBitcast {result} {operand}")
        value = self.asm.emit(f"OpAtomic{op} {result} {pointer} {self.asm.u32(1)} {self.asm.u32(0)} {operand}")
        if scalar.kind != "u32":
            value = self.asm.emit(f"OpBitcast {self.u32} {value}")
        self.record(value, int.from_bytes(old, "little"))
        ordered = sorted([old, new], key=lambda data: int.from_bytes(data, "little", signed=op[0] == "S"))
        self.target_bytes[at : at + 4] = new if op == "Exchange" else ordered[op.endswith("Max")]

    def peek(self, alias: Variable) -> None:
        """Reads the target through a second variable."""
        for index in self.rng.choices(range(len(self.target_bytes) // 4), k=4):
            value = self.asm.emit(f"OpLoad {self.u32} {self.word(alias, index)}")
            self.record(value, struct.unpack_from("<I", self.target_bytes, 4 * index)[0])

    def finish(self, variables: list[Variable]) -> str:
        capabilities = (
            "Shader Int8 Int16 Int64 Float16 UniformAndStorageBuffer8BitAccess StoragePushConstant8 "
            "UniformAndStorageBuffer16BitAccess StoragePushConstant16"
        )
        void = self.asm.declare("OpTypeVoid")
        function = self.asm.declare(f"OpTypeFunction {void}")
        lines = [
            *(f"OpCapability {name}" for name in capabilities.split()),
            'OpExtension "SPV_KHR_8bit_storage"',
            "OpMemoryModel Logical GLSL450",
            'OpEntryPoint GLCompute %main "main" ' + " ".join(variable.name for variable in variables),
            "OpExecutionMode %main LocalSize 1 1 1",
            *self.asm.decorations,
            *self.asm.globals,
            f"%main = OpFunction {void} None {function}",
            "%entry = OpLabel",
            *self.asm.body,
            "OpReturn",
            "OpFunctionEnd",
        ]
        return "\n".join(lines) + "\n"
