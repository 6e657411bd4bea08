#pragma once

#include "ir/analysis/features.h"

namespace weave::passes {

/// A quick test that spares most modules a `BufferPlan`: each buffer has a binding of its own, and holds only 32-bit
/// numbers, at offsets and strides that WGSL allows. A module that fails the test may still need no change.
bool hasOnlyPlainLayouts(const ir::Module& module, const ir::Features& features);

} // namespace weave::passes
