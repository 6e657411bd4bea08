#pragma once

#include "wgsl/values.h"

namespace weave::wgsl {

/// Spares the statements of copies. Phis that feed each other share one variable where they are never needed at the
/// same time, and all but one become `Form::Shared`. A phi that shares none may start with the value of one of its
/// edges.
///
///   var b: u32; if c { b = a + 1; } else { b = a; } a = b;    ->    if c { a = a + 1; }
///   var b: u32; if c { b = f(); } else { b = 1; }             ->    var b = 1; if c { b = f(); }
void coalescePhis(const ir::Module& module, std::span<const Step> steps, std::span<Plan> plans);

} // namespace weave::wgsl
