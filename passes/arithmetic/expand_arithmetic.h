#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Replaces each operation on values that WGSL lacks, or defines differently, by operations that it has. Types stay as
/// they are. Afterwards a bitcast keeps the width of the components (except between a 64-bit integer and two 32-bit
/// ones, on the web), bit counts and bit fields work on 32 bits, and no shift amount or switch selector has 64.
///
///   %r = OpFUnordLessThan %bool %a %b     ->   %t = OpFOrdGreaterThanEqual %bool %a %b
///                                              %r = OpLogicalNot %bool %t
llvm::Error expandArithmetic(ir::Module& module, target::Target target);

/// Whether `inst` is such an operation.
bool needsExpansion(const ir::Module& module, const ir::Inst& inst, target::Target target);

bool needsArithmeticExpanded(const ir::Module& module, const ir::Features& features, target::Target target);

} // namespace weave::passes
