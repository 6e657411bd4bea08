#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Gives the module's records the layout and the exact import name of `form`, which is .100 or .200. What that version
/// cannot say is left out. .200 has the layout that SPIRV-LLVM-Translator reads.
void convertRecords(Module& module, DebugForm form);

} // namespace weave::ir
