#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Checks that WGSL will find each part of each buffer where the module's Offset, ArrayStride and MatrixStride put it.
/// The passes before it see to that, so an error here is a fault of theirs, which would otherwise read the wrong bytes.
llvm::Error checkBufferLayouts(const ir::Module& module);

} // namespace weave::passes
