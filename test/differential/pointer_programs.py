"""Random programs that pass pointers around, each with a twin that has none.

The twin keeps every variable in one buffer of words, and a pointer is an offset into it. Both come from the same random
choices, so they differ only in what a `Memory` emits.
"""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .assembly import Assembly
from .types import BOOL, U32, Array, Member, Numeric, Struct, parts

BUFFERS = 5
"""Two to work on, and three that receive the workgroup, private and local variable at the end."""


@dataclass(frozen=True)
class Pointer:
    storage: str
    to: Any


@dataclass(frozen=True)
class Value:
    id: str
    type: Any


def struct(*types: Any) -> Struct:
    return Struct(tuple(Member(of) for of in types))


def children(of: Any) -> list[Any]:
    return [] if of == U32 or isinstance(of, Pointer) else list(parts(of))


def size(of: Any) -> int:
    return sum(map(size, children(of))) or 1


def mentions(of: Any, test: Callable[[Any], bool]) -> bool:
    return test(of) or any(mentions(each, test) for each in ([of.to] if isinstance(of, Pointer) else children(of)))


def holds_pointer(of: Any) -> bool:
    return mentions(of, lambda each: isinstance(each, Pointer))


def holds_local(of: Any) -> bool:
    return mentions(of, lambda each: isinstance(each, Pointer) and each.storage == "Function")


_ROW, _BUFFER_ROW, _VECTOR = Array(U32, 4), Array(U32, 4, 4), Numeric("u", count=4)
REGION = struct(_VECTOR, _ROW, Array(_ROW, 2), U32)
BUFFER = Struct(
    (Member(_VECTOR, 0), Member(_BUFFER_ROW, 16), Member(Array(_BUFFER_ROW, 2, 16), 32), Member(U32, 64)), block=True
)
WORDS = size(BUFFER)


@dataclass
class Function:
    name: str
    parameters: list[Any]
    result: Any
    may_have_locals: bool
    """False if a pointer to one could outlive the call."""
    variables: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    block: str = "%entry"


class Memory(Assembly):
    """Emits pointers as pointers."""

    def __init__(self) -> None:
        super().__init__()
        self.function = Function("%main", [], None, True)
        self._ids = itertools.count()

    def fresh(self) -> str:
        return f"%v{next(self._ids)}"

    def line(self, *words: object) -> None:
        self.function.code.append(" ".join(map(str, words)))

    def emit(self, opcode: str, of: Any, *operands: object) -> Value:
        result = Value(self.fresh(), of)
        self.line(result.id, "=", opcode, self.type(of), *(getattr(each, "id", each) for each in operands))
        return result

    def type(self, of: Any) -> str:
        return self.pointer(of.storage, of.to) if isinstance(of, Pointer) else super().type(of)

    def allocate(self, storage: str, of: Any, binding: int = 0) -> Value:
        pointer = Pointer(storage, of)
        if storage != "Function":
            decorations = ["DescriptorSet 0", f"Binding {binding}"] if storage == "StorageBuffer" else []
            return Value(self.variable(storage, of, *decorations), pointer)
        name = self.fresh()
        self.function.variables.append(f"{name} = OpVariable {self.type(pointer)} Function")
        return Value(name, pointer)

    def part(self, base: Value, index: int | Value) -> Value:
        of = children(base.type.to)[index if isinstance(index, int) else 0]
        operand = self.u32(index) if isinstance(index, int) else index
        return self.emit("OpAccessChain", Pointer(base.type.storage, of), base, operand)

    def advance(self, element: Value, count: Value) -> Value:
        return self.emit("OpPtrAccessChain", element.type, element, count)

    def same(self, left: Value, right: Value) -> Value:
        return self.emit("OpPtrEqual", BOOL, left, right)

    def load(self, pointer: Value) -> Value:
        return self.emit("OpLoad", pointer.type.to, pointer)

    def store(self, pointer: Value, value: Value) -> None:
        self.line("OpStore", pointer.id, value.id)


