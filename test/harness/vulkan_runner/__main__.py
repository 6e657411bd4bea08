"""Serves requests; ../worker.py describes the protocol."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

from ..worker import decode, encode


def _open() -> Callable[[Any], dict[str, Any]]:
    """The function that answers a request. The binding loads the driver on import, so that happens here."""
    try:
        from .device import Device
        from .run import run_jobs

        device = Device()
    except Exception as error:  # The binding's errors share no base class.
        reason = f"{type(error).__name__} {error}"
        return lambda _: {"missing": reason}

    def answer(request: Any) -> dict[str, Any]:
        try:
            return {"result": run_jobs(device, request["spirv"], request["jobs"])}
        except Exception:
            return {"rejected": traceback.format_exc(limit=-2)}

    return answer


def _end_with(parent: int) -> None:
    """A shader in an endless loop must not outlive a client that was killed."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    answer = _open()
    with os.fdopen(int(sys.argv[1]), "w") as replies:
        for line in sys.stdin:
            print(encode(answer(decode(line))), file=replies, flush=True)


main()
