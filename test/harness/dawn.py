"""Runs WGSL on Dawn, in a Node process. The pipeline is described by the reflection file alone."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from .job import Job, Outputs
from .tools import Translation, find_tool
from .vulkan import DRIVER_ENVIRONMENT
from .worker import Worker


@cache
def dawn_worker(backend: str) -> Worker:
    script = Path(__file__).with_name("dawn_runner") / "main.cjs"
    return Worker(
        "Tint" if backend == "null" else "Dawn", [find_tool("node"), str(script), backend], DRIVER_ENVIRONMENT
    )


def _request(shader: Translation, job: Job) -> dict[str, Any]:
    buffers = {buffer.slot: buffer.data for buffer in job.buffers}
    bindings = []
    groups: list[list[Any]] = [[], [], [], []]
    for group, binding, space in re.findall(r"@group\((\d+)\)\s*@binding\((\d+)\)\s*var<([^>]*)>", shader.wgsl):
        slot = (int(group), int(binding))
        kind = "uniform" if "uniform" in space else "storage" if "write" in space else "read-only-storage"
        data = buffers.get(slot, job.push_constants)
        size = -(-len(data) // 16) * 16 if kind == "uniform" else -(-len(data) // 4) * 4
        groups[slot[0]].append({"binding": slot[1], "visibility": 4, "buffer": {"type": kind}})
        data = data.ljust(size, b"\0")
        bindings.append(
            {"group": slot[0], "binding": slot[1], "buffer": data, "slot": slot, "writable": kind == "storage"}
        )
    constants = {str(i): v.value for i, v in job.overrides.items() if f"@id({i})" in shader.wgsl}
    return {
        "pipeline": {"entryPoint": job.entry.replace("::", "_"), "constants": constants, "groups": groups},
        "bindings": bindings,
        "immediates": b"",
        "counts": job.dispatch,
    }


def run_on_dawn(shader: Translation, jobs: Sequence[Job], timeout: float = 120) -> list[Outputs]:
    """Runs each job on fresh resources. Results are keyed by the SPIR-V's slots, wherever the bindings moved."""
    request = {"wgsl": shader.wgsl, "jobs": [_request(shader, job) for job in jobs]}
    results = []
    for job, written in zip(jobs, dawn_worker("vulkan").call(request, timeout), strict=True):
        outputs = {buffer.slot: buffer.data for buffer in job.buffers if buffer.kind == "storage"}
        for slot, data in written:
            if tuple(slot) in outputs:
                outputs[tuple(slot)] = data[: len(outputs[tuple(slot)])]
        results.append(outputs)
    return results
