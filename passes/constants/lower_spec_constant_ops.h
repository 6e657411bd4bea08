#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Leaves no OpSpecConstantOp or OpSpecConstantComposite that can be ordinary code. What depends on no SpecId is
/// folded, and the rest is computed at the start of each function that uses it. Only what SPIR-V requires to be a
/// constant stays one: array lengths, workgroup sizes, texel offsets, scopes and the like.
///
///   %area = OpSpecConstantOp %uint IMul %w %h     ->   %entry = OpLabel
///                                                      %area = OpIMul %uint %w %h
llvm::Error lowerSpecConstantOps(ir::Module& module);

/// Whether a specialization constant is made of others.
bool hasSpecConstantOperations(const ir::Features& features);

} // namespace weave::passes
