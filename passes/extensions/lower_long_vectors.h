#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Makes each vector of more than four components an array with the same bytes, and does its arithmetic one component
/// at a time.
///
///   %sum = OpIAdd %vec5 %a %b   ->   %sum = OpCompositeConstruct %array5 (a[0] + b[0]) ... (a[4] + b[4])
llvm::Error lowerLongVectors(ir::Module& module);

/// Whether the module declares such a type.
bool hasLongVectors(const ir::Module& module);

} // namespace weave::passes
