#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Leaves only those OpCopyLogical whose two types are one type in WGSL, where arrays of the same element are the same
/// but no two structs are. Long arrays are converted in a loop.
///
///   %b = OpCopyLogical %B %a   ->   %b = OpCompositeConstruct %B (OpCompositeExtract %a 0) (OpCompositeExtract %a 1)
llvm::Error expandLogicalCopies(ir::Module& module);

/// Whether there is an OpCopyLogical.
bool hasLogicalCopies(const ir::Features& features);

} // namespace weave::passes
