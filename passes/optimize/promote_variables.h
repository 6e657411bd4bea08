#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Makes values and phis of the small Function variables that are only loaded and stored, whole or at constant
/// indices. The values take the variable's name. What is read before any store is zero, as in WGSL. A variable that a
/// debug record names stays, for the debugger.
///
///   OpStore %x %a                  ->    uses of %b become uses of %a
///   %b = OpLoad %f32 %x
bool promoteVariables(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
