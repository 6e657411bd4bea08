"""Subgroup operations give what Python computes, whatever the subgroup size, and with some invocations inactive."""

import functools
import itertools
import math
import operator
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pytest

from arithmetic.kernel import OUTPUT, Shader, job, matches, seen_as, to_bits
from differential.types import BOOL, F32, I32, U32, Numeric
from harness import naga, run_on_dawn, run_on_vulkan, spirv_val, transform, translate
from harness.job import unpack

INVOCATIONS = 32
SUBGROUP = 3
BALLOT = U32.times(4)
FEATURES = ["Vote", "Arithmetic", "Ballot", "Shuffle", "ShuffleRelative", "Clustered", "Quad"]
PASSES = [
    f"--pass={name}"
    for name in ("lower-subgroups", "expand-arithmetic", "widen-narrow-integers", "split-wide-integers")
]

Values = dict[int, Any]
"""The operand in each active invocation of one subgroup."""


@dataclass(frozen=True)
class Check:
    instruction: str
    """After the scope. `{x}` is the operand, `{k}` a number below 4 in each invocation, and `{two}` a uniform one."""
    result: Numeric
    reference: Callable[[Values, int], Any]
    """From the values and the invocation. None is undefined."""


def own_number(lane: int) -> int:
    return lane * 3 % 4


def plain(value: Any) -> Any:
    return getattr(value, "u", value)


def moves(of: Numeric) -> Iterator[Check]:
    def reading(source: Callable[[int], int]) -> Callable[[Values, int], Any]:
        return lambda values, lane: plain(values.get(source(lane)))

    yield Check("BroadcastFirst {x}", of, lambda values, _: plain(values[min(values)]))
    yield Check("AllEqual {x}", BOOL, lambda values, _: len(set(values.values())) == 1)
    yield Check("Broadcast {x} %u32_2", of, reading(lambda _: 2))
    yield Check("Broadcast {x} {two}", of, reading(lambda _: 2))
    yield Check("Shuffle {x} {k}", of, reading(own_number))
    yield Check("QuadBroadcast {x} %u32_2", of, reading(lambda lane: lane & ~3 | 2))
    yield Check("QuadBroadcast {x} {two}", of, reading(lambda lane: lane & ~3 | 2))
    yield Check("QuadSwap {x} %u32_2", of, reading(lambda lane: lane ^ 3))
    for name, step in (("Xor", operator.xor), ("Up", operator.sub), ("Down", operator.add)):
        yield Check(f"Shuffle{name} {{x}} %u32_2", of, reading(lambda lane, step=step: step(lane, 2)))
        yield Check(f"Shuffle{name} {{x}} {{k}}", of, reading(lambda lane, step=step: step(lane, own_number(lane))))


def folds(of: Numeric) -> Iterator[Check]:
    top = 1 << (of.width - 1)
    bitwise = [("And", operator.and_, -1), ("Or", operator.or_, 0), ("Xor", operator.xor, 0)]
    table: list[tuple[str, Callable[[Any, Any], Any], Any]]
    if of.kind == "bool":
        table = [(f"Logical{name}", combine, identity & 1) for name, combine, identity in bitwise]
    elif of.kind == "f":
        table = [
            ("FAdd", operator.add, 0),
            ("FMul", operator.mul, 1),
            ("FMin", min, math.inf),
            ("FMax", max, -math.inf),
        ]
    else:
        table = [(f"Bitwise{name}", combine, identity) for name, combine, identity in bitwise]
        table += [("IAdd", operator.add, 0), ("IMul", operator.mul, 1)]
        table += [("UMin", min, 2 * top - 1), ("UMax", max, 0)] if of.kind == "u" else []
        table += [("SMin", min, top - 1), ("SMax", max, -top)]
    ranges = {
        "Reduce {x}": lambda other, lane: True,
        "InclusiveScan {x}": operator.le,
        "ExclusiveScan {x}": operator.lt,
        "ClusteredReduce {x} %u32_2": lambda other, lane: other // 2 == lane // 2,
    }

    def fold(name: str, combine: Any, identity: Any, includes: Any, values: Values, lane: int) -> Any:
        taken = [x.s if name[0] == "S" else plain(x) for other, x in values.items() if includes(other, lane)]
        return functools.reduce(combine, taken, identity)

    for row, (operands, includes) in itertools.product(table, ranges.items()):
        yield Check(f"{row[0]} {operands}", of, functools.partial(fold, *row, includes))


