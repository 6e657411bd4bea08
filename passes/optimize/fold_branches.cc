#include "passes/optimize/fold_branches.h"

#include "ir/constants.h"
#include "ir/operands.h"
#include "ir/types.h"

#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {

using namespace ir;

BranchFolder::BranchFolder(Module& module, const Function& function, const Constructs& constructs, const Facts& facts,
                           Folder& folder)
    : module_(module), constructs_(constructs), facts_(facts), folder_(folder),
      obstacles_(constructs.regions().size()) {
  const llvm::ArrayRef<Region> regions = constructs.regions();
  for (const Region& region : regions)
    if (region.kind == Region::Kind::Case && region.link != 0)
      obstacles_[region.parent].fallsThrough = true;
  for (const Block* block : function.blocks) {
    const Inst& last = block->terminator();
    const uint32_t around = regions[constructs.role(*block).region].construct;
    forEachTargetIndex(module, last, [&](uint32_t index) {
      const uint32_t left = constructs.role(module.block(last[index])).merges;
      if (regions[left].head != block && (left != around || !last.is(Op::OpBranch)))
        obstacles_[left].hasEarlyExit = true;
    });
  }
}

bool BranchFolder::fold(Block& block) {
  const Inst& last = block.terminator();
  if (last.is(Op::OpBranchConditional))
    return foldConditional(block);
  return last.is(Op::OpSwitch) && foldSwitch(block);
}

void BranchFolder::makeUnconditional(Block& block, Id target) {
  if (Inst* merge = block.merge(); merge && merge->is(Op::OpSelectionMerge))
    module_.erase(*merge);
  module_.rewrite(block.terminator(), Op::OpBranch, {target});
}

bool BranchFolder::foldConditional(Block& block) {
  const Inst& branch = block.terminator();
  const std::optional<bool> known = branch[1] == branch[2] ? true : facts_.decide(branch[0], block);
  if (!known)
    return false;
  const Inst* merge = block.merge();
  if (merge && merge->is(Op::OpSelectionMerge) && obstacles_[constructs_.role(block).heads].hasEarlyExit)
    return false;
  const Id taken = branch[*known ? 1 : 2];
  // A loop must keep its back edge.
  if (const Block& dropped = module_.block(branch[*known ? 2 : 1]); dropped.id != taken && dropped.index <= block.index)
    return false;
  makeUnconditional(block, taken);
  return true;
}

bool BranchFolder::foldSwitch(Block& block) {
  Inst& branch = block.terminator();
  const Obstacles& obstacles = obstacles_[constructs_.role(block).heads];
  const Id selector = branch[0];
  const Id type = module_.typeOf(selector);
  if (obstacles.fallsThrough || !facts_.isInteger(type))
    return false;

  const Range range = facts_.rangeOf(selector, block);
  llvm::SmallVector<std::pair<uint32_t, Id>, 8> cases;
  for (uint32_t index = 2; index + 1 < branch.size(); index += 2)
    if (range.low <= branch[index] && branch[index] <= range.high)
      cases.emplace_back(branch[index], branch[index + 1]);
  // The default of a `match` on an enum is an OpUnreachable.
  Id fallback = branch[1];
  if (!cases.empty() &&
      (cases.size() > range.high - range.low || module_.block(fallback).first()->is(Op::OpUnreachable)))
    fallback = cases.back().second;
  llvm::erase_if(cases, [&](const auto& each) { return each.second == fallback; });

  if (!obstacles.hasEarlyExit && cases.empty()) {
    makeUnconditional(block, fallback);
  } else if (!obstacles.hasEarlyExit && cases.size() == 1) {
    if (branch.loc == Loc::None)
      branch.loc = module_.def(selector).loc;
    const Id literal = constant(module_, type, cases.front().first);
    const Id test = folder_.emit(branch, Op::OpIEqual, boolType(module_), {selector, literal});
    module_.rewrite(branch, Op::OpBranchConditional, {test, cases.front().second, fallback});
  } else if (2 + 2 * cases.size() != branch.size()) {
    llvm::SmallVector<uint32_t, 16> operands{cases.empty() ? constant(module_, type, 0) : selector, fallback};
    for (const auto& [literal, target] : cases)
      operands.append({literal, target});
    module_.setOperands(branch, operands);
  } else {
    return false;
  }
  return true;
}

} // namespace weave::passes::optimize
