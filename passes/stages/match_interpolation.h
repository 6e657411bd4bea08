#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Gives each vertex output the interpolation of the fragment input that it feeds. Vulkan looks only at the fragment
/// shader's, and WebGPU wants both to be the same. A vertex shader is taken to feed the module's fragment shaders whose
/// inputs it all has; where those disagree, nothing changes.
///
///   OpDecorate %fragment_color Flat   ->   OpDecorate %fragment_color Flat
///                                          OpDecorate %vertex_color Flat
llvm::Error matchInterpolation(ir::Module& module);

/// Whether the module has both stages, and any decoration that sets an interpolation.
bool mayNeedInterpolationMatched(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
