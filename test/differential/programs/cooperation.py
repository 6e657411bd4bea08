"""Random statements in which the invocations of a workgroup exchange values. All of them must get there."""

from collections.abc import Callable
from dataclasses import replace

from ..types import BOOL, U32, Array
from .function import Function, Place, Value
from .memory import address

WORKGROUP_SIZE = 8
_WORKGROUP, _SUBGROUP = 2, 3
_ACQUIRE_RELEASE_WORKGROUP_MEMORY = 0x108
_SMALLEST_SUBGROUP = 4


def exchange(f: Function, invocation: Value, before_barrier: Callable[[], None]) -> None:
    """Passes a value to another invocation, through workgroup memory."""
    of = f.choices.numeric()
    slots = Place(f.assembly.variable("Workgroup", Array(of, WORKGROUP_SIZE)), "Workgroup", of)
    own = f.step(U32, "OpUMod", invocation, f.literal(U32, WORKGROUP_SIZE))
    value = f.get(of)
    f.lines.append(f"OpStore {address(f, replace(slots, indices=(own.name,)))} {value}")
    before_barrier()
    scope, semantics = f.literal(U32, _WORKGROUP), f.literal(U32, _ACQUIRE_RELEASE_WORKGROUP_MEMORY)
    f.lines.append(f"OpControlBarrier {scope} {scope} {semantics}")
    f.emit(of, "OpLoad", address(f, replace(slots, indices=(f.index(WORKGROUP_SIZE).name,))))


def subgroup_operation(f: Function) -> None:
    """The result depends on the subgroup's size, which is the same both ways since the driver is."""
    f.assembly.require(*(f"GroupNonUniform{name}" for name in ("Arithmetic", "Ballot", "Shuffle", "Vote")))
    of, scope = f.choices.integer(), f.literal(U32, _SUBGROUP)
    match f.choices.randrange(8):
        case 0:
            f.emit(of, "OpGroupNonUniformBroadcastFirst", scope, f.get(of))
        case 1:
            lane = f.step(U32, "OpUMod", f.get(U32), f.literal(U32, _SMALLEST_SUBGROUP))
            f.emit(of, "OpGroupNonUniformShuffle", scope, f.get(of), lane)
        case 2:
            f.emit(U32.times(4), "OpGroupNonUniformBallot", scope, f.get(BOOL))
        case 3:
            f.emit(BOOL, "OpGroupNonUniform" + f.choices.choice(("All", "Any")), scope, f.get(BOOL))
        case _:
            name = f.choices.choice(("IAdd", "IMul", "UMin", "UMax", "SMin", "SMax", "BitwiseAnd", "BitwiseOr"))
            kind = f.choices.choice(("Reduce", "InclusiveScan", "ExclusiveScan"))
            of = of.of_kind("u") if name.startswith("U") else of
            f.emit(of, f"OpGroupNonUniform{name}", scope, kind, f.get(of))
