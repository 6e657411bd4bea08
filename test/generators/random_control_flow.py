"""Random reducible control-flow graphs without merge instructions, and the values that they compute.

Each block folds its number into a hash, so the result records the path. Branches are steered by values that are the
same in a whole workgroup, but of which WGSL finds only one uniform. An invocation's own hash can only make it return
early. Barriers therefore have a defined result: the invocations that are still running exchange their hashes.
"""

import random
from dataclasses import dataclass, field

from harness import Buffer, Job
from harness.job import pack

LANES = 4
GROUPS = 6
FUEL = 12
"""How many back edges one call of a function may take."""
MASK = 0xFFFFFFFF
REGISTERS = ("hash", "steady", "loaded", "fuel")
"""`steady` comes from read-only memory and `loaded` from writable memory."""


def mix(value: int, other: int) -> int:
    return (value * 1664525 + other) & MASK


@dataclass
class Block:
    targets: list[int] = field(default_factory=list)
    """With none, the block returns. The first of several is a switch's default."""
    back: int | None = None
    """A second target, taken while there is fuel."""
    steering: str = "steady"
    bails_out: bool = False
    """Its first target is for the invocations that go on; the others return."""
    barrier: bool = False
    calls: bool = False
    recalls: int = 0
    """A dominator, whose hash it reads directly and through a pointer."""


def _forward_edges(rng: random.Random, size: int, deep: bool) -> list[Block]:
    blocks = [Block([index + 1]) for index in range(size - 1)] + [Block()]
    reach = rng.choice((2, 4, 8, size))
    for index, block in enumerate(blocks[:-1]):
        if deep and 0 < index < size // 2:
            block.targets.append(size - 1 - index)
        elif not deep and rng.random() < 0.7:
            count = rng.choice((1, 1, 1, 1, 2, 4))
            block.targets += [min(size - 1, index + rng.randint(1, reach)) for _ in range(count)]
            rng.shuffle(block.targets)
    for index in range(1, size - 1):
        is_bypassed = any(index + 1 in block.targets for block in blocks[:index])
        if not deep and is_bypassed and rng.random() < 0.5:
            blocks[index].targets = [min(size - 1, index + rng.randint(2, reach))] if rng.random() < 0.8 else []
    return blocks


def _make_function(rng: random.Random, size: int, deep: bool, barriers: float, calls: float) -> list[Block]:
    blocks = _forward_edges(rng, size, deep)
    dominators: list[set[int]] = []
    loops = rng.choice((0, 0.3, 1)) if deep else rng.choice((0, 0.2, 0.5))
    loaded = rng.choice((0, 0.2, 1))
    bails = rng.choice((0, 0.1, 0.4)) if barriers else 0.05
    for index, block in enumerate(blocks):
        sources = [dominators[source] for source in range(index) if index in blocks[source].targets]
        dominators.append({index} | (set.intersection(*sources) if sources else set()))
        block.recalls = rng.choice(sorted(dominators[index]))
        block.steering = "loaded" if rng.random() < loaded else "steady"
        block.barrier = rng.random() < barriers
        block.calls = rng.random() < calls
        headers = sorted(dominators[index] & ({size - 1 - index} if deep else dominators[index]) - {0})
        if len(block.targets) == 1 and headers and rng.random() < loops:
            block.back = rng.choice(headers)
        elif len(block.targets) == 1:
            block.bails_out = rng.random() < bails
    return blocks


