"""Writes the fuzzers' first inputs, a folder for each target. They are made from our own tests."""

import argparse
import hashlib
import struct
from collections.abc import Iterator
from pathlib import Path

from differential.programs.batch import Batch
from harness import ROOT, Rejected, assemble, transform

_LARGEST_BYTES = 16384
_RANDOM_PROGRAMS = 40
_SELECTOR_OFFSET = 16
"""Of kSelectorWord in targets.h."""
_SELECTORS = {"wgsl": 4, "passes": 64}
"""No fewer than the target has configurations. libFuzzer drops the seeds that add nothing."""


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
    for seed in range(_RANDOM_PROGRAMS):
        yield Batch([seed]).input_binary


def _seeds() -> Iterator[tuple[str, bytes]]:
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
