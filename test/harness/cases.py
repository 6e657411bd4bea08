"""Executable cases: a module beside a JSON file of inputs and the values it must compute (docs/dev/testing.md)."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from .dawn import run_on_dawn
from .errors import HarnessError, Rejected
from .job import SCALAR_FORMATS, Buffer, Draw, Job, Outputs, Scalar, Slot, pack, unpack
from .judges import naga, spirv_val
from .limits import wgsl_limits
from .tools import Module, assemble, transform, translate
from .vulkan import run_on_vulkan
from .wgpu import run_on_wgpu

_EXEMPTIONS = {"not_on_vulkan", "not_on_wgpu", "naga_lacks"}
_CASE_KEYS = {"env", "runs", "truth", "flags", "passes", *_EXEMPTIONS}
_RUN_KEYS = {"entry", "dispatch", "pixels", "overrides", "push_constants", "buffers", "expect"}
_TOLERANCES = {"f16": 2e-3, "f32": 1e-5, "f64": 1e-12}

_VERTEX_WGSL = "@vertex fn main(@location(0) position: vec4f) -> @builtin(position) vec4f { return position; }"
_VERTEX_SPIRV = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %in %out
OpDecorate %in Location 0
OpDecorate %out BuiltIn Position
%void = OpTypeVoid
%action = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%to_in = OpTypePointer Input %vec4
%to_out = OpTypePointer Output %vec4
%in = OpVariable %to_in Input
%out = OpVariable %to_out Output
%main = OpFunction %void None %action
%entry = OpLabel
OpCopyMemory %out %in
OpReturn
OpFunctionEnd
"""


class CaseFailure(HarnessError):
    """A case computed other values than it should, or a judge refused what we made of it."""


def _check_keys(description: dict[str, Any], known: set[str]) -> None:
    if unknown := description.keys() - known:
        raise HarnessError(f"unknown key {min(unknown)!r}; the keys are {', '.join(sorted(known))}")


def _typed(description: dict[str, Any]) -> tuple[str, Any]:
    types = description.keys() & SCALAR_FORMATS.keys()
    if len(types) != 1:
        raise HarnessError(f"expected exactly one of {', '.join(SCALAR_FORMATS)} in {description}")
    scalar_type = types.pop()
    return scalar_type, description[scalar_type]


def _number(scalar_type: str, value: float | str) -> float:
    """A string is for what JSON has no literal for: "0xff", "inf", "nan"."""
    if scalar_type in _TOLERANCES:
        return float(value)
    return int(value, 0) if isinstance(value, str) else int(value)


def _contents(description: dict[str, Any]) -> bytes:
    scalar_type, values = _typed(description)
    return pack(scalar_type, [_number(scalar_type, value) for value in values])


def _scalar(description: dict[str, Any]) -> Scalar:
    scalar_type, value = _typed(description)
    return Scalar(scalar_type, _number(scalar_type, value))


def _slot(description: dict[str, Any]) -> Slot:
    return description.get("set", 0), description["binding"]


@cache
def cover(size: int, texel_format: str = "rgba32float") -> Draw:
    """One triangle over all of `size` by `size` pixels, for a fragment shader with one color and no varying."""
    vertices = pack("f32", [-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1])
    partner = assemble(_VERTEX_SPIRV)
    return Draw("fragment", partner, _VERTEX_WGSL, [(0, "f32")], vertices, 3, [(0, texel_format)], size=size)


def _job(run: dict[str, Any]) -> Job:
    return Job(
        entry=run.get("entry", "main"),
        dispatch=tuple(run.get("dispatch", (1, 1, 1))),
        buffers=[Buffer(_slot(b), _contents(b), b.get("kind", "storage")) for b in run["buffers"]],
        overrides={int(spec_id): _scalar(value) for spec_id, value in run.get("overrides", {}).items()},
        push_constants=_contents(run["push_constants"]) if "push_constants" in run else b"",
        draw=cover(run["pixels"]) if "pixels" in run else None,
    )


def _same(scalar_type: str, expected: float, actual: float) -> bool:
    if scalar_type not in _TOLERANCES:
        return expected == actual
    both_nan = math.isnan(expected) and math.isnan(actual)
    return both_nan or math.isclose(expected, actual, rel_tol=_TOLERANCES[scalar_type])


