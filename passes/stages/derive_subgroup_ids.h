#pragma once

#include "ir/module.h"
#include "target/target.h"

namespace weave::passes {

/// Leaves no use of SubgroupLocalInvocationId or SubgroupId in a workgroup of more than one dimension, where wgpu has
/// neither. Each becomes a private variable that the entry points fill first: the invocation finds its own bit in a
/// ballot, and the subgroups draw their numbers from a counter in workgroup memory.
///
///   %lane = OpLoad %uint %builtin   ->   OpStore %private (OpFunctionCall %uint %find_subgroup_invocation_id)
///                                        %lane = OpLoad %uint %private
llvm::Error deriveSubgroupIds(ir::Module& module, target::Target target);

/// Whether the target lacks those built-ins in some workgroups, and the module declares one.
bool mayLackSubgroupIds(const ir::Module& module, target::Target target);

} // namespace weave::passes
