"""Runs SPIR-V on a Vulkan driver, in a process of its own."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache

from .job import Job, Outputs
from .worker import Worker

DRIVER_ENVIRONMENT = {"LP_NUM_THREADS": "1", "MESA_SHADER_CACHE_DISABLE": "true", "GALLIVM_PERF": "nopt"}
"""On one thread lavapipe runs workgroups in order, so a run can be repeated. Most of its time goes into compiling."""


@cache
def _worker() -> Worker:
    command = [sys.executable, "-m", "harness.vulkan_runner"]
    return Worker("Vulkan", command, DRIVER_ENVIRONMENT)


def run_on_vulkan(binary: bytes, jobs: Sequence[Job], timeout: float = 120) -> list[Outputs]:
    """Runs each job on fresh resources. Jobs that can share a pipeline do."""
    requests = [
        asdict(job) | {"overrides": [(spec_id, value.to_bytes()) for spec_id, value in job.overrides.items()]}
        for job in jobs
    ]
    results = _worker().call({"spirv": binary, "jobs": requests}, timeout)
    return [{tuple(slot): data for slot, data in outputs} for outputs in results]
