#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Gives its default value for good to each SpecId that WGSL cannot leave to the application: one that
/// reaches a texel offset, a scope, the length of any array but a workgroup variable's own, or the like. The whole
/// module then sees that value, so no override is half obeyed. For a constant that is used, this is an error without
/// `Difference::FixedSpecConstant`.
///
///   %n = OpSpecConstant %uint 4                   ->   %n = OpConstant %uint 4
///   %local = OpVariable %ptr_array_n Function
llvm::Error freezeSpecConstants(ir::Module& module, const target::WgslOptions& options);

/// Whether there is any specialization constant.
bool hasSpecConstants(const ir::Features& features);

} // namespace weave::passes
