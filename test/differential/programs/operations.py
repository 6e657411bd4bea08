"""Random statements that compute values. Each is defined for every input."""

from collections.abc import Callable

from ..types import BOOL, F32, U32, Matrix, Member, Numeric, Struct, Type, parts, without_layout
from .choices import TAME_LIMIT
from .function import Function, Value

_RELATIONS = ("Equal", "NotEqual", "LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual")


def _any_sign(f: Function, like: Numeric) -> Value:
    """Most integer instructions take either signedness."""
    return f.get(like.of_kind(f.choices.choice("ui")) if f.choices.chance(0.3) else like)


def integer_binary(f: Function) -> None:
    of = f.choices.integer()
    opcodes = "OpIAdd OpISub OpIMul OpBitwiseAnd OpBitwiseOr OpBitwiseXor OpIAdd OpISub OpIMul UMin UMax SMin SMax"
    f.emit(of, f.choices.choice(opcodes.split()), _any_sign(f, of), _any_sign(f, of))


def integer_unary(f: Function) -> None:
    of = f.choices.integer()
    opcodes = ["OpNot", "OpSNegate", "SAbs", "SSign"]
    if of.width == 32:
        opcodes += ["OpBitCount", "OpBitReverse", "FindILsb", "FindUMsb", "FindSMsb"]
    opcode = f.choices.choice(opcodes)
    f.emit(of, opcode, f.get(of) if opcode == "OpBitReverse" else _any_sign(f, of))


def integer_clamp(f: Function) -> None:
    of, sign = f.choices.integer(), f.choices.choice("US")
    low = _any_sign(f, of)
    f.emit(of, f"{sign}Clamp", _any_sign(f, of), low, f.step(of, f"{sign}Max", low, f.get(of)))


def shift(f: Function) -> None:
    of = f.choices.integer()
    by = f.choices.integer(of.count)
    if f.choices.chance(0.4):
        amount = f.literal(by, f.choices.randrange(of.width))
    else:
        amount = f.step(by, "OpBitwiseAnd", f.get(by), f.literal(by, of.width - 1))
    opcode = f.choices.choice(("OpShiftLeftLogical", "OpShiftRightLogical", "OpShiftRightArithmetic"))
    f.emit(of, opcode, _any_sign(f, of), amount)


def division(f: Function) -> None:
    opcode = f.choices.choice(("OpUDiv", "OpUMod", "OpSDiv", "OpSRem", "OpSMod"))
    of = f.choices.integer()
    signed = opcode.startswith("OpS")
    of = of if signed else of.of_kind("u")
    if f.choices.chance(0.3):
        divisor = f.literal(of, f.choices.choice((1, 2, 3, 7, 10, 64, -2, -5)))
    else:
        # 0 and -1 are the two divisors whose successor is below 2.
        divisor = f.get(of)
        successor = f.step(of, "OpIAdd", divisor, f.literal(of, 1))
        unsafe = f.step(of.of_kind("bool"), "OpULessThan", successor, f.literal(of, 2))
        divisor = f.step(of, "OpSelect", unsafe, f.literal(of, 3), divisor)
    f.emit(of, opcode, _any_sign(f, of) if signed else f.get(of), divisor)


def bit_field(f: Function) -> None:
    of, size = f.choices.integer(width=32), f.choices.integer(1, 32)
    offset = f.step(size, "OpBitwiseAnd", f.get(size), f.literal(size, 31))
    wanted = f.step(size, "OpBitwiseAnd", f.get(size), f.literal(size, 63))
    bits = f.step(size, "UMin", wanted, f.step(size, "OpISub", f.literal(size, 32), offset))
    opcode = f.choices.choice(("OpBitFieldInsert", "OpBitFieldSExtract", "OpBitFieldUExtract"))
    f.emit(of, opcode, *(f.get(of) for _ in range(2 if opcode == "OpBitFieldInsert" else 1)), offset, bits)


def extended(f: Function) -> None:
    opcode = f.choices.choice(("OpIAddCarry", "OpISubBorrow", "OpUMulExtended", "OpSMulExtended"))
    of = f.choices.integer()
    of = of if opcode == "OpSMulExtended" else of.of_kind("u")
    pair = f.step(Struct((Member(of), Member(of))), opcode, f.get(of), f.get(of))
    for index in range(2):
        f.emit(of, "OpCompositeExtract", pair, index)


