#pragma once

#include "ir/module.h"
#include "passes/control/control_summary.h"

namespace weave::passes {

/// Drivers turn an early return, a `continue` or a switch's `break` back into an `if` around all that follows it, and
/// some fail when those nest too deeply: lavapipe silently computes wrong values past 80 levels.
constexpr uint32_t kExitLimit = 60;
/// The limit of `--pass=group-exits=low`, which a test that is short enough to read can pass. Groups are no larger.
constexpr uint32_t kLowExitLimit = 3;

/// Puts each long row of early exits in switches of 16, in the functions where more than `limit` would nest. To a
/// driver, each switch is then one exit. The other passes here do the same to any function that they change.
///
///   if a1 { return } ... if a99 { return }    ->    switch 0 { default: if a1 { return } ... if a16 { return } } ...
llvm::Error groupExits(ir::Module& module, uint32_t limit);

/// Whether some function has more than `kExitLimit` early exits in a row.
bool hasExitsToGroup(const ControlSummary& control);

} // namespace weave::passes
