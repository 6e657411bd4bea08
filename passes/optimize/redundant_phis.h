#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Replaces the phis that only hand one value round, such as the end of a Range that a loop carries but never changes.
void replaceRedundantPhis(Workspace& workspace, const ir::Function& function);

} // namespace weave::passes::optimize
