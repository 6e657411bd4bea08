#pragma once

#include "passes/support/expression.h"

namespace weave::passes {

/// `a * b + c` for scalars of f16 or f32, rounded once, to nearest even. WGSL's `fma` may round the product too, so
/// this works on integers.
Expr fusedMultiplyAdd(Expr a, Expr b, Expr c);

} // namespace weave::passes
