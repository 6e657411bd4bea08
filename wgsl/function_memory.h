/// How much memory the variables of each function take in WGSL. Only the writer knows which values become variables.
#pragma once

#include "ir/module.h"

namespace weave::wgsl {

/// The functions whose variables pass `target::kMaxFunctionBytes`.
std::vector<ir::Function*> findOversizedFunctions(const ir::Module& module);

/// An error for each of those.
llvm::Error checkFunctionMemory(const ir::Module& module);

/// A note on the largest of the variables that pass a limit together.
std::string describeLargest(const ir::Module& module, const ir::Inst& largest, uint32_t size);

} // namespace weave::wgsl
