#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes {

/// Runs the steps of this folder on each function until they find no more to do, or for a few rounds at most. Every
/// store, atomic, barrier and operation across invocations runs as before, and every float is rounded as before.
/// A function whose control flow is not structured stays as it is. Each entry point goes on
/// using its resources, if need be by the instruction of `ir/kept_use.h`.
llvm::Error optimizeFunctions(ir::Module& module);

/// Runs one step once, as a pass of its own.
llvm::Error runOptimizerStep(ir::Module& module, optimize::Step& step);

template <optimize::Step& Step>
llvm::Error optimizerStep(ir::Module& module) {
  return runOptimizerStep(module, Step);
}

} // namespace weave::passes
