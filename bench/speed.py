"""Compares spirv-weave with naga, from SPIR-V to WGSL text, on the modules below FOLDER that both translate."""

import argparse
import json
import re
import struct
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from commands import describe_machine, measure, megabytes, milliseconds, run, run_together, scratch_folder
from tables import print_table

from harness import weave_path
from harness.tools import find_tool

LARGE_BODIES = 64 * 1024
OP_FUNCTION = 54


@dataclass(frozen=True)
class Timing:
    """The least time of each in-process translation, in seconds."""

    path: Path
    body_bytes: int
    weave: float
    weave_with_map: float
    weave_with_bare_map: float
    weave_unoptimized: float
    naga: float


def body_bytes(module: Path) -> int:
    """The size of the module's functions, which leaves out its embedded source text."""
    data = module.read_bytes()
    words = struct.unpack(f"{'<' if data[0] == 0x03 else '>'}{len(data) // 4}I", data)
    index = 5
    while index < len(words) and words[index] & 0xFFFF != OP_FUNCTION:
        index += max(1, words[index] >> 16)
    return 4 * (len(words) - index)


def time_in_process(modules: Sequence[Path], repetitions: int) -> list[Timing]:
    command = [
        str(weave_path().with_name("weave-bench")),
        "--benchmark_format=json",
        f"--benchmark_repetitions={repetitions}",
        "--benchmark_enable_random_interleaving=true",
        *map(str, modules),
    ]
    report = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    times: dict[Path, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for entry in json.loads(report)["benchmarks"] if report else []:
        if entry["run_type"] == "iteration":
            times[Path(entry["label"])][entry["name"].partition("/")[0]].append(entry["real_time"] * 1e-9)
    return [
        Timing(path, body_bytes(path), **{name: min(seconds) for name, seconds in each.items()})
        for path, each in sorted(times.items())
    ]


def print_in_process(timings: Sequence[Timing], folder: Path) -> None:
    groups = sorted({timing.path.parent for timing in timings})
    large = [timing for timing in timings if timing.body_bytes > LARGE_BODIES]
    sets = {
        **{str(group.relative_to(folder)): [t for t in timings if t.path.parent == group] for group in groups},
        "**all**": timings,
        "**over 64 KB of functions**": large,
        **{timing.path.name: [timing] for timing in sorted(large, key=lambda timing: -timing.body_bytes)[:5]},
    }
    print_table(
        [
            "In-process",
            "Modules",
            "spirv-weave",
            "naga",
            "Speed-up",
            "Least",
            "--no-optimize",
            "A map adds",
            "Without its text",
        ],
        [
            [
                name,
                len(members),
                f"{geometric_mean(t.weave for t in members) * 1e6:,.0f} us",
                f"{geometric_mean(t.naga for t in members) * 1e6:,.0f} us",
                f"{geometric_mean(t.naga / t.weave for t in members):.2f}x",
                f"{min(t.naga / t.weave for t in members):.2f}x",
                f"{geometric_mean(t.naga / t.weave_unoptimized for t in members):.2f}x",
                f"{geometric_mean(t.weave_with_map / t.weave for t in members) - 1:.0%}",
                f"{geometric_mean(t.weave_with_bare_map / t.weave for t in members) - 1:.0%}",
            ]
            for name, members in sets.items()
            if members
        ],
    )


def print_commands(timings: Sequence[Timing], scratch: Path, runs: int) -> None:
    by_size = sorted(timings, key=lambda timing: timing.body_bytes)
    rows = []
    for module in dict.fromkeys(timing.path for timing in [by_size[len(by_size) // 2], *by_size[-2:]]):
        output = scratch / "command.wgsl"
        weave, naga = measure(
            [[weave_path(), module, "-o", output], [find_tool("naga"), "--keep-coordinate-space", module, output]], runs
        )
        times = [milliseconds(weave.seconds), milliseconds(naga.seconds), f"{naga.seconds / weave.seconds:.2f}x"]
        memory = [megabytes(weave.peak_bytes), megabytes(naga.peak_bytes)]
        rows.append([module.name, f"{module.stat().st_size / 1e3:.0f} KB", *times, *memory])
    print_table(["As a command", "Size", "spirv-weave", "naga", "Speed-up", "Our memory", "naga's memory"], rows)


def print_threads(modules: Sequence[Path], scratch: Path, runs: int) -> None:
    """On every module that we translate, whatever naga makes of it."""

    def batch(inputs: Sequence[Path], name: str, jobs: int) -> list[str | Path]:
        (scratch / name).mkdir(exist_ok=True)
        return [weave_path(), *inputs, "--out-dir", scratch / name, "--format=wgsl", "-j", str(jobs)]

    def contents(name: str) -> dict[str, bytes]:
        return {file.stem: file.read_bytes() for file in (scratch / name).iterdir()}

    by_stem = {module.stem: module for module in modules}
    subprocess.run(batch(list(by_stem.values()), "trial", 2), capture_output=True)
    inputs = [by_stem[stem] for stem in sorted(contents("trial"))]
    serial, parallel = batch(inputs, "j1", 1), batch(inputs, "j2", 2)
    # Virtual cores may share a real one. Two whole batches at once show what this machine gives two threads at best.
    twins = [batch(inputs, name, 1) for name in ("left", "right")]
    rounds = [[run(serial), run(parallel), run_together(twins)] for _ in range(runs)]
    one, two, both = map(min, zip(*rounds, strict=True))
    same = "yes" if contents("j1") == contents("j2") else "NO"
    speed_ups = [f"{one / two:.2f}x", f"{2 * one / both:.2f}x"]
    print_table(
        ["One batch", "-j1", "-j2", "Speed-up", "Of two processes", "Same bytes"],
        [[f"{len(inputs)} modules", milliseconds(one), milliseconds(two), *speed_ups, same]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench speed", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("-n", "--name", metavar="REGEX", default="", help="only modules whose path matches")
    parser.add_argument("--repetitions", metavar="N", type=int, default=3, help="in-process; commands run 5N times")
    options = parser.parse_args()

    folder = options.folder.absolute()
    modules = sorted(path for path in folder.rglob("*.spv") if re.search(options.name, str(path.relative_to(folder))))
    print(f"{describe_machine()}\n", flush=True)
    timings = time_in_process(modules, options.repetitions) if modules else []
    if not timings:
        sys.exit(f"there is no module below {folder} that both translate")
    print_in_process(timings, folder)
    with scratch_folder() as scratch:
        print_commands(timings, Path(scratch), 5 * options.repetitions)
        print_threads(modules, Path(scratch), 5 * options.repetitions)


if __name__ == "__main__":
    main()
