"""Each operation that OpSpecConstantOp allows, on edge values: as it is, lowered, folded, and as WGSL."""

import itertools
import math
import operator
import struct
from dataclasses import replace

import pytest

from differential.assembly import Assembly, wrap
from differential.types import BOOL, F32, U32, Array, Member, Numeric, Struct
from harness import (
    Buffer,
    Job,
    Scalar,
    assemble,
    disassemble,
    run_on_dawn,
    run_on_vulkan,
    spirv_val,
    transform,
    translate,
)
from harness.job import unpack
from harness.tools import find_tool, run_tool

WIDTHS = [8, 16, 32, 64]
LOWER = ["--lower-spec-constant-ops"]


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# The opcode, how it reads its operands, and what it computes.
ARITHMETIC = [
    ("IAdd", "u", operator.add),
    ("ISub", "u", operator.sub),
    ("IMul", "u", operator.mul),
    ("UDiv", "u", operator.floordiv),
    ("UMod", "u", operator.mod),
    ("SDiv", "i", quotient),
    ("SRem", "i", lambda a, b: a - b * quotient(a, b)),
    ("SMod", "i", operator.mod),
    ("ShiftLeftLogical", "u", operator.lshift),
    ("ShiftRightLogical", "u", operator.rshift),
    ("ShiftRightArithmetic", "i", operator.rshift),
    ("BitwiseOr", "u", operator.or_),
    ("BitwiseXor", "u", operator.xor),
    ("BitwiseAnd", "u", operator.and_),
]
COMPARISONS = [("IEqual", "u", operator.eq), ("INotEqual", "u", operator.ne)] + [
    (prefix + name, kind, compute)
    for prefix, kind in (("U", "u"), ("S", "i"))
    for name, compute in (
        ("LessThan", operator.lt),
        ("LessThanEqual", operator.le),
        ("GreaterThan", operator.gt),
        ("GreaterThanEqual", operator.ge),
    )
]
LOGIC = [
    ("LogicalOr", operator.or_),
    ("LogicalAnd", operator.and_),
    ("LogicalEqual", operator.eq),
    ("LogicalNotEqual", operator.ne),
]


def is_defined(opcode, width, a, b):
    if opcode.startswith("Shift"):
        return 0 <= b < width
    if opcode[1:] in ("Div", "Mod", "Rem"):
        return b != 0 and (a, b) != (-(1 << (width - 1)), -1)
    return True


def edges(width):
    """Pairs of operands. Negative ones also stand for the largest unsigned values."""
    least, most = -(1 << (width - 1)), (1 << (width - 1)) - 1
    return [
        (0, 0),
        (-7, 3),
        (7, -3),
        (-7, -3),
        (-1, width - 1),
        (most, most),
        (most, 1),
        (least, -1),
        (least, 2),
        (5, least),
    ]


class Table(Assembly):
    """A shader that writes the results of operations on constants, and the words that it must write."""

    def __init__(self, overridable):
        super().__init__()
        self.overridable = overridable
        self.overrides, self.body, self.labels, self.expected = {}, [], [], []
        words = Struct((Member(Array(U32, 0, 4), 0),), block=True)
        self.output = self.variable("StorageBuffer", words, "DescriptorSet 0", "Binding 0")

    def input(self, of, value):
        """A constant that has `value` once it is specialized, or from the start if nothing is overridable."""
        if of.is_integer and of.width == 64:  # A WGSL override has 32 bits.
            low, high = (self.op("UConvert", Numeric("u", 64), self.input(U32, value >> at)) for at in (0, 32))
            return self.op("BitwiseOr", of, low, self.op("ShiftLeftLogical", of, high, self.u32(32)))
        value = wrap(of, value) if of.is_integer else value
        default = (not value if of == BOOL else 1) if self.overridable else value
        if of == BOOL:
            name = self.declare(f"OpSpecConstant{bool(default)} {self.type(of)}")
        else:
            name = self.declare(f"OpSpecConstant {self.type(of)} {default}")
        if self.overridable:
            self.decorate(name, f"SpecId {len(self.overrides)}")
            self.overrides[len(self.overrides)] = Scalar(of.name, int(value) if of == BOOL else value)
        return name

    def op(self, opcode, of, *operands):
        return self.declare(" ".join(["OpSpecConstantOp", self.type(of), opcode, *map(str, operands)]))

    def group(self, of, *constants):
        return self.declare(" ".join(["OpSpecConstantComposite", self.type(of), *constants]))

    def run(self, opcode, of, *operands):
        name = f"%r{len(self.body)}"
        self.body.append(" ".join([name, "=", opcode, self.type(of), *map(str, operands)]))
        return name

    def expect(self, label, name, of, value):
        if of.count > 1:
            for index, each in enumerate(value):
                self.expect(
                    f"{label}[{index}]", self.run("OpCompositeExtract", of.scalar, name, index), of.scalar, each
                )
        elif of == BOOL:
            self.expect(label, self.run("OpSelect", U32, name, self.u32(1), self.u32(0)), U32, value)
        elif of == F32:
            self.expect(label, self.run("OpBitcast", U32, name), U32, unpack("u32", struct.pack("<f", value))[0])
        elif of.width != 32:
            self.expect(label, self.run("OpUConvert", U32, name), U32, value % (1 << of.width))
            if of.width == 64:
                high = self.run("OpShiftRightLogical", of, name, self.u32(32))
                self.expect(label, self.run("OpUConvert", U32, high), U32, value >> 32)
        else:
            word, at = name if of == U32 else self.run("OpBitcast", U32, name), f"%at{len(self.body)}"
            chain = [self.pointer("StorageBuffer", U32), self.output, self.u32(0), self.u32(len(self.expected))]
            self.body += [" ".join([at, "= OpAccessChain", *chain]), f"OpStore {at} {word}"]
            self.labels.append(label)
            self.expected.append(wrap(U32, int(value)))

    def binary(self, mode="LocalSize 1 1 1"):
        return assemble(self.text("GLCompute", mode, self.body), self.ENV)

    def check(self, run, shader):
        job = Job(buffers=[Buffer((0, 0), b"\xee" * 4 * len(self.expected))], overrides=self.overrides)
        actual = unpack("u32", run(shader, [job])[0][0, 0])
        assert not [row for row in zip(self.labels, self.expected, actual, strict=True) if row[1] != row[2]]


