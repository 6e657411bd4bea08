"""python -m debuginfo.dispatch LAYER [CAPTURE]: runs the request on standard input under a Vulkan layer.

With CAPTURE, the layer is RenderDoc's, and its capture is written to a file whose name starts with that.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from harness.worker import decode

MISSING = 3
"""The exit status if the layer or a driver is not installed."""


@contextmanager
def capturing(path: str) -> Iterator[None]:
    """RenderDoc's API is a table of functions, in the order of renderdoc_app.h."""
    version_1_0_0, set_path, start, end = 10000, 11, 19, 21
    table = ctypes.POINTER(ctypes.c_void_p)()
    assert ctypes.CDLL("librenderdoc.so").RENDERDOC_GetAPI(version_1_0_0, ctypes.byref(table))
    on_any_device = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p)
    ctypes.CFUNCTYPE(None, ctypes.c_char_p)(table[set_path])(path.encode())
    on_any_device(table[start])(None, None)
    yield
    assert on_any_device(table[end])(None, None)


def main(layer: str, capture: str = "") -> None:
    try:
        import vulkan

        from harness.vulkan_runner.device import Device
        from harness.vulkan_runner.run import run_jobs

        if layer not in (each.layerName for each in vulkan.vkEnumerateInstanceLayerProperties()):
            raise RuntimeError("it is not installed")
        device = Device()
    except Exception as error:  # The binding's errors share no base class.
        print(f"{type(error).__name__} {error}", file=sys.stderr)
        sys.exit(MISSING)
    request = decode(sys.stdin.read())
    with capturing(capture) if capture else nullcontext():
        run_jobs(device, request["spirv"], request["jobs"])


if __name__ == "__main__":
    main(*sys.argv[1:])
