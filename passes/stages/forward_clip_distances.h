#pragma once

#include "ir/module.h"

namespace weave::passes {

/// WGSL's fragment shaders cannot read the clip distances, so the vertex shaders pass them once more, each at a
/// location above all others. Without a vertex shader that writes them the input stays, for the support check to
/// report.
///
///   %in = OpVariable %ptr Input (ClipDistance)   ->   %in = OpVariable %ptr Input (Location 3)
llvm::Error forwardClipDistances(ir::Module& module);

/// Whether an Input variable is the ClipDistance.
bool hasClipDistanceInputs(const ir::Module& module);

} // namespace weave::passes