def binary_operations(table, width, pairs):
    """Yields a label, a constant, its type and its value, or None where SPIR-V leaves that undefined."""
    types = {kind: Numeric(kind, width) for kind in "ui"}
    inputs = {(kind, value): table.input(types[kind], value) for kind in "ui" for value in sum(pairs, ())}
    signs = itertools.cycle(["uuu", "iii", "uiu", "iuu", "uui", "iiu", "iui"])
    for row, (a, b) in itertools.product(ARITHMETIC + COMPARISONS, pairs):
        opcode, reads, compute = row
        left, right, result = "uuu" if opcode in ("UDiv", "UMod") else next(signs)
        x, y = wrap(types[reads], a), wrap(types[reads], b)
        of = BOOL if row in COMPARISONS else types[result]
        name = table.op(opcode, of, inputs[left, a], inputs[right, b])
        yield f"{opcode} {x} {y}", name, of, compute(x, y) if is_defined(opcode, width, x, y) else None


def integers(table, width):
    for label, name, of, value in binary_operations(table, width, edges(width)):
        if value is not None:
            table.expect(label, name, of, value)
    for kind, value in zip("uiiu", [0, -7, 1 << (width - 1), (1 << width) - 1], strict=True):
        of = Numeric(kind, width)
        name = table.input(of, value)
        table.expect(f"SNegate {value}", table.op("SNegate", of, name), of, -value)
        table.expect(f"Not {value}", table.op("Not", of, name), of, ~value)
        for other in (each for each in WIDTHS if each != width):
            to = Numeric("u", other)
            table.expect(f"UConvert {value} to {other}", table.op("UConvert", to, name), to, value % (1 << width))
            to, signed = Numeric(kind, other), wrap(Numeric("i", width), value)
            table.expect(f"SConvert {value} to {other}", table.op("SConvert", to, name), to, signed)


def bools(table):
    for a, b in itertools.product([False, True], repeat=2):
        x, y = table.input(BOOL, a), table.input(BOOL, b)
        for opcode, compute in LOGIC:
            table.expect(f"{opcode} {a} {b}", table.op(opcode, BOOL, x, y), BOOL, compute(a, b))
        table.expect(f"LogicalNot {a}", table.op("LogicalNot", BOOL, x), BOOL, not a)
        table.expect(f"Select {a}", table.op("Select", U32, x, table.u32(5), table.input(U32, 9)), U32, 5 if a else 9)


def floats(table):
    half = Numeric("f", 16)
    for value, rounded in [(0.0, 0.0), (-1.5, -1.5), (1 + 2**-13, 1.0), (65504.0, 65504.0), (2**-14, 2**-14)]:
        name = table.input(F32, value)
        table.expect(f"QuantizeToF16 {value}", table.op("QuantizeToF16", F32, name), F32, rounded)
        # At run time, a driver may skip a conversion to half precision and back.
        if value == rounded or not table.overridable:
            table.expect(f"FConvert {value}", table.op("FConvert", F32, table.op("FConvert", half, name)), F32, rounded)
    for value, rounded in [(1e-6, 0.0), (1e6, math.inf), (-1e6, -math.inf)]:
        table.expect(f"QuantizeToF16 {value}", table.op("QuantizeToF16", F32, table.input(F32, value)), F32, rounded)


