"""A SPIR-V binary as a list of instructions. It is read here, and not by spirv-weave, since it is the reference."""

import struct
from dataclasses import dataclass
from enum import IntEnum

_MAGIC = 0x07230203


class Unsupported(Exception):
    """The module needs something that this harness cannot set up."""


class Op(IntEnum):
    Undef = 1
    Line = 8
    ExtInst = 12
    MemoryModel = 14
    EntryPoint = 15
    TypeVoid = 19
    TypeBool = 20
    TypeInt = 21
    TypeFloat = 22
    TypeVector = 23
    TypeMatrix = 24
    TypeImage = 25
    TypeSampler = 26
    TypeSampledImage = 27
    TypeArray = 28
    TypeRuntimeArray = 29
    TypeStruct = 30
    TypePointer = 32
    Constant = 43
    ConstantComposite = 44
    ConstantNull = 46
    SpecConstantTrue = 48
    SpecConstantFalse = 49
    SpecConstant = 50
    Function = 54
    Variable = 59
    Load = 61
    Store = 62
    AccessChain = 65
    InBoundsAccessChain = 66
    ArrayLength = 68
    Decorate = 71
    MemberDecorate = 72
    VectorExtractDynamic = 77
    VectorInsertDynamic = 78
    CompositeExtract = 81
    UConvert = 113
    UDiv = 134
    SDiv = 135
    UMod = 137
    SRem = 138
    SMod = 139
    Select = 169
    IEqual = 170
    UGreaterThanEqual = 174
    ShiftRightLogical = 194
    ShiftRightArithmetic = 195
    ShiftLeftLogical = 196
    BitwiseOr = 197
    AtomicIAdd = 234
    AtomicISub = 235
    AtomicOr = 241
    Label = 248
    Kill = 252
    Return = 253
    NoLine = 317
    TerminateInvocation = 4416


class Decoration(IntEnum):
    SpecId = 1
    Block = 2
    BufferBlock = 3
    RowMajor = 4
    ArrayStride = 6
    MatrixStride = 7
    BuiltIn = 11
    NoPerspective = 13
    Flat = 14
    Centroid = 16
    Sample = 17
    Location = 30
    Component = 31
    Index = 32
    Binding = 33
    DescriptorSet = 34
    Offset = 35


class Storage(IntEnum):
    UniformConstant = 0
    Input = 1
    Uniform = 2
    Output = 3
    Workgroup = 4
    Private = 6
    Function = 7
    PushConstant = 9
    StorageBuffer = 12


@dataclass(frozen=True)
class Instruction:
    opcode: int
    operands: tuple[int, ...]


@dataclass
class Binary:
    version: int
    bound: int
    instructions: list[Instruction]

    @staticmethod
    def parse(data: bytes) -> "Binary":
        words = struct.unpack_from(f"<{len(data) // 4}I", data)
        if len(words) < 5 or words[0] != _MAGIC:
            raise Unsupported("not a little-endian SPIR-V binary")
        instructions, at = [], 5
        while at < len(words):
            length = words[at] >> 16
            if length == 0 or at + length > len(words):
                raise Unsupported("a truncated binary")
            instructions.append(Instruction(words[at] & 0xFFFF, words[at + 1 : at + length]))
            at += length
        return Binary(words[1], words[3], instructions)

    def to_bytes(self) -> bytes:
        words = [_MAGIC, self.version, 0, self.bound, 0]
        for instruction in self.instructions:
            words += [(len(instruction.operands) + 1) << 16 | instruction.opcode, *instruction.operands]
        return struct.pack(f"<{len(words)}I", *words)

    def all(self, *opcodes: Op) -> list[tuple[int, ...]]:
        """The operands of each instruction with one of the opcodes."""
        return [instruction.operands for instruction in self.instructions if instruction.opcode in opcodes]

    def types(self) -> dict[int, Instruction]:
        return {i.operands[0]: i for i in self.instructions if Op.TypeVoid <= i.opcode <= Op.TypePointer}


def read_string(words: tuple[int, ...]) -> tuple[str, tuple[int, ...]]:
    """The literal string that `words` start with, and the words after it."""
    text = struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0]
    return text.decode(errors="replace"), words[len(text) // 4 + 1 :]
