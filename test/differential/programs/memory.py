"""Random statements that touch memory or call a function. An invocation writes only what is its own."""

from dataclasses import replace

from ..types import U32, Array, Numeric, Struct, parts, scalar_paths
from .function import Function, Place, Value
from .operations import Statement

WORKGROUP_SIZE = 8
_LARGEST_ACCESS = 16
"""In scalars. Larger ones only make the driver slow."""


def _inner(f: Function, place: Place, index: int) -> Place:
    choices = parts(place.type)
    if isinstance(place.type, Struct) or f.choices.chance(0.5):
        selector = f.literal(U32, index)
    else:
        selector = f.index(len(choices))
    return replace(place, type=choices[index], indices=(*place.indices, selector.name))


def _descend(f: Function, place: Place) -> Place:
    while parts(place.type):
        small = len(list(scalar_paths(place.type))) <= _LARGEST_ACCESS
        whole_block = isinstance(place.type, Struct) and place.type.block
        if small and not whole_block and f.choices.chance(0.7 if isinstance(place.type, Numeric) else 0.3):
            break
        place = _inner(f, place, f.choices.randrange(len(parts(place.type))))
    return place


def address(f: Function, place: Place) -> str:
    if not place.indices:
        return place.variable
    name, pointer = f.fresh(), f.assembly.pointer(place.storage, place.type)
    opcode = f.choices.choice(("OpAccessChain", "OpInBoundsAccessChain"))
    f.lines.append(" ".join([name, "=", opcode, pointer, place.variable, *place.indices]))
    return name


def load(f: Function) -> None:
    place = _descend(f, f.choices.choice(f.places))
    pointer = address(f, place)
    f.emit(place.type, "OpLoad", pointer)
    # A load that is moved past this store, to where it is used, reads the wrong value.
    if place.writable and f.choices.chance(0.2):
        f.lines.append(f"OpStore {pointer} {f.get(place.type)}")


def store(f: Function) -> None:
    place = _descend(f, f.choices.choice([place for place in f.places if place.writable]))
    value = f.get(place.type)
    f.lines.append(f"OpStore {address(f, place)} {value}")


def atomic(f: Function) -> None:
    place = next(place for place in f.places if place.writable and place.storage == "StorageBuffer")
    path, of = f.choices.choice([(p, t) for p, t in scalar_paths(place.type) if t.is_integer and t.width == 32])
    for index in path:
        place = _inner(f, place, index)
    name = f.choices.choice("Load IIncrement IDecrement IAdd ISub UMin UMax SMin SMax And Or Xor Exchange".split())
    operands = [] if name in ("Load", "IIncrement", "IDecrement") else [f.get(of)]
    device, relaxed = f.literal(U32, 1), f.literal(U32, 0)
    f.emit(of, f"OpAtomic{name}", address(f, place), device, relaxed, *operands)


def call(f: Function) -> None:
    if not f.shared.callees:
        return
    callee = f.choices.choice(f.shared.callees)
    arguments = [f.get(of).name for of in callee.values]
    for of in callee.pointers:
        arguments.append(f.choices.choice([p for p in f.places if p.storage == "Function" and p.type == of]).variable)
    if callee.result is None:
        f.lines.append(" ".join([f.fresh(), "= OpFunctionCall", f.assembly.type(None), callee.name, *arguments]))
    else:
        f.emit(callee.result, "OpFunctionCall", callee.name, *arguments)


def exchange(f: Function, invocation: Value) -> None:
    """Passes a value to another invocation of the workgroup. Every invocation must get here."""
    of = f.choices.numeric()
    variable = f.assembly.variable("Workgroup", Array(of, WORKGROUP_SIZE))
    size = f.literal(U32, WORKGROUP_SIZE)
    own, other = f.step(U32, "OpUMod", invocation, size), f.index(WORKGROUP_SIZE)
    value = f.get(of)
    f.lines.append(f"OpStore {address(f, Place(variable, 'Workgroup', of, indices=(own.name,)))} {value}")
    workgroup, acquire_release_workgroup_memory = f.literal(U32, 2), f.literal(U32, 0x108)
    f.lines.append(f"OpControlBarrier {workgroup} {workgroup} {acquire_release_workgroup_memory}")
    f.emit(of, "OpLoad", address(f, Place(variable, "Workgroup", of, indices=(other.name,))))


ACCESSES: list[Statement] = [(load, 8, None), (store, 6, None), (atomic, 3, "atomics"), (call, 3, "calls")]
