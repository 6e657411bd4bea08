#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Replaces each block of built-ins, such as gl_PerVertex, by a variable for each member that is used, and for
/// Position. A block whose pointer is handed on stays as it is.
///
///   %p = OpAccessChain %ptr %gl_PerVertex %int_0
///   OpStore %p %value                              ->   OpStore %gl_Position %value
llvm::Error splitBuiltInBlocks(ir::Module& module);

/// Whether a member of any struct is a built-in.
bool hasBuiltInBlocks(const ir::Module& module);

} // namespace weave::passes
