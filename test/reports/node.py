"""Runs the Node scripts of this folder."""

import json
import subprocess
from pathlib import Path
from typing import Any

from harness import MissingTool
from harness.tools import TIMEOUT_SECONDS, find_tool


def node(script: str, *arguments: str | Path) -> Any:
    """The JSON that the script prints."""
    command = [find_tool("node"), Path(__file__).with_name(script), *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=TIMEOUT_SECONDS, check=False)
    if "MODULE_NOT_FOUND" in done.stderr:
        raise MissingTool(f"{script} needs the packages of test/package.json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
