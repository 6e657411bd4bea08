#pragma once

#include "ir/host_interface.h"
#include "ir/module.h"

namespace weave::passes {

/// Makes the push constants a uniform buffer with the same layout, at the slot that `planBindings` set aside.
///
///   %pc = OpVariable %ptr PushConstant   ->   %pc = OpVariable %ptr Uniform, with DescriptorSet 1 and Binding 0
llvm::Error placePushConstants(ir::Module& module, const ir::WgslOptions& options, ir::HostChanges& host);

} // namespace weave::passes