def votes() -> Iterator[Check]:
    def voters(values: Values) -> list[int]:
        return [lane for lane, vote in values.items() if vote]

    yield Check("Elect", BOOL, lambda values, lane: lane == min(values))
    yield Check("All {x}", BOOL, lambda values, _: all(values.values()))
    yield Check("Any {x}", BOOL, lambda values, _: any(values.values()))
    yield Check("InverseBallot {ballot}", BOOL, lambda values, lane: values[lane])
    yield Check("BallotBitExtract {ballot} {k}", BOOL, lambda values, lane: own_number(lane) in voters(values))
    yield Check("BallotFindLSB {ballot}", U32, lambda values, _: min(voters(values), default=None))
    yield Check("BallotFindMSB {ballot}", U32, lambda values, _: max(voters(values), default=None))
    yield Check("BallotBitCount Reduce {ballot}", U32, lambda values, _: len(voters(values)))
    yield Check(
        "BallotBitCount InclusiveScan {ballot}", U32, lambda values, lane: sum(v <= lane for v in voters(values))
    )
    yield Check(
        "BallotBitCount ExclusiveScan {ballot}", U32, lambda values, lane: sum(v < lane for v in voters(values))
    )


def build(of: Numeric, checks: Sequence[Check]) -> bytes:
    """An invocation reads its operand and whether it takes part, and writes its id and each result."""
    shader = Shader()
    shader.require(*(f"GroupNonUniform{feature}" for feature in FEATURES))
    index, lane = shader.built_in("LocalInvocationIndex"), shader.built_in("SubgroupLocalInvocationId")
    inputs, outputs = (shader.emit("OpIMul", U32, index, shader.u32(size)) for size in (2, len(checks) + 1))
    shader.write(U32, lane, outputs, 0)
    names = {"x": shader.read(of, inputs, 0), "two": shader.read(U32, shader.u32(2 * INVOCATIONS), 0)}
    names["k"] = shader.emit("OpUMod", U32, shader.emit("OpIMul", U32, lane, shader.u32(3)), shader.u32(4))
    active = shader.read(BOOL, inputs, 1)
    shader.body += ["OpSelectionMerge %done None", f"OpBranchConditional {active} %active %done", "%active = OpLabel"]
    if of == BOOL:
        names["ballot"] = shader.emit("OpGroupNonUniformBallot", BALLOT, shader.u32(SUBGROUP), names["x"])
    for offset, check in enumerate(checks, 1):
        name, _, operands = check.instruction.format(**names).partition(" ")
        result = shader.emit(f"OpGroupNonUniform{name}", check.result, shader.u32(SUBGROUP), operands)
        shader.write(check.result, result, outputs, offset)
    shader.body += ["OpBranch %done", "%done = OpLabel"]
    return shader.binary(INVOCATIONS)


def differences(checks: Sequence[Check], operands: Sequence[Any], output: bytes) -> Iterator[str]:
    """An operand of None marks an invocation that is inactive. Subgroups are taken to be consecutive."""
    words = [int(word) for word in unpack("u64", output)]
    results = [words[at : at + len(checks) + 1] for at in range(0, len(words), len(checks) + 1)]
    for _, group in itertools.groupby(range(INVOCATIONS), lambda index: index - results[index][0]):
        members = {results[index][0]: index for index in group if operands[index] is not None}
        values = {lane: operands[index] for lane, index in members.items()}
        for lane, index in members.items():
            for check, found in zip(checks, results[index][1:], strict=True):
                expected = check.reference(values, lane)
                if expected is not None and not matches(check.result, expected, found):
                    yield f"{check.instruction} in invocation {index} gave {found:#x}, not {expected}"


@pytest.mark.parametrize(
    "of", [BOOL, F32, I32, Numeric("u", 8), Numeric("i", 16), Numeric("u", 64)], ids=lambda of: of.name
)
def test_subgroup_operations(of: Numeric) -> None:
    checks = [*moves(of), *folds(of), *(votes() if of == BOOL else ())]
    binary = build(of, checks)
    generator = random.Random(1)
    choices = {"bool": [0, 1, 1], "f": [0.5, 1.0, -2.0, 2.0]}.get(of.kind)
    choices = choices or [-1, -3, 5 << 32 | 7, 5 << 32 | 0xF0000001, generator.getrandbits(64) | 1]
    values = [generator.choice(choices) for _ in range(INVOCATIONS)]
    masks = [[True] * INVOCATIONS, [generator.random() < 0.6 for _ in range(INVOCATIONS)]]
    jobs = [
        job(
            [word for pair in zip(values, mask, strict=True) for word in (to_bits(of, pair[0]), pair[1])] + [2],
            INVOCATIONS * (len(checks) + 1),
        )
        for mask in masks
    ]

    lowered = transform(binary, PASSES)
    assert spirv_val(lowered, "vulkan1.3") is None
    for outputs in (run_on_vulkan(lowered, jobs), run_on_dawn(translate(binary), jobs)):
        for mask, output in zip(masks, outputs, strict=True):
            operands = [seen_as(of, value) if active else None for value, active in zip(values, mask, strict=True)]
            assert list(itertools.islice(differences(checks, operands, output[OUTPUT]), 10)) == []
    assert naga(translate(binary, ["--wgsl-target=wgpu"]).wgsl) is None
