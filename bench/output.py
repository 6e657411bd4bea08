"""Compares our WGSL with naga's: its gzipped size, and Dawn's time from the text to a pipeline.

It takes the modules below FOLDER that have one entry point, and of which Dawn accepts both translations.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from gpu.on_dawn import time_on_dawn
from gpu.phases import run_phases
from tables import print_table

from harness import weave_path
from harness.tools import find_tool

SIDES = ("weave", "naga")
TIMEOUT_SECONDS = 1800
NOISE = 0.05
"""A time within this share of naga's counts as no worse."""


def prepare(options: argparse.Namespace, folder: Path) -> None:
    found = sorted(path for path in options.folder.rglob("*.spv") if re.search(options.name, str(path)))
    modules = []
    for index, module in enumerate(found[:: options.every]):
        ours, theirs = (folder / f"{index}.{side}.wgsl" for side in SIDES)
        reflection = folder / "reflection.json"
        commands: list[list[str | Path]] = [
            [find_tool("naga"), "--keep-coordinate-space", module, theirs],
            [weave_path(), *options.flag, module, "-o", ours, f"--reflect={reflection}"],
        ]
        if all(subprocess.run(command, capture_output=True, check=False).returncode == 0 for command in commands):
            entries = json.loads(reflection.read_text())["entryPoints"]
            if len(entries) == 1:
                modules.append({"index": index, "name": str(module.relative_to(options.folder)), "entry": entries[0]})
    (folder / "modules.json").write_text(json.dumps(modules))


def summary(label: str, ratios: dict[str, float], tolerance: float) -> Sequence[object]:
    share = sum(ratio <= 1 + tolerance for ratio in ratios.values()) / len(ratios)
    worst = max(ratios, key=ratios.__getitem__)
    return [
        label,
        len(ratios),
        f"{geometric_mean(ratios.values()):.2f}x",
        f"{share:.0%}",
        f"{ratios[worst]:.2f}x",
        worst,
    ]


def measure(options: argparse.Namespace, folder: Path) -> None:
    modules = json.loads((folder / "modules.json").read_text())
    files = {(each["name"], side): folder / f"{each['index']}.{side}.wgsl" for each in modules for side in SIDES}
    seconds: dict[tuple[str, str], float] = {}
    # Each round is a new process, which has compiled nothing. The first to come may warm a cache for the other.
    for turn in range(options.rounds):
        order = [(each, side) for each in modules for side in (SIDES[::-1] if turn % 2 else SIDES)]
        items = [{"wgsl": str(files[each["name"], side]), "entry": each["entry"]} for each, side in order]
        for (each, side), result in zip(order, time_on_dawn("time_pipeline.cjs", items, TIMEOUT_SECONDS), strict=True):
            if "seconds" in result:
                key = each["name"], side
                seconds[key] = min(result["seconds"], seconds.get(key, result["seconds"]))

    names = [each["name"] for each in modules if all((each["name"], side) in seconds for side in SIDES)]
    if not names:
        sys.exit("there is no module of which Dawn accepts both translations")
    sizes = {key: len(gzip.compress(path.read_bytes())) for key, path in files.items()}
    print_table(
        ["Ours over naga's", "Modules", "Mean", "No worse", "Worst", "Which"],
        [
            summary(
                "time to a pipeline", {name: seconds[name, "weave"] / seconds[name, "naga"] for name in names}, NOISE
            ),
            summary("gzipped size", {name: sizes[name, "weave"] / sizes[name, "naga"] for name in names}, 0),
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench output", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, nargs="?")
    parser.add_argument("-n", "--name", metavar="REGEX", default="", help="only modules whose path matches")
    parser.add_argument("--every", metavar="N", type=int, default=1, help="only each Nth module")
    parser.add_argument("--flag", action="append", default=[], help="for spirv-weave, as in --flag=--minify")
    parser.add_argument("--rounds", metavar="N", type=int, default=4, help="a time is the least of N")
    run_phases(parser, prepare, measure)
