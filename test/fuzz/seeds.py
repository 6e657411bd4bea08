"""Writes the fuzzers' first inputs, a folder for each target. They are made from our own tests."""

import argparse
import hashlib
import json
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path

from differential.programs.batch import Batch
from differential.stages import Stage
from harness import ROOT, Rejected, assemble, naga, tint, transform, weave
from log import synthetic

_LARGEST_BYTES = 16384
_RANDOM_PROGRAMS = 40
_SELECTOR_OFFSET = 16
"""Of kSelectorWord in targets.h."""
_SELECTORS = {"wgsl": 7, "passes": 128}
"""No fewer than the target has configurations. libFuzzer drops the seeds that add nothing."""
_WRONG_WGSL = [
    "fn f() {\n  let x = ;\n}",
    "fn f() {\n  let x = 1;\n  let x = 2;\n}",
    "fn f(a: u32) -> f32 {\n  return a\n    + 1.5;\n}",
    "@compute @workgroup_size(1)\nfn f(@builtin(local_invocation_index) i: u32) {\n"
    "  if i > 0 { workgroupBarrier(); }\n}",
]


def _sources() -> list[Path]:
    folders = [ROOT / "test/golden", ROOT / "test/cases", ROOT / "examples"]
    return sorted(path for folder in folders for path in folder.rglob("*.spvasm") if ".expected." not in path.name)


def _binaries() -> Iterator[bytes]:
    for source in _sources():
        try:
            yield transform(source)
        except Rejected:
            # A test of an error. Its module is as good a seed as any, if it assembles.
            try:
                yield assemble(source.read_text(encoding="utf-8", errors="replace"))
            except Rejected:
                continue
    yield from (path.read_bytes() for path in sorted((ROOT / "test/rust_gpu/modules").glob("*.spv")))
    for seed in range(_RANDOM_PROGRAMS):
        yield Batch([seed]).input_binary
        yield Stage(seed).compile()


def _maps() -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        for source in _sources():
            if weave(source, "-o", "shader.wgsl", "--source-map", cwd=Path(folder)).returncode == 0:
                yield Path(folder, "shader.wgsl.map").read_bytes()


def _logs() -> Iterator[bytes]:
    for wgsl in _WRONG_WGSL:
        for log in (f"shader.wgsl:{tint(wgsl)}", str(naga(wgsl))):
            yield from (log.encode(), log.encode("utf-16"), json.dumps(log, ensure_ascii=False).encode())
            yield log.replace("error", "\x1b[1;31merror\x1b[0m").encode()


def _seeds() -> Iterator[tuple[str, bytes]]:
    yield from (("map", data) for data in _maps())
    yield from (("log", data) for data in _logs())
    for case in [*synthetic.numbers(), *synthetic.damaged(), synthetic.mixed(20, 10)]:
        yield "decode", case.reflection().encode() + b"\0" + case.buffer
    for binary in _binaries():
        for target, count in _SELECTORS.items():
            for selector in range(count):
                yield target, binary[:_SELECTOR_OFFSET] + struct.pack("<I", selector) + binary[_SELECTOR_OFFSET + 4 :]
    for index, source in enumerate(_sources()):
        text = source.read_text(encoding="utf-8", errors="replace")
        yield "assembly", text.encode()
        if index % 10 == 0:
            yield "assembly", text.replace("\n", "\r\n").encode("utf-16" if index % 20 else "utf-8-sig")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for target, data in _seeds():
        if len(data) <= _LARGEST_BYTES:
            (folder / target).mkdir(parents=True, exist_ok=True)
            (folder / target / hashlib.sha256(data).hexdigest()[:16]).write_bytes(data)


if __name__ == "__main__":
    main()
