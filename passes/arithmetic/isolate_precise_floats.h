#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Keeps a driver from fusing or reassociating the operations that forbid it: by NoContraction, or by an FPFastMathMode
/// or FPFastMathDefault without those permissions. WGSL has no such attribute, so their operands and results pass
/// through an OR with a zero that no compiler can know. Each entry point computes that from a built-in.
///
///   %s = OpFAdd %f32 %a %b   ; NoContraction   ->   s = precise(precise(a) + precise(b))
llvm::Error isolatePreciseFloats(ir::Module& module);

/// Whether the module has any such decoration or mode.
bool hasPreciseFloats(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
