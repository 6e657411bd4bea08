"""One execution of a shader, in the SPIR-V module's own terms. Both runners take the same job."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field

Slot = tuple[int, int]
"""A descriptor set and a binding."""

Outputs = dict[Slot, bytes]
"""The contents of everything writable, after a run."""

SCALAR_FORMATS = {
    "bool": "I",
    "u8": "B",
    "i8": "b",
    "u16": "H",
    "i16": "h",
    "u32": "I",
    "i32": "i",
    "u64": "Q",
    "i64": "q",
    "f16": "e",
    "f32": "f",
    "f64": "d",
}


def pack(scalar_type: str, values: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(values)}{SCALAR_FORMATS[scalar_type]}", *values)


def unpack(scalar_type: str, data: bytes) -> list[float]:
    return [value for (value,) in struct.iter_unpack("<" + SCALAR_FORMATS[scalar_type], data)]


@dataclass(frozen=True)
class Scalar:
    type: str
    value: float

    def to_bytes(self) -> bytes:
        return pack(self.type, [self.value])


@dataclass(frozen=True)
class Buffer:
    slot: Slot
    data: bytes
    kind: str = "storage"
    """`storage` or `uniform`."""


@dataclass(frozen=True)
class Job:
    entry: str = "main"
    dispatch: tuple[int, int, int] = (1, 1, 1)
    buffers: Sequence[Buffer] = ()
    overrides: dict[int, Scalar] = field(default_factory=dict)
    """Values by SpecId."""
    push_constants: bytes = b""
