#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Removes the functions, globals and instructions that no entry point needs, and the Function variables that are
/// only stored to. Stage inputs and outputs that an entry point lists stay, and so do specialization constants.
///
///   %sum = OpIAdd %uint %a %b     ->   (nothing, if %sum is unused)
llvm::Error removeDeadCode(ir::Module& module);

/// Like `removeDeadCode`, but the globals `needed` stay too.
llvm::Error removeDeadCodeExcept(ir::Module& module, ir::Words needed);

} // namespace weave::passes
