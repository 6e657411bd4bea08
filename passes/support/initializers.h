#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Replaces the initializer of each variable that `wanted` picks by a store: at the start of its function, or for a
/// Private or Output variable at the start of the entry points that may use it.
llvm::Error storeInitializers(ir::Module& module, llvm::function_ref<bool(const ir::Inst& variable)> wanted);

} // namespace weave::passes
