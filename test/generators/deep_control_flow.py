"""Compute shaders that repeat one shape of control flow `depth` times, and what they compute.

Each takes n and a hash, which starts as 1, from its buffer. Level i lets an invocation go deeper if i < n,
and every step that runs folds a number of its own into the hash.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

FACTOR = 31


def _step(number: int) -> str:
    return f"""%a{number} = OpLoad %uint %cell\n%b{number} = OpIMul %uint %a{number} %factor
%c{number} = OpIAdd %uint %b{number} %n{number}\nOpStore %cell %c{number}"""


def _if(level: int, yes: str, no: str, merge: str) -> str:
    test = f"%test{level} = OpULessThan %bool %n{level} %n"
    return f"{test}\nOpSelectionMerge {merge} None\nOpBranchConditional %test{level} {yes} {no}"


def _pyramid(depth: int) -> Iterator[str]:
    for i in range(depth):
        yield from (_if(i, f"%in{i}", f"%end{i}", f"%end{i}"), f"%in{i} = OpLabel", _step(i))
    for i in reversed(range(depth)):
        yield from (f"OpBranch %end{i}\n%end{i} = OpLabel", _step(depth + i))


def _else_if(depth: int) -> Iterator[str]:
    for i in range(depth):
        yield from (_if(i, f"%else{i}", f"%then{i}", f"%end{i}"), f"%then{i} = OpLabel", _step(i))
        yield f"OpBranch %end{i}\n%else{i} = OpLabel"
    yield from (f"OpBranch %end{i}\n%end{i} = OpLabel" for i in reversed(range(depth)))
    yield _step(depth)


def _returns(depth: int) -> Iterator[str]:
    for i in range(depth):
        yield _if(i, f"%in{i}", f"%out{i}", f"%end{i}")
        yield from (f"%out{i} = OpLabel\nOpReturn\n%in{i} = OpLabel", _step(i))
    yield from (f"OpBranch %end{i}\n%end{i} = OpLabel" for i in reversed(range(depth)))


def _switches(depth: int) -> Iterator[str]:
    for i in range(depth):
        yield f"OpSelectionMerge %end{i} None\nOpSwitch %n0 %case{i}\n%case{i} = OpLabel"
        yield from (_if(i, f"%in{i}", f"%end{i}", f"%in{i}"), f"%in{i} = OpLabel", _step(i))
    for i in reversed(range(depth)):
        yield from (f"OpBranch %end{i}\n%end{i} = OpLabel", _step(depth + i))


def _loops(depth: int) -> Iterator[str]:
    """Each loop goes round once, which a driver cannot tell: it would unroll them all."""
    yield "%once = OpLoad %uint %cell"
    source = "%entry"
    for i in range(depth):
        yield f"OpBranch %head{i}\n%head{i} = OpLabel\n%round{i} = OpPhi %uint %n0 {source} %later{i} %next{i}"
        yield f"%later{i} = OpIAdd %uint %round{i} %n1\n%first{i} = OpULessThan %bool %round{i} %once"
        yield f"%test{i} = OpULessThan %bool %n{i} %n\n%go{i} = OpLogicalAnd %bool %test{i} %first{i}"
        yield f"OpLoopMerge %end{i} %next{i} None\nOpBranchConditional %go{i} %in{i} %end{i}"
        yield from (f"%in{i} = OpLabel", _step(i))
        source = f"%in{i}"
    for i in reversed(range(depth)):
        yield from (f"OpBranch %next{i}\n%next{i} = OpLabel\nOpBranch %head{i}\n%end{i} = OpLabel", _step(depth + i))


def _fallthrough(depth: int) -> Iterator[str]:
    yield "OpSelectionMerge %end None\nOpSwitch %n %end " + " ".join(f"{i} %case{i}" for i in range(depth))
    for i in range(depth):
        yield from (f"%case{i} = OpLabel", _step(i), f"OpBranch %case{i + 1}" if i + 1 < depth else "OpBranch %end")
    yield "%end = OpLabel"


def _down_and_up(depth: int, n: int) -> list[int]:
    return [*range(min(n, depth)), *(depth + i for i in reversed(range(min(n + 1, depth))))]


@dataclass(frozen=True)
class Shape:
    code: Callable[[int], Iterator[str]]
    steps: Callable[[int, int], list[int]]
    """The steps that run, given the depth and n."""

    def assembly(self, depth: int) -> str:
        numbers = (f"%n{number} = OpConstant %uint {number}" for number in range(2 * depth + 1))
        return "\n".join([_DECLARATIONS, *numbers, _START, *self.code(depth), "OpReturn\nOpFunctionEnd\n"])

    def result(self, depth: int, n: int) -> int:
        value = 1
        for number in self.steps(depth, n):
            value = (value * FACTOR + number) & 0xFFFFFFFF
        return value


SHAPES = {
    "pyramid": Shape(_pyramid, _down_and_up),
    "else_if": Shape(_else_if, lambda depth, n: [n, depth] if n < depth else [depth]),
    "returns": Shape(_returns, lambda depth, n: list(range(min(n, depth)))),
    "switches": Shape(_switches, _down_and_up),
    "loops": Shape(_loops, _down_and_up),
    "fallthrough": Shape(_fallthrough, lambda depth, n: list(range(n, depth))),
}

_DECLARATIONS = f"""OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpMemberDecorate %Buffer 1 Offset 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%Buffer = OpTypeStruct %uint %uint
%buffer = OpTypePointer StorageBuffer %Buffer
%word = OpTypePointer StorageBuffer %uint
%data = OpVariable %buffer StorageBuffer
%factor = OpConstant %uint {FACTOR}"""

_START = """%main = OpFunction %void None %fn
%entry = OpLabel
%n_at = OpAccessChain %word %data %n0
%n = OpLoad %uint %n_at
%cell = OpAccessChain %word %data %n1"""
