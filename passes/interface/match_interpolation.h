#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Gives each vertex output the interpolation of the fragment input that it feeds. Vulkan looks only at the fragment
/// shader's, and WebGPU wants both to be the same. A vertex shader is taken to feed the module's fragment shaders whose
/// inputs it all has; where those disagree, nothing changes.
///
///   OpDecorate %fragment_color Flat   ->   OpDecorate %fragment_color Flat
///                                          OpDecorate %vertex_color Flat
llvm::Error matchInterpolation(ir::Module& module);

} // namespace weave::passes
