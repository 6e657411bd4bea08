"""What is compared with the input: its WGSL on Dawn, or the SPIR-V that some passes make of it, on Vulkan."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from harness import HarnessError, Job, Outputs, Translation, run_on_dawn, run_on_vulkan, transform, translate
from harness.dawn import Json, original_slot, reflected_entry_point
from harness.job import Slot
from harness.judges import beyond_tint


@dataclass(frozen=True)
class Hints:
    """What only the translation knows: which inputs WebGPU cannot take as freely as Vulkan."""

    depth_textures: frozenset[Slot] = frozenset()
    comparison_samplers: frozenset[Slot] = frozenset()
    nearest_samplers: frozenset[Slot] = frozenset()
    overridable: frozenset[int] | None = None
    """The SpecIds that have an override. None means all."""


def hints_for(reflection: Json, bindings: Sequence[Json]) -> Hints:
    def slots(resource: str, key: str, value: str) -> frozenset[Slot]:
        return frozenset(original_slot(b) for b in bindings if b["layout"].get(resource, {}).get(key) == value)

    return Hints(
        depth_textures=slots("texture", "sampleType", "depth"),
        comparison_samplers=slots("sampler", "type", "comparison"),
        nearest_samplers=slots("sampler", "type", "non-filtering"),
        overridable=frozenset(override["id"] for override in reflection["overrides"]),
    )


class Subject(Protocol):
    def hints(self, name: str, stage: str) -> Hints: ...

    def run(self, jobs: Sequence[Job], timeout: float) -> list[Outputs]: ...


Converter = Callable[[bytes], Subject]
"""Makes the subject of a SPIR-V binary. Raises Rejected if spirv-weave refuses it."""


@dataclass(frozen=True)
class OnDawn:
    shader: Translation
    emulate_discard: bool = False

    def hints(self, name: str, stage: str) -> Hints:
        reflection = self.shader.reflection
        bindings = [reflection["bindings"][i] for i in reflected_entry_point(reflection, name, stage)["bindings"]]
        return hints_for(reflection, bindings)

    def run(self, jobs: Sequence[Job], timeout: float) -> list[Outputs]:
        return run_on_dawn(self.shader, jobs, timeout, emulate_discard=self.emulate_discard)


@dataclass(frozen=True)
class OnVulkan:
    """The passes must leave the host's interface as it is."""

    binary: bytes

    def hints(self, name: str, stage: str) -> Hints:
        return Hints()

    def run(self, jobs: Sequence[Job], timeout: float) -> list[Outputs]:
        return run_on_vulkan(self.binary, jobs, timeout)


def to_wgsl(binary: bytes, flags: Sequence[str] = (), emulate_discard: bool = False) -> Subject:
    """Dawn judges the WGSL when it runs it. This adds the judges that other browsers stand for."""
    shader = translate(binary, flags)
    if complaint := beyond_tint(shader.wgsl):
        raise HarnessError(complaint)
    return OnDawn(shader, emulate_discard)


def to_spirv(binary: bytes, flags: Sequence[str] = ()) -> Subject:
    return OnVulkan(transform(binary, flags))
