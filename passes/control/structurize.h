#pragma once

#include "ir/module.h"
#include "passes/control/control_summary.h"

namespace weave::passes {

/// Gives every function valid structured control flow. One that has it already is left alone. Any other keeps the merge
/// instructions that fit, loses the blocks that cannot be reached, and ends up as `simplifyExits`, `limitNesting` and
/// `groupExits` would leave it. Irreducible control flow is an error.
///
///   %a: OpBranchConditional %c %b %d         %a: OpSelectionMerge %d None
///   %b: OpBranch %d                     ->       OpBranchConditional %c %b %d
///   %d: ...
llvm::Error structurize(ir::Module& module);

/// Whether some function lacks valid merge instructions.
bool isUnstructured(const ControlSummary& control);

} // namespace weave::passes
