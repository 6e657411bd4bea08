"""Compares each entry point of a module with its subject, on several seeded inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from harness import HarnessError, Job, MissingTool, Outputs, Rejected, RunnerDied, run_on_vulkan

from ..subjects import Converter, Subject
from ..verdicts import Outcome, Verdict
from .binary import Binary, Unsupported
from .inputs import Inputs, is_mild
from .interface import EntryPoint, Interface
from .undefined import REPORT, Faults, reported_faults, with_checks, with_undefined_ones
from .values import Comparison, compare_outputs, writes_something

_TIMEOUT_SECONDS = 60
_NUDGES = range(1, 9)


@dataclass(frozen=True)
class _Run:
    seed: int
    part: int
    """Which of the seed's jobs."""
    job: Job
    expected: Outputs


class EntryPointComparison:
    def __init__(self, data: bytes, entry: EntryPoint, subject: Subject) -> None:
        self._data = data
        self._entry = entry
        self._subject = subject
        self._hints = subject.hints(entry.name, entry.stage)
        self.counts: Counter[str] = Counter()
        if self._hints.overridable is not None:
            self.counts["constants kept at their default"] = len(entry.overrides.keys() - self._hints.overridable)

    def _jobs(self, seed: int, nudge: int = 0) -> list[Job]:
        return Inputs(self._entry, self._hints, seed, nudge).jobs()

    def _runs_that_write(self, seeds: Sequence[int]) -> list[_Run]:
        jobs = [(seed, part, job) for seed in seeds for part, job in enumerate(self._jobs(seed))]
        results = run_on_vulkan(self._data, [job for _, _, job in jobs], _TIMEOUT_SECONDS)
        runs = [_Run(*job, outputs) for job, outputs in zip(jobs, results, strict=True)]
        writing = {run.seed for run in runs if writes_something(run.job, run.expected)}
        return [run for run in runs if run.seed in writing]

    def _reference_runs(self, seeds: Sequence[int]) -> list[_Run]:
        try:
            return self._runs_that_write(seeds)
        except RunnerDied:
            # Most likely a loop was counting to a huge number, or by a negative step.
            self.counts["entry points run on mild inputs alone"] += 1
            return self._runs_that_write([seed for seed in seeds if is_mild(seed)])

    @cached_property
    def _checked_binary(self) -> bytes:
        return with_checks(Binary.parse(self._data)).to_bytes()

    @cached_property
    def _checked_binary_with_ones(self) -> bytes:
        return with_checks(with_undefined_ones(Binary.parse(self._data))).to_bytes()

    def _reconsider(self, doubtful: list[tuple[_Run, Outputs]]) -> Iterator[Comparison | Faults]:
        """Runs the reference again from zeros, to see if a run is undefined or a value is sensitive to rounding."""
        jobs = [self._jobs(run.seed, nudge)[run.part] for run, _ in doubtful for nudge in (0, *_NUDGES)]
        jobs = [replace(job, buffers=[*job.buffers, REPORT]) for job in jobs]
        if self._entry.partner:
            partner = with_checks(Binary.parse(self._entry.partner.data)).to_bytes()
            jobs = [replace(job, draw=job.draw and replace(job.draw, partner_spirv=partner)) for job in jobs]
        results = iter(run_on_vulkan(self._checked_binary, jobs, 2 * _TIMEOUT_SECONDS))
        for (run, actual), job in zip(doubtful, jobs[:: 1 + len(_NUDGES)], strict=True):
            expected, *nudged = (next(results) for _ in (0, *_NUDGES))
            finding = reported_faults(expected) or compare_outputs(self._entry, run.job, expected, actual, nudged)
            if isinstance(finding, Comparison) and finding.differences and self._shows_undefined_value(job, expected):
                finding = Faults.UNDEFINED_VALUE
            yield finding

    def _shows_undefined_value(self, job: Job, from_zeros: Outputs) -> bool:
        binary = self._checked_binary_with_ones
        return binary != self._checked_binary and run_on_vulkan(binary, [job], _TIMEOUT_SECONDS)[0] != from_zeros

    def _judge(self, runs: list[_Run], results: list[Outputs]) -> tuple[Outcome, str]:
        doubtful, differences, faults, agreed = [], [], Faults(0), 0
        for run, actual in zip(runs, results, strict=True):
            comparison = compare_outputs(self._entry, run.job, run.expected, actual)
            if comparison.differences:
                doubtful.append((run, actual))
            else:
                agreed += 1
                self.counts += comparison.counts
                self.counts["runs that agree closely" if +comparison.counts else "runs that agree exactly"] += 1
        for (run, _), finding in zip(doubtful, self._reconsider(doubtful) if doubtful else (), strict=True):
            if isinstance(finding, Faults):
                faults |= finding
                self.counts["runs left out as undefined"] += 1
            elif finding.differences:
                differences += [f"seed {run.seed}: {difference}" for difference in finding.differences]
                self.counts["runs that differ"] += 1
            else:
                agreed += 1
                self.counts += finding.counts
                sensitive = finding.counts["values sensitive to rounding"]
                self.counts[f"runs that agree {'but for rounding' if sensitive else 'once zero-initialised'}"] += 1
        if differences:
            return Outcome.DIFFERS, "\n".join(differences[:6])
        if not agreed:
            return Outcome.UNDEFINED, ", ".join(str(fault.name).lower().replace("_", " ") for fault in faults)
        return Outcome.AGREES, ""

    def outcome(self, seeds: Sequence[int]) -> tuple[Outcome, str]:
        failure = Outcome.NO_REFERENCE
        try:
            runs = self._reference_runs(seeds)
            if not runs:
                return Outcome.SILENT, ""
            failure = Outcome.FAILED
            return self._judge(runs, self._subject.run([run.job for run in runs], _TIMEOUT_SECONDS))
        except MissingTool:
            raise
        except HarnessError as error:
            return failure, str(error)


def compare_module(name: str, data: bytes, convert: Converter, seeds: Sequence[int] = range(6)) -> list[Verdict]:
    """A verdict for each entry point, or one for the module if it cannot be read or converted."""
    try:
        subject = convert(data)
        interface = Interface(Binary.parse(data))
    except Unsupported as error:
        return [Verdict(name, "module", Outcome.UNSUPPORTED, str(error))]
    except MissingTool:
        raise
    except HarnessError as error:
        return [Verdict(name, "module", Outcome.REFUSED if isinstance(error, Rejected) else Outcome.FAILED, str(error))]

    verdicts = []
    entry_points = interface.entry_points()
    for index, (entry_name, stage) in enumerate(entry_points):
        label = name if len(entry_points) == 1 else f"{name} {entry_name}"
        try:
            comparison = EntryPointComparison(data, interface.entry_point(index), subject)
            verdicts.append(Verdict(label, stage, *comparison.outcome(seeds), +comparison.counts))
        except Unsupported as error:
            verdicts.append(Verdict(label, stage, Outcome.UNSUPPORTED, str(error)))
    return verdicts
