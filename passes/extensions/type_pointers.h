#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Gives each untyped pointer the type that it is used with. A buffer that is viewed as another struct than it was
/// declared with gets a second variable at its binding. Any other reinterpretation is an error.
///
///   %p = OpUntypedAccessChainKHR %ptr %Block %buffer %0   ->   %p = OpAccessChain %ptr_f32 %buffer %0
llvm::Error typePointers(ir::Module& module);

/// Whether the module has the capability for them.
bool mayHaveUntypedPointers(const ir::Module& module);

} // namespace weave::passes
