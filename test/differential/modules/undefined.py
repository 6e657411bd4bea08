"""Rewrites a module so that it starts from zeros and reports what it does that SPIR-V leaves undefined.

Seeded inputs know nothing of a shader's preconditions, so they often make it index out of bounds or divide by zero.
Such a run proves nothing. Reading an uninitialised variable is milder: any value is right, and so zero is.
"""

import struct
from enum import IntFlag

from harness import Buffer, Outputs

from .binary import Binary, Decoration, Instruction, Op, Storage

REPORT = Buffer((0, 99), bytes(8))
"""Receives the Faults, and the number of invocations that started and have not ended."""


class Faults(IntFlag):
    INDEX_OUT_OF_BOUNDS = 1
    DIVISION_BY_ZERO = 2
    OVERSIZED_SHIFT = 4
    DIVERGENT_BARRIER = 8
    """Some invocations ended before a barrier, and the driver abandoned those that were waiting at it."""
    UNDEFINED_VALUE = 16
    """The outputs change with the value of an OpUndef."""


def reported_faults(outputs: Outputs) -> Faults:
    faults, unfinished = struct.unpack("<2I", outputs[REPORT.slot])
    return Faults(faults | (Faults.DIVERGENT_BARRIER if unfinished else 0))


_ZEROED = (Storage.Function, Storage.Private, Storage.Workgroup, Storage.Output)
_DIVISIONS = (Op.UDiv, Op.SDiv, Op.UMod, Op.SRem, Op.SMod)
_SHIFTS = (Op.ShiftRightLogical, Op.ShiftRightArithmetic, Op.ShiftLeftLogical)
_BEFORE_CODE = (Op.Label, Op.Variable, Op.Line, Op.NoLine, Op.Undef)
_ONES: dict[int, int] = {Op.TypeInt: 1, Op.TypeFloat: 0x3F800000}
_COMPUTE = 5
_LISTS_ALL_GLOBALS = 0x10400
_VULKAN_MEMORY_MODEL = 3
_DEVICE, _QUEUE_FAMILY = 1, 5


