"""Stage variables, built-ins and images, judged by what they draw or compute on Vulkan and on Dawn."""

import pytest

from differential.modules.compare import compare_module
from differential.subjects import to_spirv, to_wgsl
from differential.verdicts import Outcome
from harness import ROOT, compile_glsl, naga, spirv_val, transform, translate

SHADERS = ROOT / "test/shaders/interface"
ALL = sorted(path.name for path in SHADERS.iterdir() if ".twin." not in path.name)
WITH_TWIN = [name for name in ALL if (SHADERS / name.replace(".", ".twin.")).exists()]
FLAGS = {"mirrored.vert": ["--flip-y"]}
ALLOWED = {"level_of_detail.frag": ["--allow=query-lod"]}
PASSES = [
    f"--pass={name}"
    for name in (
        "split-built-in-blocks",
        "lower-built-ins",
        "lower-image-operations",
        "split-samplers",
        "legalize-image-types",
        "separate-aliased-images",
        "infer-depth-textures",
    )
]


def assert_agrees(name, convert):
    [verdict] = compare_module(name, compile_glsl(SHADERS / name), convert, seeds=range(2))
    assert verdict.outcome == Outcome.AGREES, verdict.detail


@pytest.mark.parametrize("name", [name for name in ALL if name not in WITH_TWIN])
def test_the_wgsl_does_what_the_spirv_does(name):
    assert_agrees(name, to_wgsl)


@pytest.mark.parametrize("name", WITH_TWIN)
def test_the_wgsl_does_what_a_plainer_twin_does(name):
    """For what the application must bind differently, or the Vulkan runner cannot set up."""
    flags = FLAGS.get(name, []) + ALLOWED.get(name, [])
    assert_agrees(name.replace(".", ".twin."), lambda _: to_wgsl(compile_glsl(SHADERS / name), flags))


@pytest.mark.parametrize("name", ["sampling.frag", "texels.comp", "shadows.frag"])
def test_lowered_image_operations_do_the_same_on_vulkan(name):
    assert_agrees(name, lambda binary: to_spirv(binary, ["--pass=lower-image-operations"]))


@pytest.mark.parametrize("name", ALL)
def test_the_passes_give_valid_spirv(name):
    assert spirv_val(transform(compile_glsl(SHADERS / name), [*PASSES, "--flip-y", *ALLOWED.get(name, [])])) is None


@pytest.mark.parametrize("name", ALL)
def test_naga_accepts_the_wgsl(name):
    assert naga(translate(compile_glsl(SHADERS / name), ["--wgsl-target=wgpu", *ALLOWED.get(name, [])]).wgsl) is None
