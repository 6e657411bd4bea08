#include "passes/control/unwind_kills.h"

#include "ir/analysis/entry_points.h"
#include "passes/control/unwind.h"

#include <llvm/ADT/SetVector.h>

namespace weave::passes {

using namespace ir;

llvm::Error unwindKills(Module& module) {
  const CallGraph calls(module);
  llvm::SetVector<Inst*> kills;
  for (Inst& inst : module.entryPoints) {
    const EntryPoint entry{inst};
    if (entry.model() != spv::ExecutionModel::Fragment)
      continue;
    Function& root = module.function(entry.function());
    llvm::SmallVector<Inst*, 4> found;
    bool hasLoop = false;
    for (const Function* function : calls.reachable({&root})) {
      for (const Block* block : function->blocks) {
        hasLoop |= block->merge() && block->merge()->is(Op::OpLoopMerge);
        Inst& last = block->terminator();
        if (function != &root && (last.is(Op::OpKill) || last.is(Op::OpTerminateInvocation)))
          found.push_back(&last);
      }
    }
    if (hasLoop)
      kills.insert(found.begin(), found.end());
  }
  return kills.empty() ? llvm::Error::success() : control::unwindAfter(module, kills.getArrayRef(), "killed");
}

bool mayKillInCallee(const Features& features) {
  return (features.has(Op::OpKill) || features.has(Op::OpTerminateInvocation)) && features.has(Op::OpFunctionCall) &&
         features.has(Op::OpLoopMerge);
}

} // namespace weave::passes
