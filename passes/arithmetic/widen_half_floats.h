#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Whether f16 values are to be held in f32: because `--f16` says so, or because the module only moves and converts
/// them, which f32 does with the same results.
bool holdsHalvesInF32(const ir::Module& module, const target::WgslOptions& options);

/// Leaves no f16 if `holdsHalvesInF32`. A conversion to or from it rounds to the nearest f16, and arithmetic keeps the
/// precision of f32.
///
///   %h = OpFConvert %half %x      ->   %h = OpFunctionCall %float %round_to_f16 %x
///   %s = OpFAdd %half %h %h            %s = OpFAdd %float %h %h
///
/// No buffer may hold an f16, and no bitcast may involve one.
llvm::Error widenHalfFloats(ir::Module& module, const target::WgslOptions& options);

bool hasHalfFloats(const ir::Features& features);

} // namespace weave::passes
