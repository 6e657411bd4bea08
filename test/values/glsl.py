"""Small GLSL shaders that a test spells out."""

import tempfile
from functools import cache
from pathlib import Path

from harness import Buffer, compile_glsl
from harness.job import pack

EXTENSIONS = [
    "GL_EXT_demote_to_helper_invocation",
    "GL_EXT_null_initializer",
    "GL_EXT_shader_atomic_float",
    "GL_EXT_shader_explicit_arithmetic_types",
    "GL_KHR_memory_scope_semantics",
    "GL_KHR_shader_subgroup_basic",
    "GL_KHR_shader_subgroup_arithmetic",
    "GL_ARB_sparse_texture_clamp",
]


@cache
def glsl(stage, text):
    header = "#version 460\n" + "".join(f"#extension {name} : enable\n" for name in EXTENSIONS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"shader.{stage}")
        path.write_text(header + text)
        return compile_glsl(path)


def buffer(values, scalar_type="u32", binding=0):
    return Buffer((0, binding), pack(scalar_type, values))
