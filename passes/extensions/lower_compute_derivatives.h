#pragma once

#include "ir/module.h"

namespace weave::passes {

/// Leaves no derivative, and no sample at an implicit level, in the compute shaders that have a derivative group. The
/// invocations of a quad pass their values through workgroup memory, since WGSL does not say which invocations of a
/// workgroup form a subgroup's quads.
///
///   %d = OpDPdx %float %v   ->   cells[own] = v;  barrier;  d = cells[own | 1] - cells[own & ~1];  barrier
llvm::Error lowerComputeDerivatives(ir::Module& module);

/// Whether any entry point has a derivative group.
bool hasDerivativeGroups(const ir::Module& module);

} // namespace weave::passes
