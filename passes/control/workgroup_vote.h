#pragma once

#include "ir/module.h"

namespace weave::passes::control {

/// The operands of an OpControlBarrier on workgroup memory.
std::array<ir::Id, 3> workgroupBarrierOperands(ir::Module& module);

/// Declares `fn any_invocation(vote: bool) -> bool`, which tells whether any invocation of the workgroup passed true,
/// in a way that WGSL counts as uniform. All of them must call it together. After it returns true, they must pass a
/// workgroup barrier before the next call.
ir::Id declareWorkgroupVote(ir::Module& module, ir::Loc loc);

/// Gives `vote` its body, once all calls of it are made. It takes two workgroup variables, which each kernel that votes
/// clears first, because wgpu lets an application turn off the zeroing of workgroup memory:
///
///   var won = false;
///   if vote { won = atomicExchange(&vote_claim, 1) == 0; if won { vote_result = 1; } }
///   let result = workgroupUniformLoad(&vote_result);
///   if won { vote_result = 0; atomicStore(&vote_claim, 0); }
///   return result != 0;
///
/// Where those would take a kernel past WebGPU's default limit, it borrows a cell of the kernel's own memory instead.
/// That is no atomic, so the invocations answer in turn, until one says yes or there is no next one:
///
///   let saved = workgroupUniformLoad(&tile[0]);
///   for (var turn = 0u; ; turn++) {
///     if local_invocation_index == turn { tile[0] = 2 * turn + select(1, 2, vote); }
///     answer = workgroupUniformLoad(&tile[0]) - 2 * turn;
///     if answer != 1 { break; }
///   }
///   if local_invocation_index == 0 { tile[0] = saved; }
///   workgroupBarrier();
///   return answer == 2;
void defineWorkgroupVote(ir::Module& module, ir::Id vote, llvm::ArrayRef<ir::Function*> kernels);

} // namespace weave::passes::control
