#pragma once

#include "ir/module.h"

namespace weave::ir {

/// Checks, in linear time, what the passes and the WGSL writer rely on: every id is defined and dominates its uses,
/// blocks and phis are well formed, operand types fit, types nest within the limit, and no function recurses.
///
/// It is not spirv-val. It accepts what rust-gpu ships and dumps: missing merge instructions, duplicate types, pointers
/// in composites, stale decorations, and capabilities that do not match what is used. Blocks that stand before their
/// dominators, as they may in a dump, are put in order, and so are variables that stand after other instructions, and
/// phis that stand after debug instructions.
///
/// One of rust-gpu's early dumps gets only the checks of `verifyEarlyDump`.
llvm::Error verify(Module& module);

} // namespace weave::ir
