"""Other people's validators. Each returns None if it accepts the module, and otherwise its complaint."""

from collections.abc import Sequence

from .dawn import dawn_worker
from .errors import Rejected, RunnerDied
from .limits import wgsl_limits
from .tools import TIMEOUT_SECONDS, find_tool, run_tool

_NOT_IN_NAGA = ["subgroups"]
_VULKAN_BY_MINOR_VERSION = ["vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2"]


def _complaint(command: Sequence[str], stdin: bytes) -> str | None:
    try:
        run_tool(command, stdin)
    except (Rejected, RunnerDied) as error:
        return str(error)
    return None


def spirv_val(binary: bytes, env: str | None = None, flags: Sequence[str] = ()) -> str | None:
    """`env` defaults to the lowest Vulkan that takes the module's version."""
    if env is None:
        minor = binary[5] if len(binary) > 5 else 0
        env = _VULKAN_BY_MINOR_VERSION[minor] if minor < len(_VULKAN_BY_MINOR_VERSION) else "vulkan1.3"
    return _complaint([find_tool("spirv-val"), "--target-env", env, *flags, "-"], binary)


def tint(wgsl: str) -> str | None:
    """Creates a shader module as Chrome would, with every standard feature on. Needs no driver."""
    try:
        errors = dawn_worker("null").call({"wgsl": wgsl}, TIMEOUT_SECONDS)["errors"]
    except (Rejected, RunnerDied) as error:
        return str(error)
    return "\n".join(errors) or None


def naga(wgsl: str) -> str | None:
    """Parses and validates with all of wgpu's capabilities."""
    return _complaint([find_tool("naga"), "--stdin-file-path", "shader.wgsl"], wgsl.encode())


def beyond_tint(wgsl: str) -> str | None:
    """What Firefox or Safari would refuse in WGSL for the web: naga's verdict, then the specification's limits."""
    lacking = any(f"enable {extension};" in wgsl for extension in _NOT_IN_NAGA)
    return (None if lacking else naga(wgsl)) or wgsl_limits(wgsl)


def brace_depth(wgsl: str) -> int:
    depth = deepest = 0
    for character in wgsl:
        depth += {"{": 1, "}": -1}.get(character, 0)
        deepest = max(deepest, depth)
    return deepest
