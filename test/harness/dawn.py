"""Runs WGSL on Dawn, in a Node process. The pipeline is described by the reflection file alone."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from .errors import HarnessError
from .job import (
    CLEAR_VALUE,
    DEPTH_SLOT,
    TARGET_SET,
    Buffer,
    Draw,
    Job,
    Outputs,
    Sampler,
    Scene,
    Slot,
    Texture,
    level_size,
    texel_size,
    unpack,
)
from .tools import Translation, find_tool
from .vulkan import DRIVER_ENVIRONMENT
from .worker import Worker

Json = dict[str, Any]
_Resource = TypeVar("_Resource", Buffer, Texture, Sampler, Scene)
_NATIVE_DISCARD = "vulkan_use_demote_to_helper_invocation_extension"
_VERTEX_FORMATS = {"f32": "float32x4", "u32": "uint32x4", "i32": "sint32x4"}


@cache
def dawn_worker(backend: str, *disabled_toggles: str) -> Worker:
    script = Path(__file__).with_name("dawn_runner") / "main.cjs"
    command = [find_tool("node"), str(script), backend, ",".join(disabled_toggles)]
    return Worker("Tint" if backend == "null" else "Dawn", command, DRIVER_ENVIRONMENT)


def reflected_entry_point(reflection: Json, name: str, stage: str) -> Json:
    """By its name in the SPIR-V."""
    entry: Json
    for entry in reflection["entryPoints"]:
        if (entry["originalName"], entry["stage"]) == (name, stage):
            return entry
    raise HarnessError(f"the reflection file has no {stage} entry point {name!r}")


def original_slot(binding: Json) -> Slot:
    """Where the SPIR-V has the resource that a reflected binding wants."""
    origin = binding.get("origin", {})
    source = origin if "binding" in origin else binding
    return source["group"], source["binding"]


def _find(resources: Iterable[_Resource], slot: Slot, what: str) -> _Resource:
    for resource in resources:
        if resource.slot == slot:
            return resource
    raise HarnessError(f"the reflection file asks for a {what} at {slot}, and the job has none")


def _padded(data: bytes, multiple: int, least: int = 0) -> bytes:
    return data.ljust(max(len(data) + -len(data) % multiple, least), b"\0")


def _resource(binding: Json, job: Job) -> Json:
    layout, slot = binding["layout"], original_slot(binding)
    if "buffer" in layout:
        kind, least = layout["buffer"]["type"], layout["buffer"].get("minBindingSize", 0)
        match binding.get("origin", {}).get("kind"):
            case "push-constants":
                data = job.push_constants
            case "draw-parameters":
                data = bytes(12)
            case _:
                data = _find(job.buffers, slot, "buffer").data
        return {"buffer": _padded(data, 16 if kind == "uniform" else 4, least), "writable": kind == "storage"}
    if "sampler" in layout:
        linear = _find(job.samplers, slot, "sampler").linear
        return {"sampler": {"linear": linear, "compares": layout["sampler"]["type"] == "comparison"}}
    if "accelerationStructure" in layout:
        scene = _find(job.scenes, slot, "scene")
        return {"scene": {"vertices": scene.vertices, "transform": scene.transform, "customIndex": scene.custom_index}}
    texture = _find(job.textures, slot, "texture")
    # A 1D image that WebGPU could not use as one is a 2D texture with one row.
    view = (layout.get("texture") or layout["storageTexture"]).get("viewDimension", "2d")
    description = {
        "format": texture.format,
        "size": texture.size,
        "dimension": view if texture.dimension == "1d" else texture.dimension,
        "texelSize": texel_size(texture.format),
        "levels": [
            {"data": data, "size": level_size(texture.size, texture.dimension, level)}
            for level, data in enumerate(texture.levels)
        ],
    }
    access = layout.get("storageTexture", {}).get("access")
    return {"texture": description, "writable": access is not None, "atomic": access == "atomic"}


def _render_state(draw: Draw, entry: Json, partner_entry: str) -> Json:
    def attachment(slot: Slot, texel_format: str | None) -> Json | None:
        return {"slot": slot, "format": texel_format, "texelSize": texel_size(texel_format)} if texel_format else None

    if draw.stage == "vertex":
        attributes = [(each["location"], each["format"]) for each in entry["inputs"]]
    else:
        attributes = [(location, _VERTEX_FORMATS[of]) for location, of in draw.attributes]
    formats = dict(draw.targets)
    return {
        "stage": draw.stage,
        "partner": draw.partner_wgsl,
        "partnerEntryPoint": partner_entry,
        "vertexLayout": {
            "arrayStride": len(draw.vertices) // draw.vertex_count,
            "attributes": [{"shaderLocation": at, "offset": 16 * at, "format": of} for at, of in attributes],
        },
        "targets": [attachment((TARGET_SET, at), formats.get(at)) for at in range(max(formats, default=-1) + 1)],
        "depth": attachment(DEPTH_SLOT, "depth32float"),
        "size": draw.size,
        "clearValue": CLEAR_VALUE,
    }


def _constants(reflection: Json, job: Job) -> dict[int, float]:
    """The job's values for the overrides that the shader has. A 64-bit integer has one for each word."""
    constants: dict[int, float] = {}
    for override in reflection["overrides"]:
        value = job.overrides.get(override.get("highWordOf", override["id"]))
        if value is None:
            continue
        if value.type in ("u64", "i64"):
            constants[override["id"]] = unpack(override["type"], value.to_bytes())["highWordOf" in override]
        elif "highWordOf" not in override:
            constants[override["id"]] = value.value
    return constants


