"""A long-lived child process that answers one JSON request at a time, and is restarted after a crash or a hang.

Requests go to its standard input, a line each. Replies come on the descriptor that is its last argument, because
drivers print to standard output. A reply is {"result": ...}, {"rejected": MESSAGE} or {"missing": MESSAGE}.
"""

import atexit
import base64
import contextlib
import json
import os
import select
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from .errors import MissingTool, Rejected, RunnerDied

REQUESTS_PER_PROCESS = 200
"""Drivers leak, so a process is replaced now and then."""


def encode(value: Any) -> str:
    """JSON in which bytes are {"base64": TEXT}."""
    return json.dumps(value, default=lambda data: {"base64": base64.b64encode(data).decode()})


def decode(line: str | bytes) -> Any:
    return json.loads(line, object_hook=lambda o: base64.b64decode(o["base64"]) if "base64" in o else o)


class _Process:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self.served = 0
        self._log: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop()
        read_end, write_end = os.pipe()
        self._replies = os.fdopen(read_end, "rb")
        self._child = subprocess.Popen(
            [*command, str(write_end)],
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            pass_fds=[write_end],
            env={**environment, **os.environ},
            cwd=Path(__file__).parents[1],
        )
        os.close(write_end)

    def exchange(self, request: str, timeout: float) -> bytes | None:
        """The reply; empty if the process died, and None if it took too long."""
        assert self._child.stdin is not None
        self.served += 1
        with contextlib.suppress(BrokenPipeError):
            self._child.stdin.write(request.encode() + b"\n")
            self._child.stdin.flush()
        if not select.select([self._replies], [], [], timeout)[0]:
            return None
        line = self._replies.readline()
        return line if line.endswith(b"\n") else b""

    def stop(self) -> str:
        """Ends the process, and returns the last of what it printed."""
        self._child.kill()
        self._child.communicate()
        self._replies.close()
        with self._log:
            self._log.seek(0)
            return self._log.read()[-2000:].decode(errors="replace").strip()


class Worker:
    def __init__(self, name: str, command: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        """`environment` holds defaults: the caller's own variables win."""
        self._name = name
        self._command = command
        self._environment = environment or {}
        self._process: _Process | None = None
        self._missing: str | None = None
        self._lock = threading.Lock()
        atexit.register(self.stop)

    def call(self, request: Any, timeout: float) -> Any:
        with self._lock:
            if self._missing is not None:
                raise MissingTool(self._missing)
            if self._process is not None and self._process.served >= REQUESTS_PER_PROCESS:
                self.stop()
            if self._process is None:
                self._process = _Process(self._command, self._environment)
            line = self._process.exchange(encode(request), timeout)
            if not line:
                fate = "crashed" if line is not None else f"gave no answer in {timeout:g} s"
                raise RunnerDied(f"{self._name} {fate}\n{self.stop()}".strip())
            reply = decode(line)
            if "missing" in reply:
                self._missing = f"{self._name} is not available: {reply['missing']}"
                raise MissingTool(self._missing)
            if "rejected" in reply:
                raise Rejected(f"{self._name}: {reply['rejected']}")
            return reply["result"]

    def stop(self) -> str:
        process, self._process = self._process, None
        return process.stop() if process else ""
