"""Runs and judges shaders for the tests: SPIR-V on Vulkan, WGSL on Dawn and wgpu, and spirv-val, Tint and naga.

docs/dev/testing.md is the guide.
"""

from .dawn import run_on_dawn
from .errors import HarnessError, MissingTool, Rejected, RunnerDied
from .job import Buffer, Job, Outputs, Scalar
from .judges import naga, spirv_val, tint
from .limits import wgsl_limits
from .tools import ROOT, Translation, assemble, compile_glsl, disassemble, link, transform, translate, weave, weave_path
from .vulkan import run_on_vulkan
from .wgpu import run_on_wgpu, wgpu_pipeline

__all__ = [
    "ROOT",
    "Buffer",
    "HarnessError",
    "Job",
    "MissingTool",
    "Outputs",
    "Rejected",
    "RunnerDied",
    "Scalar",
    "Translation",
    "assemble",
    "compile_glsl",
    "disassemble",
    "link",
    "naga",
    "run_on_dawn",
    "run_on_vulkan",
    "run_on_wgpu",
    "spirv_val",
    "tint",
    "transform",
    "translate",
    "weave",
    "weave_path",
    "wgpu_pipeline",
    "wgsl_limits",
]
