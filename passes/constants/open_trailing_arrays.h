#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes a runtime array of each array that ends a storage buffer and whose length can be specialized, so that the
/// length can stay an override. An array that is used whole, or has a pointer of its own, stays as it is.
///
///   struct { uint count; uint levels[N]; }   ->   struct { uint count; uint levels[]; }
llvm::Error openTrailingArrays(ir::Module& module);

/// Whether a storage buffer ends in an array whose length can be specialized.
bool hasTrailingArraysToOpen(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
