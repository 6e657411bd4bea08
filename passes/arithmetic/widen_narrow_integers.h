#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Replaces 8-bit and 16-bit integers by 32-bit ones of the same signedness that hold the same number, so that no such
/// type remains. Runs after `expandArithmetic`, on a module that has none in its buffers.
///
///   %sum = OpIAdd %uchar %a %b     ->   %t   = OpIAdd %uint %a %b
///                                       %sum = OpBitwiseAnd %uint %t %uint_255
llvm::Error widenNarrowIntegers(ir::Module& module);

/// Whether an 8-bit or 16-bit integer type is declared.
bool hasNarrowIntegers(const ir::Features& features);

} // namespace weave::passes
