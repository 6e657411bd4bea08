"""The float operations that are not printed one for one, and those that WGSL checks when it sees constants."""

import itertools
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

from differential.types import BOOL, F32, I32, Numeric

from .integers import WIDTHS
from .kernel import Operation, Row, seen_as

F16 = Numeric("f", 16)
EDGES = [0.0, -0.0, 0.5, -0.75, 1.0, -1.0, 2.5, -2.5, 7.0, 127.5, -128.5, 255.5, 65504.0, math.inf, -math.inf, math.nan]
LARGE = [
    sign * (2.0**power - step) for power in (31, 32, 63, 64) for step in (0, 2.0 ** (power - 24)) for sign in (1, -1)
]
HALVES = [65519.0, 65520.0, 1 + 2**-11, 1 + 3 * 2**-11, 2**-14, 2**-15, -(2**-20), 3.4e38, 123456789012345.0]


def rows() -> list[Row]:
    pairs = list(itertools.product(EDGES, repeat=2)) + [(value, 3.0) for value in LARGE + HALVES]
    return [
        {"x": x, "y": y, "z": EDGES[index % 13], "e": (0, 3, -2, 9, 200)[index % 5], "a": (index * 257) - 40000}
        for index, (x, y) in enumerate(pairs)
    ]


def tame(function: Callable[..., Any]) -> Callable[..., Any]:
    """Leaves out the operands for which Vulkan or WGSL promise too little to compare."""
    return lambda *values: function(*values) if all(x == 0 or 0.1 < abs(x) < 100 for x in values) else None


def number(choose: Callable[[float, float], float]) -> Callable[[float, float], float]:
    return lambda x, y: y if math.isnan(x) else x if math.isnan(y) else choose(x, y)


def comparison(relation: Callable[[float, float], bool], for_nan: bool) -> Callable[[float, float], bool]:
    return lambda x, y: for_nan if math.isnan(x) or math.isnan(y) else relation(x, y)


def truncation(low: int, high: int) -> Callable[[float], int | None]:
    return lambda x: int(x) if math.isfinite(x) and low <= int(x) <= high else None


def refract(incident: float, normal: float, eta: float) -> float:
    k = 1 - eta * eta * (1 - (normal * incident) ** 2)
    return 0 if k < 0 else eta * incident - (eta * normal * incident + math.sqrt(k)) * normal


def smoothstep(low: float, high: float, x: float) -> float | None:
    if low >= high:
        return None
    t = min(max((x - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


def operations(of: Numeric) -> Iterator[Operation]:
    one, two, three = ([(column, of) for column in "xyz"[:count]] for count in (1, 2, 3))
    bools, ints = BOOL.times(of.count), I32.times(of.count)
    close = 4e-2 if of.width == 16 else 1e-5

    yield Operation("OpIsNan", bools, one, math.isnan)
    yield Operation("OpIsInf", bools, one, math.isinf)
    for name, relation in {
        "Equal": operator.eq,
        "NotEqual": operator.ne,
        "LessThan": operator.lt,
        "LessThanEqual": operator.le,
        "GreaterThan": operator.gt,
        "GreaterThanEqual": operator.ge,
    }.items():
        for operands in (two, one + one) if name in ("Equal", "NotEqual") else (two,):
            yield Operation(f"OpFOrd{name}", bools, operands, comparison(relation, False))
            yield Operation(f"OpFUnord{name}", bools, operands, comparison(relation, True))
    yield Operation("NMin", of, two, number(min))
    yield Operation("NMax", of, two, number(max))
    yield Operation("NClamp", of, three, lambda x, y, z: None if y > z else number(min)(number(max)(x, y), z))

    yield Operation("OpFMul", of, two, tame(operator.mul))
    yield Operation("OpFDiv", of, two, tame(lambda x, y: x / y if y else None), close)
    yield Operation("OpFMod", of, two, tame(lambda x, y: x % y if y else None))
    yield Operation("OpFRem", of, two, tame(lambda x, y: math.fmod(x, y) if y else None))
    yield Operation("Sqrt", of, one, tame(lambda x: math.sqrt(x) if x >= 0 else None), close)
    yield Operation("RoundEven", of, one, tame(round))
    yield Operation("FClamp", of, three, tame(lambda x, y, z: None if y > z else min(max(x, y), z)))
    yield Operation("SmoothStep", of, three, tame(smoothstep), close)
    yield Operation("ModfStruct", (of, of), one, tame(math.modf))
    for exponent in (ints, ints.of_kind("u")):
        yield Operation("FrexpStruct", (of, exponent), one, tame(math.frexp))
        yield Operation(
            "Ldexp", of, [*one, ("e", exponent)], lambda x, e: tame(lambda x: x * 2**e.s)(x) if e.s < 9 else None
        )

    for width in WIDTHS:
        yield Operation("OpConvertFToU", Numeric("u", width, of.count), one, truncation(0, 2**width - 1))
        for kind in "iu":
            limit = 2 ** (width - 1)
            yield Operation("OpConvertFToS", Numeric(kind, width, of.count), one, truncation(-limit, limit - 1))
        source = [("a", Numeric("i", width, of.count))]
        yield Operation("OpConvertSToF", of, source, lambda a: a.s)

    if of.scalar == F32:
        yield Operation("OpQuantizeToF16", of, one, quantized)
    if of.count == 1:
        yield Operation("Normalize", of, one, tame(lambda x: math.copysign(1, x) if x else None), close)
        yield Operation("FaceForward", of, three, tame(lambda n, i, reference: n if reference * i < 0 else -n))
        yield Operation("Reflect", of, two, tame(lambda i, n: i - 2 * n * i * n), close)
        yield Operation("Refract", of, three, tame(lambda *x: refract(*x) if max(map(abs, x)) <= 1 else None), close)


def quantized(x: float) -> float | None:
    """Either neighbour will do, so only what an f16 holds exactly, or cannot come near, has one right answer."""
    if abs(x) < 2**-14:
        return 0.0
    return seen_as(F16, x) if not 0 < abs(seen_as(F16, x) - x) < math.inf and not 65504 < abs(x) < 65536 else None
