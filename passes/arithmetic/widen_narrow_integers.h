#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Replaces 8-bit and 16-bit integers by 32-bit ones of the same signedness that hold the same number, so that no such
/// type remains. Runs after `expandArithmetic`, on a module that has none in its buffers.
///
///   %sum = OpIAdd %uchar %a %b     ->   %t   = OpIAdd %uint %a %b
///                                       %sum = OpBitwiseAnd %uint %t %uint_255
llvm::Error widenNarrowIntegers(ir::Module& module);

} // namespace weave::passes
