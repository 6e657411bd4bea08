#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Replaces each call of a function that computes next to nothing by its body, with a frame in each location. rust-gpu
/// leaves many such closures and constructors, which hide the bounds of loops and keep variables in memory.
///
///   %r = OpFunctionCall %Range %into_iter %range    ->    uses of %r become uses of %range
bool inlineTrivialCalls(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
