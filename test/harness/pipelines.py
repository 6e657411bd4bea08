"""Creates the pipelines of a reflection file on Dawn and on wgpu, on devices that have only what that file asks for."""

from .dawn import Json, dawn_worker
from .errors import Rejected
from .tools import TIMEOUT_SECONDS, Translation
from .wgpu import Stage, pipeline_description, wgpu_pipeline


def _stages(shader: Translation, pipeline: Json) -> list[Stage]:
    return [(shader, shader.reflection["entryPoints"][index]) for index in pipeline["entryPoints"]]


def build_on_dawn(shader: Translation, pipeline: Json) -> str | None:
    """`pipeline` is one of the reflection's `pipelines`. Returns None, or the complaint."""
    reflection = shader.reflection
    device = {
        "requiredFeatures": [*reflection["features"], "depth-clip-control"],
        "requiredLimits": reflection["limits"],
    }
    description = pipeline_description(_stages(shader, pipeline), pipeline["bindGroupLayouts"])
    try:
        request = {"wgsl": shader.wgsl, "device": device, "jobs": [{"pipeline": description}]}
        dawn_worker("vulkan").call(request, TIMEOUT_SECONDS)
    except Rejected as error:
        return str(error)
    return None


def build_on_wgpu(shader: Translation, pipeline: Json) -> str | None:
    return wgpu_pipeline(_stages(shader, pipeline), pipeline["bindGroupLayouts"], shader.reflection["limits"])
