#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Removes offsets and strides from the types of memory that Vulkan lays out itself: workgroup memory, stage
/// interfaces, arrays of bindings, and from SPIR-V 1.5 on, Function and Private variables. A type that a buffer also
/// holds is split in two, and values are converted as they are loaded and stored.
///
///   %v = OpVariable %ptr_Light Function        %v = OpVariable %ptr_PlainLight Function
///   OpStore %v %light                     ->   OpStore %v (OpCopyLogical %PlainLight %light)
llvm::Error stripStaleLayouts(ir::Module& module);

} // namespace weave::passes
