#include "passes/control/unwind_kills.h"

#include "ir/analysis/entry_points.h"
#include "passes/control/unwind.h"
#include "passes/support/entry_functions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {

using namespace ir;

namespace {

bool isLoopHeader(const Block* block) { return block->merge() && block->merge()->is(Op::OpLoopMerge); }

} // namespace

llvm::Error unwindKills(Module& module) {
  const CallGraph calls(module);
  std::vector<Function*> shaders;
  llvm::append_range(shaders, entryFunctions(module, spv::ExecutionModel::Fragment));
  llvm::DenseSet<const Function*> looping;
  const auto loops = [&](const Function* function) { return looping.contains(function); };
  for (const Function* function : calls.reachable(shaders))
    if (llvm::any_of(function->blocks, isLoopHeader) || llvm::any_of(calls.callees(*function), loops))
      looping.insert(function);
  std::vector<Function*> callees;
  for (const Function* shader : llvm::make_filter_range(shaders, loops))
    llvm::append_range(callees, calls.callees(*shader));
  std::vector<Inst*> kills;
  for (const Function* function : calls.reachable(callees))
    for (const Block* block : function->blocks)
      if (Inst& last = block->terminator(); last.is(Op::OpKill) || last.is(Op::OpTerminateInvocation))
        kills.push_back(&last);
  return kills.empty() ? llvm::Error::success() : control::unwindAfter(module, kills, "killed");
}

bool mayKillInCallee(const Features& features) {
  return (features.has(Op::OpKill) || features.has(Op::OpTerminateInvocation)) && features.has(Op::OpFunctionCall) &&
         features.has(Op::OpLoopMerge);
}

} // namespace weave::passes
