"""A quick differential run, and proof that the comparison notices a translator that is wrong."""

from dataclasses import replace

import pytest

from differential.modules.compare import compare_module
from differential.programs.batch import LARGEST_BATCH, Batch
from differential.programs.compare import compare_programs
from differential.stages import compare_stage
from differential.subjects import OnDawn, to_wgsl
from differential.verdicts import Outcome
from harness import ROOT, assemble, compile_glsl, disassemble, naga, spirv_val, translate

SHADERS = ROOT / "test/shaders"
BATCHES = [range(first, first + LARGEST_BATCH) for first in range(0, 64, LARGEST_BATCH)]


def verdict_on(name, convert=to_wgsl):
    [verdict] = compare_module(name, compile_glsl(SHADERS / name), convert)
    return verdict


def mistaking(right, wrong):
    """A translator that reads one word of assembly as another."""

    def convert(binary):
        return to_wgsl(assemble(disassemble(binary).replace(right, wrong), f"spv1.{binary[5]}"))

    return convert


@pytest.mark.parametrize("seeds", BATCHES, ids=lambda seeds: str(seeds[0]))
def test_random_programs_agree(seeds):
    assert [verdict for verdict in compare_programs(seeds, to_wgsl) if verdict.outcome != Outcome.AGREES] == []


@pytest.mark.parametrize("seeds", BATCHES[:3], ids=lambda seeds: str(seeds[0]))
def test_random_programs_are_valid_both_ways(seeds):
    batch = Batch(seeds, without=frozenset({"subgroups"}))
    assert spirv_val(batch.binary, flags=["--scalar-block-layout", "--relax-logical-pointer"]) is None
    assert naga(translate(batch.input_binary).wgsl) is None


def test_random_programs_agree_with_every_value_spilled():
    verdicts = compare_programs(BATCHES[0], lambda binary: to_wgsl(binary, ["--pass=spill-values=all"]))
    assert [verdict for verdict in verdicts if verdict.outcome != Outcome.AGREES] == []


@pytest.mark.parametrize("seed", range(9))
def test_random_stages_agree(seed):
    [verdict] = compare_stage(seed, lambda binary: to_wgsl(binary, emulate_discard=seed % 2 == 1))
    assert verdict.outcome == Outcome.AGREES, verdict.detail


def test_a_seed_decides_its_program():
    assert Batch([7]).text == Batch([7]).text != Batch([8]).text


@pytest.mark.parametrize("name", ["particles.comp", "mesh.vert", "material.frag"])
def test_shader_agrees(name):
    verdict = verdict_on(name)
    assert verdict.outcome == Outcome.AGREES, verdict.detail
    assert verdict.counts["runs left out as undefined"] == 0


@pytest.mark.parametrize(
    ("right", "wrong"), [("OpShiftRightArithmetic", "OpShiftRightLogical"), ("OpSMod", "OpSRem")], ids=str
)
def test_random_programs_catch_a_planted_fault_and_name_it(right, wrong):
    seeds = [seed for seed in range(64) if right in Batch([seed]).text]
    verdicts = (compare_programs([seed], mistaking(right, wrong))[0] for seed in seeds)
    assert right in next(verdict for verdict in verdicts if verdict.outcome == Outcome.DIFFERS).detail


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("particles.comp", "RowMajor", "ColMajor"),
        ("particles.comp", "OpSMod", "OpSRem"),
        ("particles.comp", "OpAtomicIAdd", "OpAtomicOr"),
        ("mesh.vert", "OpISub", "OpIAdd"),
        ("material.frag", "OpDPdy", "OpDPdx"),
        ("material.frag", "OpKill", "OpReturn"),
        ("material.frag", "Fract", "Sin"),
    ],
)
def test_seeded_inputs_catch_a_planted_fault(name, right, wrong):
    assert verdict_on(name, mistaking(right, wrong)).outcome == Outcome.DIFFERS


def test_a_mirrored_picture_differs():
    assert verdict_on("mesh.vert", lambda binary: to_wgsl(binary, ["--flip-y"])).outcome == Outcome.DIFFERS


def test_a_fault_planted_in_the_wgsl_differs():
    def convert(binary):
        shader = translate(binary)
        return OnDawn(replace(shader, wgsl=shader.wgsl.replace("textureSampleBias(", "textureSampleLevel(")))

    assert verdict_on("material.frag", convert).outcome == Outcome.DIFFERS


def test_a_shader_that_writes_nothing_does_not_count():
    assert verdict_on("idle.comp").outcome == Outcome.SILENT


def test_an_undefined_run_does_not_count():
    verdict = verdict_on("careless.comp")
    assert verdict.counts["runs left out as undefined"] > 0
    assert verdict.outcome != Outcome.DIFFERS
