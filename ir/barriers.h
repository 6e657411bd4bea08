#pragma once

#include "ir/module.h"

namespace weave::ir {

constexpr bool isBarrier(Op op) { return op == Op::OpControlBarrier || op == Op::OpMemoryBarrier; }

/// Whether `inst` loads a scalar Workgroup variable directly between two barriers on workgroup memory. That is WGSL's
/// `workgroupUniformLoad`, the one way to get a value from other invocations that counts as uniform.
bool isUniformLoad(const Module& module, const Inst& inst);

} // namespace weave::ir
