#pragma once

#include "ir/module.h"

namespace weave::target {

constexpr bool isBarrier(ir::Op op) { return op == ir::Op::OpControlBarrier || op == ir::Op::OpMemoryBarrier; }

/// Whether `inst` is a control barrier, or a fence with only other fences between it and one. WGSL gets such a run as
/// one set of barriers.
bool isPartOfControlBarrier(const ir::Inst& inst);

/// Whether `inst` loads a scalar or a vector from a fixed place in a Workgroup variable, directly between two barriers
/// on workgroup memory. That is WGSL's `workgroupUniformLoad`, the one way to get a value from other invocations that
/// counts as uniform.
bool isUniformLoad(const ir::Module& module, const ir::Inst& inst);

} // namespace weave::target
