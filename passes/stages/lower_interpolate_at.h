#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Removes each InterpolateAt* that WGSL has a way to say. The others stay, for the support check to report.
///
/// - A flat input is the same everywhere, and is loaded.
/// - An input that is read at the centroid alone becomes a Centroid input.
/// - At an offset, an input is extrapolated from the pixel's centre. The entry point takes the derivatives for that as
/// it
///   starts, where control flow is uniform.
llvm::Error lowerInterpolateAt(ir::Module& module);

/// Whether there is any such instruction.
bool hasInterpolateAt(const ir::Features& features);

} // namespace weave::passes