class FlatMemory(Memory):
    """Emits pointers as offsets into one buffer."""

    def __init__(self) -> None:
        super().__init__()
        self.used = 0
        words = Struct((Member(Array(U32, 0, 4), 0),), block=True)
        self._words = self.variable("StorageBuffer", words, "DescriptorSet 0", "Binding 0")

    def type(self, of: Any) -> str:
        return super().type(U32 if isinstance(of, Pointer) else of)

    def allocate(self, storage: str, of: Any, binding: int = 0) -> Value:
        self.used += size(of)
        return Value(self.u32(self.used - size(of)), Pointer(storage, of))

    def part(self, base: Value, index: int | Value) -> Value:
        types = children(base.type.to)
        if isinstance(index, int):
            of, offset = types[index], self.u32(sum(map(size, types[:index])))
        else:
            of, offset = types[0], self.emit("OpIMul", U32, index, self.u32(size(types[0]))).id
        return self.emit("OpIAdd", Pointer(base.type.storage, of), base, offset)

    def advance(self, element: Value, count: Value) -> Value:
        step = self.emit("OpIMul", U32, count, self.u32(size(element.type.to)))
        return self.emit("OpIAdd", element.type, element, step)

    def same(self, left: Value, right: Value) -> Value:
        return self.emit("OpIEqual", BOOL, left, right)

    def _word(self, pointer: Value) -> str:
        name = self.fresh()
        self.line(name, "= OpAccessChain", self.pointer("StorageBuffer", U32), self._words, self.u32(0), pointer.id)
        return name

    def load(self, pointer: Value) -> Value:
        of = pointer.type.to
        if not children(of):
            return self.emit("OpLoad", of, self._word(pointer))
        members = [self.load(self.part(pointer, index)) for index in range(len(children(of)))]
        return self.emit("OpCompositeConstruct", of, *members)

    def store(self, pointer: Value, value: Value) -> None:
        if not children(value.type):
            self.line("OpStore", self._word(pointer), value.id)
        for index, of in enumerate(children(value.type)):
            self.store(self.part(pointer, index), self.emit("OpCompositeExtract", of, value, index))


