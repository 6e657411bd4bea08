"""wgpu builds pipelines from the reflection file, and computes and draws what Vulkan does."""

from dataclasses import replace

import pytest

from differential.modules.compare import compare_module
from differential.subjects import OnDawn
from differential.verdicts import Outcome
from harness import ROOT, compile_glsl, run_on_wgpu, translate, wgpu_pipeline

SHADERS = ROOT / "test/shaders"


class OnWgpu(OnDawn):
    def run(self, jobs, timeout):
        return run_on_wgpu(self.shader, jobs, timeout)


def stage(name, *flags):
    shader = translate(compile_glsl(SHADERS / name), flags)
    return shader, shader.reflection["entryPoints"][0]


def groups_of(shader):
    bindings = shader.reflection["bindings"]
    count = max(binding["group"] for binding in bindings) + 1
    return [[binding["layout"] for binding in bindings if binding["group"] == group] for group in range(count)]


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("particles.comp", ["--push-constants=immediate"]),
        ("interface/storage_images.comp", ["--wgsl-target=wgpu"]),
        ("interface/subgroup_masks.comp", ["--wgsl-target=wgpu"]),
        ("mesh.vert", []),
        ("material.frag", ["--wgsl-target=wgpu"]),
    ],
    ids=str,
)
def test_wgpu_agrees_with_vulkan(name, flags):
    [verdict] = compare_module(
        name, compile_glsl(SHADERS / name), lambda binary: OnWgpu(translate(binary, flags)), seeds=range(1)
    )
    assert (verdict.outcome, verdict.detail) == (Outcome.AGREES, "")


def test_the_device_has_only_the_reflected_features():
    shader, entry = stage("interface/subgroup_masks.comp", "--wgsl-target=wgpu")
    assert wgpu_pipeline([(shader, entry)], groups_of(shader)) is None
    forgetful = replace(shader, reflection=shader.reflection | {"features": []})
    assert "SUBGROUP" in wgpu_pipeline([(forgetful, entry)], groups_of(shader))


def test_a_render_pipeline_needs_stages_that_fit_and_its_limits():
    vertex, fragment = stage("interface/composites.vert"), stage("interface/subpass.frag")
    groups = groups_of(fragment[0])
    assert wgpu_pipeline([vertex, fragment], groups, {}) is None
    assert wgpu_pipeline([vertex, fragment], groups, {"maxVertexAttributes": 1}) is not None
    assert wgpu_pipeline([vertex, stage("interface/composites.frag")], []) is not None
