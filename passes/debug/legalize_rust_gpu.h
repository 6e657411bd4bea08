#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Makes valid Vulkan SPIR-V of a module that rust-gpu shipped, or of its linker's post-inline dump. A remaining Abort
/// becomes a return. Locations are kept, and those from the custom set are written as OpLine unless another form is
/// chosen.
llvm::Error legalizeRustGpu(ir::Module& module);

} // namespace weave::passes
