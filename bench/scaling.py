"""Translates generated modules of two sizes to WGSL, and shows how time and peak memory grow along each axis.

What the command costs on an empty shader is taken off both sizes, or start-up would flatter the ratio.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from axes import AXES, Axis, blocks
from commands import Command, describe_machine, measure, megabytes, milliseconds, run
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


def measure_axis(name: str, axis: Axis, size: float, runs: int, folder: Path) -> list[object]:
    trials = [assemble(axis.generate(n), folder / "trial.spv").stat().st_size for n in (TRIAL_COUNT, 2 * TRIAL_COUNT)]
    count = max(1, round(size / FACTOR / ((trials[1] - trials[0]) / TRIAL_COUNT)))
    empty = assemble(blocks(0), folder / "empty.spv")
    modules = [assemble(axis.generate(n), folder / f"{name}-{n}.spv") for n in (count, FACTOR * count)]
    base, small, large = measure([translation(binary, axis.flags) for binary in (empty, *modules)], runs)
    return [
        name,
        f"{FACTOR * count:,}",
        megabytes(modules[1].stat().st_size),
        milliseconds(large.seconds),
        megabytes(large.peak_bytes),
        f"{(large.seconds - base.seconds) / max(small.seconds - base.seconds, 1e-6):.1f}x",
        f"{(large.peak_bytes - base.peak_bytes) / max(small.peak_bytes - base.peak_bytes, 1):.1f}x",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench scaling", description=__doc__)
    parser.add_argument("-a", "--axis", choices=AXES, action="append", help="only this one; may repeat")
    parser.add_argument("--megabytes", type=float, default=7, help="of the larger module")
    parser.add_argument("--runs", metavar="N", type=int, default=5)
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="leave the modules there, to profile them")
    options = parser.parse_args()

    print(f"{describe_machine()}\n", flush=True)
    rows = []
    names = options.axis or AXES
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            try:
                rows.append(measure_axis(name, AXES[name], options.megabytes * 1e6, options.runs, folder))
            except subprocess.CalledProcessError as error:
                print(f"{name} failed with status {error.returncode}:\n{error.stderr.decode()[:1000]}", file=sys.stderr)
    print_table(["Axis", "Count", "Size", "Time", "Memory", "Time over a tenth's", "Memory over a tenth's"], rows)
    return 0 if len(rows) == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
