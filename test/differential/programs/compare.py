"""Compares random programs, and narrows a difference down to one program and one instruction."""

from collections.abc import Sequence

from harness import HarnessError, MissingTool, Rejected, run_on_vulkan

from ..subjects import Converter
from ..verdicts import Outcome, Verdict
from .batch import Batch

_TIMEOUT_SECONDS = 120


def _outcomes(batch: Batch, convert: Converter, size: int) -> list[tuple[Outcome, str]]:
    failure = Outcome.NO_REFERENCE
    try:
        [expected] = run_on_vulkan(batch.binary, [batch.job])
        failure = Outcome.REFUSED
        subject = convert(batch.input_binary)
        failure = Outcome.FAILED
        [actual] = subject.run([batch.job], _TIMEOUT_SECONDS)
    except MissingTool:
        raise
    except HarnessError as error:
        crashed = failure == Outcome.REFUSED and not isinstance(error, Rejected)
        return [(Outcome.FAILED if crashed else failure, str(error))] * size
    return [(Outcome.DIFFERS, d) if d else (Outcome.AGREES, "") for d in batch.differences(expected, actual)]


def _first_divergence(traced: Batch, convert: Converter) -> str:
    try:
        [expected] = run_on_vulkan(traced.binary, [traced.job])
        [actual] = convert(traced.input_binary).run([traced.job], _TIMEOUT_SECONDS)
    except HarnessError as error:
        return f"the traced program did not run: {error}"
    return traced.first_divergence(expected, actual) or "with every value traced, no instruction's result differs"


def compare_programs(seeds: Sequence[int], convert: Converter, without: frozenset[str] = frozenset()) -> list[Verdict]:
    """Runs the programs as one module. Those that do not agree there are run again alone, to say why."""
    verdicts = []
    together = _outcomes(Batch(seeds, without), convert, len(seeds))
    for seed, (outcome, detail) in zip(seeds, together, strict=True):
        if outcome != Outcome.AGREES and len(seeds) > 1:
            [alone] = compare_programs([seed], convert, without)
            if alone.outcome != Outcome.AGREES or outcome != Outcome.DIFFERS:
                outcome, detail = alone.outcome, alone.detail
            else:
                detail += f"\nonly in one module with programs {seeds[0]} to {seeds[-1]}"
        elif outcome == Outcome.DIFFERS:
            detail += "\n" + _first_divergence(Batch(seeds, without, traced=True), convert)
        verdicts.append(Verdict(str(seed), "program", outcome, detail))
    if together[0][0] != Outcome.AGREES and all(verdict.outcome == Outcome.AGREES for verdict in verdicts):
        outcome, detail = together[0]
        verdicts.append(Verdict(f"{seeds[0]} to {seeds[-1]} in one module", "batch", outcome, detail))
    return verdicts
