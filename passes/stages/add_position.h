#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Gives each vertex shader without a Position an output for one, which WGSL requires. Nothing writes it: in a pipeline
/// with no stage before the rasterizer to do that, Vulkan leaves the position undefined too. Each gets a warning.
llvm::Error addPosition(ir::Module& module);

/// Whether a vertex shader lists no variable that is the Position.
bool mayLackPosition(const ir::Module& module);

} // namespace weave::passes
