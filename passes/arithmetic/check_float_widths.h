#pragma once

#include "ir/host_interface.h"
#include "ir/module.h"

namespace weave::passes {

/// Reports the uses of floats that the target lacks: f64 on the web, and any encoding but IEEE 754's. Each place in the
/// source is reported once, and so is each function whose uses have no location. Changes nothing.
llvm::Error checkFloatWidths(const ir::Module& module, ir::WgslTarget target);

} // namespace weave::passes
