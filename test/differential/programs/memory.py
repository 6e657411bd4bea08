"""Random statements that touch memory or call a function. An invocation writes only what is its own."""

from collections.abc import Iterator
from dataclasses import replace

from ..types import BOOL, U32, Matrix, Numeric, Struct, Type, parts, scalar_paths
from .function import Function, Place
from .operations import Statement

_LARGEST_ACCESS = 16
"""In scalars. Larger ones only make the driver slow."""
_ATOMICS = "Load Store IIncrement IDecrement IAdd ISub UMin UMax SMin SMax And Or Xor Exchange CompareExchange"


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


def parts_to_point_at(of: Type, in_buffer: bool) -> Iterator[tuple[tuple[int, ...], Type]]:
    """The parts of a type, and their indices. In a buffer, a pointer's type would not tell a matrix's layout."""
    if not in_buffer or isinstance(of, Numeric):
        yield (), of
    if not in_buffer or not isinstance(of, Matrix):
        for index, part in enumerate(parts(of)):
            for path, inner in parts_to_point_at(part, in_buffer):
                yield (index, *path), inner


def _pointer_to(f: Function, storage: str, of: Type) -> str:
    """Without the feature "pointers", only a whole variable."""
    place, path = f.choices.choice(
        [
            (place, path)
            for place in f.places
            if place.writable and place.storage == storage
            for path, part in parts_to_point_at(place.type, storage == "StorageBuffer")
            if part == of and (not path or "pointers" in f.choices.features)
        ]
    )
    for index in path:
        place = _inner(f, place, index)
    return address(f, place)


def _own_record(f: Function) -> Place:
    return next(place for place in f.places if place.storage == "StorageBuffer" and place.writable and place.indices)


def chosen_pointer(f: Function) -> None:
    """Reads and writes through one of two pointers."""
    _, of = f.choices.choice(list(parts_to_point_at(_own_record(f).type, in_buffer=True)))
    first, second = (_pointer_to(f, "StorageBuffer", of) for _ in range(2))
    test, value, name = f.get(BOOL), f.get(of), f.fresh()
    f.assembly.require("VariablePointers")
    f.lines.append(f"{name} = OpSelect {f.assembly.pointer('StorageBuffer', of)} {test} {first} {second}")
    f.emit(of, "OpLoad", name)
    f.lines.append(f"OpStore {name} {value}")


def copy(f: Function) -> None:
    target = _descend(f, f.choices.choice([place for place in f.places if place.storage in ("Function", "Private")]))
    source = _pointer_to(f, target.storage, target.type)
    f.lines.append(f"OpCopyMemory {address(f, target)} {source}")
    f.emit(target.type, "OpLoad", address(f, target))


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
    place = _own_record(f)
    path, of = f.choices.choice([(p, t) for p, t in scalar_paths(place.type) if t.is_integer and t.width == 32])
    for index in path:
        place = _inner(f, place, index)
    pointer, device, relaxed = address(f, place), f.literal(U32, 1), f.literal(U32, 0)
    match name := f.choices.choice(_ATOMICS.split()):
        case "Store":
            value = f.get(of)
            f.lines.append(f"OpAtomicStore {pointer} {device} {relaxed} {value}")
        case "CompareExchange":
            comparator = f.step(of, "OpLoad", pointer) if f.choices.chance(0.5) else f.get(of)
            f.emit(of, "OpAtomicCompareExchange", pointer, device, relaxed, relaxed, f.get(of), comparator)
        case "Load" | "IIncrement" | "IDecrement":
            f.emit(of, f"OpAtomic{name}", pointer, device, relaxed)
        case _:
            f.emit(of, f"OpAtomic{name}", pointer, device, relaxed, f.get(of))


def call(f: Function) -> None:
    if not f.shared.callees:
        return
    callee = f.choices.choice(f.shared.callees)
    arguments = [f.get(of).name for of in callee.values]
    arguments += [_pointer_to(f, storage, of) for storage, of in callee.pointers]
    if callee.result is None:
        f.lines.append(" ".join([f.fresh(), "= OpFunctionCall", f.assembly.type(None), callee.name, *arguments]))
    else:
        f.emit(callee.result, "OpFunctionCall", callee.name, *arguments)


ACCESSES: list[Statement] = [
    (load, 8, None),
    (store, 6, None),
    (atomic, 3, "atomics"),
    (call, 3, "calls"),
    (chosen_pointer, 1, "pointers"),
    (copy, 1, "pointers"),
]
