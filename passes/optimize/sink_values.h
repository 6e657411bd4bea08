#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Moves each value without a name to the block of its only use, where the WGSL writer can make it part of an
/// expression. Nothing moves into or out of a loop or past a barrier, nor far if that keeps more values alive. What a
/// derivative or a subgroup operation uses stays.
///
///   %n = OpIAdd %u32 %i %one                 %body: ...
///   %body: ...                         ->    %latch: %n = OpIAdd %u32 %i %one
///   %latch: OpBranch %header                         OpBranch %header
bool sinkValues(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
