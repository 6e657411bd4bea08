"""Runs the programs that time Dawn."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness import ROOT
from harness.tools import find_tool

Json = dict[str, Any]

# A driver that remembers a shader would not compile it again.
NO_CACHES = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}


def time_on_dawn(program: str, items: Sequence[Json], timeout: float) -> list[Json]:
    """For each item, `seconds` or `error`. One process does them all, in order."""
    modules = os.pathsep.join(filter(None, [os.environ.get("NODE_PATH"), str(ROOT / "test/node_modules")]))
    with tempfile.TemporaryDirectory() as folder:
        request = Path(folder, "items.json")
        request.write_text(json.dumps(items))
        done = subprocess.run(
            [find_tool("node"), Path(__file__).with_name(program), request],
            env=os.environ | NO_CACHES | {"NODE_PATH": modules},
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )
    results = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    return results + [{"error": f"Dawn died: {done.stderr.strip()[-200:]}"}] * (len(items) - len(results))