def composites(table):
    vector, mask = replace(U32, count=4), replace(BOOL, count=4)
    a, b = [7, 0xFFFFFFF9, 0x80000000, 12], [3, 5, 31, 12]
    x, y = (table.group(vector, *(table.input(U32, each) for each in values)) for values in (a, b))
    for row in ARITHMETIC + COMPARISONS:
        opcode, reads, compute = row
        of, values = mask if row in COMPARISONS else vector, [wrap(Numeric(reads), each) for each in a]
        table.expect(opcode, table.op(opcode, of, x, y), of, list(map(compute, values, b)))
    chosen = table.op("Select", vector, table.op("SLessThan", mask, x, y), x, y)
    table.expect("Select", chosen, vector, [3, a[1], a[2], 12])
    table.expect("VectorShuffle", table.op("VectorShuffle", vector, x, y, 6, 0, 0, 5), vector, [31, 7, 7, 5])

    pair = Array(vector, 2)
    nested = Struct((Member(U32), Member(pair)))
    whole = table.group(nested, table.u32(1), table.group(pair, x, y))
    for start, rest in ((whole, b), (table.intern(f"OpConstantNull {table.type(nested)}"), [0] * 4)):
        changed = table.op("CompositeInsert", nested, table.input(U32, 99), start, 1, 1, 2)
        values = [*rest[:2], 99, rest[3]]
        table.expect("CompositeExtract", table.op("CompositeExtract", vector, changed, 1, 1), vector, values)
        table.expect("CompositeInsert", table.run("OpCompositeExtract", vector, changed, 1, 1), vector, values)


FAMILIES = {f"int{width}": lambda table, width=width: integers(table, width) for width in WIDTHS} | {
    "bools": bools,
    "floats": floats,
    "composites": composites,
}


def specialized_by_naga(shader, overrides, folder):
    """The SPIR-V that wgpu would create a pipeline from."""
    source, output = folder / "shader.wgsl", folder / "shader.spv"
    source.write_text(shader.wgsl)
    flags = [("--override", f"{spec_id}={scalar.value}") for spec_id, scalar in overrides.items()]
    run_tool([find_tool("naga"), source, output, *itertools.chain(*flags)])
    return output.read_bytes()


def build(family, overridable):
    table = Table(overridable)
    FAMILIES[family](table)
    return table, table.binary()


@pytest.mark.parametrize("family", FAMILIES)
def test_lowering_keeps_each_value(family):
    table, binary = build(family, overridable=True)
    table.check(run_on_vulkan, binary)
    lowered = transform(binary, LOWER)
    assert "OpSpecConstantOp" not in disassemble(lowered)
    assert spirv_val(lowered) is None
    table.check(run_on_vulkan, lowered)


@pytest.mark.parametrize("family", FAMILIES)
def test_what_depends_on_no_spec_id_is_folded(family):
    table, binary = build(family, overridable=False)
    folded = transform(binary, LOWER)
    text = disassemble(folded)
    assert "OpSpecConstant" not in text
    assert not [opcode for opcode in ("IAdd", "SDiv", "LogicalOr", "QuantizeToF16", "VectorShuffle") if opcode in text]
    table.check(run_on_vulkan, folded)


@pytest.mark.parametrize("family", FAMILIES)
def test_wgsl_keeps_each_value(family):
    table, binary = build(family, overridable=True)
    table.check(run_on_dawn, translate(binary))


@pytest.mark.parametrize("width", [8, 16, 32])
def test_workgroup_size_follows_each_operation(width, tmp_path):
    """The size is 5 if every operation gives its value. Those that are undefined must only not stop the pipeline."""
    table = Table(overridable=True)
    all_right = table.constant(BOOL, True)
    for _, name, of, value in binary_operations(table, width, edges(width)[:: 1 if width == 32 else 3]):
        expected = name if value is None else table.constant(of, value)
        is_right = table.op("LogicalEqual" if of == BOOL else "IEqual", BOOL, name, expected)
        all_right = table.op("LogicalAnd", BOOL, all_right, is_right)
    size = table.group(
        replace(U32, count=3), table.op("Select", U32, all_right, table.u32(5), table.u32(2)), *[table.u32(1)] * 2
    )
    table.decorate(size, "BuiltIn WorkgroupSize")
    counter = f"{table.pointer('StorageBuffer', U32)} {table.output} {table.u32(0)} {table.u32(0)}"
    table.body.append(f"%counter = OpAccessChain {counter}")
    table.run("OpAtomicIIncrement", U32, "%counter", table.u32(1), table.u32(0))
    table.labels, table.expected = ["invocations"], [0xEEEEEEEE + 5]
    shader = translate(table.binary())
    table.check(run_on_dawn, shader)
    table.check(run_on_vulkan, specialized_by_naga(shader, table.overrides, tmp_path))


def test_naga_creates_a_pipeline_whose_arithmetic_overflows(tmp_path):
    table, binary = build("int32", overridable=True)
    table.check(run_on_vulkan, specialized_by_naga(translate(binary), table.overrides, tmp_path))
