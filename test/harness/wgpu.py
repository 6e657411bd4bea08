"""Runs WGSL on wgpu, in wgpu_runner/. As on Dawn, the pipeline is described by the reflection file alone.

The device has only the features that the reflection file names, and workgroup memory does not start as zero.
"""

from collections.abc import Mapping, Sequence
from functools import cache

from .dawn import Json, job_outputs, job_request
from .errors import Rejected
from .job import Job, Outputs
from .tools import TIMEOUT_SECONDS, Translation, find_tool
from .vulkan import DRIVER_ENVIRONMENT
from .worker import Worker

_HARNESS_FEATURES = ["depth-clip-control", "float32-filterable", "rg11b10ufloat-renderable"]
"""For the runner's depth attachment, and for the jobs' textures and targets."""
_ADAPTER_FORMATS = ["texture-adapter-specific-format-features", "texture-format-16bit-norm"]
_WEB_FEATURES = {"texture-formats-tier1": _ADAPTER_FORMATS, "texture-formats-tier2": _ADAPTER_FORMATS}
"""What stands in for the features of WebGPU that wgpu lacks."""

Stage = tuple[Translation, Json]
"""A shader, and one of the `entryPoints` of its reflection."""


@cache
def _worker() -> Worker:
    return Worker("wgpu", [find_tool("wgpu-runner")], DRIVER_ENVIRONMENT)


def _features(*shaders: Translation) -> list[str]:
    features = list(_HARNESS_FEATURES)
    for reflection in (shader.reflection for shader in shaders):
        if reflection["target"] == "wgpu":
            features += reflection["features"]
            continue
        features += [each for name in reflection["features"] for each in _WEB_FEATURES.get(name, [name])]
        if "immediate_address_space" in reflection["languageFeatures"]:
            features.append("immediates")
    return features


def run_on_wgpu(shader: Translation, jobs: Sequence[Job], timeout: float = 120) -> list[Outputs]:
    """As `run_on_dawn`, for the output of either `--wgsl-target`."""
    requests = [job_request(shader.reflection, job) for job in jobs]
    results = _worker().call({"wgsl": shader.wgsl, "features": _features(shader), "jobs": requests}, timeout)
    return [job_outputs(job, written) for job, written in zip(jobs, results, strict=True)]


def _fitting_target(output: Json) -> Json:
    """A color target with as many of the output's components as a format can have."""
    shape, _, scalar = output["type"].rstrip(">").rpartition("<")
    channels = {"": "r", "vec2": "rg", "vec3": "rg", "vec4": "rgba"}[shape]
    return {"format": channels + {"f": "16float", "u": "16uint", "i": "16sint"}[scalar[0]]}


def _render_state(vertex: Json, fragment: Stage) -> Json:
    attributes = [
        {"shaderLocation": each["location"], "offset": 16 * index, "format": each["format"]}
        for index, each in enumerate(vertex["inputs"])
    ]
    targets = {each["location"]: _fitting_target(each) for each in fragment[1]["outputs"]}
    return {
        "stage": "vertex",
        "partner": fragment[0].wgsl,
        "partnerEntryPoint": fragment[1]["name"],
        "vertexLayout": {"arrayStride": 16 * len(attributes), "attributes": attributes},
        "targets": [targets.get(location) for location in range(max(targets, default=-1) + 1)],
    }


def pipeline_description(stages: Sequence[Stage], groups: Sequence[Sequence[Json]]) -> Json:
    """As both runners take it, with any vertex layout and color targets that fit."""
    entry = stages[0][1]
    push_constants = [shader.reflection["pushConstants"] or {} for shader, _ in stages]
    return {
        "entryPoint": entry["name"],
        "groups": groups,
        "immediateSize": max((each["size"] for each in push_constants if each.get("mode") == "immediate"), default=0),
        "render": _render_state(entry, stages[1]) if len(stages) > 1 else None,
    }


def wgpu_pipeline(
    stages: Sequence[Stage], groups: Sequence[Sequence[Json]], limits: Mapping[str, int] | None = None
) -> str | None:
    """Creates the pipeline of a compute shader, or of a vertex and a fragment shader. Returns None, or the complaint.

    `groups` holds the `GPUBindGroupLayoutEntry` list of each group. The device has WebGPU's default limits but for
    `limits`, or without those the adapter's.
    """
    shaders, pipeline = [shader for shader, _ in stages], pipeline_description(stages, groups)
    request = {"wgsl": shaders[0].wgsl, "features": _features(*shaders), "limits": limits}
    try:
        _worker().call(request | {"jobs": [{"pipeline": pipeline}]}, TIMEOUT_SECONDS)
    except Rejected as error:
        return str(error)
    return None
