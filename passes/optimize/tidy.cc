#include "passes/optimize/tidy.h"

#include "ir/constants.h"
#include "ir/operands.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// Walks backwards, so that only a loop's phis need a value that the walk has passed already.
class DeadValues {
public:
  explicit DeadValues(Workspace& workspace)
      : workspace_(workspace), module_(workspace.module), states_(workspace.scratch) {}

  void run(const Function& function) {
    states_.clear();
    for (const Block* block : llvm::reverse(function.blocks))
      for (Inst* inst = block->last(); inst; inst = inst->previous())
        visit(*inst);
    while (!work_.empty())
      markOperands(module_.def(work_.pop_back_val()));
    for (Inst* inst : passed_)
      if (states_.lookup(inst->id) != kLive)
        workspace_.drop(*inst);
  }

private:
  static constexpr uint32_t kPassed = 1;
  static constexpr uint32_t kLive = 2;

  void visit(Inst& inst) {
    if (inst.is(Op::OpBranch) || isMerge(inst.op))
      return;
    if (!inst.id || states_.lookup(inst.id) == kLive) {
      markOperands(inst);
    } else if (!hasSideEffects(module_, inst)) {
      states_[inst.id] = kPassed;
      passed_.push_back(&inst);
    } else if (module_.isDebugRecord(inst)) {
      workspace_.resolveOperands(inst);
    } else {
      markOperands(inst);
    }
  }

  void markOperands(Inst& inst) {
    forEachIdIndex(module_, inst, [&](uint32_t index) {
      const Id id = workspace_.resolve(inst[index]);
      inst.set(index, id);
      if (std::exchange(states_[id], kLive) == kPassed)
        work_.push_back(id);
    });
  }

  Workspace& workspace_;
  Module& module_;
  IdTable<uint32_t>& states_;
  llvm::SmallVector<Id, 16> work_;
  llvm::SmallVector<Inst*, 64> passed_;
};

struct Reach {
  bool isReached = false;
  /// The header that names it, if that is reached.
  const Block* header = nullptr;
};

void dropDeadEdges(Module& module, const Block& block, llvm::ArrayRef<Reach> reaches) {
  const Id next = isLoopHeader(block) ? (*block.merge())[1] : 0;
  forEachPhi(block, [&](Inst& phi) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2) {
      const Block& source = module.block(phi[index + 1]);
      if (reaches[source.index].isReached && (phi.size() == 2 || branchesTo(module, source, block))) {
        phi.set(kept++, phi[index]);
        phi.set(kept++, source.id);
      }
    }
    phi.removeOperands(kept, phi.size() - kept);
    if (next && !reaches[module.block(next).index].isReached)
      module.addOperands(phi, {undef(module, phi.type), next});
  });
}

/// Leaves what SPIR-V asks of an unreachable merge block or continue target.
void leaveStub(Module& module, const Block& block, const Block& header) {
  if ((*header.merge())[0] == block.id)
    module.rewrite(block.terminator(), Op::OpUnreachable, {});
  else
    module.rewrite(block.terminator(), Op::OpBranch, {header.id});
}

} // namespace

void removeDeadValues(Workspace& workspace, Function& function) { DeadValues(workspace).run(function); }

void removeDeadBlocks(Workspace& workspace, Function& function) {
  Module& module = workspace.module;
  for (size_t index = 0; index < function.blocks.size(); ++index)
    function.blocks[index]->index = index;
  llvm::SmallVector<Reach, 64> reaches(function.blocks.size());
  reaches.front().isReached = true;
  for (const Block* block : function.blocks) {
    if (!reaches[block->index].isReached)
      continue;
    const Inst& last = block->terminator();
    forEachTargetIndex(module, last,
                       [&](uint32_t index) { reaches[module.block(last[index]).index].isReached = true; });
    if (const Inst* merge = block->merge())
      for (const Id label : merge->operands().take_front(merge->is(Op::OpLoopMerge) ? 2 : 1))
        reaches[module.block(label).index].header = block;
  }

  for (const Block* block : function.blocks)
    if (reaches[block->index].isReached && block->first()->is(Op::OpPhi))
      dropDeadEdges(module, *block, reaches);
  std::erase_if(function.blocks, [&](Block* block) {
    const Reach& reach = reaches[block->index];
    if (reach.isReached)
      return false;
    while (block->first() != block->last())
      workspace.drop(*block->first());
    if (reach.header)
      leaveStub(module, *block, *reach.header);
    else
      module.erase(*block);
    return !reach.header;
  });
}

bool branchesTo(const Module& module, const Block& source, const Block& target) {
  const Inst& last = source.terminator();
  bool found = false;
  forEachTargetIndex(module, last, [&](uint32_t index) { found |= last[index] == target.id; });
  return found;
}

void insertBlocks(Function& function, llvm::ArrayRef<Block*> added) {
  std::vector<Block*> blocks;
  std::ranges::merge(function.blocks, added, std::back_inserter(blocks), {}, &Block::index, &Block::index);
  function.blocks = std::move(blocks);
}

} // namespace weave::passes::optimize
