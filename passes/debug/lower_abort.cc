#include "passes/debug/lower_abort.h"

#include "ir/builder.h"
#include "ir/debug/records.h"
#include "ir/entry_points.h"
#include "ir/types.h"
#include "passes/control/structurize.h"
#include "passes/debug/dumps.h"
#include "passes/debug/inline_calls.h"
#include "passes/debug/panic_text.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

std::vector<Inst*> abortsIn(const Module& module, const Function& function) {
  std::vector<Inst*> aborts;
  function.forEachInst([&](Inst& inst) {
    if (rustOp(module, inst) == RustOp::Abort)
      aborts.push_back(&inst);
  });
  return aborts;
}

llvm::Error checkAbort(const Module& module, const Inst& abort) {
  const Inst* next = abort.next();
  while (module.isDebugRecord(*next))
    next = next->next();
  if (!next->is(Op::OpUnreachable))
    return error(abort, "the module is malformed: rust-gpu's Abort is not followed by OpUnreachable");
  if (!stringArgument(module, abort, 0) || !stringArgument(module, abort, 1))
    return error(abort, "the module is malformed: rust-gpu's Abort needs a kind and a format, both strings");
  return llvm::Error::success();
}

/// A dump has no merge instructions at all.
bool lacksMerges(const Module& module) {
  bool branches = false;
  bool merges = false;
  module.forEachBodyInst([&](const Inst& inst) {
    branches |= inst.is(Op::OpBranchConditional) || inst.is(Op::OpSwitch);
    merges |= isMerge(inst.op);
  });
  return branches && !merges;
}

class AbortLowering {
public:
  explicit AbortLowering(Module& module) : module_(module), frames_(module), string_(module) {
    for (Inst& inst : module.entryPoints)
      entries_.insert({&module.function(EntryPoint{inst}.function()), EntryPoint{inst}.name()});
  }

  llvm::Error run(bool print) {
    findFunctionsThatAbort();
    const bool structured = !lacksMerges(module_);
    Inliner inliner(module_);
    for (const auto& [entry, name] : entries_)
      if (llvm::Error failure = inliner.inlineCalls(*entry, [&](Id callee) { return aborting_.contains(callee); }))
        return failure;

    // What is left of those functions is called only by others of them.
    std::erase_if(module_.functions, [&](Function* function) {
      if (!aborting_.contains(function->id()) || entries_.count(function))
        return false;
      module_.erase(*function);
      return true;
    });
    for (const auto& [entry, name] : entries_)
      for (Inst* abort : abortsIn(module_, *entry))
        if (llvm::Error failure = lower(*abort, print, name))
          return failure;
    return structured && inliner.changedAnything() ? structurize(module_) : llvm::Error::success();
  }

private:
  void findFunctionsThatAbort() {
    const CallGraph graph(module_);
    for (const Function* function : graph.reachable(module_.functions))
      if (!abortsIn(module_, *function).empty() ||
          llvm::any_of(graph.callees(*function), [&](const Function* callee) { return aborting_.contains(callee->id()); }))
        aborting_.insert(function->id());
  }

  llvm::Error lower(Inst& abort, bool print, std::string_view entryPoint) {
    if (!module_.def(abort.function()->def().type).is(Op::OpTypeVoid))
      return error(abort, "the module is malformed: an entry point returns a value");
    if (print) {
      constexpr uint32_t kDebugPrintf = 1;
      std::vector<uint32_t> operands = {importNonSemantic(module_, "NonSemantic.DebugPrintf"), kDebugPrintf,
                                        string_(panicText(module_, frames_, abort, entryPoint))};
      llvm::append_range(operands, abort.operands(kFirstArgument + 2));
      Builder(module_, abort).emit(Op::OpExtInst, voidType(module_), operands);
    }
    Inst& exit = abort.block()->terminator();
    module_.rewrite(exit, Op::OpReturn, {});
    exit.loc = abort.loc;
    module_.erase(abort);
    return llvm::Error::success();
  }

  Module& module_;
  Frames frames_;
  StringPool string_;
  llvm::MapVector<Function*, std::string_view> entries_;
  llvm::DenseSet<Id> aborting_;
};

} // namespace

llvm::Error lowerAbort(Module& module, AbortStrategy strategy) {
  if (llvm::Error failure = refuseEarlyDump(module))
    return failure;
  if (llvm::Error failure = resolveZombies(module))
    return failure;
  if (!findAbort(module))
    return llvm::Error::success();
  for (const Function* function : module.functions) {
    for (Inst* abort : abortsIn(module, *function)) {
      if (llvm::Error failure = checkAbort(module, *abort))
        return failure;
      if (strategy == AbortStrategy::Unreachable)
        module.erase(*abort);
    }
  }
  if (strategy == AbortStrategy::Unreachable)
    return llvm::Error::success();
  if (module.entryPoints.empty())
    return error(*findAbort(module), "an Abort cannot end the invocation in a module that has no entry point")
        .help("pass --lower-abort=unreachable");
  return AbortLowering(module).run(strategy == AbortStrategy::DebugPrintf);
}

} // namespace weave::passes
