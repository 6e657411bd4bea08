#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Ends the invocation where it would enter a loop that does nothing and has no way out. Old rust-gpu compiled each
/// panic to one, and WGSL counts it as an error at run time. Control flow must be structured.
///
///   %panic = OpLabel                             %panic = OpLabel
///            OpLoopMerge %never %panic None  ->           OpReturn
///            OpBranch %panic
llvm::Error endPanicLoops(ir::Module& module);

/// Whether there is such a loop.
bool hasPanicLoops(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
