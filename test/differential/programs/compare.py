"""Compares random programs, and narrows a difference down to one program and one instruction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from harness import HarnessError, MissingTool, Rejected, run_on_vulkan
from harness.tools import find_tool, run_tool

from ..subjects import Converter
from ..verdicts import Outcome, Verdict
from .batch import Batch

_TIMEOUT_SECONDS = 120


def _inlined(binary: bytes) -> bytes:
    """Vulkan does not let a function take a pointer into a variable, and lavapipe now and then gets that wrong."""
    passes = ["--merge-return", "--inline-entry-points-exhaustive"]
    return run_tool([find_tool("spirv-opt"), "--skip-validation", *passes, "-", "-o", "-"], binary)


def _compare_together(seeds: Sequence[int], convert: Converter, without: frozenset[str]) -> list[Verdict]:
    batch, failure = Batch(seeds, without), Outcome.NO_REFERENCE
    try:
        [expected] = run_on_vulkan(batch.binary, [batch.job])
        failure = Outcome.REFUSED
        subject = convert(batch.input_binary)
        failure = Outcome.FAILED
        [actual] = subject.run([batch.job], _TIMEOUT_SECONDS)
        failure = Outcome.NO_REFERENCE
        first = second = batch.differences(expected, actual)
        if any(first):
            second = batch.differences(run_on_vulkan(_inlined(batch.binary), [batch.job])[0], actual)
    except MissingTool:
        raise
    except HarnessError as error:
        crashed = failure == Outcome.REFUSED and not isinstance(error, Rejected)
        return [Verdict(str(seed), "program", Outcome.FAILED if crashed else failure, str(error)) for seed in seeds]

    verdicts = []
    for seed, difference, when_inlined in zip(seeds, first, second, strict=True):
        if difference and when_inlined:
            verdicts.append(Verdict(str(seed), "program", Outcome.DIFFERS, difference))
        else:
            counts = Counter(["programs that agree once spirv-opt has inlined the input"] if difference else [])
            verdicts.append(Verdict(str(seed), "program", Outcome.AGREES, counts=counts))
    return verdicts


def _first_divergence(traced: Batch, convert: Converter) -> str:
    try:
        [expected] = run_on_vulkan(traced.binary, [traced.job])
        [actual] = convert(traced.input_binary).run([traced.job], _TIMEOUT_SECONDS)
    except HarnessError as error:
        return f"the traced program did not run: {error}"
    return traced.first_divergence(expected, actual) or "with every value traced, no instruction's result differs"


def compare_programs(seeds: Sequence[int], convert: Converter, without: frozenset[str] = frozenset()) -> list[Verdict]:
    """Runs the programs as one module. Those that do not agree there are run again alone, to say why."""
    verdicts = _compare_together(seeds, convert, without)
    if len(seeds) == 1:
        if verdicts[0].outcome == Outcome.DIFFERS:
            verdicts[0].detail += "\n" + _first_divergence(Batch(seeds, without, traced=True), convert)
        return verdicts

    faults = [verdict for verdict in verdicts if verdict.outcome != Outcome.AGREES]
    verdicts = [
        verdict if verdict.outcome == Outcome.AGREES else compare_programs([seed], convert, without)[0]
        for seed, verdict in zip(seeds, verdicts, strict=True)
    ]
    if faults and all(verdict.outcome == Outcome.AGREES for verdict in verdicts):
        if faults[0].outcome == Outcome.NO_REFERENCE:
            verdicts[0].counts["batches that the Vulkan driver ran only one program at a time"] += 1
        else:
            verdicts.append(replace(faults[0], name=f"{seeds[0]} to {seeds[-1]} in one module", kind="batch"))
    return verdicts