class Program:
    """`deep` nests about 60 selections or loops in each other."""

    def __init__(self, seed: int, barriers: bool = False, deep: bool = False) -> None:
        rng = random.Random(seed)
        odds = (0.02 if deep else rng.choice((0.1, 0.3))) if barriers else 0
        self._deep = deep
        self._functions = {
            "outer": _make_function(rng, 120 if deep else rng.randint(4, 24), deep, odds, 0.02 if deep else 0.1),
            "inner": _make_function(rng, rng.randint(2, 7), False, odds, 0),
        }
        seeds = [rng.getrandbits(32) for _ in range(GROUPS)]
        others = [rng.getrandbits(32) for _ in range(GROUPS)]
        results = []
        for group in range(GROUPS):
            self._shared = [0] * LANES
            hashes = self._run("outer", dict(enumerate(range(LANES))), seeds[group], others[group])
            results += [hashes[lane] for lane in range(LANES)]

        self.assembly = _MODULE + "".join(self._function_text(name) for name in self._functions)
        before = pack("u32", others + [0] * (GROUPS * LANES))
        self.job = Job(dispatch=(GROUPS, 1, 1), buffers=[Buffer((0, 0), pack("u32", seeds)), Buffer((0, 1), before)])
        self.expected = pack("u32", others + results)

    def _ways(self, block: Block) -> int:
        """How many values the steering takes. A deep function mostly takes its first target, to get to the bottom."""
        return 64 if self._deep and block.back is None else max(2, len(block.targets))

    def _run(self, name: str, hashes: dict[int, int], steady: int, loaded: int) -> dict[int, int]:
        blocks, at, fuel = self._functions[name], 0, FUEL
        seen: dict[int, dict[int, int]] = {}
        returned: dict[int, int] = {}
        while hashes:
            block = blocks[at]
            steady, loaded = mix(steady, 2 * at + 1), mix(loaded, 2 * at + 1)
            seen[at] = {lane: mix(value, at) for lane, value in hashes.items()}
            hashes = {lane: mix(mix(seen[at][lane], seen[block.recalls][lane]), block.recalls % 4) for lane in hashes}
            if block.barrier:
                self._shared = [hashes.get(lane, old) for lane, old in enumerate(self._shared)]
                hashes = {lane: mix(value, self._shared[(lane + 1) % LANES]) for lane, value in hashes.items()}
            if block.calls:
                hashes = self._run("inner", hashes, steady, loaded)
            if not block.targets:
                break
            way = ((steady if block.steering == "steady" else loaded) >> 16) % self._ways(block)
            if block.back is not None:
                at, fuel = (block.back, fuel - 1) if way == 0 and fuel else (block.targets[0], fuel)
                continue
            if block.bails_out:
                returned |= {lane: value for lane, value in hashes.items() if (value >> 16) % 4 == 0}
                hashes = {lane: value for lane, value in hashes.items() if lane not in returned}
            at = block.targets[way if way < len(block.targets) else 0]
        return returned | hashes

    def _function_text(self, name: str) -> str:
        blocks = self._functions[name]
        lines = [f"%{name} = OpFunction %uint None %fn_uint"]
        lines += [f"%{name}_{register} = OpFunctionParameter %uint" for register in REGISTERS]
        for index in range(len(blocks)):
            lines += self._block_lines(name, index)
        return "\n".join([*lines, "OpFunctionEnd", ""])

    def _block_lines(self, name: str, index: int) -> list[str]:
        blocks = self._functions[name]
        block, me = blocks[index], f"%{name}{index}"
        lines = [f"{me} = OpLabel"]

        def emit(op: str, *operands: str, of: str = "%uint", to: str = "") -> str:
            result = to or f"{me}_{len(lines)}"
            lines.append(f"{result} = {op} {of} {' '.join(operands)}")
            return result

        def emit_mix(value: str, other: str, to: str = "") -> str:
            return emit("OpIAdd", emit("OpIMul", value, "%factor"), other, to=to)

        sources = [f"%{name}{at}" for at, other in enumerate(blocks) if index in [*other.targets, other.back]]
        value = {
            register: emit("OpPhi", *(f"{source}_{register} {source}" for source in sources))
            if sources
            else f"%{name}_{register}"
            for register in REGISTERS
        }
        for register in ("steady", "loaded"):
            emit_mix(value[register], f"%n{2 * index + 1}", to=f"{me}_{register}")
        seen = emit_mix(value["hash"], f"%n{index}", to=f"{me}_seen")
        slot = emit("OpBitwiseAnd", f"%n{index}", "%n3")
        emit("OpAccessChain", "%table", slot, of="%private_uint", to=f"{me}_pointer")
        earlier = f"%{name}{block.recalls}"
        result = emit_mix(emit_mix(seen, f"{earlier}_seen"), emit("OpLoad", f"{earlier}_pointer"))
        if block.barrier:
            lane = emit("OpLoad", "%lane")
            lines.append(f"OpStore {emit('OpAccessChain', '%shared', lane, of='%shared_uint')} {result}")
            neighbour = emit("OpUMod", emit("OpIAdd", lane, "%n1"), f"%n{LANES}")
            pointer = emit("OpAccessChain", "%shared", neighbour, of="%shared_uint")
            lines.append(_BARRIER)
            result = emit_mix(result, emit("OpLoad", pointer))
            lines.append(_BARRIER)
        if block.calls:
            result = emit("OpFunctionCall", "%inner", result, f"{me}_steady", f"{me}_loaded", f"%n{FUEL}")
        result = emit("OpCopyObject", result, to=f"{me}_hash")

        way = emit("OpUMod", emit("OpShiftRightLogical", f"{me}_{block.steering}", "%n16"), f"%n{self._ways(block)}")
        targets = [f"%{name}{target}" for target in block.targets]
        if block.back is not None:
            wants = emit("OpIEqual", way, "%n0", of="%bool")
            again = emit("OpLogicalAnd", wants, emit("OpINotEqual", value["fuel"], "%n0", of="%bool"), of="%bool")
            emit("OpISub", value["fuel"], emit("OpSelect", again, "%n1", "%n0"), to=f"{me}_fuel")
            return [*lines, f"OpBranchConditional {again} %{name}{block.back} {targets[0]}"]
        emit("OpCopyObject", value["fuel"], to=f"{me}_fuel")
        if block.bails_out:
            bits = emit("OpUMod", emit("OpShiftRightLogical", result, "%n16"), "%n4")
            branch = f"OpBranchConditional {emit('OpIEqual', bits, '%n0', of='%bool')} {me}_out {targets[0]}"
            return [*lines, branch, f"{me}_out = OpLabel", f"OpReturnValue {result}"]
        if len(targets) == 2:
            branch = f"OpBranchConditional {emit('OpIEqual', way, '%n1', of='%bool')} {targets[1]} {targets[0]}"
        elif len(targets) > 2:
            branch = f"OpSwitch {way} {targets[0]} " + " ".join(f"{at} {targets[at]}" for at in range(1, len(targets)))
        else:
            branch = f"OpBranch {targets[0]}" if targets else f"OpReturnValue {result}"
        return [*lines, branch]


