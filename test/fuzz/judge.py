"""Holds what the fuzzers kept against one rule: if a valid module translates, WebGPU takes the WGSL.

Tint, naga and the limits of the specification cannot run inside a fuzzer, so this goes over its corpus afterwards.
"""

import argparse
import sys
import textwrap
from collections import Counter
from pathlib import Path

from harness import Rejected, naga, spirv_val, tint, translate
from harness.judges import beyond_tint

_SELECTOR = slice(16, 20)
"""kSelectorWord in targets.h."""
_RELAXED = ["--scalar-block-layout", "--relax-logical-pointer"]


def complaints(binary: bytes, seen: set[str]) -> list[str] | None:
    """None if the module is invalid, or gives no WGSL that is not in `seen`."""
    if spirv_val(binary, flags=_RELAXED) is not None:
        return None
    verdicts = []
    for flags in ([], ["--wgsl-target=wgpu"]):
        try:
            wgsl = translate(binary, flags).wgsl
        except Rejected:
            continue
        if wgsl not in seen:
            seen.add(wgsl)
            verdicts.append(naga(wgsl) if flags else tint(wgsl) or beyond_tint(wgsl))
    return [verdict for verdict in verdicts if verdict] if verdicts else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    counts: Counter[str] = Counter()
    seen: set[str] = set()
    for path in sorted(parser.parse_args().folder.iterdir()):
        binary = bytearray(path.read_bytes())
        binary[_SELECTOR] = bytes(4)
        found = complaints(bytes(binary), seen)
        counts["left out" if found is None else "refused by a judge" if found else "accepted"] += 1
        for complaint in found or []:
            print(path, textwrap.indent("\n".join(complaint.splitlines()[:8]), "    "), sep="\n", flush=True)
    print(", ".join(f"{count} {what}" for what, count in sorted(counts.items())))
    return 1 if counts["refused by a judge"] else 0


if __name__ == "__main__":
    sys.exit(main())
