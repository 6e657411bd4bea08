"""replay.py CAPTURE THREAD: steps through one thread of a capture's dispatch in RenderDoc's debugger.

It prints, as JSON, the files that the shader viewer lists and what it shows at each step. RenderDoc's module is built
for the system's Python, so this runs apart from the tests and imports nothing of theirs.
"""

import json
import sys
from typing import Any

import renderdoc


def step_through(controller: Any, thread: int) -> dict[str, Any]:
    dispatch = next(each for each in controller.GetRootActions() if each.flags & renderdoc.ActionFlags.Dispatch)
    controller.SetFrameEvent(dispatch.eventId, True)
    info = controller.GetPipelineState().GetShaderReflection(renderdoc.ShaderStage.Compute).debugInfo
    trace = controller.DebugThread((0, 0, 0), (thread, 0, 0))
    places = {each.instruction: each.lineInfo for each in trace.instInfo}
    steps = []
    while states := controller.ContinueDebug(trace.debugger):
        for state in states:
            place = places.get(state.nextInstruction)
            if place and place.fileIndex >= 0:
                file = info.files[place.fileIndex]
                text = "".join(file.contents.split("\n")[place.lineStart - 1 : place.lineStart])
                steps.append(
                    {"file": file.filename, "line": place.lineStart, "text": text, "stack": [*state.callstack]}
                )
    controller.FreeTrace(trace)
    return {"files": [file.filename for file in info.files], "steps": steps}


def main(path: str, thread: str) -> None:
    renderdoc.InitialiseReplay(renderdoc.GlobalEnvironment(), [])
    capture = renderdoc.OpenCaptureFile()
    assert capture.OpenFile(path, "", None).OK()
    result, controller = capture.OpenCapture(renderdoc.ReplayOptions(), None)
    assert result.OK(), result.Message()
    print(json.dumps(step_through(controller, int(thread))))
    controller.Shutdown()
    capture.Shutdown()
    renderdoc.ShutdownReplay()


if __name__ == "__main__":
    main(*sys.argv[1:])