class _Rewriter:
    def __init__(self, binary: Binary) -> None:
        self._binary = binary
        self._bound = binary.bound
        self._types = binary.types()
        self._constants = {result: value for _, result, value, *_ in binary.all(Op.Constant)}
        self._constants |= {result: 0 for _, result in binary.all(Op.ConstantNull)}
        # Only an instruction with a result starts with a type, apart from those that declare or annotate one.
        self._type_of: dict[int, int] = {}
        for instruction in binary.instructions:
            has_result = instruction.opcode in (Op.Undef, Op.ExtInst) or instruction.opcode > Op.TypePointer
            annotates = instruction.opcode in (Op.Decorate, Op.MemberDecorate)
            if (
                has_result
                and not annotates
                and len(instruction.operands) > 1
                and instruction.operands[0] in self._types
            ):
                self._type_of.setdefault(instruction.operands[1], instruction.operands[0])

        self._interned = {(i.opcode, i.operands[1:]): result for result, i in self._types.items()}
        self._declarations: list[Instruction] = []
        self._code: list[Instruction] = []
        self._u32, self._bool = self._type(Op.TypeInt, 32, 0), self._type(Op.TypeBool)
        self._faults = self._declare(
            Op.Variable, self._type(Op.TypePointer, Storage.Private, self._u32), Storage.Private, self._number(0)
        )
        self._block = self._fresh()
        self._declarations.append(Instruction(Op.TypeStruct, (self._block, self._u32, self._u32)))
        pointer = self._type(Op.TypePointer, Storage.StorageBuffer, self._block)
        self._report = self._declare(Op.Variable, pointer, Storage.StorageBuffer)

    def _fresh(self) -> int:
        self._bound += 1
        return self._bound - 1

    def _type(self, opcode: Op, *operands: int) -> int:
        if (opcode, operands) not in self._interned:
            self._interned[opcode, operands] = result = self._fresh()
            self._declarations.append(Instruction(opcode, (result, *operands)))
        return self._interned[opcode, operands]

    def _declare(self, opcode: Op, of: int, *operands: int) -> int:
        key = opcode, (of, *operands)
        if key not in self._interned:
            self._interned[key] = self._fresh()
            self._declarations.append(Instruction(opcode, (of, self._interned[key], *operands)))
        return self._interned[key]

    def _number(self, value: int) -> int:
        return self._declare(Op.Constant, self._u32, value)

    def _emit(self, opcode: Op, of: int, *operands: int) -> int:
        result = self._fresh()
        self._code.append(Instruction(opcode, (of, result, *operands)))
        return result

    def _flag(self, fault: Faults, condition: int) -> None:
        bit = self._emit(Op.Select, self._u32, condition, self._number(fault), self._number(0))
        total = self._emit(Op.BitwiseOr, self._u32, self._emit(Op.Load, self._u32, self._faults), bit)
        self._code.append(Instruction(Op.Store, (self._faults, total)))

    def _components(self, value: int) -> list[tuple[int, int]]:
        """Each scalar of an integer or a vector of them, with its type."""
        of = self._types[self._type_of[value]]
        if of.opcode != Op.TypeVector:
            return [(value, of.operands[0])]
        _, scalar, count = of.operands
        return [(self._emit(Op.CompositeExtract, scalar, value, index), scalar) for index in range(count)]

    def _require_below(self, fault: Faults, value: int, limit: int) -> None:
        for scalar, of in self._components(value):
            word = scalar if self._types[of].operands[1] == 32 else self._emit(Op.UConvert, self._u32, scalar)
            self._flag(fault, self._emit(Op.UGreaterThanEqual, self._bool, word, limit))

    def _check_chain(self, base: int, indices: tuple[int, ...]) -> None:
        _, storage, current = self._types[self._type_of[base]].operands
        for position, index in enumerate(indices):
            of = self._types[current]
            if of.opcode == Op.TypeStruct:
                current = of.operands[1 + self._constants[index]]
                continue
            current, limit = of.operands[1], None
            if of.opcode == Op.TypeRuntimeArray:
                if position == 1:
                    limit = self._emit(Op.ArrayLength, self._u32, base, self._constants[indices[0]])
            elif of.opcode != Op.TypeArray:
                limit = self._number(of.operands[2])
            elif storage not in (Storage.StorageBuffer, Storage.Uniform) or self._constants.get(of.operands[2]) != 1:
                limit = of.operands[2]
            if limit is not None:
                self._require_below(Faults.INDEX_OUT_OF_BOUNDS, index, limit)

    def _check(self, instruction: Instruction) -> None:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode in (Op.AccessChain, Op.InBoundsAccessChain):
            self._check_chain(operands[2], operands[3:])
        elif opcode in (Op.VectorExtractDynamic, Op.VectorInsertDynamic):
            count = self._types[self._type_of[operands[2]]].operands[2]
            self._require_below(Faults.INDEX_OUT_OF_BOUNDS, operands[-1], self._number(count))
        elif opcode in _DIVISIONS:
            for divisor, of in self._components(operands[3]):
                zero = self._declare(Op.ConstantNull, of)
                self._flag(Faults.DIVISION_BY_ZERO, self._emit(Op.IEqual, self._bool, divisor, zero))
        elif opcode in _SHIFTS:
            result = self._types[operands[0]]
            width = (self._types[result.operands[1]] if result.opcode == Op.TypeVector else result).operands[1]
            self._require_below(Faults.OVERSIZED_SHIFT, operands[3], self._number(width))

    def _report_with(self, atomic: Op, member: int, value: int) -> None:
        pointer = self._type(Op.TypePointer, Storage.StorageBuffer, self._u32)
        word = self._emit(Op.AccessChain, pointer, self._report, self._number(member))
        has_vulkan_model = self._binary.all(Op.MemoryModel)[0][1] == _VULKAN_MEMORY_MODEL
        scope, relaxed = self._number(_QUEUE_FAMILY if has_vulkan_model else _DEVICE), self._number(0)
        self._emit(atomic, self._u32, word, scope, relaxed, value)

    def _is_data(self, type_id: int) -> bool:
        of = self._types[type_id]
        if of.opcode in (Op.TypeStruct, Op.TypeArray):
            return all(map(self._is_data, of.operands[1 : None if of.opcode == Op.TypeStruct else 2]))
        return Op.TypeBool <= of.opcode <= Op.TypeMatrix

    def _uninitialised_type(self, instruction: Instruction) -> int | None:
        if instruction.opcode != Op.Variable or len(instruction.operands) > 3 or instruction.operands[2] not in _ZEROED:
            return None
        pointee = self._types[instruction.operands[0]].operands[2]
        return pointee if self._is_data(pointee) else None

    def _is_undefined_data(self, instruction: Instruction) -> bool:
        return instruction.opcode == Op.Undef and self._is_data(instruction.operands[0])

    def _rewrite_functions(self, instructions: list[Instruction]) -> None:
        models = {function: model for model, function, *_ in self._binary.all(Op.EntryPoint)}
        model, starting = None, False
        for instruction in instructions:
            opcode = instruction.opcode
            if opcode == Op.Function:
                model = models.get(instruction.operands[1])
                starting = model == _COMPUTE
            elif starting and opcode not in _BEFORE_CODE:
                self._report_with(Op.AtomicIAdd, 1, self._number(1))
                starting = False
            if opcode in (Op.Kill, Op.TerminateInvocation) or (opcode == Op.Return and model is not None):
                self._report_with(Op.AtomicOr, 0, self._emit(Op.Load, self._u32, self._faults))
                if model == _COMPUTE:
                    self._report_with(Op.AtomicISub, 1, self._number(1))
            self._check(instruction)
            if self._is_undefined_data(instruction):
                self._declarations.append(Instruction(Op.ConstantNull, instruction.operands))
            elif of := self._uninitialised_type(instruction):
                self._code.append(Instruction(opcode, (*instruction.operands, self._declare(Op.ConstantNull, of))))
            else:
                self._code.append(instruction)

    def _rewrite_global(self, instruction: Instruction) -> list[Instruction]:
        if self._is_undefined_data(instruction):
            return [Instruction(Op.ConstantNull, instruction.operands)]
        if of := self._uninitialised_type(instruction):
            zero = self._fresh()
            return [Instruction(Op.ConstantNull, (of, zero)), Instruction(Op.Variable, (*instruction.operands, zero))]
        if instruction.opcode == Op.EntryPoint and self._binary.version >= _LISTS_ALL_GLOBALS:
            return [Instruction(Op.EntryPoint, (*instruction.operands, self._faults, self._report))]
        return [instruction]

    def rewrite(self) -> Binary:
        instructions = self._binary.instructions
        first_type = next(i for i, each in enumerate(instructions) if Op.TypeVoid <= each.opcode <= Op.TypePointer)
        first_function = next(i for i, each in enumerate(instructions) if each.opcode == Op.Function)
        annotations = [
            Instruction(Op.Decorate, (self._block, Decoration.Block)),
            Instruction(Op.MemberDecorate, (self._block, 0, Decoration.Offset, 0)),
            Instruction(Op.MemberDecorate, (self._block, 1, Decoration.Offset, 4)),
            Instruction(Op.Decorate, (self._report, Decoration.DescriptorSet, REPORT.slot[0])),
            Instruction(Op.Decorate, (self._report, Decoration.Binding, REPORT.slot[1])),
        ]
        head = [*instructions[:first_type], *annotations, *instructions[first_type:first_function]]
        head = [new for old in head for new in self._rewrite_global(old)]
        self._rewrite_functions(instructions[first_function:])
        return Binary(max(self._binary.version, 0x10300), self._bound, [*head, *self._declarations, *self._code])


def with_undefined_ones(binary: Binary) -> Binary:
    """Makes 1 of each OpUndef outside a function that is a 32-bit number, or a vector of them."""
    types = binary.types()
    first_function = next(i for i, each in enumerate(binary.instructions) if each.opcode == Op.Function)
    head: list[Instruction] = []
    bound = binary.bound
    for instruction in binary.instructions[:first_function]:
        head.append(instruction)
        if instruction.opcode != Op.Undef:
            continue
        of = types[instruction.operands[0]]
        scalar = types[of.operands[1]] if of.opcode == Op.TypeVector else of
        if scalar.opcode not in _ONES or scalar.operands[1] != 32:
            continue
        if of is scalar:
            head[-1] = Instruction(Op.Constant, (*instruction.operands, _ONES[scalar.opcode]))
        else:
            head[-1] = Instruction(Op.Constant, (scalar.operands[0], bound, _ONES[scalar.opcode]))
            head.append(Instruction(Op.ConstantComposite, (*instruction.operands, *[bound] * of.operands[2])))
            bound += 1
    return Binary(binary.version, bound, [*head, *binary.instructions[first_function:]])


def with_checks(binary: Binary) -> Binary:
    return _Rewriter(binary).rewrite()
