"""Shows what `--log` costs on a GPU when nothing panics, on the rust-gpu kernels of log/kernels.rs.

`scripts/rust-gpu python3 bench/log.py --compile` compiles them again.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from commands import scratch_folder

from harness import translate
from harness.tools import ROOT
from rust_gpu.regenerate import compile_with_dumps, scrub
from rust_gpu.shader import Shader

SOURCES = Path(__file__).with_name("log")
MODULE = SOURCES / "kernels.post-inline.spv"
SIZES = {"saxpy": 3840, "matmul": 1024, "tiled_matmul": 1024, "blur": 2048, "nbody": 768, "gather": 2048}
"""Each runs as this many invocations squared."""
VARIANTS = {"plain": [], "`--log`": ["--log"]}


class Kernels(Shader):
    @property
    def source(self) -> Path:
        return SOURCES / "kernels.rs"


def variant(kernel: str, flags: list[str]) -> dict[str, object]:
    shader = translate(MODULE, [f"--entry-point={kernel}", *flags])
    return {"wgsl": shader.wgsl, "bindings": shader.reflection["bindings"]}


def write_benchmark(folder: Path, shrink: int) -> Path:
    """Returns the script, which needs only Node and the package `webgpu`."""
    kernels = [
        {
            "name": name,
            "size": size // shrink,
            "variants": {title: variant(name, flags) for title, flags in VARIANTS.items()},
        }
        for name, size in SIZES.items()
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "kernels.json").write_text(json.dumps(kernels))
    return Path(shutil.copy(SOURCES / "time.cjs", folder))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shrink", type=int, choices=[1, 2, 4, 8, 16], default=1, help="divide the sizes, for a CPU")
    parser.add_argument("--export", type=Path, metavar="FOLDER", help="write it there, to run on another machine")
    parser.add_argument("--compile", action="store_true", help="only compile the kernels, under scripts/rust-gpu")
    options = parser.parse_args()
    if options.compile:
        MODULE.write_bytes(scrub(compile_with_dumps(Kernels("kernels"), ["post-inline"])["post-inline"]))
        return 0
    if options.export:
        print(f"run `node {write_benchmark(options.export, options.shrink)}`, with the package `webgpu` on NODE_PATH")
        return 0
    if driver := os.environ.get("WEAVE_GPU"):
        os.environ["VK_ICD_FILENAMES"] = driver
    os.environ.setdefault("NODE_PATH", str(ROOT / "test/node_modules"))
    with scratch_folder() as folder:
        return subprocess.run(["node", write_benchmark(Path(folder), options.shrink)], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
