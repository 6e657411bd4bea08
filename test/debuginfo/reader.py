"""Reads the location of each instruction from a binary in any of the four forms, as a consumer would.

It shares nothing with spirv-weave's own reader, since it is the reference.
"""

from dataclasses import dataclass
from enum import IntEnum

from differential.modules.binary import Binary, read_string


class Op(IntEnum):
    SourceContinued = 2
    Source = 3
    Name = 5
    String = 7
    Line = 8
    ExtInstImport = 11
    ExtInst = 12
    Constant = 43
    Function = 54
    FunctionParameter = 55
    FunctionEnd = 56
    Variable = 59
    Load = 61
    IAdd = 128
    IMul = 132
    Phi = 245
    LoopMerge = 246
    SelectionMerge = 247
    Label = 248
    Branch = 249
    Unreachable = 255
    NoLine = 317


class Debug(IntEnum):
    CompilationUnit = 1
    GlobalVariable = 18
    Function = 20
    LexicalBlock = 21
    Scope = 23
    NoScope = 24
    InlinedAt = 25
    LocalVariable = 26
    Declare = 28
    Value = 29
    Source = 35
    FunctionDefinition = 101
    SourceContinued = 102
    Line = 103
    NoLine = 104
    EntryPoint = 107


@dataclass(frozen=True)
class Place:
    """As the form stores it. What the form cannot hold is None."""

    file: str
    line: int
    column: int | None = None
    end: tuple[int, int] | None = None


Call = tuple[str, Place | None]
"""The callee, and where it was called."""


@dataclass(frozen=True)
class Located:
    """An instruction of a function. `operands` start with the result type, if there is one."""

    opcode: int
    operands: tuple[int, ...]
    place: Place | None
    calls: tuple[Call, ...]
    """Innermost first."""
    scope: int


class DebugView:
    def __init__(self, binary: bytes) -> None:
        self.imports: dict[int, str] = {}
        self.strings: dict[int, str] = {}
        self.numbers: dict[int, int] = {}
        self.records: dict[int, tuple[int, tuple[int, ...]]] = {}
        """The number and the arguments of each instruction of DebugInfo."""
        self.texts: dict[str, list[str]] = {}
        """The pieces of each file's text."""
        self.code: list[Located] = []
        """Without labels and markers."""
        self.markers: list[tuple[int, int, int]] = []
        """For each marker of DebugInfo: its number, the scope in force, and the index in `code` of what follows."""
        self._pieces: list[str] = []
        self._reset()
        in_function = False
        for instruction in Binary.parse(binary).instructions:
            opcode, operands = instruction.opcode, instruction.operands
            in_function |= opcode == Op.Function
            if self._read(opcode, operands) or not in_function:
                continue
            self.code.append(Located(opcode, operands, self._place or self._line, self._calls, self._scope))
            if Op.Branch <= opcode <= Op.Unreachable or opcode == Op.FunctionEnd:
                self._reset()

    def all(self, number: Debug) -> list[tuple[int, ...]]:
        return [arguments for kind, arguments in self.records.values() if kind == number]

    def scope_path(self, scope: int) -> tuple[str | int, ...]:
        """The function's name, then the line of each block down to `scope`."""
        kind, arguments = self.records[scope]
        if kind == Debug.Function:
            return (self.strings[arguments[0]],)
        return (*self.scope_path(arguments[3]), self.numbers[arguments[1]])

    def _reset(self) -> None:
        self._line: Place | None = None
        self._place: Place | None = None
        self._calls: tuple[Call, ...] = ()
        self._scope = 0

    def _read(self, opcode: int, operands: tuple[int, ...]) -> bool:
        """Whether the instruction is only a marker."""
        if opcode == Op.ExtInstImport:
            self.imports[operands[0]] = read_string(operands[1:])[0]
        elif opcode == Op.String:
            self.strings[operands[0]] = read_string(operands[1:])[0]
        elif opcode == Op.Constant:
            self.numbers[operands[1]] = operands[2]
        elif opcode == Op.Source and len(operands) > 3:
            self._pieces = self.texts[self.strings[operands[2]]] = [read_string(operands[3:])[0]]
        elif opcode == Op.SourceContinued:
            self._pieces.append(read_string(operands)[0])
        elif opcode == Op.Line:
            self._line = Place(self.strings[operands[0]], *operands[1:])
        elif opcode == Op.NoLine:
            self._line = None
        elif opcode == Op.ExtInst and "rustc_codegen_spirv" in self.imports[operands[2]]:
            return self._read_custom(operands[3], operands[4:])
        elif opcode == Op.ExtInst and "DebugInfo" in self.imports[operands[2]]:
            self.records[operands[1]] = operands[3], operands[4:]
            return self._read_record(operands[3], operands[4:], self.imports[operands[2]].endswith(".200"))
        return opcode in (Op.Line, Op.NoLine, Op.Label)

    def _range(self, file: str, arguments: tuple[int, ...]) -> Place:
        line, end_line, column, end_column = (self.numbers[argument] for argument in arguments[1:])
        return Place(file, line, column, (end_line, end_column))

    def _read_custom(self, number: int, arguments: tuple[int, ...]) -> bool:
        if number == 0:
            self._place = self._range(self.strings[arguments[0]], arguments)
        elif number == 1:
            self._place = None
        elif number == 2:
            self._place, self._calls = None, ((self.strings[arguments[0]], self._place), *self._calls)
        elif number == 3:
            self._place, self._calls = self._calls[0][1], self._calls[1:]
        return number <= 3

    def _file(self, source: int) -> str:
        return self.strings[self.records[source][1][0]]

    def _read_record(self, number: int, arguments: tuple[int, ...], is_200: bool) -> bool:
        if number == Debug.Source and len(arguments) > 1:
            self._pieces = self.texts[self.strings[arguments[0]]] = [self.strings[arguments[3 if is_200 else 1]]]
        elif number == Debug.SourceContinued:
            self._pieces.append(self.strings[arguments[0]])
        elif number == Debug.Line:
            self._place, self._line = self._range(self._file(arguments[0]), arguments), None
        elif number == Debug.NoLine:
            self._place = self._line = None
        elif number == Debug.Scope:
            self._scope, self._calls = arguments[0], self._unwind(arguments, is_200)
        elif number == Debug.NoScope:
            self._scope, self._calls = 0, ()
        elif number != Debug.FunctionDefinition:
            return False
        self.markers.append((number, self._scope, len(self.code)))
        return True

    def _unwind(self, link: tuple[int, ...], is_200: bool) -> tuple[Call, ...]:
        """`link` is a scope, and the DebugInlinedAt that it lies in if there is one."""
        if len(link) == 1:
            return ()
        call = self.records[link[1]][1]
        outer = call[2:] if is_200 else call[1:]
        kind, scope = self.records[outer[0]]
        file = self._file(scope[2 if kind == Debug.Function else 0])
        line = self.numbers[call[0]]
        site = Place(file, line, self.numbers[call[1]] if is_200 else None) if line else None
        return ((str(self.scope_path(link[0])[0]), site), *self._unwind(outer, is_200))
