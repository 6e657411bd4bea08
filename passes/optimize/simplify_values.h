#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Folds constants and composites, computes equal values once, and takes the branches that constants, integer ranges or
/// the branches before them decide. Loads from memory that can change, images and operations across invocations stay.
///
///   if i < 256 { if i < 512 { A } else { panic } }    ->    if i < 256 { A }
bool simplifyValues(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
