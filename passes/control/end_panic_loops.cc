#include "passes/control/end_panic_loops.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/loop_nest.h"
#include "ir/constants.h"
#include "ir/operands.h"
#include "passes/control/unwind.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

/// More than any compiler makes of `loop {}`. It keeps the search linear.
constexpr uint32_t kMaxBlocks = 16;

/// The one block that control goes to after `block`, or 0 if it has a choice.
Id forcedSuccessor(const Module& module, const Block& block) {
  const Inst& last = block.terminator();
  if (last.is(Op::OpBranch))
    return last[0];
  if (last.is(Op::OpSwitch) && last.size() == 2)
    return last[1];
  const std::optional<uint64_t> taken =
      last.is(Op::OpBranchConditional) ? constantValue(module, last[0]) : std::nullopt;
  return taken ? last[*taken ? 1 : 2] : 0;
}

bool isPanicLoop(const Module& module, const Block& header) {
  if (const Inst* merge = header.merge(); !merge || !merge->is(Op::OpLoopMerge))
    return false;
  const auto isIdle = [&](const Inst& inst) {
    return isMerge(inst.op) || isTerminator(inst.op) || module.isDebugRecord(inst) || !hasSideEffects(module, inst);
  };
  const Block* block = &header;
  for (uint32_t count = 0; count < kMaxBlocks; ++count) {
    const Id next = forcedSuccessor(module, *block);
    if (!next || !llvm::all_of(*block, isIdle))
      return false;
    if (next == header.id)
      return true;
    block = &module.block(next);
  }
  return false;
}

/// Branches seldom have a location, so this also looks at the rest of the header.
Loc locationOf(const Block& header) {
  const auto found = llvm::find_if(header, [](const Inst& inst) { return inst.loc != Loc::None; });
  return found == header.end() ? Loc::None : found->loc;
}

} // namespace

llvm::Error endPanicLoops(Module& module) {
  std::vector<Inst*> returns;
  for (Function* function : module.functions) {
    llvm::SmallVector<Block*, 8> headers;
    llvm::copy_if(function->blocks, std::back_inserter(headers),
                  [&](const Block* block) { return isPanicLoop(module, *block); });
    if (headers.empty())
      continue;
    const LoopNest loops(module, *function);
    const bool reshapes =
        llvm::any_of(headers, [&](const Block* header) { return loops.isInContinueConstruct(*header); });
    for (Block* header : headers) {
      // The loop's blocks become unreachable, and `structurize` removes them.
      const Loc loc = locationOf(*header);
      module.erase(*header->merge());
      function->blocks.push_back(&splitBlock(module, *header->firstOrdinary()));
      returns.push_back(&control::addReturn(module, *header, loc));
    }
    if (reshapes)
      control::forgetStructure(module, *function);
    else
      sortBlocks(module, *function);
  }
  return returns.empty() ? llvm::Error::success() : control::unwindAfter(module, returns, "panicked");
}

bool hasPanicLoops(const Module& module, const Features& features) {
  return features.has(Op::OpLoopMerge) && llvm::any_of(module.functions, [&](const Function* function) {
           return llvm::any_of(function->blocks, [&](const Block* block) { return isPanicLoop(module, *block); });
         });
}

} // namespace weave::passes
