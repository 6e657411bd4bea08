"""SPIR-V's data types, with their explicit layout where they have one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Numeric:
    """A scalar or a vector."""

    kind: str
    """`u`, `i`, `f` or `bool`."""
    width: int = 32
    count: int = 1

    @property
    def scalar(self) -> Numeric:
        return self.times(1)

    @property
    def name(self) -> str:
        """The component type, as harness.job names it."""
        return "bool" if self.kind == "bool" else f"{self.kind}{self.width}"

    @property
    def is_integer(self) -> bool:
        return self.kind in ("u", "i")

    def times(self, count: int) -> Numeric:
        return Numeric(self.kind, self.width, count)

    def of_kind(self, kind: str) -> Numeric:
        return Numeric(kind, 32 if kind == "bool" else self.width, self.count)


@dataclass(frozen=True)
class Matrix:
    column: Numeric
    columns: int


@dataclass(frozen=True)
class Array:
    element: Type
    length: int
    """0 for a runtime array."""
    stride: int = 0


@dataclass(frozen=True)
class Member:
    type: Type
    offset: int | None = None
    matrix_stride: int = 0
    row_major: bool = False


@dataclass(frozen=True)
class Struct:
    members: tuple[Member, ...]
    block: bool = False


Type = Numeric | Matrix | Array | Struct

BOOL = Numeric("bool")
U32 = Numeric("u")
I32 = Numeric("i")
F32 = Numeric("f")


def parts(of: Type) -> list[Type]:
    """The types that a composite is constructed from. A scalar has none."""
    match of:
        case Numeric():
            return [of.scalar] * of.count if of.count > 1 else []
        case Matrix():
            return [of.column] * of.columns
        case Array():
            return [of.element] * of.length
        case Struct():
            return [member.type for member in of.members]


def scalar_paths(of: Type) -> Iterator[tuple[tuple[int, ...], Numeric]]:
    """The indices that lead to each scalar, and its type."""
    if isinstance(of, Numeric) and of.count == 1:
        yield (), of
    for index, part in enumerate(parts(of)):
        for path, scalar in scalar_paths(part):
            yield (index, *path), scalar


def without_layout(of: Type) -> Type:
    match of:
        case Array():
            return Array(without_layout(of.element), of.length)
        case Struct():
            return Struct(tuple(Member(without_layout(member.type)) for member in of.members))
    return of


@dataclass(frozen=True)
class Field:
    """A scalar in a buffer."""

    offset: int
    type: Numeric
    on_diagonal: bool | None = None
    """None unless the scalar belongs to a matrix, or to a struct shaped like one (as Rust's are)."""


def _is_matrix_shaped(of: Struct) -> bool:
    first = of.members[0].type if of.members else None
    return isinstance(first, Numeric) and first.kind == "f" and first.count > 2 and parts(of) == [first] * first.count


def fields(of: Type, offset: int = 0, member: Member | None = None) -> Iterator[Field]:
    """Where each scalar of a laid-out type lies. `member` is the innermost one around it, for its matrix layout."""
    match of:
        case Numeric():
            for index in range(of.count):
                yield Field(offset + index * of.width // 8, of.scalar)
        case Matrix():
            assert member is not None
            for column in range(of.columns):
                for row in range(of.column.count):
                    major, minor = (row, column) if member.row_major else (column, row)
                    at = offset + major * member.matrix_stride + minor * of.column.width // 8
                    yield Field(at, of.column.scalar, row == column)
        case Array():
            for index in range(of.length):
                yield from fields(of.element, offset + index * of.stride, member)
        case Struct():
            shaped = _is_matrix_shaped(of)
            for column, inner in enumerate(of.members):
                for row, field in enumerate(fields(inner.type, offset + (inner.offset or 0), inner)):
                    yield replace(field, on_diagonal=row == column) if shaped else field