_BARRIER = "OpControlBarrier %n2 %n2 %n264"
_NUMBERS = "\n".join(f"%n{number} = OpConstant %uint {number}" for number in range(265))
_MODULE = f"""
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %group_id %lane
OpExecutionMode %main LocalSize {LANES} 1 1
OpDecorate %group_id BuiltIn WorkgroupId
OpDecorate %lane BuiltIn LocalInvocationIndex
OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %in DescriptorSet 0
OpDecorate %in Binding 0
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 1
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%uvec3 = OpTypeVector %uint 3
{_NUMBERS}
%factor = OpConstant %uint 1664525
%words = OpTypeRuntimeArray %uint
%Buffer = OpTypeStruct %words
%row = OpTypeArray %uint %n{LANES}
%counting = OpConstantComposite %row %n0 %n1 %n2 %n3
%fn_void = OpTypeFunction %void
%fn_uint = OpTypeFunction %uint %uint %uint %uint %uint
%buffer = OpTypePointer StorageBuffer %Buffer
%buffer_uint = OpTypePointer StorageBuffer %uint
%input_uvec3 = OpTypePointer Input %uvec3
%input_uint = OpTypePointer Input %uint
%private_row = OpTypePointer Private %row
%private_uint = OpTypePointer Private %uint
%shared_row = OpTypePointer Workgroup %row
%shared_uint = OpTypePointer Workgroup %uint
%in = OpVariable %buffer StorageBuffer
%out = OpVariable %buffer StorageBuffer
%group_id = OpVariable %input_uvec3 Input
%lane = OpVariable %input_uint Input
%table = OpVariable %private_row Private %counting
%shared = OpVariable %shared_row Workgroup
%main = OpFunction %void None %fn_void
%entry = OpLabel
%groups = OpLoad %uvec3 %group_id
%group = OpCompositeExtract %uint %groups 0
%me = OpLoad %uint %lane
%mine = OpAccessChain %shared_uint %shared %me
OpStore %mine %n0
%steady_at = OpAccessChain %buffer_uint %in %n0 %group
%steady = OpLoad %uint %steady_at
%loaded_at = OpAccessChain %buffer_uint %out %n0 %group
%loaded = OpLoad %uint %loaded_at
%result = OpFunctionCall %uint %outer %me %steady %loaded %n{FUEL}
%first = OpIMul %uint %group %n{LANES}
%global = OpIAdd %uint %first %me
%index = OpIAdd %uint %global %n{GROUPS}
%result_at = OpAccessChain %buffer_uint %out %n0 %index
OpStore %result_at %result
OpReturn
OpFunctionEnd
"""
