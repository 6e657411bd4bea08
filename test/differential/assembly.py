"""Builds the text of a SPIR-V module."""

from collections.abc import Hashable

from .types import Array, Matrix, Numeric, Struct, Type, parts

_CAPABILITIES = {
    ("Int", 8): ["Int8", "UniformAndStorageBuffer8BitAccess"],
    ("Int", 16): ["Int16", "UniformAndStorageBuffer16BitAccess"],
    ("Int", 64): ["Int64"],
    ("Float", 16): ["Float16", "UniformAndStorageBuffer16BitAccess"],
}


class Assembly:
    """Declares each type and constant once. The caller appends the lines of its functions to `code`."""

    ENV = "spv1.5"

    def __init__(self) -> None:
        self.code: list[str] = []
        self._capabilities = {"Shader"}
        self._decorations: list[str] = []
        self._declarations: list[str] = []
        self._variables: list[str] = []
        self._names: dict[Hashable, str] = {}

    def require(self, *capabilities: str) -> None:
        self._capabilities.update(capabilities)

    def declare(self, definition: str, name: str | None = None) -> str:
        name = name or f"%g{len(self._declarations)}"
        self._declarations.append(f"{name} = {definition}")
        return name

    def intern(self, definition: str, name: str | None = None) -> str:
        if definition not in self._names:
            self._names[definition] = self.declare(definition, name)
        return self._names[definition]

    def decorate(self, target: str, *decorations: str) -> None:
        self._decorations += [f"OpDecorate {target} {decoration}" for decoration in decorations]

    def type(self, of: Type | None) -> str:
        """None is void."""
        if of not in self._names:
            self._names[of] = self._declare_type(of)
        return self._names[of]

    def _declare_type(self, of: Type | None) -> str:
        match of:
            case None:
                return self.declare("OpTypeVoid", "%void")
            case Numeric() if of.count > 1:
                return self.declare(f"OpTypeVector {self.type(of.scalar)} {of.count}", f"%{of.name}x{of.count}")
            case Numeric(kind="bool"):
                return self.declare("OpTypeBool", "%bool")
            case Numeric():
                family, sign = ("Float", "") if of.kind == "f" else ("Int", f" {int(of.kind == 'i')}")
                self._capabilities.update(_CAPABILITIES.get((family, of.width), ()))
                return self.declare(f"OpType{family} {of.width}{sign}", f"%{of.name}")
            case Matrix():
                return self.declare(f"OpTypeMatrix {self.type(of.column)} {of.columns}")
            case Array():
                element = self.type(of.element)
                name = self.declare(
                    f"OpTypeArray {element} {self.u32(of.length)}" if of.length else f"OpTypeRuntimeArray {element}"
                )
                if of.stride:
                    self.decorate(name, f"ArrayStride {of.stride}")
                return name
            case Struct():
                return self._declare_struct(of)

    def _declare_struct(self, of: Struct) -> str:
        name = self.declare(" ".join(["OpTypeStruct", *map(self.type, parts(of))]))
        if of.block:
            self.decorate(name, "Block")
        for index, member in enumerate(of.members):
            decorations = [] if member.offset is None else [f"Offset {member.offset}"]
            if member.matrix_stride:
                decorations += [f"MatrixStride {member.matrix_stride}", "RowMajor" if member.row_major else "ColMajor"]
            self._decorations += [f"OpMemberDecorate {name} {index} {decoration}" for decoration in decorations]
        return name

    def pointer(self, storage: str, to: Type) -> str:
        return self.intern(f"OpTypePointer {storage} {self.type(to)}")

    def constant(self, of: Numeric, value: float) -> str:
        """`value` in every component. An integer wraps to the type."""
        if of.count > 1:
            return self.composite(of, [self.constant(of.scalar, value)] * of.count)
        if of.kind == "bool":
            return self.intern(f"OpConstant{bool(value)} {self.type(of)}", f"%{bool(value)}".lower())
        value = wrap(of, int(value)) if of.is_integer else float(value)
        name = f"%{of.name}_{value}".replace("-", "n").replace(".", "_")
        return self.intern(f"OpConstant {self.type(of)} {value}", name)

    def u32(self, value: int) -> str:
        return self.constant(Numeric("u"), value)

    def composite(self, of: Type, constants: list[str]) -> str:
        return self.intern(" ".join(["OpConstantComposite", self.type(of), *constants]))

    def variable(self, storage: str, of: Type, *decorations: str, initializer: str = "") -> str:
        name = self.declare(f"OpVariable {self.pointer(storage, of)} {storage} {initializer}".rstrip())
        self.decorate(name, *decorations)
        self._variables.append(name)
        return name

    def text(self, model: str, mode: str, body: list[str]) -> str:
        """The module, with an entry point `main` whose one block is `body`."""
        void = self.type(None)
        main = [f"%main = OpFunction {void} None {self.intern(f'OpTypeFunction {void}')}", "%entry = OpLabel"]
        head = [
            *(f"OpCapability {capability}" for capability in sorted(self._capabilities)),
            '%glsl = OpExtInstImport "GLSL.std.450"',
            "OpMemoryModel Logical GLSL450",
            " ".join([f'OpEntryPoint {model} %main "main"', *self._variables]),
            *([f"OpExecutionMode %main {mode}"] if mode else []),
        ]
        tail = ["OpReturn", "OpFunctionEnd", ""]
        return "\n".join([*head, *self._decorations, *self._declarations, *self.code, *main, *body, *tail])


def wrap(of: Numeric, value: int) -> int:
    """The value of integer type `of` that has the low bits of `value`."""
    value &= (1 << of.width) - 1
    return value - (1 << of.width) if of.kind == "i" and value >> (of.width - 1) else value
