#pragma once

#include "ir/analysis/constructs.h"

namespace weave::passes::control {

/// Sends the branches to each `if`'s merge block that only hands phis on straight to where they end up. That leaves
/// multi-level exits, for a `Tree` to lower.
///
///   %inner: %p = OpPhi %x %a %y %b; OpBranch %outer
///   %outer: %q = OpPhi %p %inner %z %c                 ->    %outer: %q = OpPhi %x %a %y %b %z %c
void threadMerges(ir::Module& module, ir::Function& function, const ir::Constructs& constructs);

} // namespace weave::passes::control
