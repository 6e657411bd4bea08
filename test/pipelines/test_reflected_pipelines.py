"""The reflection file is all that an application needs: Dawn's pipelines are built from it, never from the WGSL.

harness/dawn.py passes each `layout` on to WebGPU as it is, and fills each binding as its `origin` says.
"""

from dataclasses import replace

import pytest

from differential.modules.compare import compare_module
from differential.subjects import OnDawn, to_wgsl
from differential.verdicts import Outcome
from harness import ROOT, compile_glsl, translate

SHADERS = ROOT / "test/shaders"


def outcome(name, convert):
    [verdict] = compare_module(name, compile_glsl(SHADERS / name), convert, seeds=range(2))
    return verdict.outcome, verdict.detail


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("particles.comp", []),
        ("particles.comp", ["--push-constants=uniform:0:1"]),
        ("particles.comp", ["--push-constants=immediate"]),
        ("mesh.vert", ["--push-constants=uniform:3:7", "--sampler=0:1:2:5"]),
        ("material.frag", ["--sampler=0:2:3:0", "--sampler=1:1:0:9"]),
    ],
    ids=str,
)
def test_the_pipeline_works_wherever_bindings_move(name, flags):
    assert outcome(name, lambda binary: to_wgsl(binary, flags)) == (Outcome.AGREES, "")


class SetsEveryConstant(OnDawn):
    """The inputs otherwise leave alone a constant that the reflection file lacks."""

    def hints(self, name, stage):
        return replace(super().hints(name, stage), overridable=None)


def forget_a_binding(reflection):
    reflection["entryPoints"][0]["bindings"].pop()


def forget_the_overrides(reflection):
    reflection["overrides"].clear()


def misname_the_entry_point(reflection):
    reflection["entryPoints"][0]["name"] += "_"


def narrow_an_attribute(reflection):
    reflection["entryPoints"][0]["inputs"][0]["format"] = "float32x2"


def hide_from_the_stage(reflection):
    reflection["bindings"][0]["layout"]["visibility"] = 4


@pytest.mark.parametrize(
    ("name", "damage", "expected"),
    [
        ("particles.comp", forget_a_binding, Outcome.FAILED),
        ("particles.comp", forget_the_overrides, Outcome.DIFFERS),
        ("particles.comp", misname_the_entry_point, Outcome.FAILED),
        ("mesh.vert", narrow_an_attribute, Outcome.DIFFERS),
        ("material.frag", hide_from_the_stage, Outcome.FAILED),
    ],
)
def test_nothing_makes_up_for_a_wrong_reflection_file(name, damage, expected):
    def convert(binary):
        shader = translate(binary)
        damage(shader.reflection)
        return SetsEveryConstant(shader)

    assert outcome(name, convert)[0] == expected
