#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Negates the y of Position wherever a vertex shader returns.
///
///   OpReturn   ->   Position.y = -Position.y
///                   OpReturn
llvm::Error flipY(ir::Module& module);

} // namespace weave::passes
