"""Compiling TypeScript, and serving a folder to a browser."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .tools import ROOT, find_tool, run_tool


def tsc(*arguments: str | Path) -> None:
    """Raises Rejected with the compiler's errors."""
    run_tool([find_tool(str(ROOT / "test/node_modules/.bin/tsc")), *arguments])


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """The address of `folder`, on a free port of this machine."""
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
