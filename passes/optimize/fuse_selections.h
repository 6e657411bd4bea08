#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Makes one `if` of two in a row that test the same condition. That is what is left of making an Option and matching
/// on it. Nothing changes in a module where invocations may wait for each other.
///
///   if c { x = a[i] } if c { f(x) } else { g() }    ->    if c { f(a[i]) } else { g() }
bool fuseSelections(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
