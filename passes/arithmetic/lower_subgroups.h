#pragma once

#include "ir/analysis/features.h"
#include "ir/module.h"
#include "target/options.h"

namespace weave::passes {

/// Expresses every subgroup operation by those that WGSL has: votes and ballots, broadcasts and shuffles of numbers,
/// reductions, and the scans of sums and products. Only a plain shuffle has an operand that picks the invocation at run
/// time. It may add the built-ins SubgroupLocalInvocationId and SubgroupSize.
///
///   %r = OpGroupNonUniformAllEqual %bool %subgroup %x     ->   %f = OpGroupNonUniformBroadcastFirst %uint %subgroup %x
///                                                              %e = OpIEqual %bool %x %f
///                                                              %r = OpGroupNonUniformAll %bool %subgroup %e
llvm::Error lowerSubgroups(ir::Module& module, target::Target target);

/// Whether `inst` is a subgroup operation that WGSL lacks.
bool needsSubgroupLowering(const ir::Module& module, const ir::Inst& inst, target::Target target);

bool hasSubgroupOperations(const ir::Features& features);

} // namespace weave::passes