def _mismatches(run: dict[str, Any], outputs: Outputs) -> Iterator[str]:
    for description in run["expect"]:
        scalar_type, slot = _typed(description)[0], _slot(description)
        expected, actual = unpack(scalar_type, _contents(description)), unpack(scalar_type, outputs.get(slot, b""))
        if len(expected) != len(actual):
            yield f"buffer {slot} has {len(actual)} elements, and `expect` lists {len(expected)}"
        elif wrong := [i for i, value in enumerate(expected) if not _same(scalar_type, value, actual[i])]:
            shown = ", ".join(f"[{i}] is {actual[i]}, not {expected[i]}" for i in wrong[:8])
            yield f"buffer {slot} differs in {len(wrong)} of {len(expected)} elements: {shown}"


@dataclass
class Case:
    path: Path
    """The JSON file."""

    @cached_property
    def description(self) -> dict[str, Any]:
        description: dict[str, Any] = json.loads(self.path.read_text())
        _check_keys(description, _CASE_KEYS)
        for run in description["runs"]:
            _check_keys(run, _RUN_KEYS)
        if not description["runs"] or not all(run.get("expect") for run in description["runs"]):
            raise HarnessError(f"{self.path}: a case needs runs, and each must expect something")
        return description

    @cached_property
    def jobs(self) -> list[Job]:
        return [_job(run) for run in self.description["runs"]]

    @cached_property
    def module(self) -> Module:
        """The binary, or the source file if only spirv-weave can assemble it (rust-gpu's custom instructions)."""
        source = self.path.with_suffix(".spvasm")
        try:
            return assemble(source.read_text(encoding="utf-8"), self.description.get("env", "spv1.3"))
        except Rejected:
            if "not_on_vulkan" not in self.description:
                raise
            return source

    def verify(self, results: Sequence[Outputs]) -> None:
        """Raises CaseFailure unless `results` holds the expected values of each run."""
        problems = [
            f"run {index}: {problem}"
            for index, (run, outputs) in enumerate(zip(self.description["runs"], results, strict=True))
            for problem in _mismatches(run, outputs)
        ]
        if problems:
            raise CaseFailure("\n".join(problems))

    def check_on_vulkan(self) -> None:
        assert isinstance(self.module, bytes)
        self.verify(run_on_vulkan(self.module, self.jobs))

    def check_passes(self, flags: Sequence[str]) -> None:
        binary = transform(self.module, flags)
        if complaint := spirv_val(binary, flags=["--scalar-block-layout"]):
            raise CaseFailure(f"spirv-val: {complaint}")
        self.verify(run_on_vulkan(binary, self.jobs))

    def check_on_dawn(self, emulate_discard: bool = False) -> None:
        shader = translate(self.module, self.description.get("flags", ()))
        if complaint := wgsl_limits(shader.wgsl):
            raise CaseFailure(complaint)
        self.verify(run_on_dawn(shader, self.jobs, emulate_discard=emulate_discard))

    def check_on_wgpu(self) -> None:
        """Runs the output for wgpu, and that for the web too, which wgpu's users ship when they build for both."""
        flags = self.description.get("flags", ())
        native = translate(self.module, [*flags, "--wgsl-target=wgpu"])
        self.verify(run_on_wgpu(native, self.jobs))
        if "naga_lacks" not in self.description and (web := translate(self.module, flags)).wgsl != native.wgsl:
            self.verify(run_on_wgpu(web, self.jobs))

    def check_minified(self) -> None:
        shader = translate(self.module, [*self.description.get("flags", ()), "--minify"])
        self.verify(run_on_dawn(shader, self.jobs))

    def check_with_naga(self) -> None:
        if complaint := naga(translate(self.module, self.description.get("flags", ())).wgsl):
            raise CaseFailure(f"naga: {complaint}")

    def checks(self) -> dict[str, Callable[[], None]]:
        """Every check that applies, by name. Each raises a HarnessError if it fails."""
        checks: dict[str, Callable[[], None]] = {}
        if "not_on_vulkan" not in self.description:
            checks["vulkan"] = self.check_on_vulkan
        for flags in self.description.get("passes", ()):
            checks["passes:" + ",".join(flags)] = partial(self.check_passes, flags)
        checks["dawn"] = self.check_on_dawn
        checks["minified"] = self.check_minified
        # Only a fragment shader can discard.
        if any("pixels" in run for run in self.description["runs"]):
            checks["dawn-emulated-discard"] = partial(self.check_on_dawn, emulate_discard=True)
        if "not_on_wgpu" not in self.description:
            checks["wgpu"] = self.check_on_wgpu
        if "naga_lacks" not in self.description:
            checks["naga"] = self.check_with_naga
        return checks


def find_cases(paths: Iterable[Path]) -> list[Case]:
    """The cases in the given folders, or named by either of their files."""
    files: list[Path] = []
    for path in paths:
        files += sorted(path.rglob("*.json")) if path.is_dir() else [path.with_suffix(".json")]
    return [Case(file) for file in files]
