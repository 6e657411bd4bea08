"""Translates generated modules of two sizes to WGSL, and shows how time and peak memory grow along each axis.

What the command costs on an empty shader is taken off both sizes, or start-up would flatter the ratio.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from axes import AXES, Axis, blocks
from commands import Command, describe_machine, instructions, measure, megabytes, milliseconds, run, scratch_folder
from tables import print_table

from harness import weave_path

FACTOR = 10
TRIAL_COUNT = 40


def assemble(text: str, binary: Path) -> Path:
    """With our own command, because spirv-as refuses rust-gpu's instruction set."""
    source = binary.with_suffix(".spvasm")
    source.write_text(text)
    run([weave_path(), source, "-o", binary])
    return binary


def translation(binary: Path, flags: tuple[str, ...] = ()) -> Command:
    return [weave_path(), *flags, binary, "-o", binary.with_suffix(".wgsl")]


def growth(base: float, small: float, large: float) -> str:
    return f"{(large - base) / max(small - base, 1e-6):.1f}x"


def measure_axis(name: str, axis: Axis, options: argparse.Namespace, folder: Path) -> list[object]:
    size = options.megabytes * 1e6
    trials = [assemble(axis.generate(n), folder / "trial.spv").stat().st_size for n in (TRIAL_COUNT, 2 * TRIAL_COUNT)]
    count = max(1, round(size / FACTOR / ((trials[1] - trials[0]) / TRIAL_COUNT)))
    empty = assemble(blocks(0), folder / "empty.spv")
    modules = [assemble(axis.generate(n), folder / f"{name}-{n}.spv") for n in (count, FACTOR * count)]
    commands = [translation(binary, axis.flags) for binary in (empty, *modules)]
    costs = measure(commands, options.runs)
    return [
        name,
        f"{FACTOR * count:,}",
        megabytes(modules[1].stat().st_size),
        milliseconds(costs[-1].seconds),
        megabytes(costs[-1].peak_bytes),
        growth(*(cost.seconds for cost in costs)),
        growth(*(cost.peak_bytes for cost in costs)),
        growth(*map(instructions, commands)) if options.instructions else "",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench scaling", description=__doc__)
    parser.add_argument("-a", "--axis", choices=AXES, action="append", help="only this one; may repeat")
    parser.add_argument("--megabytes", type=float, default=7, help="of the larger module")
    parser.add_argument("--runs", metavar="N", type=int, default=5)
    parser.add_argument("--instructions", action="store_true", help="also count those; needs valgrind")
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="leave the modules there, to profile them")
    options = parser.parse_args()

    print(f"{describe_machine()}\n", flush=True)
    rows = []
    names = options.axis or AXES
    with scratch_folder() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            try:
                rows.append(measure_axis(name, AXES[name], options, folder))
            except subprocess.CalledProcessError as error:
                print(f"{name} failed with status {error.returncode}:\n{error.stderr.decode()[:1000]}", file=sys.stderr)
    print_table(["Axis", "Count", "Size", "Time", "Memory", "Time grows", "Memory grows", "Instructions grow"], rows)
    return 0 if len(rows) == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