class Program:
    """Each statement makes new values of those in scope, so every pointer is always valid."""

    def __init__(self, seed: int, memory: Memory, statements: int) -> None:
        self.random, self.m, self.fuel = random.Random(seed), memory, statements
        self.functions: list[Function] = []
        self.depth = 0
        buffers = [memory.allocate("StorageBuffer", BUFFER, binding) for binding in range(BUFFERS)]
        regions = [memory.allocate(storage, REGION) for storage in ("Workgroup", "Private", "Function")]
        self.globals = [*buffers[:2], *regions[:2]]
        self.scope = [*self.globals, regions[2]]
        for region, buffer in zip(regions, buffers[2:], strict=True):
            self._copy(buffer, region)
        while self.fuel > 0:
            self._statement()
        for region, buffer in zip(regions, buffers[2:], strict=True):
            self._copy(region, buffer)
        self.text = memory.text("GLCompute", "LocalSize 1 1 1", memory.function.variables + memory.function.code)

    def _copy(self, source: Value, target: Value) -> None:
        if source.type.to in (U32, _VECTOR):
            return self.m.store(target, self.m.load(source))
        for index in range(len(children(source.type.to))):
            self._copy(self.m.part(source, index), self.m.part(target, index))

    def _pick(self, test: Callable[[Any], bool]) -> Value | None:
        """Favours recent values, so that they build on each other."""
        found = [value for value in self.scope if test(value.type)]
        return self.random.choice(found[-3:] if self.random.random() < 0.6 else found) if found else None

    def _like(self, value: Value) -> Value:
        """Another value of the same type, if there is one."""
        return self.random.choice([v for v in self.scope if v.type == value.type and v != value] or [value])

    def _holder(self) -> Value:
        value = self._pick(holds_pointer)
        assert value
        return value

    def _index(self, composite: Any) -> int | Value:
        count = len(children(composite))
        if isinstance(composite, Struct) or self.random.random() < 0.5:
            return self.random.randrange(count)
        return self._below(count)

    def _descend(self, value: Value) -> Value:
        """One step towards a number."""
        if not isinstance(value.type, Pointer):
            index = self.random.randrange(len(children(value.type)))
            return self.m.emit("OpCompositeExtract", children(value.type)[index], value, index)
        of = value.type.to
        if not children(of) or (holds_pointer(of) and self.random.random() < 0.4):
            return self.m.load(value)
        if isinstance(of, Array) and self.random.random() < 0.2:
            return self.m.advance(self.m.part(value, 0), self._below(len(children(of))))
        return self.m.part(value, self._index(of))

    def _below(self, limit: int) -> Value:
        number = self._pick(lambda of: of == U32) or self.m.load(self.m.part(self.globals[0], 3))
        shifted = self.m.emit("OpShiftRightLogical", U32, number, self.m.u32(self.random.randrange(24)))
        return self.m.emit("OpUMod", U32, shifted, self.m.u32(limit))

    def _condition(self) -> Value:
        return self.m.emit("OpIEqual", BOOL, self._below(2), self.m.u32(0))

    def _update(self, value: Value) -> None:
        """Follows `value` to a number, and changes that."""
        while value.type != U32 and not (isinstance(value.type, Pointer) and value.type.to == U32):
            value = self._descend(value)
            self.scope.append(value)
        if isinstance(value.type, Pointer):
            tripled = self.m.emit("OpIMul", U32, self.m.load(value), self.m.u32(3))
            self.scope.append(self.m.emit("OpIAdd", U32, tripled, self._below(65521)))
            self.m.store(value, self.scope[-1])

    def _statement(self) -> None:
        self.fuel -= 1
        simple = [self._walk, self._bundle, self._bundle, self._insert, self._select, self._spill, self._overwrite]
        nested = [self._branch, self._loop, self._call, self._call] if self.depth < 4 else []
        self.depth += 1
        made = self.random.choice([*simple, *nested, self._compare])()
        self.depth -= 1
        self.scope.append(made)
        if self.random.random() < 0.6:
            self._update(made if self.random.random() < 0.5 else self._holder())

    def _statements(self) -> None:
        for _ in range(self.random.randint(1, 4) if self.fuel > 0 else 0):
            self._statement()

    def _walk(self) -> Value:
        value = self._descend(self._holder())
        return self.m.emit("OpCopyObject", value.type, value)

    def _bundle(self) -> Value:
        first = self._holder()
        if self.random.random() < 0.5:
            members = [first, self._like(first), self._like(first)][: self.random.randint(2, 3)]
            of: Any = Array(first.type, len(members))
        else:
            members = self.random.sample([first, self._holder(), self._below(9)], 3)
            of = struct(*(member.type for member in members))
        if size(of) > 12:
            return first
        if self.random.random() < 0.7:
            return self.m.emit("OpCompositeConstruct", of, *members)
        bundle = self.m.emit("OpUndef", of)
        for index, member in enumerate(members):
            bundle = self.m.emit("OpCompositeInsert", of, member, bundle, index)
        return bundle

    def _insert(self) -> Value:
        bundle = self._pick(lambda of: bool(children(of)) and holds_pointer(of))
        if not bundle:
            return self._bundle()
        of = bundle.type
        path: list[int] = []
        while children(of) and (not path or self.random.random() < 0.6):
            path.append(self.random.randrange(len(children(of))))
            of = children(of)[path[-1]]
        member = self._like(self.m.emit("OpCompositeExtract", of, bundle, *path))
        return self.m.emit("OpCompositeInsert", bundle.type, member, bundle, *path)

    def _select(self) -> Value:
        value = self._holder()
        return self.m.emit("OpSelect", value.type, self._condition(), value, self._like(value))

    def _compare(self) -> Value:
        pointer = self._pick(lambda of: isinstance(of, Pointer))
        assert pointer
        return self.m.emit("OpSelect", U32, self.m.same(pointer, self._like(pointer)), self._below(999), self.m.u32(7))

    def _spill(self) -> Value:
        value = self._holder()
        storages = ["Function"] * 3 * self.m.function.may_have_locals + ["Private"] * (not holds_local(value.type))
        if not storages:
            return value
        storage = self.random.choice(storages)
        for each in (value, self._like(value)):
            self.scope.append(self.m.allocate(storage, value.type))
            self.m.store(self.scope[-1], each)
        return self.scope[-1]

    def _overwrite(self) -> Value:
        pointer = self._pick(lambda of: isinstance(of, Pointer) and holds_pointer(of.to))
        if not pointer:
            return self._spill()
        self.m.store(pointer, self._like(self.m.load(pointer)))
        return pointer

    def _open(self, label: str) -> None:
        self.m.line(label, "= OpLabel")
        self.m.function.block = label

    def _arm(self, label: str, example: Value, target: str) -> list[str]:
        """Returns what a phi at `target` takes from it."""
        outer = list(self.scope)
        self._open(label)
        self._statements()
        incoming = [self._like(example).id, self.m.function.block]
        self.m.line("OpBranch", target)
        self.scope = outer
        return incoming

    def _branch(self) -> Value:
        example, condition = self._holder(), self._condition()
        then, otherwise, merge = (self.m.fresh() for _ in range(3))
        self.m.line("OpSelectionMerge", merge, "None")
        self.m.line("OpBranchConditional", condition.id, then, otherwise)
        incoming = self._arm(then, example, merge)
        if self.m.function.result and self.random.random() < 0.5:
            self._open(otherwise)
            self._return()
        else:
            incoming += self._arm(otherwise, example, merge)
        self._open(merge)
        return self.m.emit("OpPhi", example.type, *incoming)

    def _loop(self) -> Value:
        m, start, before = self.m, self._holder(), self.m.function.block
        header, body, step, merge, carried, counted = (m.fresh() for _ in range(6))
        m.line("OpBranch", header)
        self._open(header)
        value = m.emit("OpPhi", start.type, start, before, carried, step)
        count = m.emit("OpPhi", U32, m.u32(0), before, counted, step)
        self.scope += [count, value]
        self._update(value)
        more = m.emit("OpULessThan", BOOL, count, m.u32(2))
        m.line("OpLoopMerge", merge, step, "None")
        m.line("OpBranchConditional", more.id, body, merge)
        last, _ = self._arm(body, value, step)
        self._open(step)
        m.line(carried, "= OpCopyObject", m.type(value.type), last)
        m.line(counted, "= OpIAdd", m.type(U32), count.id, m.u32(1))
        m.line("OpBranch", header)
        self._open(merge)
        return value

    def _return(self) -> None:
        value = self._pick(lambda of: of == self.m.function.result)
        assert value
        self.m.line("OpReturnValue", value.id)

    def _define(self, parameters: list[Any]) -> Function:
        m, result = self.m, self.random.choice([*parameters, U32, U32])
        leaks = holds_local(result) or any(
            mentions(of, lambda each: isinstance(each, Pointer) and holds_local(each.to)) for of in parameters
        )
        caller, outer = m.function, self.scope
        function = m.function = Function(m.fresh(), parameters, result, not leaks, block=m.fresh())
        signature = m.intern(" ".join(["OpTypeFunction", *map(m.type, [result, *parameters])]))
        m.line(function.name, "= OpFunction", m.type(result), "None", signature)
        self.scope = [*self.globals, *(m.emit("OpFunctionParameter", of) for of in parameters)]
        self._open(function.block)
        head, function.code = function.code, []
        for parameter in self.scope[len(self.globals) :]:
            self._update(parameter)
        self._statements()
        self._return()
        m.code += [*head, *function.variables, *function.code, "OpFunctionEnd"]
        m.function, self.scope = caller, outer
        self.functions.append(function)
        return function

    def _call(self) -> Value:
        self.scope.append(self._below(1000))
        available = {value.type for value in self.scope}
        callable_now = [each for each in self.functions if available.issuperset(each.parameters)]
        if callable_now and self.random.random() < 0.5:
            function = self.random.choice(callable_now)
        else:
            function = self._define([U32, *(self._holder().type for _ in range(self.random.randint(1, 3)))])
        arguments = [self.random.choice([v for v in self.scope if v.type == of]) for of in function.parameters]
        return self.m.emit("OpFunctionCall", function.result, function.name, *arguments)


def generate(seed: int, statements: int = 30) -> tuple[str, str, int]:
    """The program, its twin, and how many words the twin's buffer needs. That buffer starts with the program's."""
    flat = FlatMemory()
    return Program(seed, Memory(), statements).text, Program(seed, flat, statements).text, flat.used
