#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Passes each 64-bit integer between stages as two u32s, the low word first, in the same locations and components.
/// The old variable becomes Private, and the entry point copies to it on entry or from it on return. A variable whose
/// address is handed on is left as it is.
///
///   %in = OpVariable %ptr_Input_v2ulong Input     ->   %words = OpVariable %ptr_Input_v4uint Input
///                                                      %in    = OpVariable %ptr_Private_v2ulong Private
llvm::Error splitWideStageVariables(ir::Module& module);

bool hasWideStageVariables(const ir::Module& module);

} // namespace weave::passes
