#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Removes offsets and strides from the types of memory that Vulkan lays out itself: workgroup memory, stage
/// interfaces, arrays of bindings, and from SPIR-V 1.5 on, Function and Private variables and the results of functions,
/// which an inliner keeps in variables. A type that a buffer also holds is split in two, and values are converted as
/// they are loaded, stored and returned.
///
///   %v = OpVariable %ptr_Light Function        %v = OpVariable %ptr_PlainLight Function
///   OpStore %v %light                     ->   OpStore %v (OpCopyLogical %PlainLight %light)
llvm::Error stripStaleLayouts(ir::Module& module);

} // namespace weave::passes