def integer_conversion(f: Function) -> None:
    source, of = f.choices.integer(), f.choices.integer()
    bits = source.width * source.count
    if f.choices.chance(0.4) and bits // of.width in (1, 2, 3, 4) and bits % of.width == 0:
        if (of := of.times(bits // of.width)) != source:
            f.emit(of, "OpBitcast", f.get(source))
    elif of.width != source.width:
        opcode = "OpSConvert" if of.kind == "i" else f.choices.choice(("OpUConvert", "OpSConvert"))
        f.emit(of.times(source.count), opcode, f.get(source))


def comparison(f: Function, count: int = 0) -> Value:
    of = f.choices.numeric()
    of = of.times(count or of.count)
    relation = f.choices.choice(_RELATIONS)
    if of.kind == "f":
        opcode = f"OpF{f.choices.choice(('Ord', 'Unord'))}{relation}"
        return f.emit(of.of_kind("bool"), opcode, f.get(of), f.get(of))
    family = f.choices.choice("US") if "Than" in relation else "I"
    return f.emit(of.of_kind("bool"), f"Op{family}{relation}", _any_sign(f, of), _any_sign(f, of))


def logic(f: Function) -> None:
    of = BOOL.times(f.choices.count())
    opcode = f.choices.choice(("OpLogicalAnd", "OpLogicalOr", "OpLogicalEqual", "OpLogicalNotEqual", "OpLogicalNot"))
    value = f.emit(of, opcode, *(f.get(of) for _ in range(1 if opcode == "OpLogicalNot" else 2)))
    if of.count > 1:
        f.emit(BOOL, f.choices.choice(("OpAny", "OpAll")), value)


def selection(f: Function) -> None:
    of = f.choices.choice(f.pool).type
    count = of.count if isinstance(of, Numeric) and f.choices.chance(0.7) else 1
    f.emit(of, "OpSelect", f.get(BOOL.times(count)), f.get(of), f.get(of))


def _emit_untame(f: Function, of: Type, opcode: str, *operands: object) -> None:
    """The exact result is observed. Later instructions get a tame version of it."""
    value = f.observe(f.step(of, opcode, *operands))
    if isinstance(of, Numeric):
        whole = f.step(of, f.choices.choice(("Floor", "Ceil", "Trunc", "RoundEven")), value)
        f.emit(of, "FClamp", whole, f.literal(of, -TAME_LIMIT), f.literal(of, TAME_LIMIT))


def float_arithmetic(f: Function) -> None:
    of = f.choices.floating()
    # A product of tame numbers does not fit in an f16.
    opcode = f.choices.choice(("OpFAdd", "OpFSub", "OpFMul", "Fma")[: 4 if of.width == 32 else 2])
    _emit_untame(f, of, opcode, *(f.get(of) for _ in range(3 if opcode == "Fma" else 2)))


def float_function(f: Function) -> None:
    of = f.choices.floating()
    opcodes = "OpFNegate FAbs FSign Fract FMin FMax NMin NMax Step OpFRem OpFMod"
    opcode = f.choices.choice(opcodes.split())
    operands = [f.get(of)]
    if opcode in ("OpFRem", "OpFMod"):
        operands.append(f.literal(of, f.choices.choice((0.5, 2, 8, -1, -4))))
    elif opcode.endswith(("Min", "Max", "Step")):
        operands.append(f.get(of))
    f.emit(of, opcode, *operands)


def float_conversion(f: Function) -> None:
    of = f.choices.floating()
    integer = f.choices.integer(of.count)
    unsigned = integer.of_kind("u")
    match f.choices.randrange(5):
        case 0:
            f.emit(integer, "OpConvertFToS", f.get(of))
        case 1:
            f.emit(unsigned, "OpConvertFToU", f.step(of, "FAbs", f.get(of)))
        case 2:
            f.emit(of, "OpConvertUToF", f.step(integer, "OpBitwiseAnd", f.get(integer), f.literal(integer, 63)))
        case 3 if of.width == 16:
            f.emit(of, "OpFConvert", f.get(F32.times(of.count)))
        case _:
            # Any 24 neighbouring bits make the round trip through f32.
            mask = f.literal(integer, 0xFFFFFF << f.choices.randint(0, max(0, integer.width - 24)))
            exact = f.step(integer, "OpBitwiseAnd", f.get(integer), mask)
            sign, name = f.choices.choice("US"), f.fresh()
            f.lines.append(f"{name} = OpConvert{sign}ToF {f.assembly.type(F32.times(of.count))} {exact}")
            f.emit(unsigned if sign == "U" else integer, f"OpConvertFTo{sign}", name)


def float_parts(f: Function) -> None:
    of = F32.times(f.choices.count())
    match f.choices.randrange(3):
        case 0:
            pair = f.step(Struct((Member(of), Member(of))), "ModfStruct", f.get(of))
            f.emit(of, "OpCompositeExtract", pair, f.choices.randrange(2))
        case 1:
            integer = of.of_kind("i")
            _emit_untame(
                f, of, "Ldexp", f.get(of), f.step(integer, "OpBitwiseAnd", f.get(integer), f.literal(integer, 3))
            )
        case _:
            # Adding to a magnitude keeps a zero's sign out of the bits.
            halves = F32.times(2)
            positive = f.step(halves, "OpFAdd", f.step(halves, "FAbs", f.get(halves)), f.literal(halves, 1))
            _emit_untame(f, halves, "UnpackHalf2x16", f.emit(U32, "PackHalf2x16", positive))


def non_finite(f: Function) -> None:
    """Infinities and NaNs are only tested and compared, never computed with."""

    def operand() -> str:
        bits = [f.literal(U32, f.choices.choice((0x7F800000, 0xFF800000, 0x7FC00000, 0x3F800000))) for _ in range(2)]
        chosen, name = f.step(U32, "OpSelect", f.get(BOOL), *bits), f.fresh()
        f.lines.append(f"{name} = OpBitcast {f.assembly.type(F32)} {chosen}")
        return name

    if f.choices.chance(0.3):
        f.emit(BOOL, f.choices.choice(("OpIsNan", "OpIsInf")), operand())
    else:
        f.emit(BOOL, f"OpF{f.choices.choice(('Ord', 'Unord'))}{f.choices.choice(_RELATIONS)}", operand(), operand())


def linear_algebra(f: Function) -> None:
    matrix = f.choices.matrix()
    column, row, vec3 = matrix.column, F32.times(matrix.columns), F32.times(3)
    square = Matrix(F32.times(2), 2)
    if f.choices.chance(0.15):
        f.emit(Matrix(row, column.count), "OpTranspose", f.get(matrix))
        return
    forms: list[tuple[Type, str, list[Type]]] = [
        (F32, "OpDot", [column, column]),
        (vec3, "Cross", [vec3, vec3]),
        (F32, "Determinant", [square]),
        (column, "OpVectorTimesScalar", [column, F32]),
        (column, "OpMatrixTimesVector", [matrix, row]),
        (row, "OpVectorTimesMatrix", [column, matrix]),
        (matrix, "OpMatrixTimesScalar", [matrix, F32]),
        (matrix, "OpOuterProduct", [column, row]),
        (Matrix(column, 2), "OpMatrixTimesMatrix", [matrix, Matrix(row, 2)]),
    ]
    of, opcode, operands = f.choices.choice(forms)
    _emit_untame(f, of, opcode, *map(f.get, operands))


def vector_access(f: Function) -> None:
    of = f.choices.numeric().times(f.choices.randint(2, 4))
    other = of.times(f.choices.randint(2, 4))
    match f.choices.randrange(4):
        case 0:
            f.emit(of.scalar, "OpVectorExtractDynamic", f.get(of), f.index(of.count))
        case 1:
            f.emit(of, "OpVectorInsertDynamic", f.get(of), f.get(of.scalar), f.index(of.count))
        case 2 if of.count > 2:
            f.emit(of, "OpCompositeConstruct", f.get(of.scalar), f.get(of.times(of.count - 1)))
        case _:
            picks = [f.choices.randrange(of.count + other.count) for _ in range(f.choices.randint(2, 4))]
            f.emit(of.times(len(picks)), "OpVectorShuffle", f.get(of), f.get(other), *picks)


def composite_access(f: Function) -> None:
    candidates = [value for value in f.pool if parts(value.type)]
    whole = f.pick(candidates) if candidates else f.get(f.choices.value_type())
    path: list[int] = []
    of = whole.type
    while parts(of) and (not path or f.choices.chance(0.6)):
        path.append(f.choices.randrange(len(parts(of))))
        of = parts(of)[path[-1]]
    if not path:
        f.emit(of, "OpCopyObject", whole)
    elif without_layout(whole.type) != whole.type and f.choices.chance(0.3):
        f.emit(without_layout(whole.type), "OpCopyLogical", whole)
    elif f.choices.chance(0.5):
        f.emit(of, "OpCompositeExtract", whole, *path)
    else:
        f.emit(whole.type, "OpCompositeInsert", f.get(of), whole, *path)


def fill_undefined(f: Function) -> None:
    """Builds a composite as rust-gpu does, by inserting every part into an undefined one."""
    of = f.choices.value_type()
    if not parts(of):
        return
    name = f.assembly.intern(f"OpUndef {f.assembly.type(of)}")
    for index, part in enumerate(parts(of)):
        value, previous, name = f.get(part), name, f.fresh()
        f.lines.append(f"{name} = OpCompositeInsert {f.assembly.type(of)} {value} {previous} {index}")
    f.offer(Value(name, of))


def condition(f: Function) -> Value:
    """Mostly one that splits the invocations evenly."""
    if f.choices.chance(0.5):
        bit = f.step(U32, "OpBitwiseAnd", f.get(U32), f.literal(U32, 1 << f.choices.randrange(32)))
        return f.step(BOOL, "OpINotEqual", bit, f.literal(U32, 0))
    return comparison(f, 1) if f.choices.chance(0.6) else f.get(BOOL)


Statement = tuple[Callable[[Function], object], int, str | None]
"""What writes it, its weight, and the feature that it needs."""

OPERATIONS: list[Statement] = [
    (integer_binary, 6, None),
    (integer_unary, 3, None),
    (integer_clamp, 1, None),
    (shift, 3, None),
    (division, 2, None),
    (bit_field, 1, None),
    (extended, 1, None),
    (integer_conversion, 4, None),
    (comparison, 2, None),
    (logic, 1, None),
    (selection, 2, None),
    (float_arithmetic, 2, "floats"),
    (float_function, 2, "floats"),
    (float_conversion, 2, "floats"),
    (float_parts, 1, "floats"),
    (non_finite, 1, "floats"),
    (linear_algebra, 1, "floats"),
    (vector_access, 3, "vectors"),
    (composite_access, 5, "composites"),
    (fill_undefined, 1, "composites"),
]
