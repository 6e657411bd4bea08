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

TEXEL_FORMATS = {
    "rgba8unorm": ("u8", 4),
    "rgba8snorm": ("i8", 4),
    "rgba8uint": ("u8", 4),
    "rgba8sint": ("i8", 4),
    "rgba16float": ("f16", 4),
    "rgba16uint": ("u16", 4),
    "rgba16sint": ("i16", 4),
    "rg11b10ufloat": ("u32", 1),
    "depth16unorm": ("u16", 1),
    "depth32float": ("f32", 1),
    **{
        f"{channels}32{name}": (scalar_type, len(channels))
        for channels in ("r", "rg", "rgba")
        for name, scalar_type in (("float", "f32"), ("uint", "u32"), ("sint", "i32"))
    },
}
"""The type and the number of channels, by WebGPU's name."""

VERTEX_FORMATS = {"f32": "rgba32float", "u32": "rgba32uint", "i32": "rgba32sint"}
"""The texel format that four such components make."""

TARGET_SET = -1
DEPTH_SLOT = (TARGET_SET, -1)
"""A draw's `depth32float` attachment, which starts as 1. Depth is clamped rather than clipped, and never tested."""
CLEAR_VALUE = 77


def texel_size(texel_format: str) -> int:
    scalar_type, channels = TEXEL_FORMATS[texel_format]
    return channels * struct.calcsize(SCALAR_FORMATS[scalar_type])


def level_size(size: Sequence[int], dimension: str, level: int) -> tuple[int, int, int]:
    width, height, depth = (max(1, extent >> level) for extent in size)
    return width, height, depth if dimension == "3d" else size[2]


def pack(scalar_type: str, values: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(values)}{SCALAR_FORMATS[scalar_type]}", *values)


def unpack(scalar_type: str, data: bytes | bytearray) -> list[float]:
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
class Texture:
    slot: Slot
    kind: str
    """`sampled` or `storage`."""
    dimension: str
    """As WebGPU names a view's: `2d`, `cube-array` and so on."""
    format: str
    """A key of TEXEL_FORMATS."""
    size: tuple[int, int, int]
    """Width, height, and depth or layers."""
    levels: Sequence[bytes]
    """Each mip level's texels, tightly packed."""


@dataclass(frozen=True)
class Sampler:
    """With the slot of a texture, the two are a combined image sampler."""

    slot: Slot
    linear: bool = True
    compares: bool = False


@dataclass(frozen=True)
class Scene:
    """An acceleration structure, for wgpu alone. It has one instance, whose triangles are not opaque."""

    slot: Slot
    vertices: bytes
    """Three f32 for each vertex, and three vertices for each triangle."""
    transform: Sequence[float]
    """The instance's, as three rows of four."""
    custom_index: int = 0


@dataclass(frozen=True)
class Draw:
    """Draws triangles with the shader as one stage. The other stage is given in both languages."""

    stage: str
    """The shader's own: `vertex` or `fragment`."""
    partner_spirv: bytes
    partner_wgsl: str
    attributes: Sequence[tuple[int, str]]
    """Locations and their component types. Location L is the four components at byte 16 * L of a vertex."""
    vertices: bytes
    vertex_count: int
    targets: Sequence[tuple[int, str]]
    """Locations and their formats. They start as CLEAR_VALUE, and their contents are output as (TARGET_SET, L)."""
    instance_count: int = 1
    size: int = 32
    partner_entry: str = "main"
    """Its name in `partner_spirv`, and unless it is linked, in `partner_wgsl`."""
    linked: bool = False
    """`partner_wgsl` is the shader's own text, and the reflection's first pipeline has both stages."""


@dataclass(frozen=True)
class Job:
    entry: str = "main"
    dispatch: tuple[int, int, int] = (1, 1, 1)
    buffers: Sequence[Buffer] = ()
    overrides: dict[int, Scalar] = field(default_factory=dict)
    """Values by SpecId."""
    push_constants: bytes = b""
    textures: Sequence[Texture] = ()
    samplers: Sequence[Sampler] = ()
    scenes: Sequence[Scene] = ()
    draw: Draw | None = None
    """Takes the place of the dispatch."""

    def initial_contents(self) -> Outputs:
        """The storage buffers and storage textures, before the run."""
        contents = {buffer.slot: buffer.data for buffer in self.buffers if buffer.kind == "storage"}
        return contents | {texture.slot: texture.levels[0] for texture in self.textures if texture.kind == "storage"}
