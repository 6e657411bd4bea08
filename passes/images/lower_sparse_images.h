#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes each sparse image instruction an ordinary one, unless the module asks whether texels are resident. Compilers
/// emit them for a status that the source then ignores.
///
///   %r = OpImageSparseFetch %pair %image %at   ->   %t = OpImageFetch %v4float %image %at
///                                                   %r = OpCompositeConstruct %pair %uint_0 %t
llvm::Error lowerSparseImages(ir::Module& module);

/// Whether any image instruction also gives a residency code.
bool hasSparseImageOperations(const ir::Features& features);

} // namespace weave::passes
