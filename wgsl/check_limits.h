#pragma once

#include "ir/module.h"
#include "target/options.h"

namespace weave::wgsl {

/// Reports where the WGSL of a module that is ready for the writer would pass a limit of `target/shader_limits.h`,
/// other than two. `checkFunctionMemory` has one. Workgroup memory is the device's limit, which the reflection file
/// states.
llvm::Error checkLimits(const ir::Module& module, const target::WgslOptions& options);

} // namespace weave::wgsl
