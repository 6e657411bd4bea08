"""Every pass in the table gives each instruction that it makes a location.

The inputs are the golden files and the cases, with a line put on every instruction. `--print-all` shows the module
between the passes, both those that a golden file asks for and those of the WGSL recipe.
"""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from differential.modules.binary import Binary, Instruction
from harness import ROOT, Rejected, transform, weave

_STRING, _LINE, _FUNCTION_END, _LABEL, _NO_LINE = 7, 8, 56, 248, 317
_PREAMBLE = (10, 11, 14, 15, 16, 17, 331)
_MERGES = (246, 247)
_TYPES = range(19, 40)
_TERMINATOR = re.compile(r"Op(Branch|Switch|Kill|Return|Unreachable|TerminateInvocation)")

MAKE_NO_INSTRUCTIONS = {
    "legalize-rust-gpu",  # Its steps are passes of their own.
    "lower-custom-debuginfo",
    "lower-debuginfo",
    "plan-bindings",
    "record-bindings",
    "record-buffer-types",
    "remove-nonsemantic-instructions",
    "strip-debug",
    "strip-nonsemantic",
}


def with_lines(module: bytes) -> bytes:
    binary = Binary.parse(module)
    file, binary.bound = binary.bound, binary.bound + 1
    old = [each for each in binary.instructions if each.opcode not in (_LINE, _NO_LINE)]
    binary.instructions = [each for each in old if each.opcode in _PREAMBLE]
    binary.instructions.append(Instruction(_STRING, (file, ord("f"))))
    in_code = False
    for line, each in enumerate(old[len(binary.instructions) - 1 :], 1):
        in_code |= each.opcode in _TYPES
        if in_code and each.opcode not in (_LABEL, _FUNCTION_END) and binary.instructions[-1].opcode not in _MERGES:
            binary.instructions.append(Instruction(_LINE, (file, line, 0)))
        binary.instructions.append(each)
    return binary.to_bytes()


def without_location(assembly: str) -> Iterator[str]:
    """The instructions in blocks that no OpLine covers."""
    covered = in_function = False
    for line in assembly.splitlines():
        opcode = re.match(r"\s*(?:%\S+ = )?(Op\w+)", line)
        if not opcode or opcode[1] in ("OpLabel", "OpFunctionParameter"):
            continue
        if opcode[1] in ("OpLine", "OpNoLine"):
            covered = opcode[1] == "OpLine"
        elif opcode[1] in ("OpFunction", "OpFunctionEnd"):
            in_function = opcode[1] == "OpFunction"
        elif in_function and not covered:
            yield line.strip()
        if _TERMINATOR.match(opcode[1]):
            covered = False


def flags_of(path: Path) -> list[str] | None:
    """None for a test whose flags remove locations, or choose how they are written."""
    run = re.search(r"^; RUN:(.*)", path.read_text(encoding="utf-8", errors="replace"), re.MULTILINE)
    if run and re.search(r"--strip-(debug|nonsemantic)|--lower-debuginfo", run[1]):
        return None
    return [
        flag for flag in shlex.split(run[1] if run else "") if not re.match("--(format|reflect|source-map|html)", flag)
    ]


def test_each_new_instruction_has_a_location(tmp_path: Path) -> None:
    section = weave("--help").stdout.partition("Passes, which")[2].partition("From spirv-opt")[0]
    table = set(re.findall(r"^  --(?:pass=)?([\w-]+)", section, re.MULTILINE))
    inputs = [path for name in sorted(table) for path in sorted((ROOT / "test/golden" / name).glob("*.spvasm"))]
    inputs += sorted((ROOT / "test/cases").rglob("*.spvasm"))

    tried: set[str] = set()
    faults: dict[str, str] = {}
    for path in inputs:
        if ".expected" in path.name or (flags := flags_of(path)) is None:
            continue
        try:
            (tmp_path / "in.spv").write_bytes(with_lines(transform(path, ["--lower-debuginfo=opline"])))
        except Rejected:
            continue
        trace = weave(*flags, "--print-all", tmp_path / "in.spv", "-o", tmp_path / "out.wgsl").stderr
        if "<spirv-weave handles>" in trace:  # spirv-opt prints in a form of its own.
            continue
        parts = re.split(r"^; IR (?:before pass|after) (.*)\n", trace, flags=re.MULTILINE)
        for name, before, after in zip(parts[1::2], parts[2::2], parts[4::2], strict=False):
            if before != after:
                tried.add(name)
            if lost := list(without_location(after)):
                faults.setdefault(name, f"{path.relative_to(ROOT)}: {lost[:3]}")
                break
    assert not faults, "\n".join(f"{name}: {fault}" for name, fault in faults.items())
    assert {name for name in table - MAKE_NO_INSTRUCTIONS if not name.startswith("check-")} <= tried
