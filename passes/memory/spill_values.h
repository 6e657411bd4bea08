#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Keeps the values of `functions` in as few variables as their lifetimes allow. Afterwards these functions have no phi
/// and no insertion, and only pointers and handles are used outside their block, so the WGSL writer needs no variable
/// of its own. It would take one for each such value, and a large inlined shader has thousands.
///
///   %a = OpPhi %u32 ...  ; last used here          var slot: u32;
///   %b = OpPhi %u32 ...                      ->    slot = ...;  use(slot);  slot = ...;  use(slot);
///
/// Control flow must be structured.
void spillValues(ir::Module& module, llvm::ArrayRef<ir::Function*> functions);

} // namespace weave::passes
