"""Times kernels as SPIR-V on Vulkan and as WGSL on Dawn, on one GPU, and compares their results.

FOLDER is the corpus. A kernel that is not in it is left out. With --measure, each DIR/KERNEL.NAME.wgsl is a column.
"""

import argparse
import json
import re
import sys
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from commands import Command, run, scratch_folder
from gpu.on_dawn import Json, time_on_dawn
from gpu.phases import run_phases
from gpu.workloads import GROUPS, Workload, words
from tables import print_table

from harness import Job, Outputs, compile_glsl, spirv_val, transform, weave_path

TIMEOUT_SECONDS = 120
DIRECT_PUSH_CONSTANTS = {"group": 1, "binding": 0}


def binary_of(workload: Workload, source: Path) -> bytes:
    if source.suffix == ".comp":
        return compile_glsl(source)
    if not workload.is_test_shader:
        return source.read_bytes()
    local_size = 17
    small, large = (words(local_size, size, 1, 1) for size in (16, 256))
    binary = source.read_bytes().replace(small, large, 1)
    return transform(binary, ["--legalize-rust-gpu"]) if spirv_val(binary, "vulkan1.2") else binary


def prepare(options: argparse.Namespace, folder: Path) -> None:
    commands: dict[str, Command] = {"weave": [weave_path()], "no-optimize": [weave_path(), "--no-optimize"]}
    if options.baseline:
        commands["baseline"] = [options.baseline]
    for workload in (each for group in GROUPS.values() for each in group if re.search(options.name, each.name)):
        own = Path(workload.module)
        source = own if own.is_absolute() else next(options.folder.glob(workload.module), None)
        if not source or not source.exists():
            print(f"{workload.name}: there is no {options.folder / workload.module}", file=sys.stderr)
            continue
        module = folder / f"{workload.name}.spv"
        module.write_bytes(binary_of(workload, source))
        for name, command in commands.items():
            run([*command, module, "-o", module.with_suffix(f".{name}.wgsl"), "--reflect"])
        if workload.direct:
            module.with_suffix(".direct.wgsl").write_text(workload.direct())


def reflection_of(wgsl: Path) -> Json:
    path = wgsl.with_suffix(".wgsl.json")
    return json.loads(path.read_text()) if path.exists() else {"pushConstants": DIRECT_PUSH_CONSTANTS}


def agree(workload: Workload, found: bytes, expected: bytes) -> bool:
    if found == expected or not workload.has_floats:
        return found == expected
    return np.allclose(np.frombuffer(found, np.float32), np.frombuffer(expected, np.float32), 1e-3, 1e-3)


def time_variants(workload: Workload, job: Job, expected: Outputs, folder: Path, scratch: Path) -> dict[str, Json]:
    variants = {wgsl.suffixes[-2][1:]: wgsl for wgsl in sorted(folder.glob(f"{workload.name}.*.wgsl"))}
    changed = {slot: data for slot, data in expected.items() if data != job.initial_contents()[slot]}
    if not changed:
        sys.exit(f"{workload.name} wrote nothing")
    for buffer in job.buffers:
        (scratch / str(buffer.slot[1])).write_bytes(buffer.data)
    (scratch / "push").write_bytes(job.push_constants.ljust(256, b"\0"))

    def item(name: str, wgsl: Path) -> Json:
        buffers: list[Json] = [
            {"group": group, "binding": binding, "input": str(scratch / str(binding))}
            | ({"output": str(scratch / f"{binding}.{name}")} if (group, binding) in changed else {})
            for group, binding in (buffer.slot for buffer in job.buffers)
        ]
        if job.push_constants:
            buffers.append(reflection_of(wgsl)["pushConstants"] | {"input": str(scratch / "push")})
        constants = {spec_id: value.value for spec_id, value in job.overrides.items()}
        return {"wgsl": str(wgsl), "dispatch": job.dispatch, "constants": constants, "buffers": buffers}

    items = [item(name, wgsl) for name, wgsl in variants.items()]
    results = dict(zip(variants, time_on_dawn("time_dispatch.cjs", items, TIMEOUT_SECONDS), strict=True))
    for name, result in results.items():
        outputs = {scratch / f"{slot[1]}.{name}": data for slot, data in changed.items()}
        if "error" not in result and not all(
            agree(workload, path.read_bytes(), data) for path, data in outputs.items()
        ):
            result["error"] = "other values than the SPIR-V's"
    return results


def measure(options: argparse.Namespace, folder: Path) -> None:
    # Importing the binding loads the driver.
    from gpu.on_vulkan import time_on_vulkan

    from harness.vulkan_runner.device import Device

    device = Device()
    print(f"{device.name}\n", flush=True)
    is_right = True
    for group, workloads in GROUPS.items():
        rows: dict[str, tuple[float, dict[str, float]]] = {}
        for workload in workloads:
            module = folder / f"{workload.name}.spv"
            if not module.exists() or not re.search(options.name, workload.name):
                continue
            entry = reflection_of(module.with_suffix(".weave.wgsl"))["entryPoints"][0]["originalName"]
            job = replace(workload.job(options.shrink), entry=entry)
            native, expected = time_on_vulkan(device, module.read_bytes(), job)
            with scratch_folder() as scratch:
                results = time_variants(workload, job, expected, folder, Path(scratch))
            for name, result in results.items():
                if "error" in result:
                    print(f"{workload.name}, {name}: {result['error']}", file=sys.stderr)
                    is_right = False
            ratios = {name: result["seconds"] / native for name, result in results.items() if "error" not in result}
            rows[workload.name] = native, ratios
        if rows:
            print_group(group, rows)
    sys.exit(0 if is_right else 1)


def print_group(group: str, rows: dict[str, tuple[float, dict[str, float]]]) -> None:
    """A column has a mean only if it is complete."""
    names = sorted({name for _, ratios in rows.values() for name in ratios}, key=lambda name: (name != "weave", name))
    complete = [name for name in names if all(name in ratios for _, ratios in rows.values())]
    means = {name: geometric_mean(ratios[name] for _, ratios in rows.values()) for name in complete}

    def cells(ratios: dict[str, float]) -> list[str]:
        return [f"{ratios[name]:.2f}x" if name in ratios else "" for name in names]

    lines = [[kernel, f"{native * 1e3:.3f} ms", *cells(ratios)] for kernel, (native, ratios) in rows.items()]
    print_table([f"Kernel ({group})", "SPIR-V", *names], [*lines, ["**geometric mean**", "", *cells(means)]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench runtime", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, nargs="?")
    parser.add_argument("-n", "--name", metavar="REGEX", default="", help="only kernels whose name matches")
    parser.add_argument("--baseline", metavar="COMMAND", type=Path, help="another spirv-weave, for one more column")
    parser.add_argument("--shrink", type=int, choices=(1, 2, 4, 8, 16, 32), default=1, help="for a slow device")
    run_phases(parser, prepare, measure)
