#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Gives every function valid structured control flow. One that has it already is left alone. In any other, the merge
/// instructions are derived anew from the branches, and blocks that cannot be reached are removed.
///
///   %a: OpBranchConditional %c %b %d         %a: OpSelectionMerge %d None
///   %b: OpBranch %d                     ->       OpBranchConditional %c %b %d
///   %d: ...
llvm::Error structurize(ir::Module& module);

} // namespace weave::passes
