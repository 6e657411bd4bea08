#pragma once

#include "passes/optimize/workspace.h"

namespace weave::passes::optimize {

/// Gives each member of a struct or an array a phi of its own, where the value is put together or changed member by
/// member. That is how Rust's Option, Range and other iterators arrive. `simplifyValues` then removes the composites.
///
///   %p = OpPhi %Option %some %a %none %b    ->    %tag = OpPhi %u32 %some.0 %a %none.0 %b
///                                                 %value = OpPhi %f32 %some.1 %a %none.1 %b
///                                                 %p = OpCompositeConstruct %Option %tag %value
bool splitPhis(Workspace& workspace, ir::Function& function);

} // namespace weave::passes::optimize
