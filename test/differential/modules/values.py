"""Compares the outputs of two runs, scalar by scalar."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.job import CLEAR_VALUE, DEPTH_SLOT, TARGET_SET, TEXEL_FORMATS, Job, Outputs, Slot

from .inputs import buffer_layout, dtype
from .interface import EntryPoint

_TOLERANCES = {2: 4e-3, 4: 1e-5, 8: 1e-12}
"""Relative, by the float's size in bytes."""
_SPREAD_FACTOR = 8


@dataclass
class Comparison:
    counts: Counter[str] = field(default_factory=Counter)
    differences: list[str] = field(default_factory=list)


def _formats(job: Job) -> dict[Slot, str]:
    formats = {texture.slot: texture.format for texture in job.textures if texture.kind == "storage"}
    if job.draw:
        formats |= {(TARGET_SET, at): of for at, of in job.draw.targets} | {DEPTH_SLOT: "depth32float"}
    return formats


def _image_name(slot: Slot) -> str:
    return "depth" if slot == DEPTH_SLOT else f"target {slot[1]}" if slot[0] == TARGET_SET else f"texture {slot}"


def _arrays(entry: EntryPoint, job: Job, outputs: Outputs) -> Iterator[tuple[str, NDArray[Any]]]:
    """Every byte of the outputs, as named arrays of scalars."""
    for slot, texel_format in _formats(job).items():
        yield _image_name(slot), np.frombuffer(outputs[slot], dtype(TEXEL_FORMATS[texel_format][0]))
    for slot, (kind, block) in entry.buffers.items():
        if kind == "storage":
            size, columns = buffer_layout(kind, block)
            is_padding = np.ones(size, bool)
            for column in columns:
                is_padding[column.offsets] = False
                yield f"buffer {slot} {column.type.name}", column.read(outputs[slot])
            yield f"buffer {slot} padding", np.frombuffer(outputs[slot], np.uint8)[is_padding]


def writes_something(job: Job, outputs: Outputs) -> bool:
    """The rasterizer writes depth whatever the shader does, so that counts only if it shows a pattern of discards."""
    if job.draw and job.draw.stage == "fragment":
        untouched = np.frombuffer(outputs[DEPTH_SLOT], np.float32) == 1
        if untouched.any() and not untouched.all():
            return True
    return any(outputs[slot] != data for slot, data in job.initial_contents().items()) or any(
        (np.frombuffer(outputs[TARGET_SET, at], dtype(TEXEL_FORMATS[of][0])) != CLEAR_VALUE).any()
        for at, of in (job.draw.targets if job.draw else ())
        if of != "rg11b10ufloat"
    )


def _same(left: NDArray[Any], right: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray((left == right) | ((left != left) & (right != right)))


@np.errstate(all="ignore")
def compare_outputs(
    entry: EntryPoint, job: Job, expected: Outputs, actual: Outputs, nudged: Sequence[Outputs] = ()
) -> Comparison:
    """`nudged` holds the reference's outputs for inputs that are off by a few units in the last place.

    A value that they move is sensitive to rounding, and may differ by a few times as much as they move it.
    """
    result = Comparison()
    normalized = {_image_name(slot) for slot, texel_format in _formats(job).items() if texel_format.endswith("unorm")}
    for (name, left), (_, right), *others in zip(
        *(_arrays(entry, job, outputs) for outputs in (expected, actual, *nudged)), strict=True
    ):
        wrong = ~_same(left, right)
        if not wrong.any():
            continue
        exact = left.astype(np.float64)
        distance = np.abs(exact - right)
        if left.dtype.kind == "f":
            close = wrong & np.isfinite(distance) & (distance <= _TOLERANCES[left.itemsize] * np.abs(exact))
            result.counts["values within the tolerance"] += int(close.sum())
            wrong &= ~close
        elif name in normalized:
            close = wrong & (distance == 1)
            result.counts["normalized texels one step apart"] += int(close.sum())
            wrong &= ~close
        for _, other in others:
            spread = np.nan_to_num(np.abs(exact - other), nan=np.inf)
            sensitive = wrong & ~_same(left, other) & ~(distance > _SPREAD_FACTOR * spread)
            result.counts["values sensitive to rounding"] += int(sensitive.sum())
            wrong &= ~sensitive
        if wrong.any():
            shown = ", ".join(f"[{i}] is {right[i]!s}, not {left[i]!s}" for i in np.flatnonzero(wrong)[:4])
            result.differences.append(f"{name} differs in {wrong.sum()} of {len(left)} values: {shown}")
    return result
