"""Seeded inputs for an entry point about which nothing is known but its types.

Integers are small, since most are counts, offsets and indices, and matrices are near the identity, so that vertices
stay on screen. No one choice suits every shader, so each seed has its own ranges, and the caller keeps those that work.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.job import (
    SCALAR_FORMATS,
    TEXEL_FORMATS,
    VERTEX_FORMATS,
    Buffer,
    Draw,
    Job,
    Sampler,
    Scalar,
    Slot,
    Texture,
    level_size,
)

from ..subjects import Hints
from ..types import F32, Array, Numeric, Struct, Type, fields
from .interface import EntryPoint, ImageType, Varying
from .partners import POSITION, fragment_partner, position_location, vertex_partner

_OPEN_ARRAY_BYTES = 16384
_VARYINGS_PER_DRAW = 7
_TEXTURE_SIZES = {
    "1d": (8, 1, 1),
    "2d": (16, 8, 1),
    "2d-array": (16, 8, 3),
    "3d": (8, 8, 4),
    "cube": (8, 8, 6),
    "cube-array": (8, 8, 12),
}
# Half-open ranges: (parameters, array elements).
_INTEGER_RANGES = [
    ((1, 4), (0, 4)),
    ((1, 9), (0, 256)),
    ((4, 33), None),
    ((0, 3), (0, 2)),
    ((1, 3), None),
    ((16, 200), (0, 32)),
]
_FLOAT_RANGES = [(-1.0, 1.0), (0.05, 1.0), (0.05, 1.0), (-1.0, 1.0), (-200.0, 200.0)]


@dataclass(frozen=True)
class Column:
    """The scalars of a buffer that are alike."""

    type: Numeric
    on_diagonal: bool | None
    offsets: NDArray[np.intp]
    """A row for each scalar, with the offsets of its bytes."""

    def read(self, data: bytes) -> NDArray[Any]:
        return np.frombuffer(data, np.uint8)[self.offsets].view(dtype(self.type.name)).ravel()


def dtype(scalar_type: str) -> np.dtype[Any]:
    return np.dtype("<" + SCALAR_FORMATS[scalar_type])


def _with_open_array_sized(of: Type) -> Type:
    """A last array of length 1 counts as open too: some compilers index past it."""
    if isinstance(of, Array) and of.length <= 1 and of.stride:
        return replace(of, length=max(8, _OPEN_ARRAY_BYTES // of.stride))
    if isinstance(of, Struct) and of.members:
        last = replace(of.members[-1], type=_with_open_array_sized(of.members[-1].type))
        return replace(of, members=(*of.members[:-1], last))
    return of


@cache
def buffer_layout(kind: str, block: Type) -> tuple[int, list[Column]]:
    """The size to allocate, and where the scalars are."""
    offsets = defaultdict(list)
    for field in fields(_with_open_array_sized(block) if kind == "storage" else block):
        offsets[field.type, field.on_diagonal].append(field.offset)
    columns = [
        Column(of, on_diagonal, np.add.outer(np.array(starts), np.arange(of.width // 8)))
        for (of, on_diagonal), starts in offsets.items()
    ]
    end = max((int(column.offsets.max()) + 1 for column in columns), default=1)
    return end + -end % 16, columns


def is_mild(seed: int) -> bool:
    """Whether its integers are all small, and its floats positive."""
    integers, floats = _INTEGER_RANGES[seed % len(_INTEGER_RANGES)], _FLOAT_RANGES[seed % len(_FLOAT_RANGES)]
    return integers[1] is not None and floats[0] > 0


def _with_targets(draw: Draw, outputs: list[Varying]) -> list[Draw]:
    # Vulkan leaves open the channels that an output lacks, and the only format with three is a coarse one.
    channels = {1: "r", 2: "rg", 3: "rg", 4: "rgba"}
    exact = {o.location: VERTEX_FORMATS[o.type.name].replace("rgba", channels[o.type.count]) for o in outputs}
    coarse = {o.location: "rg11b10ufloat" for o in outputs if o.type == F32.times(3)}
    choices = [exact, exact | coarse] if coarse else [exact]
    return [replace(draw, targets=list(formats.items())) for formats in choices]


class Inputs:
    def __init__(self, entry: EntryPoint, hints: Hints, seed: int, nudge: int = 0) -> None:
        """A `nudge` other than 0 gives the same inputs, with each float off by a few units in the last place."""
        self._entry = entry
        self._hints = hints
        self._seed = seed
        self._random = np.random.default_rng(seed)
        self._nudges = np.random.default_rng(nudge) if nudge else None
        self._parameter_range, self._element_range = _INTEGER_RANGES[seed % len(_INTEGER_RANGES)]
        self._float_range = _FLOAT_RANGES[seed % len(_FLOAT_RANGES)]

    def _nudged(self, values: NDArray[Any]) -> NDArray[Any]:
        if self._nudges is None:
            return values
        return np.asarray(values * (1 + self._nudges.integers(-4, 5, values.shape) * 2.0**-23))

    def _numbers(self, of: str, count: int, is_parameter: bool = True, on_diagonal: bool | None = None) -> NDArray[Any]:
        if of.startswith("f"):
            low, high = self._float_range if on_diagonal is None else (0.8, 1.2) if on_diagonal else (-0.15, 0.15)
            return self._nudged(self._random.uniform(low, high, count)).astype(dtype(of))
        bounds = self._parameter_range if is_parameter else self._element_range
        if bounds is None:
            return np.frombuffer(self._random.bytes(count * dtype(of).itemsize), dtype(of))
        return self._random.integers(*bounds, count).astype(dtype(of))

    def _block(self, kind: str, block: Type) -> bytes:
        size, columns = buffer_layout(kind, block)
        data = np.full(size, 0xCD, np.uint8)
        for column in columns:
            values = self._numbers(column.type.name, len(column.offsets), kind != "storage", column.on_diagonal)
            data[column.offsets] = values.view(np.uint8).reshape(column.offsets.shape)
        return data.tobytes()

    def _texels(self, texel_format: str, size: tuple[int, int, int]) -> bytes:
        of, channels = TEXEL_FORMATS[texel_format]
        count = int(np.prod(size)) * channels
        if "norm" in texel_format:
            return self._random.bytes(count * dtype(of).itemsize)
        values = self._nudged(self._random.random(count)) if of.startswith("f") else self._random.integers(0, 9, count)
        return values.astype(dtype(of)).tobytes()

    def _texture(self, slot: Slot, image: ImageType) -> Texture:
        size = _TEXTURE_SIZES[image.dimension]
        sampled_format = "depth16unorm" if slot in self._hints.depth_textures else VERTEX_FORMATS[image.component]
        texel_format = image.storage_format or sampled_format
        levels = 1 if image.storage_format or image.dimension == "1d" else 3
        data = [self._texels(texel_format, level_size(size, image.dimension, level)) for level in range(levels)]
        return Texture(
            slot, "storage" if image.storage_format else "sampled", image.dimension, texel_format, size, data
        )

    def _overrides(self) -> dict[int, Scalar]:
        """Half of the seeds keep the defaults. The others share their values, and so a pipeline."""
        if self._seed % 2 == 0:
            return {}
        values = {"bool": (1, 0), "f": (0.75, 0.5), "u": (2, 3, 1), "i": (2, 3, 1)}
        return {
            spec_id: Scalar(of.name, values[of.kind][spec_id % len(values[of.kind])])
            for spec_id, of in self._entry.overrides.items()
            if self._hints.overridable is None or spec_id in self._hints.overridable
        }

    def _vertices(self, attributes: list[Varying], count: int) -> NDArray[np.uint32]:
        vertices = np.zeros((count, max(1, position_location(attributes)), 4), np.uint32)
        for varying in attributes:
            values = self._numbers(varying.type.name, 4 * count).reshape(count, 4).copy()
            if varying.type == POSITION and self._seed % 3 == 0:
                values[:, 3] = 1
            vertices[:, varying.location] = values.view(np.uint32)
        return vertices

    def _vertex_draws(self) -> list[Draw]:
        inputs, outputs, count = self._entry.inputs, self._entry.outputs, 3 if self._seed % 2 else 12
        attributes = [(varying.location, varying.type.name) for varying in inputs]
        vertices = self._vertices(inputs, count).tobytes()
        if partner := self._entry.partner:
            draw = Draw("vertex", partner.data, "", attributes, vertices, count, (), 2, 24, partner.entry.name)
            return _with_targets(draw, partner.entry.outputs)
        draws = []
        for first in range(0, max(1, len(outputs)), _VARYINGS_PER_DRAW):
            shown = tuple(outputs[first : first + _VARYINGS_PER_DRAW])
            targets = list(enumerate(VERTEX_FORMATS[of.name] for of in (POSITION, *(v.type for v in shown))))
            draws.append(Draw("vertex", *fragment_partner(shown), attributes, vertices, count, targets, 2, size=24))
        return draws

    def _fragment_draws(self) -> list[Draw]:
        """Two triangles of opposite winding cover the target, in perspective."""
        inputs = self._entry.inputs
        position = Varying(position_location(inputs), POSITION)
        vertices = self._vertices([*inputs, position], 6)
        corners = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1), (1, -1), (-1, 1)])
        screen = np.column_stack([corners, self._random.uniform(0.1, 0.9, 6), np.ones(6)])
        clip = screen * self._random.choice((0.5, 1, 2), (6, 1))
        vertices[:, position.location] = clip.astype(np.float32).view(np.uint32)
        attributes = [(varying.location, varying.type.name) for varying in (*inputs, position)]
        draw = Draw("fragment", *vertex_partner(tuple(inputs)), attributes, vertices.tobytes(), 6, (), size=16)
        return _with_targets(draw, self._entry.outputs)

    def jobs(self) -> list[Job]:
        """One job, or several if one draw cannot show all the outputs."""
        entry, hints = self._entry, self._hints
        job = Job(
            entry=entry.name,
            dispatch=[(1, 1, 1), (3, 1, 1), (1, 1, 1), (2, 2, 1)][self._seed // 2 % 4],
            buffers=[Buffer(slot, self._block(kind, block), kind) for slot, (kind, block) in entry.buffers.items()],
            overrides=self._overrides(),
            push_constants=self._block("uniform", entry.push_constants) if entry.push_constants else b"",
            textures=[self._texture(slot, image) for slot, image in entry.images.items()],
            samplers=[
                Sampler(slot, slot not in hints.nearest_samplers, slot in hints.comparison_samplers)
                for slot in sorted(entry.samplers)
            ],
        )
        if entry.stage == "compute":
            return [job]
        draws = self._vertex_draws() if entry.stage == "vertex" else self._fragment_draws()
        return [replace(job, draw=draw) for draw in draws]
