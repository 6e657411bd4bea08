/// Turning the instructions that mark locations into `Inst::loc`. The reader lifts OpLine and OpSource, and the other
/// forms are lifted here.
#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Lifts whichever forms a module that was just read holds, and sets `debugForm` and the unit of each file's columns.
/// The constants and strings that only markers used stay. It does not need a verified module.
llvm::Error liftLocations(Module& module);

/// Removes rust-gpu's instructions but Abort, and its SrcLoc decorations. Says whether there were any.
llvm::Expected<bool> liftRustGpu(Module& module);

/// Removes DebugLine, DebugScope, their opposites, DebugInlinedAt and DebugFunctionDefinition. What the last one says
/// becomes the scope of the OpFunction's location.
llvm::Error liftDebugInfo(Module& module);

/// The text of one of rust-gpu's decorations, after the letter `kind`. None if `decoration` is anything else.
std::optional<std::string_view> rustGpuDecoration(const Inst& decoration, char kind);

} // namespace weave::ir
