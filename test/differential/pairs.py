"""A vertex and a fragment module: linked and drawn against Vulkan, and translated apart to find clashes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from harness import HarnessError, Job, MissingTool, Outputs, Rejected, Translation, link, run_on_dawn, translate
from harness.dawn import Json, original_slot
from harness.job import Slot
from harness.pipelines import build_on_dawn, build_on_wgpu

from .modules.binary import Binary, Unsupported
from .modules.compare import EntryPointComparison
from .modules.inputs import buffer_layout
from .modules.interface import EntryPoint, Interface, Partner
from .subjects import Hints, hints_for
from .verdicts import Outcome, Verdict

Runner = Callable[[Translation, Sequence[Job], float], list[Outputs]]


def find_pairs(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each NAME.vert*.spv below `folder`, with each NAME.frag*.spv beside it."""
    for vertex in sorted(folder.rglob("*.vert*.spv")):
        prefix = vertex.name.partition(".vert")[0] + ".frag"
        for fragment in sorted(vertex.parent.glob("*.frag*.spv")):
            if fragment.name.startswith(prefix):
                yield vertex, fragment


def _identity(binding: Json) -> tuple[str, Slot | None, bool]:
    """What the application binds there."""
    origin = binding.get("origin", {"kind": ""})
    is_new = origin["kind"] and "binding" not in origin
    return origin["kind"] if is_new else "", None if is_new else original_slot(binding), "sampler" in binding["layout"]


def clashes(*shaders: Translation) -> list[Slot]:
    """The slots at which a new binding of one shader meets another resource of another shader."""
    holders = defaultdict(list)
    for binding in (binding for shader in shaders for binding in shader.reflection["bindings"]):
        holders[binding["group"], binding["binding"]].append(binding)
    return [
        slot
        for slot, bindings in holders.items()
        if len({_identity(each) for each in bindings}) > 1
        and any(original_slot(b) != slot or "origin" in b for b in bindings)
    ]


@dataclass(frozen=True)
class Linked:
    """A translation whose first pipeline has both stages."""

    shader: Translation
    runner: Runner = run_on_dawn

    def hints(self, name: str, stage: str) -> Hints:
        return hints_for(self.shader.reflection, self.shader.reflection["bindings"])

    def run(self, jobs: Sequence[Job], timeout: float) -> list[Outputs]:
        wgsl = self.shader.wgsl
        linked = [replace(job, draw=job.draw and replace(job.draw, partner_wgsl=wgsl, linked=True)) for job in jobs]
        return self.runner(self.shader, linked, timeout)


def _only_shader(data: bytes, stage: str) -> EntryPoint:
    interface = Interface(Binary.parse(data))
    stages = [each for _, each in interface.entry_points()]
    if stages.count(stage) != 1:
        raise Unsupported(f"not exactly one {stage} shader")
    return interface.entry_point(stages.index(stage), between_stages=False)


def _joined(vertex_data: bytes, fragment_data: bytes) -> EntryPoint:
    """The vertex shader, with the resources of both. Of two types for one buffer, it has the larger."""
    vertex, fragment = _only_shader(vertex_data, "vertex"), _only_shader(fragment_data, "fragment")
    vertex.partner = Partner(fragment_data, fragment)
    vertex.images |= fragment.images
    vertex.samplers |= fragment.samplers
    for slot, buffer in fragment.buffers.items():
        vertex.buffers[slot] = max(vertex.buffers.get(slot, buffer), buffer, key=lambda each: buffer_layout(*each)[0])
    if own := fragment.push_constants:
        blocks = [vertex.push_constants or own, own]
        vertex.push_constants = max(blocks, key=lambda block: buffer_layout("uniform", block)[0])
    if vertex.buffers.keys() & (vertex.images.keys() | vertex.samplers):
        raise Unsupported("a buffer and an image at one binding")
    return vertex


def draw_pair(name: str, vertex: bytes, fragment: bytes, subject: Linked, seeds: Sequence[int] = range(3)) -> Verdict:
    """Compares the pixels of the two modules on Vulkan with those of `subject`."""
    try:
        comparison = EntryPointComparison(vertex, _joined(vertex, fragment), subject)
        return Verdict(name, "pixels", *comparison.outcome(seeds), +comparison.counts)
    except Unsupported as error:
        return Verdict(name, "pixels", Outcome.UNSUPPORTED, str(error))


def _verdict(name: str, kind: str, complaint: str | None) -> Verdict:
    return Verdict(name, kind, Outcome.FAILED if complaint else Outcome.AGREES, complaint or "")


def _failure(name: str, kind: str, error: HarnessError) -> Verdict:
    if isinstance(error, MissingTool):
        raise error
    return Verdict(name, kind, Outcome.REFUSED if isinstance(error, Rejected) else Outcome.FAILED, str(error))


def judge_pair(name: str, vertex: bytes, fragment: bytes, flags: Sequence[str], seeds: Sequence[int]) -> list[Verdict]:
    """Whether they clash when translated apart, build on Dawn and wgpu when linked, and with seeds, draw alike."""
    try:
        slots = clashes(translate(vertex, flags), translate(fragment, flags))
        verdicts = [_verdict(name, "apart", f"two resources at {slots}" if slots else None)]
    except HarnessError as error:
        verdicts = [_failure(name, "apart", error)]
    try:
        shader = link([vertex, fragment], flags)
    except HarnessError as error:
        return [*verdicts, _failure(name, "link", error)]
    if not shader.reflection["pipelines"]:
        return [*verdicts, Verdict(name, "link", Outcome.UNSUPPORTED, "not one shader of each stage")]
    pipeline = shader.reflection["pipelines"][0]
    verdicts += [
        _verdict(name, "link", None),
        _verdict(name, "Dawn", build_on_dawn(shader, pipeline)),
        _verdict(name, "wgpu", build_on_wgpu(shader, pipeline)),
    ]
    return [*verdicts, draw_pair(name, vertex, fragment, Linked(shader), seeds)] if seeds else verdicts