def job_request(reflection: Json, job: Job) -> Json:
    """The job in WebGPU's terms, as dawn_runner/ and wgpu_runner/ take it."""
    entry = reflected_entry_point(reflection, job.entry, job.draw.stage if job.draw else "compute")
    pipeline = reflection["pipelines"][0] if job.draw and job.draw.linked else None
    stages = [reflection["entryPoints"][index] for index in pipeline["entryPoints"]] if pipeline else [entry]
    partner = next((stage["name"] for stage in stages if stage is not entry), "main")
    used = [reflection["bindings"][index] for stage in stages for index in stage["bindings"]]
    bindings = list({(each["group"], each["binding"]): each for each in used}.values())
    if pipeline:
        groups = pipeline["bindGroupLayouts"]
        layouts = {(group, each["binding"]): each for group, entries in enumerate(groups) for each in entries}
        bindings = [each | {"layout": layouts[each["group"], each["binding"]]} for each in bindings]
    else:
        count = max((binding["group"] + 1 for binding in bindings), default=0)
        groups = [[binding["layout"] for binding in bindings if binding["group"] == group] for group in range(count)]
    push_constants = reflection["pushConstants"]
    immediate_size = push_constants["size"] if push_constants and push_constants["mode"] == "immediate" else 0
    return {
        "pipeline": {
            "entryPoint": entry["name"],
            "constants": _constants(reflection, job),
            "groups": groups,
            "immediateSize": immediate_size,
            "render": job.draw and _render_state(job.draw, entry, partner),
        },
        "bindings": [
            {"group": each["group"], "binding": each["binding"], "slot": original_slot(each), **_resource(each, job)}
            for each in bindings
        ],
        "immediates": _padded(job.push_constants, 4, immediate_size)[:immediate_size],
        "vertices": job.draw and job.draw.vertices,
        "counts": (job.draw.vertex_count, job.draw.instance_count) if job.draw else job.dispatch,
    }


def job_outputs(job: Job, written: Iterable[tuple[Slot, bytes]]) -> Outputs:
    """What a runner read back, without the padding, and the first contents of what the shader does not write."""
    outputs = job.initial_contents()
    for (group, binding), data in written:
        outputs[group, binding] = data[: len(outputs.get((group, binding), data))]
    return outputs


def run_on_dawn(
    shader: Translation, jobs: Sequence[Job], timeout: float = 120, *, emulate_discard: bool = False, samples: int = 1
) -> list[Outputs]:
    """Runs each job on fresh resources. Results are keyed by the SPIR-V's slots, wherever the bindings moved.

    With `emulate_discard`, Tint makes `discard` a flag that masks writes, as it does on drivers that cannot demote an
    invocation. With more than one of `samples`, a draw's attachments are not read back.
    """
    requests = [{**job_request(shader.reflection, job), "samples": samples} for job in jobs]
    worker = dawn_worker("vulkan", _NATIVE_DISCARD) if emulate_discard else dawn_worker("vulkan")
    results = worker.call({"wgsl": shader.wgsl, "jobs": requests}, timeout)
    return [job_outputs(job, written) for job, written in zip(jobs, results, strict=True)]
