"""Asks the WGSL of random programs, on any GPU, for the values that their SPIR-V gives on lavapipe.

A hardware driver is no oracle for the SPIR-V itself: Vulkan leaves OpSRem and OpSMod of negative numbers undefined.
"""

import argparse
import hashlib
import json
import sys
from pathlib import Path

from gpu.phases import run_phases

from differential.programs.batch import Batch
from generators import random_barrier_loops, random_control_flow
from harness import HarnessError, Outputs, Translation, assemble, compile_glsl, run_on_dawn, run_on_vulkan, translate

FIRST_SEED = 20000
BATCH = 4
# The first is undefined, the second depends on the size of a subgroup, and Dawn lacks the third on NVIDIA's driver.
WITHOUT = frozenset({"early-exits", "subgroups", "f16"})
BarrierProgram = random_barrier_loops.Program | random_control_flow.Program


def batches(count: int) -> dict[int, Batch]:
    return {seed: Batch(range(seed, seed + BATCH), WITHOUT) for seed in range(FIRST_SEED, FIRST_SEED + count, BATCH)}


def barrier_programs(count: int) -> dict[int, BarrierProgram]:
    """These know their own values."""
    return {
        seed: random_barrier_loops.Program(seed) if seed % 4 else random_control_flow.Program(seed, barriers=True)
        for seed in range(count // 10)
    }


def expected_file(folder: Path, batch: Batch) -> Path:
    """A program that has not changed need not run again."""
    return folder / f"{hashlib.sha256(repr((batch.text, batch.job)).encode()).hexdigest()[:16]}.values"


def prepare(options: argparse.Namespace, folder: Path) -> None:
    modules = {}
    for seed, batch in batches(options.count).items():
        modules[seed] = batch.input_binary
        if not (path := expected_file(folder, batch)).exists():
            outputs = run_on_vulkan(batch.binary, [batch.job])[0]
            path.write_text(json.dumps([[slot, data.hex()] for slot, data in outputs.items()]))
    for seed, program in barrier_programs(options.count).items():
        if isinstance(program, random_control_flow.Program):
            modules[seed] = assemble(program.assembly)
        else:
            (folder / "source.comp").write_text(program.glsl)
            modules[seed] = compile_glsl(folder / "source.comp")
    for seed, module in modules.items():
        shader = translate(module)
        (folder / f"{seed}.json").write_text(json.dumps([shader.wgsl, shader.reflection]))


def measure(options: argparse.Namespace, folder: Path) -> None:
    def run(seed: int, program: Batch | BarrierProgram) -> Outputs:
        return run_on_dawn(Translation(*json.loads((folder / f"{seed}.json").read_text())), [program.job], 30)[0]

    faults: dict[int, str | None] = {}
    try:
        for seed, program in barrier_programs(options.count).items():
            faults[seed] = None if run(seed, program)[0, 1] == program.expected else "other values"
        for seed, batch in batches(options.count).items():
            stored = json.loads(expected_file(folder, batch).read_text())
            expected = {(group, binding): bytes.fromhex(data) for (group, binding), data in stored}
            faults |= dict(enumerate(batch.differences(expected, run(seed, batch)), seed))
    except HarnessError as error:
        # After a hang or a lost device, the GPU is best left alone.
        faults[seed] = f"{error}; the rest did not run"
    for seed, fault in faults.items():
        if fault:
            print(f"seed {seed}: {fault}")
    print(f"{sum(not fault for fault in faults.values())} of {len(faults)} programs give the right values")
    sys.exit(1 if any(faults.values()) else 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench replay", description=__doc__)
    parser.add_argument("--count", metavar="N", type=int, default=400, help="and a tenth more with barriers")
    run_phases(parser, prepare, measure)
