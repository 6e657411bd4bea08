"""What a host must supply to an entry point, and what it gets back."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.job import Slot

from ..types import BOOL, Array, Matrix, Member, Numeric, Struct, Type, parts
from .binary import Binary, Decoration, Op, Storage, Unsupported, read_string

_STAGES = {0: "vertex", 4: "fragment", 5: "compute"}
_DIMENSIONS = {0: "1d", 1: "2d", 2: "3d", 3: "cube"}
_STORAGE_FORMATS = {
    1: "rgba32float",
    2: "rgba16float",
    3: "r32float",
    4: "rgba8unorm",
    5: "rgba8snorm",
    6: "rg32float",
    21: "rgba32sint",
    22: "rgba16sint",
    23: "rgba8sint",
    24: "r32sint",
    25: "rg32sint",
    30: "rgba32uint",
    31: "rgba16uint",
    32: "rgba8uint",
    33: "r32uint",
    35: "rg32uint",
}
_POINT_COORD = 16
INTERPOLATIONS = (Decoration.Flat, Decoration.NoPerspective, Decoration.Centroid, Decoration.Sample)

Decorations = dict[int, tuple[int, ...]]


@dataclass(frozen=True)
class Varying:
    """One location of a stage's inputs or outputs."""

    location: int
    type: Numeric
    interpolation: tuple[Decoration, ...] = ()


@dataclass(frozen=True)
class ImageType:
    dimension: str
    component: str
    storage_format: str | None


@dataclass
class EntryPoint:
    name: str
    stage: str
    inputs: list[Varying] = field(default_factory=list)
    outputs: list[Varying] = field(default_factory=list)
    buffers: dict[Slot, tuple[str, Type]] = field(default_factory=dict)
    """The kind, as in harness.job.Buffer, and the block."""
    images: dict[Slot, ImageType] = field(default_factory=dict)
    samplers: set[Slot] = field(default_factory=set)
    push_constants: Type | None = None
    overrides: dict[int, Numeric] = field(default_factory=dict)
    partner: "Partner | None" = None
    """The fragment shader that a vertex shader is drawn with, in place of one that passes values through."""


@dataclass(frozen=True)
class Partner:
    data: bytes
    entry: EntryPoint


