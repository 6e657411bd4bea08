"""The random source of one program, and the types and numbers that it draws."""

import random

from ..assembly import wrap
from ..types import BOOL, F32, Array, Matrix, Member, Numeric, Struct, Type

TAME_LIMIT = 64

# A program has only some features, so that each also appears without the others (whose emulation could mask it).
FEATURE_ODDS = {
    "int8": 0.25,
    "int16": 0.25,
    "int64": 0.25,
    "f16": 0.1,
    "floats": 0.6,
    "vectors": 0.7,
    "composites": 0.6,
    "calls": 0.5,
    "atomics": 0.2,
    "barriers": 0.15,
    "overrides": 0.2,
    "unstructured": 0.25,
    "pointers": 0.25,
    "subgroups": 0.08,
    "early-exits": 0.3,
    "deep": 0.015,
}


def _round_up(value: int, step: int) -> int:
    return -(-value // step) * step


class Choices(random.Random):
    def __init__(self, seed: int, without: frozenset[str] = frozenset()) -> None:
        super().__init__(seed)
        self.features = {name for name, odds in FEATURE_ODDS.items() if self.chance(odds)} - without
        self.widths = [32] + [width for width in (8, 16, 64) if f"int{width}" in self.features]

    def chance(self, odds: float) -> bool:
        return self.random() < odds

    def count(self) -> int:
        return self.choice((1, 1, 1, 2, 3, 4)) if "vectors" in self.features else 1

    def integer(self, count: int = 0, width: int = 0) -> Numeric:
        return Numeric(self.choice("ui"), width or self.choice(self.widths), count or self.count())

    def floating(self, count: int = 0) -> Numeric:
        return Numeric("f", 16 if "f16" in self.features and self.chance(0.5) else 32, count or self.count())

    def numeric(self) -> Numeric:
        return self.floating() if "floats" in self.features and self.chance(0.3) else self.integer()

    def matrix(self) -> Matrix:
        return Matrix(F32.times(self.randint(2, 4)), self.randint(2, 4))

    def shape(self, depth: int) -> str:
        if "composites" not in self.features or depth == 0 or self.chance(0.5):
            return "numeric"
        return self.choice(["array", "struct", "matrix"] if "floats" in self.features else ["array", "struct"])

    def value_type(self, depth: int = 2) -> Type:
        match self.shape(depth):
            case "array":
                return Array(self.value_type(depth - 1), self.randint(1, 3))
            case "struct":
                return Struct(tuple(Member(self.value_type(depth - 1)) for _ in range(self.randint(1, 3))))
            case "matrix":
                return self.matrix()
        return BOOL.times(self.count()) if self.chance(0.15) else self.numeric()

    def number(self, of: Numeric) -> float:
        """Integers favour the edges of their range, and floats are tame."""
        if of.kind == "bool":
            return self.randrange(2)
        if of.kind == "f":
            return self.randint(-4 * TAME_LIMIT, 4 * TAME_LIMIT) / 4 if self.chance(0.7) else self.randint(-2, 2)
        if self.chance(0.5):
            return wrap(of, self.getrandbits(of.width))
        edge = self.choice((0, 0, 1 << (of.width - 1), 1 << (of.width // 2), 1 << self.randrange(of.width)))
        return wrap(of, edge + self.randint(-2, 2))


class Layouts:
    """Draws types laid out by one of Vulkan's rules, with extra padding here and there."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._rule = choices.choice(("std140", "std430", "std430", "scalar"))
        self._padding_odds = choices.choice((0, 0, 0.3))

    def _padding(self, alignment: int) -> int:
        return alignment * self._choices.randint(1, 2) if self._choices.chance(self._padding_odds) else 0

    def _aggregate_alignment(self, alignment: int) -> int:
        return max(alignment, 16) if self._rule == "std140" else alignment

    def _numeric(self, of: Numeric) -> tuple[Member, int, int]:
        size = of.width // 8
        return (
            Member(of),
            size * of.count,
            size if self._rule == "scalar" else size * (4 if of.count == 3 else of.count),
        )

    def stride(self, size: int, alignment: int) -> tuple[int, int]:
        """The stride and the alignment of an array of such elements."""
        alignment = self._aggregate_alignment(alignment)
        return _round_up(size, alignment) + self._padding(alignment), alignment

    def _member(self, depth: int) -> tuple[Member, int, int]:
        """A member with no offset yet, its size and its alignment."""
        match self._choices.shape(depth):
            case "array":
                element, size, alignment = self._member(depth - 1)
                stride, alignment = self.stride(size, alignment)
                array = Array(element.type, self._choices.randint(2, 3), stride)
                return Member(array, None, element.matrix_stride, element.row_major), stride * array.length, alignment
            case "struct":
                struct, size, alignment = self.struct([], depth - 1)
                return Member(struct), size, alignment
            case "matrix":
                matrix, row_major = self._choices.matrix(), self._choices.chance(0.4)
                lines, length = matrix.columns, matrix.column.count
                if row_major:
                    lines, length = length, lines
                stride, alignment = self.stride(*self._numeric(F32.times(length))[1:])
                return Member(matrix, None, stride, row_major), stride * lines, alignment
        return self._numeric(self._choices.numeric())

    def struct(self, leading: list[Numeric], depth: int = 2) -> tuple[Struct, int, int]:
        """A struct that starts with `leading`, its size and its alignment."""
        drawn = [*map(self._numeric, leading), *(self._member(depth) for _ in range(self._choices.randint(1, 4)))]
        members, end = [], 0
        for member, size, alignment in drawn:
            offset = _round_up(end, alignment) + self._padding(alignment)
            members.append(Member(member.type, offset, member.matrix_stride, member.row_major))
            end = offset + size
        alignment = self._aggregate_alignment(max(alignment for _, _, alignment in drawn))
        return Struct(tuple(members)), _round_up(end, alignment), alignment
