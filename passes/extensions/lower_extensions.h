#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Says in core SPIR-V what extensions say in their own words: replicated composites, constant data, poison, split
/// barriers, OpFmaKHR, the older group operations, and the vendors' arithmetic and shuffles. What has no such form
/// stays, for the support check to report.
///
///   %v = OpCompositeConstructReplicateEXT %vec3 %x   ->   %v = OpCompositeConstruct %vec3 %x %x %x
llvm::Error lowerExtensions(ir::Module& module, const target::WgslOptions& options);

/// Whether the module may have any of those.
bool hasExtensionsToLower(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
