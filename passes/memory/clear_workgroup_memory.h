#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Replaces the initializer of each workgroup variable, which can only be zero, by stores at the start of the kernels
/// that use it. WGSL zeroes such memory itself, but wgpu lets an application turn that off. The invocations share the
/// elements of an array among them.
///
///   %tile = OpVariable %ptr Workgroup %null   ->   for (i = local_index; i < N; i += invocations) { tile[i] = 0 }
///                                                  barrier
llvm::Error clearWorkgroupMemory(ir::Module& module);

/// Whether a workgroup variable has an initializer.
bool hasWorkgroupInitializers(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
