#pragma once

#include "ir/builder.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::passes {

/// Replaces `inst` by a branch on the `u32` `tag`, with a copy of `inst` for each of two or more `values`. The last
/// also takes any other value. Returns the copies, in that order. `finishCutting` must follow.
///
///   %x = OpLoad %uint %p     ->       OpSwitch %tag %b 0 %a
///                                 %a: %xa = OpLoad %uint %p
///                                 %b: %xb = OpLoad %uint %p
///                                     %x = OpPhi %uint %xa %a %xb %b
llvm::SmallVector<ir::Inst*, 4> dispatch(ir::Module& module, ir::Inst& inst, ir::Id tag, ir::Words values);

} // namespace weave::passes
