#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Replaces each 64-bit integer by a vector of two u32s, the low word first, and each vector of them by an array of
/// such pairs, so that no such type remains. Runs after `expandArithmetic`, on a module that has none in its buffers.
///
///   %sum = OpIAdd %ulong %a %b     ->   %sum = OpFunctionCall %v2uint %u64_add %a %b
llvm::Error splitWideIntegers(ir::Module& module);

/// Whether a 64-bit integer type is declared.
bool hasWideIntegers(const ir::Features& features);

} // namespace weave::passes
