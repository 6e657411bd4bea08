"""One random program: its buffers and its functions, written into a module that it may share with others."""

from dataclasses import replace

from harness import Buffer, Scalar
from harness.job import pack

from ..assembly import Assembly
from ..types import BOOL, U32, Array, Member, Numeric, Struct, Type, fields
from .choices import Choices, Layouts
from .control import Flow, Scope
from .cooperation import WORKGROUP_SIZE, exchange, subgroup_operation
from .function import Function, Place, Shared, Signature, Value
from .memory import address, parts_to_point_at

WORKGROUPS = 2
INVOCATIONS = WORKGROUP_SIZE * WORKGROUPS


class Program:
    """Reads the buffer at binding 2 * `position`, and updates the next, which has a record for each invocation.

    The program depends on `choices` alone, and on neither its position nor its neighbours.
    """

    def __init__(
        self, assembly: Assembly, choices: Choices, position: int, invocation: str, tracer: str | None
    ) -> None:
        self._assembly = assembly
        self._choices = choices
        hash_variable = assembly.variable("Private", U32, initializer=assembly.u32(0))
        self.shared = Shared(assembly, choices, f"p{position}", invocation, hash_variable, tracer)
        self.overrides: dict[int, Scalar] = {}
        self.buffers: list[Buffer] = []
        self._declare_buffers(2 * position)
        if "overrides" in choices.features:
            self._declare_overrides(2 * position)

        private = choices.value_type()
        initializer = Function(self.shared).constant(private).name
        self._private = Place(assembly.variable("Private", private, initializer=initializer), "Private", private)
        self._local_types = [choices.value_type() for _ in range(2)]
        for _ in range(choices.randint(1, 2) if "calls" in choices.features else 0):
            signature = Signature(
                name=f"%p{position}_f{len(self.shared.callees)}",
                result=choices.value_type() if choices.chance(0.8) else None,
                values=tuple(choices.value_type() for _ in range(choices.randint(0, 2))),
                pointers=tuple(self._pointer_parameter() for _ in range(choices.randint(0, 2))),
            )
            self._write_function(signature, is_root=False)
            self.shared.callees.append(signature)
        self._root = Signature(f"%p{position}_root", None, (), ())
        self._write_function(self._root, is_root=True)

    def _pointer_parameter(self) -> tuple[str, Type]:
        storage, of = "Function", self._choices.choice(self._local_types)
        if "pointers" not in self._choices.features:
            return storage, of
        self._assembly.require("VariablePointers")
        storage, of = self._choices.choice(
            [(storage, of), ("Private", self._private.type), ("StorageBuffer", self._record)]
        )
        return storage, self._choices.choice(list(parts_to_point_at(of, storage == "StorageBuffer")))[1]

    def _contents(self, of: Type, size: int) -> bytes:
        data = bytearray(self._choices.randbytes(size + -size % 16))
        for field in fields(of):
            value = pack(field.type.name, [self._choices.number(field.type)])
            data[field.offset : field.offset + len(value)] = value
        return bytes(data)

    def _declare_buffers(self, binding: int) -> None:
        inputs, size, _ = Layouts(self._choices).struct([])
        inputs = replace(inputs, block=True)
        uniform = self._choices.chance(0.5)
        storage, decorations = ("Uniform", []) if uniform else ("StorageBuffer", ["NonWritable"])
        variable = self._assembly.variable(storage, inputs, "DescriptorSet 0", f"Binding {binding}", *decorations)
        self._inputs = Place(variable, storage, inputs, writable=False)
        self.buffers.append(Buffer((0, binding), self._contents(inputs, size), "uniform" if uniform else "storage"))

        layouts = Layouts(self._choices)
        self._record, size, alignment = layouts.struct([U32])
        stride, _ = layouts.stride(size, alignment)
        block = Struct((Member(Array(self._record, 0, stride), 0),), block=True)
        self._records = self._assembly.variable("StorageBuffer", block, "DescriptorSet 0", f"Binding {binding + 1}")
        self.records_type = Array(self._record, INVOCATIONS, stride)
        self.buffers.append(Buffer((0, binding + 1), self._contents(self.records_type, stride * INVOCATIONS)))

    def _declare_overrides(self, first_id: int) -> None:
        assembly, choices = self._assembly, self._choices
        of = choices.integer(1, 32)
        names = []
        for spec_id in (first_id, first_id + 1):
            names.append(assembly.declare(f"OpSpecConstant {assembly.type(of)} {choices.number(of)}"))
            assembly.decorate(names[-1], f"SpecId {spec_id}")
            if choices.chance(0.5):
                self.overrides[spec_id] = Scalar(of.name, choices.number(of))
        for _ in range(choices.randint(1, 3)):
            names.append(self._derive_constant(of, *choices.sample(names, 2)))
        self.shared.constants += [Value(name, of) for name in names]
        if "vectors" in choices.features:
            pair = assembly.declare(f"OpSpecConstantComposite {assembly.type(of.times(2))} {names[0]} {names[-1]}")
            self.shared.constants.append(Value(pair, of.times(2)))

    def _derive_constant(self, of: Numeric, left: str, right: str) -> str:
        assembly, choices = self._assembly, self._choices

        def derive(result: Numeric, *words: str) -> str:
            return assembly.declare(" ".join(["OpSpecConstantOp", assembly.type(result), *words]))

        match choices.randrange(6):
            case 0:
                return derive(of, choices.choice(("SNegate", "Not")), left)
            case 1:
                opcode = choices.choice(("ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"))
                return derive(of, opcode, left, assembly.u32(choices.randrange(32)))
            case 2:
                divisor = assembly.constant(of, choices.choice((3, 7, -5)))
                return derive(of, choices.choice(("SDiv", "SRem", "SMod")), left, divisor)
            case 3:
                test = derive(BOOL, choices.choice(("ULessThan", "SLessThan", "IEqual")), left, right)
                return derive(of, "Select", test, right, left)
        return derive(of, choices.choice(("IAdd", "ISub", "IMul", "BitwiseXor", "BitwiseAnd")), left, right)

    def _own_record(self, f: Function) -> tuple[Value, Place]:
        """The invocation's index, and its record."""
        invocation = f.step(U32, "OpCompositeExtract", f.step(U32.times(3), "OpLoad", self.shared.invocation), 0)
        indices = (self._assembly.u32(0), invocation.name)
        return invocation, Place(self._records, "StorageBuffer", self._record, indices=indices)

    def _key(self, f: Function, record: Place) -> str:
        """The address of the record's first member, which seeds the program and receives the hash."""
        return address(f, replace(record, type=U32, indices=(*record.indices, self._assembly.u32(0))))

    def _open_function(self, f: Function, signature: Signature) -> str:
        """Writes the parameters and the variables, and returns the first block's label."""
        assembly = self._assembly
        result = assembly.type(signature.result)
        pointers = [assembly.pointer(storage, of) for storage, of in signature.pointers]
        function_type = " ".join(["OpTypeFunction", result, *map(assembly.type, signature.values), *pointers])
        f.lines.append(f"{signature.name} = OpFunction {result} None {assembly.intern(function_type)}")
        for of in signature.values:
            f.lines.append(f"{f.offer(Value(f.fresh(), of))} = OpFunctionParameter {assembly.type(of)}")
        for (storage, of), pointer in zip(signature.pointers, pointers, strict=True):
            f.places.append(Place(f.fresh(), storage, of))
            f.lines.append(f"{f.places[-1].variable} = OpFunctionParameter {pointer}")
            assembly.decorate(f.places[-1].variable, "Aliased")
        label = f.fresh()
        f.lines.append(f"{label} = OpLabel")
        for of in self._local_types:
            f.places.append(Place(f.fresh(), "Function", of))
            pointer = assembly.pointer("Function", of)
            f.lines.append(f"{f.places[-1].variable} = OpVariable {pointer} Function {f.constant(of)}")
        return label

    def _write_prologue(self, f: Function, flow: Flow, invocation: Value) -> None:
        """What cannot stand just anywhere in a function."""
        features = self._choices.features
        if features & {"subgroups", "barriers"}:
            flow.sequence(Scope(loops_allowed=1, may_return=False), 5)
        for _ in range(2 if "subgroups" in features else 0):
            subgroup_operation(f)
        if "barriers" in features:
            exchange(f, invocation, flow.early_exit if "early-exits" in features else lambda: None)
        if "deep" in features:
            flow.deep_nest()

    def _write_function(self, signature: Signature, is_root: bool) -> None:
        f = Function(self.shared)
        label = self._open_function(f, signature)
        invocation, record = self._own_record(f)
        f.places += [self._inputs, record, record, self._private]
        key = f.step(U32, "OpLoad", self._key(f, record))
        f.pool += [key, f.step(U32, "OpIMul", f.step(U32, "OpIAdd", key, invocation), f.literal(U32, 0x9E3779B1))]

        flow = Flow(f, label, signature.result)
        if is_root:
            self._write_prologue(f, flow, invocation)
        if flow.sequence(Scope(loops_allowed=2 if is_root else 1), self._choices.randint(12, 24) if is_root else 5):
            flow.finish()
        if "unstructured" in self._choices.features:
            f.lines = [line + " ; optional" if "Merge " in line else line for line in f.lines]
        self._assembly.code += [*f.lines, "OpFunctionEnd"]

    def call(self) -> list[str]:
        """Lines for the entry point, which run the program and store its hash."""
        f = Function(replace(self.shared, tracer=None))
        f.lines.append(f"{f.fresh()} = OpFunctionCall {self._assembly.type(None)} {self._root.name}")
        key = self._key(f, self._own_record(f)[1])
        total = f.step(U32, "OpIAdd", f.step(U32, "OpLoad", key), f.step(U32, "OpLoad", self.shared.hash))
        return [*f.lines, f"OpStore {key} {total}"]
