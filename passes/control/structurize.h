#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Gives every function valid structured control flow. One that has it already is left alone. Any other keeps the merge
/// instructions that fit, loses the blocks that cannot be reached, and ends up as `simplifyExits`, `limitNesting` and
/// `groupExits` would leave it. Irreducible control flow is an error.
///
///   %a: OpBranchConditional %c %b %d         %a: OpSelectionMerge %d None
///   %b: OpBranch %d                     ->       OpBranchConditional %c %b %d
///   %d: ...
llvm::Error structurize(ir::Module& module);

} // namespace weave::passes
