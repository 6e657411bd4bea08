#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Makes a `break` or a `return` of each edge from which flags, tags and repeated conditions lead there with nothing
/// done on the way. It takes no invocation past a barrier, a derivative or any other operation across invocations.
///
///   loop {                                                   loop {
///     if i < n { A; more = true } else { more = false }  ->    if i < n { A } else { break }
///     continuing { break if !more }                          }
///   }
bool threadExits(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
