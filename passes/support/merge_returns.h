#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Leaves `function` one return, outside every construct, and keeps its control flow structured: the body becomes a
/// loop that runs once, and a return inside an inner loop sets a flag that is tested after it.
///
/// With `andDeadEnds`, OpUnreachable returns too, and OpKill and its kin move to functions of their own. A continue
/// construct may hold neither.
void mergeReturns(ir::Module& module, ir::Function& function, bool andDeadEnds);

} // namespace weave::passes
