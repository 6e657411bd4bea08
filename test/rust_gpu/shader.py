"""A file of `shaders/`, and what its first lines say about it.

    // features: Int64,ext:SPV_KHR_...     capabilities and extensions
    // rustc: -Coverflow-checks=on         a flag for rustc
    // compare: f32                        its output is floats, which need only be close

A compute shader `main_cs` runs as 4 workgroups of 16, reads INPUT at binding 0, and writes to OUTPUT_WORDS zeroed words
at binding 1. Where it takes other parameters than those three, `pub fn oracle` takes them and gives the native values.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
VALUES = FOLDER / "native_values.json"
OUTPUT_WORDS = 256
# Its source and its shipped module are also in examples/.
README_SHADER = "slice_struct"
# Every shader has a post-inline dump. A post-merge dump is left out: it is the pre-link one with 25 MB of libraries.
OTHER_DUMPS = {"cursor": ["pre-link", "pre-inline", "post-split"]}


def _scattered(k: int) -> int:
    word = k * k * 0x9E3779B1 % 2**32
    return (word << k % 32 | word >> 32 - k % 32) % 2**32 >> k % 4 * 6


INPUT = [0, 1, 27, 2**32 - 1, 2**31, 2**31 - 1, 255, 256, *map(_scattered, range(8, 64))]


@dataclass(frozen=True)
class Shader:
    name: str
    folder: Path = FOLDER / "shaders"

    @property
    def source(self) -> Path:
        return self.folder / f"{self.name}.rs"

    @property
    def forms(self) -> list[str]:
        """The debug-printf panic strategy is of interest where something is printed."""
        prints = self.defines("main_cs") and (self.native_panics() or "debug_printf" in self.source.read_text("utf-8"))
        return ["shipped", "post-inline", *OTHER_DUMPS.get(self.name, []), *(["debug-printf"] if prints else [])]

    def module(self, form: str) -> Path:
        return FOLDER / "modules" / f"{self.name}.{form}.spv"

    def settings(self, key: str) -> list[str]:
        return re.findall(rf"^// {key}: (.*)", self.source.read_text(encoding="utf-8"), re.MULTILINE)

    def defines(self, function: str) -> bool:
        return f"pub fn {function}(" in self.source.read_text(encoding="utf-8")

    def native_values(self) -> list[int]:
        values: list[int] = json.loads(VALUES.read_text())[self.name]["output"]
        return values

    def native_panics(self) -> list[dict[str, int | str]]:
        """Each has its `invocation`, `message`, `file` (`src/lib.rs`, or `core/src/...`), `line` and `column`."""
        panics: list[dict[str, int | str]] = json.loads(VALUES.read_text())[self.name]["panics"]
        return panics


SHADERS = [Shader(file.stem) for file in sorted(FOLDER.glob("shaders/*.rs"))]
