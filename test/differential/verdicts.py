"""What a comparison can come to."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum


class Outcome(StrEnum):
    AGREES = "agrees"
    DIFFERS = "DIFFERS"
    FAILED = "FAILED"
    """spirv-weave crashed, or what it wrote did not run."""
    REFUSED = "refused"
    """By spirv-weave, with an error."""
    SILENT = "silent"
    """No input made the shader write anything."""
    UNDEFINED = "undefined"
    """Every input that made it write also made it do something undefined, and the results differ."""
    UNSUPPORTED = "unsupported"
    """The harness cannot set the shader up."""
    NO_REFERENCE = "no reference"
    """The Vulkan driver refused the input, crashed on it or ran out of time."""


@dataclass
class Verdict:
    name: str
    kind: str
    """A stage, or `program`."""
    outcome: Outcome
    detail: str = ""
    counts: Counter[str] = field(default_factory=Counter)
    """Runs and values, by how they compared."""
