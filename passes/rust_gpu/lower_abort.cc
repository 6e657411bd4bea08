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
    if (isAbort(module, inst))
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
  if (!abort.is(kOpAbortKHR) && (!stringArgument(module, abort, 0) || !stringArgument(module, abort, 1)))
    return error(abort, "the module is malformed: rust-gpu's Abort needs a kind and a format, both strings");
  return llvm::Error::success();
}

class AbortLowering {
public:
  AbortLowering(Module& module, AbortStrategy strategy)
      : module_(module), frames_(module), string_(module), strategy_(strategy) {}

  llvm::Error run() {
    for (Inst& inst : module_.entryPoints) {
      const EntryPoint entry{inst};
      Function& function = module_.function(entry.function());
      std::vector<Inst*> aborts = abortsIn(module_, function);
      if (strategy_ == AbortStrategy::KeepMessages)
        std::erase_if(aborts, [](const Inst* abort) { return abort->is(kOpAbortKHR); });
      // A continue construct may hold no return, so the loop must be drawn anew.
      const LoopNest loops(module_, function);
      if (llvm::any_of(aborts, [&](const Inst* abort) { return loops.isInContinueConstruct(*abort->block()); }))
        reshaped_.insert(&function);
      for (Inst* abort : aborts) {
        if (strategy_ != AbortStrategy::Return && !abort->is(kOpAbortKHR))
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
    if (abort.is(kOpAbortKHR))
      return module_.rewrite(abort, Op::OpReturn, {});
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
  AbortStrategy strategy_;
  llvm::SetVector<Function*> reshaped_;
};

} // namespace

bool isAbort(const Module& module, const Inst& inst) {
  return inst.is(kOpAbortKHR) || rustOp(module, inst) == RustOp::Abort;
}

llvm::Error checkAborts(Module& module) {
  if (llvm::Error failure = refuseEarlyDump(module))
    return failure;
  if (llvm::Error failure = resolveZombies(module))
    return failure;
  for (const Function* function : module.functions)
    for (const Inst* abort : abortsIn(module, *function))
      if (llvm::Error failure = checkAbort(module, *abort))
        return failure;
  return llvm::Error::success();
}

llvm::Error inlineIntoEntryPoints(Module& module, bool (*isWanted)(const Module&, const Inst&)) {
  const std::vector<Function*> callersFirst = pruneFunctions(module);
  llvm::DenseSet<Id> holders;
  const auto leadsToOne = [&](const Inst& inst) {
    return inst.is(Op::OpFunctionCall) ? holders.contains(inst[0]) : isWanted(module, inst);
  };
  bool hasCalls = false;
  for (const Function* function : llvm::reverse(callersFirst)) {
    function->forEachInst([&](Inst& inst) {
      if (!leadsToOne(inst))
        return;
      holders.insert(function->id());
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
  return inlineCalls(module, leadsToOne);
}

llvm::Error lowerAbort(Module& module, AbortStrategy strategy) {
  if (llvm::Error failure = checkAborts(module))
    return failure;
  if (strategy != AbortStrategy::KeepMessages) {
    module.removeCapability(kCapabilityAbortKHR);
    module.removeExtension("SPV_KHR_abort");
  }
  std::vector<Inst*> aborts;
  for (const Function* function : module.functions)
    llvm::append_range(aborts, abortsIn(module, *function));
  if (aborts.empty())
    return llvm::Error::success();
  if (strategy == AbortStrategy::Unreachable) {
    for (Inst* abort : aborts) {
      if (abort->is(kOpAbortKHR))
        module.rewrite(*abort, Op::OpUnreachable, {});
      else
        module.erase(*abort);
    }
    return llvm::Error::success();
  }
  if (module.entryPoints.empty())
    return error(*aborts.front(), "an Abort cannot end the invocation in a module that has no entry point")
        .help("pass --lower-abort=unreachable");
  if (llvm::Error failure = inlineIntoEntryPoints(module, isAbort))
    return failure;
  return AbortLowering(module, strategy).run();
}

bool mayHaveAborts(const Module& module, const Features& features) {
  return isDump(module) || features.has(kOpAbortKHR);
}

} // namespace weave::passes
