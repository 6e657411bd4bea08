#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Where WGSL needs a constant as the level, offset or component of an image instruction, finds the constant that
/// unoptimized code passes through variables and parameters.
///
///   OpStore %level %float_0
///   %l = OpLoad %float %level
///   %d = OpImageSampleDrefExplicitLod ... Lod %l   ->   ... Lod %float_0
llvm::Error propagateImageOperands(ir::Module& module);

/// Whether any such operand is no constant.
bool hasImageOperandsToPropagate(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