class Interface:
    def __init__(self, binary: Binary) -> None:
        self._binary = binary
        self._decorations: dict[int | tuple[int, int], Decorations] = defaultdict(dict)
        for target, decoration, *values in binary.all(Op.Decorate):
            self._decorations[target][decoration] = tuple(values)
        for target, member, decoration, *values in binary.all(Op.MemberDecorate):
            self._decorations[target, member][decoration] = tuple(values)
        self._types = {i.operands[0]: i for i in binary.instructions if Op.TypeBool <= i.opcode <= Op.TypePointer}
        self._constants = {result: value for _, result, value, *_ in binary.all(Op.Constant, Op.SpecConstant)}

    def _number(self, target: int | tuple[int, int], decoration: Decoration) -> int | None:
        values = self._decorations[target].get(decoration)
        return values[0] if values else None

    def _numeric(self, type_id: int) -> Numeric:
        of = self._type(type_id)
        assert isinstance(of, Numeric)
        return of

    def _type(self, type_id: int) -> Type:
        opcode, operands = self._types[type_id].opcode, self._types[type_id].operands[1:]
        stride = self._number(type_id, Decoration.ArrayStride) or 0
        match opcode:
            case Op.TypeBool:
                return BOOL
            case Op.TypeInt:
                return Numeric("i" if operands[1] else "u", operands[0])
            case Op.TypeFloat:
                return Numeric("f", operands[0])
            case Op.TypeVector:
                return self._numeric(operands[0]).times(operands[1])
            case Op.TypeMatrix:
                return Matrix(self._numeric(operands[0]), operands[1])
            case Op.TypeArray:
                # A length that is computed from specialization constants is taken as open.
                return Array(self._type(operands[0]), self._constants.get(operands[1], 0), stride)
            case Op.TypeRuntimeArray:
                return Array(self._type(operands[0]), 0, stride)
            case Op.TypeStruct:
                return Struct(tuple(self._member((type_id, index), of) for index, of in enumerate(operands)))
        raise Unsupported("an array of resources, or a pointer in the interface")

    def _member(self, key: tuple[int, int], type_id: int) -> Member:
        offset, stride = self._number(key, Decoration.Offset), self._number(key, Decoration.MatrixStride)
        return Member(self._type(type_id), offset, stride or 0, Decoration.RowMajor in self._decorations[key])

    def _varyings(self, type_id: int, decorations: Decorations, location: int) -> Iterator[Varying]:
        if decorations.get(Decoration.BuiltIn) == (_POINT_COORD,):
            raise Unsupported("a point sprite")
        if Decoration.BuiltIn in decorations:
            return
        if any(decorations.get(packed, (0,)) != (0,) for packed in (Decoration.Component, Decoration.Index)):
            raise Unsupported("variables that share a location")
        location = decorations.get(Decoration.Location, (location,))[0]
        interpolation = tuple(key for key in INTERPOLATIONS if key in decorations)
        of = self._type(type_id)
        if isinstance(of, Numeric):
            if of.width != 32:
                raise Unsupported("a stage input or output that is not 32 bits wide")
            yield Varying(location, of, interpolation)
            return
        members = self._types[type_id].operands[1:]
        inherited: Decorations = dict.fromkeys(interpolation, ())
        for index in range(len(parts(of))):
            part = members[index] if isinstance(of, Struct) else members[0]
            for varying in self._varyings(part, {**inherited, **self._decorations[type_id, index]}, location):
                location = varying.location + 1
                yield varying

    def _image(self, type_id: int) -> ImageType:
        _, component, dim, _, arrayed, multisampled, sampled, texel_format, *_ = self._types[type_id].operands
        if multisampled or dim not in _DIMENSIONS or (dim, arrayed) == (0, 1):
            raise Unsupported("a multisampled, subpass, buffer or 1D array image")
        if sampled == 2 and texel_format not in _STORAGE_FORMATS:
            raise Unsupported("a storage image of unknown format")
        dimension = _DIMENSIONS[dim] + ("-array" if arrayed else "")
        storage_format = _STORAGE_FORMATS[texel_format] if sampled == 2 else None
        return ImageType(dimension, self._numeric(component).name, storage_format)

    def _add_resource(self, entry: EntryPoint, variable: int, storage: int, type_id: int) -> None:
        slot = self._number(variable, Decoration.DescriptorSet) or 0, self._number(variable, Decoration.Binding) or 0
        definition = self._types[type_id]
        if definition.opcode in (Op.TypeSampler, Op.TypeSampledImage):
            entry.samplers.add(slot)
        if definition.opcode in (Op.TypeImage, Op.TypeSampledImage):
            image = self._image(type_id if definition.opcode == Op.TypeImage else definition.operands[1])
            if entry.images.setdefault(slot, image) != image:
                raise Unsupported("images of two types at one binding")
        elif definition.opcode != Op.TypeSampler:
            block = self._type(type_id)
            if not isinstance(block, Struct):
                raise Unsupported("an array of buffers")
            writable = storage == Storage.StorageBuffer or Decoration.BufferBlock in self._decorations[type_id]
            entry.buffers[slot] = "storage" if writable else "uniform", block
        if slot in entry.buffers and (slot in entry.images or slot in entry.samplers):
            raise Unsupported("a buffer and an image at one binding")

    def _words_in_call_tree(self, function: int) -> set[int]:
        """A superset of the ids that the function and its callees use."""
        bodies: dict[int, set[int]] = defaultdict(set)
        current = 0
        for instruction in self._binary.instructions:
            if instruction.opcode == Op.Function:
                current = instruction.operands[1]
            bodies[current].update(instruction.operands)
        words, pending = {function}, [function]
        while pending:
            new = bodies[pending.pop()] - words
            words |= new
            pending += [word for word in new if word and word in bodies]
        return words

    def entry_points(self) -> list[tuple[str, str]]:
        """Their names and stages."""
        return [(read_string(each[2:])[0], _STAGES.get(each[0], "other")) for each in self._binary.all(Op.EntryPoint)]

    def entry_point(self, index: int, between_stages: bool = True) -> EntryPoint:
        """Without `between_stages`, a vertex shader's outputs and a fragment shader's inputs are left out."""
        model, function, *rest = self._binary.all(Op.EntryPoint)[index]
        name, listed = read_string(tuple(rest))
        if model not in _STAGES:
            raise Unsupported("a stage that WebGPU lacks")
        entry = EntryPoint(name, _STAGES[model])
        used = self._words_in_call_tree(function)
        for pointer, variable, storage, *_ in self._binary.all(Op.Variable):
            pointee = self._types[pointer].operands[2]
            if storage in (Storage.Input, Storage.Output) and variable in listed:
                varyings = entry.inputs if storage == Storage.Input else entry.outputs
                if between_stages or (storage == Storage.Input) == (entry.stage == "vertex"):
                    varyings += self._varyings(pointee, self._decorations[variable], 0)
            elif storage == Storage.PushConstant and variable in used:
                entry.push_constants = self._type(pointee)
            elif storage in (Storage.UniformConstant, Storage.Uniform, Storage.StorageBuffer) and variable in used:
                self._add_resource(entry, variable, storage, pointee)
        for type_id, result, *_ in self._binary.all(Op.SpecConstant, Op.SpecConstantTrue, Op.SpecConstantFalse):
            if (spec_id := self._number(result, Decoration.SpecId)) is not None:
                entry.overrides[spec_id] = self._numeric(type_id)
        return entry
