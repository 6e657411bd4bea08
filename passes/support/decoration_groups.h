#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Replaces decoration groups by plain decorations, which are all that `ir/decorations.h` sees. The pass manager does
/// this before the first pass.
llvm::Error flattenDecorationGroups(ir::Module& module);

} // namespace weave::passes
