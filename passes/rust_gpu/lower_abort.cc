#include "passes/rust_gpu/lower_abort.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/entry_points.h"
#include "ir/analysis/loop_nest.h"
#include "ir/builder.h"
#include "ir/debug/records.h"
#include "ir/types.h"
#include "passes/control/structurize.h"
#include "passes/rust_gpu/dumps.h"
#include "passes/rust_gpu/panic_text.h"
#include "passes/support/blocks.h"
#include "passes/support/inline_call.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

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

bool endsBlock(const Module& module, const Inst& abort) {
  const Inst* next = abort.next();
  while (module.isDebugRecord(*next))
    next = next->next();
  return next->is(Op::OpUnreachable);
}

llvm::Error checkAbort(const Module& module, const Inst& abort) {
  if (!stringArgument(module, abort, 0) || !stringArgument(module, abort, 1))
    return error(abort, "the module is malformed: rust-gpu's Abort needs a kind and a format, both strings");
  return llvm::Error::success();
}

/// Leaves Aborts in entry points alone.
llvm::Error inlineFunctionsThatAbort(Module& module) {
  const std::vector<Function*> callersFirst = pruneFunctions(module);
  llvm::DenseSet<Id> aborting;
  const auto mayAbort = [&](const Inst& inst) {
    return inst.is(Op::OpFunctionCall) ? aborting.contains(inst[0]) : rustOp(module, inst) == RustOp::Abort;
  };
  bool hasCalls = false;
  for (const Function* function : llvm::reverse(callersFirst)) {
    function->forEachInst([&](Inst& inst) {
      if (!mayAbort(inst))
        return;
      aborting.insert(function->id());
      hasCalls |= inst.is(Op::OpFunctionCall);
      // A call of which nothing is known still needs a handle, or the callee would be missing from the backtrace.
      if (inst.is(Op::OpFunctionCall) && inst.loc == Loc::None)
        inst.loc = module.locations.intern({.discriminator = 1});
    });
  }
  if (!hasCalls)
    return llvm::Error::success();
  if (llvm::Error failure = structurize(module))
    return failure;
  return inlineCalls(module, mayAbort);
}

class AbortLowering {
public:
  AbortLowering(Module& module, bool prints) : module_(module), frames_(module), string_(module), prints_(prints) {}

  llvm::Error run() {
    for (Inst& inst : module_.entryPoints) {
      const EntryPoint entry{inst};
      Function& function = module_.function(entry.function());
      const std::vector<Inst*> aborts = abortsIn(module_, function);
      // A continue construct may hold no return, so the loop must be drawn anew.
      const LoopNest loops(module_, function);
      if (llvm::any_of(aborts, [&](const Inst* abort) { return loops.isInContinueConstruct(*abort->block()); }))
        reshaped_.insert(&function);
      for (Inst* abort : aborts) {
        if (prints_)
          print(*abort, entry.name());
        replaceByReturn(*abort);
      }
    }
    for (Function* function : reshaped_) {
      for (const Block* block : function->blocks)
        if (Inst* merge = block->merge())
          module_.erase(*merge);
      sortBlocks(module_, *function);
    }
    return reshaped_.empty() ? llvm::Error::success() : structurize(module_);
  }

private:
  void print(Inst& abort, std::string_view entryPoint) {
    constexpr uint32_t kDebugPrintf = 1;
    std::vector<uint32_t> operands = {importNonSemantic(module_, "NonSemantic.DebugPrintf"), kDebugPrintf,
                                      string_(panicText(module_, frames_, abort, entryPoint))};
    llvm::append_range(operands, abort.operands(kFirstArgument + 2));
    Builder(module_, abort).emit(Op::OpExtInst, voidType(module_), operands);
  }

  void replaceByReturn(Inst& abort) {
    Block& block = *abort.block();
    if (endsBlock(module_, abort)) {
      module_.erase(block.terminator());
    } else {
      // A pass has routed the dead end onwards. What follows the Abort never runs.
      Function& function = *abort.function();
      function.blocks.push_back(&splitBlock(module_, *abort.next()));
      reshaped_.insert(&function);
    }
    Builder(module_, block, nullptr, abort.loc).emit(Op::OpReturn, {});
    module_.erase(abort);
  }

  Module& module_;
  Frames frames_;
  StringPool string_;
  bool prints_;
  llvm::SetVector<Function*> reshaped_;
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
  if (llvm::Error failure = inlineFunctionsThatAbort(module))
    return failure;
  return AbortLowering(module, strategy == AbortStrategy::DebugPrintf).run();
}

} // namespace weave::passes
