#pragma once

#include "host/changes.h"
#include "ir/analysis/features.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes the push constants a uniform buffer with the same layout, at the slot that `planBindings` set aside.
///
///   %pc = OpVariable %ptr PushConstant   ->   %pc = OpVariable %ptr Uniform, with DescriptorSet 1 and Binding 0
llvm::Error placePushConstants(ir::Module& module, host::HostChanges& host);

/// Whether a pointer into push constants is declared.
bool hasPushConstants(const ir::Features& features);

} // namespace weave::passes
