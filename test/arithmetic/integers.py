"""Every integer operation, for one width."""

import itertools
import operator
import random
from collections.abc import Callable, Iterator
from typing import Any

from differential.types import BOOL, F32, U32, Numeric

from .kernel import Bits, Operation, Row

WIDTHS = (8, 16, 32, 64)


def edges(width: int) -> list[int]:
    top, half = 1 << (width - 1), 1 << (width // 2)
    return [0, 1, 2, 7, half - 1, half, half + 1, top - 1, top, top + 1, -half, -7, -2, -1, 0x9E3779B97F4A7C15]


def rows(width: int) -> list[Row]:
    """Every pair of edge values in `a` and `b`, and random ones of all lengths. `n` and `m` are a bit field."""
    generator = random.Random(width)

    def any_length() -> int:
        return generator.getrandbits(generator.randint(1, width)) * generator.choice((1, -1))

    pairs = list(itertools.product(edges(width), repeat=2)) + [(any_length(), any_length()) for _ in range(64)]
    # Halfway between two f32s, and next to that.
    pairs += [((base << 40) + (1 << 39) + step, 3) for base in (0x800000, 0x800001) for step in (-1, 0, 1)]
    return [
        {
            "a": a,
            "b": b,
            "c": any_length(),
            "n": (offset := index % width),
            "m": generator.choice((0, width - offset, generator.randint(0, width - offset))),
            "p": index % 2,
        }
        for index, (a, b) in enumerate(pairs)
    ]


def truncated(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def nearest_f32(value: int) -> float:
    """Rounds once, where going through Python's double would round twice."""
    dropped = max(abs(value).bit_length() - 24, 0)
    kept, rest = divmod(value, 1 << dropped)
    rounds_up = 2 * rest > 1 << dropped or (2 * rest == 1 << dropped and kept % 2 == 1)
    return float((kept + rounds_up) << dropped)


def clamp(value: int, low: int, high: int) -> int | None:
    return min(max(value, low), high) if low <= high else None


def arithmetic(result: Numeric, left: Numeric, right: Numeric) -> Iterator[Operation]:
    """The three types differ at most in signedness."""
    width = result.width
    unsigned = result.of_kind("u")
    one, two = [("a", left)], [("a", left), ("b", right)]
    same = [("a", result), ("b", result)]
    naturals = [("a", unsigned), ("b", unsigned)]

    def dividing(function: Callable[[int, int], int]) -> Callable[[Bits, Bits], int | None]:
        return lambda a, b: None if b.s == 0 or (a.s, b.s) == (-(1 << (width - 1)), -1) else function(a.s, b.s)

    def shifting(function: Callable[[Bits, int], int]) -> Callable[[Bits, Bits], int | None]:
        return lambda a, n: function(a, n.u) if n.u < width else None

    def reading(sign: str, function: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *values: function(*(getattr(value, sign) for value in values))

    yield Operation("OpSNegate", result, one, lambda a: -a.s)
    yield Operation("OpNot", result, one, lambda a: ~a.u)
    yield Operation("SAbs", result, one, lambda a: abs(a.s))
    yield Operation("SSign", result, one, lambda a: (a.s > 0) - (a.s < 0))
    yield Operation("OpBitcast", result, one, lambda a: a.u)
    for name, function in {
        "OpIAdd": operator.add,
        "OpISub": operator.sub,
        "OpIMul": operator.mul,
        "OpBitwiseAnd": operator.and_,
        "OpBitwiseOr": operator.or_,
        "OpBitwiseXor": operator.xor,
    }.items():
        yield Operation(name, result, two, reading("u", function))
    yield Operation("OpSDiv", result, two, dividing(truncated))
    yield Operation("OpSRem", result, two, dividing(lambda a, b: a - b * truncated(a, b)))
    yield Operation("OpSMod", result, two, dividing(operator.mod))
    for amount in (("n", right), ("b", U32.times(result.count))):
        yield Operation("OpShiftLeftLogical", result, [*one, amount], shifting(lambda a, n: a.u << n))
        yield Operation("OpShiftRightLogical", result, [*one, amount], shifting(lambda a, n: a.u >> n))
        yield Operation("OpShiftRightArithmetic", result, [*one, amount], shifting(lambda a, n: a.s >> n))
    yield Operation("OpSMulExtended", (result, result), same, lambda a, b: (a.s * b.s, a.s * b.s >> width))
    yield Operation("OpSelect", result, [("p", BOOL.times(result.count)), *same], lambda p, a, b: a.u if p else b.u)
    if result == unsigned:
        yield Operation("OpUDiv", result, naturals, lambda a, b: a.u // b.u if b.u else None)
        yield Operation("OpUMod", result, naturals, lambda a, b: a.u % b.u if b.u else None)
        yield Operation("OpIAddCarry", (result, result), same, lambda a, b: (a.u + b.u, a.u + b.u >> width))
        yield Operation("OpISubBorrow", (result, result), same, lambda a, b: (a.u - b.u, a.u < b.u))
        yield Operation("OpUMulExtended", (result, result), same, lambda a, b: (a.u * b.u, a.u * b.u >> width))

    bools = BOOL.times(result.count)
    yield Operation("OpIEqual", bools, two, reading("u", operator.eq))
    yield Operation("OpINotEqual", bools, two, reading("u", operator.ne))
    for sign in "us":
        letter = sign.upper()
        yield Operation(f"Op{letter}LessThan", bools, two, reading(sign, operator.lt))
        yield Operation(f"Op{letter}LessThanEqual", bools, two, reading(sign, operator.le))
        yield Operation(f"Op{letter}GreaterThan", bools, two, reading(sign, operator.gt))
        yield Operation(f"Op{letter}GreaterThanEqual", bools, two, reading(sign, operator.ge))
        yield Operation(f"{letter}Min", result, two, reading(sign, min))
        yield Operation(f"{letter}Max", result, two, reading(sign, max))
        yield Operation(f"{letter}Clamp", result, [*two, ("c", result)], reading(sign, clamp))
        yield Operation(f"OpConvert{letter}ToF", F32.times(result.count), one, reading(sign, nearest_f32))
        for other in WIDTHS:
            for kind in "ui" if sign == "s" else "u":
                if other != width:
                    yield Operation(f"Op{letter}Convert", Numeric(kind, other, result.count), one, reading(sign, int))


def bit_operations(of: Numeric) -> Iterator[Operation]:
    """Vulkan has these for 32 bits only, unless a device says otherwise."""
    width = of.width
    one = [("a", of)]
    field = [("n", of.scalar), ("m", U32)]

    def extract(a: Bits, n: Bits, m: Bits) -> int | None:
        return a.u >> n.u & ((1 << m.u) - 1) if n.u + m.u <= width else None

    def extract_signed(a: Bits, n: Bits, m: Bits) -> int | None:
        value = extract(a, n, m)
        return value - (1 << m.u) if value and value >> (m.u - 1) else value

    def insert(a: Bits, b: Bits, n: Bits, m: Bits) -> int | None:
        mask = ((1 << m.u) - 1) << n.u
        return a.u & ~mask | b.u << n.u & mask if n.u + m.u <= width else None

    yield Operation("OpBitCount", of, one, lambda a: a.u.bit_count())
    yield Operation("OpBitCount", U32.times(of.count), one, lambda a: a.u.bit_count())
    yield Operation("OpBitReverse", of, one, lambda a: int(f"{a.u:0{width}b}"[::-1], 2))
    yield Operation("OpBitFieldUExtract", of, one + field, extract)
    yield Operation("OpBitFieldSExtract", of, one + field, extract_signed)
    yield Operation("OpBitFieldInsert", of, [*one, ("b", of), *field], insert)
    yield Operation("FindILsb", of, one, lambda a: (a.u & -a.u).bit_length() - 1)
    yield Operation("FindUMsb", of, one, lambda a: a.u.bit_length() - 1)
    yield Operation("FindSMsb", of, one, lambda a: max(a.s, ~a.s).bit_length() - 1)


def packed_dot_products() -> Iterator[Operation]:
    def dot(signs: str, a: Bits, b: Bits) -> int:
        left, right = (memoryview(x.u.to_bytes(4, "little")).cast(sign) for x, sign in zip((a, b), signs, strict=True))
        return sum(map(operator.mul, left, right))

    def plain(signs: str) -> Callable[..., int]:
        return lambda a, b: dot(signs, a, b)

    def saturating(signs: str) -> Callable[..., int | None]:
        if signs == "BB":
            return lambda a, b, c: min(dot(signs, a, b) + c.u, 2**32 - 1)
        return lambda a, b, c: clamp(dot(signs, a, b) + c.s, -(2**31), 2**31 - 1)

    for name, signs in (("S", "bb"), ("U", "BB"), ("SU", "bB")):
        result = Numeric("u" if name == "U" else "i")
        two = [("a", U32), ("b", U32)]
        yield Operation(f"Op{name}Dot {{}} PackedVectorFormat4x8Bit", result, two, plain(signs))
        accumulated = [*two, ("a", result)]
        yield Operation(f"Op{name}DotAccSat {{}} PackedVectorFormat4x8Bit", result, accumulated, saturating(signs))
