#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Gives its default value for good to each SpecId that WGSL cannot leave to the application, with a warning: one that
/// reaches a texel offset, a scope, the length of any array but a workgroup variable's own, or the like. The whole
/// module then sees that value, so no override is half obeyed.
///
///   %n = OpSpecConstant %uint 4                   ->   %n = OpConstant %uint 4
///   %local = OpVariable %ptr_array_n Function
llvm::Error freezeSpecConstants(ir::Module& module, target::Target target);

/// Whether there is any specialization constant.
bool hasSpecConstants(const ir::Features& features);

} // namespace weave::passes
