#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Makes OpSelect of the selections whose arms only choose between cheap values, ends an `if` early where one of its
/// arms leaves, and joins the blocks that follow each other.
///
///   if a < b { m = a } else { m = b }        ->    m = select(b, a, a < b)
///   if i < n { A } else { return } B         ->    if i >= n { return } A B
bool simplifyBranches(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
