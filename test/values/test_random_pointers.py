"""Programs that pass pointer structs around compute what their pointer-free twins do.

WEAVE_POINTER_SEEDS=N tries more of them.
"""

import os
import random

import pytest

from differential.assembly import Assembly
from differential.pointer_programs import BUFFERS, WORDS, generate
from harness import Buffer, Job, assemble, naga, run_on_dawn, run_on_vulkan, spirv_val, transform, translate

SEEDS = range(int(os.environ.get("WEAVE_POINTER_SEEDS", "10")))
BYTES = 4 * WORDS


@pytest.mark.parametrize("seed", SEEDS)
def test_flattened_program_agrees_with_its_twin(seed):
    program, twin, twin_words = generate(seed)
    inputs = [random.Random(run).randbytes(BUFFERS * BYTES) for run in range(6)]
    twin_jobs = [Job(buffers=[Buffer((0, 0), data.ljust(4 * twin_words, b"\0"))]) for data in inputs]
    results = run_on_vulkan(assemble(twin, Assembly.ENV), twin_jobs)

    def split(data):
        return {(0, binding): data[binding * BYTES : (binding + 1) * BYTES] for binding in range(BUFFERS)}

    expected = [split(result[0, 0]) for result in results]
    jobs = [Job(buffers=[Buffer(slot, part) for slot, part in split(data).items()]) for data in inputs]
    assert expected != [job.initial_contents() for job in jobs]

    binary = assemble(program, Assembly.ENV)
    flattened = transform(binary, ["--flatten-pointer-structs"])
    assert spirv_val(flattened, "spv1.5") is None
    assert spirv_val(flattened) is None
    assert run_on_vulkan(flattened, jobs) == expected

    shader = translate(binary)
    assert naga(shader.wgsl) is None
    assert run_on_dawn(shader, jobs) == expected
