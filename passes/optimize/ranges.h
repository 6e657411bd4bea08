/// The ranges that 32-bit integers get from the instructions that compute them.
#pragma once

#include "passes/optimize/facts.h"

namespace weave::passes::optimize {

/// The range of the result of any instruction but a phi. Arithmetic that may wrap around has every value.
Range rangeOfResult(const Workspace& workspace, const Facts& facts, const ir::Inst& inst);

/// The range of a phi in a loop's header, which starts in the range `initial` and becomes `next` on the back edge.
Range rangeOfCounter(Workspace& workspace, const ir::Inst& phi, Range initial, ir::Id next);

inline Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

} // namespace weave::passes::optimize
