"""A function under construction: its instructions, and the values that the current block may use."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count

from ..assembly import Assembly
from ..types import BOOL, F32, I32, U32, Numeric, Type, parts, scalar_paths
from .choices import Choices


@dataclass(frozen=True)
class Value:
    name: str
    type: Type

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Place:
    """Memory that `indices` select in a variable."""

    variable: str
    storage: str
    type: Type
    writable: bool = True
    indices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Signature:
    name: str
    result: Type | None
    values: tuple[Type, ...]
    pointers: tuple[tuple[str, Type], ...]
    """The storage class and the type that each points to."""


@dataclass
class Shared:
    """What the functions of one program have in common."""

    assembly: Assembly
    choices: Choices
    prefix: str
    invocation: str
    """The GlobalInvocationId variable."""
    hash: str
    """A Private u32."""
    tracer: str | None
    """If set, a function (tag, word) that is called with every value as soon as it is computed."""
    traced: list[str] = field(default_factory=list)
    """The instruction behind each tag."""
    constants: list[Value] = field(default_factory=list)
    callees: list[Signature] = field(default_factory=list)
    names: count[int] = field(default_factory=count)
    observer_names: count[int] = field(default_factory=count)
    """Counted apart, so that tracing renames nothing."""


class Function:
    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.assembly = shared.assembly
        self.choices = shared.choices
        self.lines: list[str] = []
        self.pool: list[Value] = list(shared.constants)
        """Values whose definitions dominate the current block."""
        self.places: list[Place] = []
        self._unused: dict[str, Value] = {}

    def fresh(self) -> str:
        return f"%{self.shared.prefix}_{next(self.shared.names)}"

    def _write(self, name: str, of: Type, opcode: str, *operands: object) -> Value:
        """An opcode without `Op` belongs to GLSL.std.450."""
        words = [opcode, self.assembly.type(of)]
        if not opcode.startswith("Op"):
            words = ["OpExtInst", words[1], "%glsl", opcode]
        self.lines.append(" ".join([name, "=", *words, *map(str, operands)]))
        return Value(name, of)

    def step(self, of: Type, opcode: str, *operands: object) -> Value:
        """An intermediate result, which only the caller will use."""
        value = self._write(self.fresh(), of, opcode, *operands)
        self.trace(value, self.lines[-1])
        return value

    def emit(self, of: Type, opcode: str, *operands: object) -> Value:
        """A result that later instructions may use."""
        return self.offer(self.step(of, opcode, *operands))

    def offer(self, value: Value) -> Value:
        self.pool.append(value)
        return self.observe(value)

    def observe(self, value: Value) -> Value:
        """Has the value folded into the hash at the end of the block, unless something uses it first."""
        self._unused[value.name] = value
        return value

    def literal(self, of: Numeric, number: float) -> Value:
        return Value(self.assembly.constant(of, number), of)

    def constant(self, of: Type) -> Value:
        if self.choices.chance(0.1):
            return Value(self.assembly.intern(f"OpConstantNull {self.assembly.type(of)}"), of)
        if isinstance(of, Numeric) and of.count == 1:
            return self.literal(of, self.choices.number(of))
        return Value(self.assembly.composite(of, [self.constant(part).name for part in parts(of)]), of)

    def pick(self, candidates: list[Value]) -> Value:
        """One of them, more likely a recent one."""
        value = candidates[-1 - int(len(candidates) * self.choices.random() ** 2)]
        # Comparisons and guards discard bits, so some used values are observed all the same.
        if self.choices.chance(0.7):
            self._unused.pop(value.name, None)
        return value

    def get(self, of: Type) -> Value:
        """Some value of the type."""
        if self.choices.chance(0.2):
            return self.constant(of)
        if candidates := [value for value in self.pool if value.type == of]:
            return self.pick(candidates)
        if isinstance(of, Numeric) and of.count == 1:
            value = self._scalar_from_integer(of)
        else:
            value = self.step(of, "OpCompositeConstruct", *map(self.get, parts(of)))
        self.pool.append(value)
        return value

    def _scalar_from_integer(self, of: Numeric) -> Value:
        source = self.pick([v for v in self.pool if isinstance(v.type, Numeric) and v.type.is_integer])
        assert isinstance(source.type, Numeric)
        have = source.type.scalar
        if source.type.count > 1:
            source = self.step(have, "OpCompositeExtract", source, self.choices.randrange(source.type.count))
        if of == BOOL:
            return self.step(of, "OpSLessThan", source, self.constant(have))
        if of.kind == "f":
            small = self.step(have, "OpShiftRightArithmetic", source, self.literal(U32, have.width - 7))
            return self.step(of, "OpConvertSToF", small)
        if of.width != have.width:
            return self.step(of, "OpUConvert" if of.kind == "u" else "OpSConvert", source)
        return source if have == of else self.step(of, "OpBitcast", source)

    def index(self, length: int) -> Value:
        """A run-time integer below `length`."""
        of = Numeric("u", self.choices.choice(self.choices.widths))
        value = self.step(of, "OpUMod", self.get(of), self.literal(of, length))
        return self.step(of.of_kind("i"), "OpBitcast", value) if self.choices.chance(0.3) else value

    def _observer(self, of: Type, opcode: str, *operands: object) -> Value:
        return self._write(f"%{self.shared.prefix}_o{next(self.shared.observer_names)}", of, opcode, *operands)

    def _words(self, value: Value, limit: int) -> list[Value]:
        """32-bit integers that stand for up to `limit` of the value's scalars. A zero's sign is left out."""
        scalars = list(scalar_paths(value.type))
        words = []
        for path, of in scalars[:: -(-len(scalars) // limit)]:
            word = self._observer(of, "OpCompositeExtract", value, *path) if path else value
            if of == BOOL:
                word = self._observer(U32, "OpSelect", word, self.literal(U32, 1), self.literal(U32, 2))
            elif of.kind == "f":
                word = word if of == F32 else self._observer(F32, "OpFConvert", word)
                word = self._observer(I32, "OpConvertFToS", self._observer(F32, "OpFMul", word, self.literal(F32, 16)))
            elif of.width != 32:
                if of.width == 64:
                    high = self._observer(of, "OpShiftRightLogical", word, self.literal(U32, 32))
                    words.append(self._observer(U32, "OpUConvert", high))
                word = self._observer(U32, "OpUConvert" if of.kind == "u" else "OpSConvert", word)
            words.append(word)
        return words

    def trace(self, value: Value, instruction: str) -> None:
        if self.shared.tracer is None:
            return
        tag = self.literal(U32, len(self.shared.traced))
        self.shared.traced.append(instruction)
        for word in self._words(value, 16):
            bits = self._observer(U32, "OpIAdd", word, self.literal(U32, 0))
            self._observer(U32, "OpFunctionCall", self.shared.tracer, tag, bits)

    def terminate(self, *lines: str) -> None:
        """Ends the block with `lines`, after folding its unused values into the hash."""
        if self._unused:
            total = self._observer(U32, "OpLoad", self.shared.hash)
            for value in self._unused.values():
                for word in self._words(value, 4):
                    scaled = self._observer(U32, "OpIMul", total, self.literal(U32, 16777619))
                    total = self._observer(U32, "OpIAdd", scaled, word)
            self.lines.append(f"OpStore {self.shared.hash} {total}")
            self._unused.clear()
        self.lines += lines
