#pragma once

#include "ir/module.h"

namespace weave::passes::control {

/// The operands of an OpControlBarrier on workgroup memory.
std::array<ir::Id, 3> workgroupBarrierOperands(ir::Module& module);

struct WorkgroupVote {
  ir::Id function = 0;
  /// Its two workgroup variables.
  ir::Id claim = 0;
  ir::Id result = 0;
};

/// Adds a function that tells whether any invocation of the workgroup passed true, in a way that WGSL counts as
/// uniform. All of them must call it together. After it returns true, they must pass a workgroup barrier before the
/// next call.
///
///   fn any_invocation(vote: bool) -> bool {
///     var won = false;
///     if vote { won = atomicExchange(&vote_claim, 1) == 0; if won { vote_result = 1; } }
///     let result = workgroupUniformLoad(&vote_result);
///     if won { vote_result = 0; atomicStore(&vote_claim, 0); }
///     return result != 0;
///   }
WorkgroupVote addWorkgroupVote(ir::Module& module, ir::Loc loc);

/// Makes each of `kernels` that reaches `vote` start by clearing its variables. wgpu lets an application turn off the
/// zeroing of workgroup memory.
void clearVoteAtStart(ir::Module& module, const WorkgroupVote& vote, llvm::ArrayRef<ir::Function*> kernels);

} // namespace weave::passes::control
