#include "passes/optimize/move_latch_exits.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/constructs.h"
#include "passes/optimize/instructions.h"
#include "passes/optimize/tidy.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// The continue target of the loop that `header` opens, if it is also the back edge and may leave the loop.
Block* leavingLatchOf(const Module& module, const Block& header) {
  if (!isLoopHeader(header))
    return nullptr;
  const Inst& merge = *header.merge();
  Block& latch = module.block(merge[1]);
  const Inst& branch = latch.terminator();
  const bool leaves =
      branch.is(Op::OpBranchConditional) && std::minmax({branch[1], branch[2]}) == std::minmax({header.id, merge[0]});
  return leaves && &latch != &header ? &latch : nullptr;
}

} // namespace

bool moveLatchExits(Workspace& workspace, Function& function) {
  Module& module = workspace.module;
  if (llvm::none_of(function.blocks, [&](const Block* block) { return leavingLatchOf(module, *block); }))
    return false;
  const Constructs constructs(module, function);
  const Cfg cfg(module, function);
  std::vector<Block*> added;
  for (Block* header : function.blocks) {
    Block* latch = leavingLatchOf(module, *header);
    if (!latch || cfg.predecessors(module.block((*header->merge())[0])).size() < 2 ||
        cfg.predecessors(*latch).size() != 1)
      continue;
    const Block& before = *cfg.predecessors(*latch).front();
    if (!before.terminator().is(Op::OpBranch) || constructs.role(before).region != constructs.role(*header).heads)
      continue;

    Inst& branch = latch->terminator();
    Block& stay = module.createBlock(function);
    Block& next = module.createBlock(function);
    stay.append(module.create(Op::OpBranch, 0, {next.id}, branch.loc));
    next.append(module.create(Op::OpBranch, 0, {header->id}, branch.loc));
    latch->insert(&branch, module.create(Op::OpSelectionMerge, 0, {stay.id, 0}, branch.loc));
    branch.set(branch[1] == header->id ? 1 : 2, stay.id);
    header->merge()->set(1, next.id);
    renamePredecessor(*header, latch->id, next.id);
    stay.index = next.index = latch->index;
    added.insert(added.end(), {&stay, &next});
  }
  std::ranges::stable_sort(added, {}, &Block::index);
  insertBlocks(function, added);
  return !added.empty();
}

} // namespace weave::passes::optimize
