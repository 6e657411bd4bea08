#include "ir/analysis/constructs.h"

#include "ir/operands.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace weave::ir {

using Kind = Region::Kind;

// Each block is put in the region of the first branch that reaches it, and every later branch must agree. A merge block
// and a continue target are placed by their header, before any branch to them is seen.
Constructs::Constructs(const Module& module, const Function& function)
    : module_(module), regions_(1), roles_(function.blocks.size()) {
  if (function.blocks.empty())
    return;
  for (size_t index = 0; index < function.blocks.size(); ++index)
    function.blocks[index]->index = index;
  regions_.reserve(function.blocks.size() * 3 / 2);

  size_t visited = 0;
  claim(function.entry(), 0);
  for (; !work_.empty() && structuredness_ != Structuredness::Unstructured; ++visited)
    visit(*work_.pop_back_val());
  if (visited != function.blocks.size())
    demote(Structuredness::Irregular);
  for (const Region& region : regions_) {
    if (region.kind == Kind::Loop && region.link != 1)
      demote(Structuredness::Irregular);
    else if (region.kind == Kind::Switch && structuredness_ == Structuredness::Valid)
      checkFallthrough(region);
  }
}

uint32_t Constructs::addRegion(Kind kind, uint32_t parent, const Block* head) {
  const uint32_t index = regions_.size();
  const Region& outer = regions_[parent];
  const bool isLoop = kind == Kind::Loop;
  const bool isBreakable = isLoop || kind == Kind::Switch;
  regions_.push_back({.kind = kind,
                      .inContinuing = kind == Kind::Continuing || (outer.inContinuing && !isLoop),
                      .parent = parent,
                      .construct = isBreakable || kind == Kind::If ? index : outer.construct,
                      .breakable = isBreakable ? index : outer.breakable,
                      .loop = isLoop ? index : outer.loop,
                      .head = head});
  return index;
}

BlockRole* Constructs::claim(const Block& block, uint32_t region) {
  BlockRole& role = roles_[block.index];
  if (role.region != BlockRole::kNowhere) {
    demote(Structuredness::Unstructured);
    return nullptr;
  }
  role.region = region;
  ++regions_[region].blocks;
  work_.push_back(&block);
  return &role;
}

void Constructs::visit(const Block& block) {
  const Inst* merge = block.merge();
  if (!merge)
    followBare(block, role(block).region);
  else if (merge->is(Op::OpLoopMerge))
    followBare(block, openLoop(block, *merge));
  else
    openSelection(block, *merge);
}

uint32_t Constructs::openLoop(const Block& header, const Inst& merge) {
  const uint32_t outer = role(header).region;
  const uint32_t loop = roles_[header.index].heads = addRegion(Kind::Loop, outer, &header);
  if (BlockRole* after = claim(module_.block(merge[0]), outer))
    after->merges = loop;
  if (merge[1] != header.id)
    if (BlockRole* next = claim(module_.block(merge[1]), addRegion(Kind::Continuing, loop)))
      next->continues = loop;
  if (!header.terminator().is(Op::OpBranch) && !header.terminator().is(Op::OpBranchConditional))
    demote(Structuredness::Irregular);
  return loop;
}

void Constructs::openSelection(const Block& header, const Inst& merge) {
  const Inst& branch = header.terminator();
  const bool isSwitch = branch.is(Op::OpSwitch);
  if (!isSwitch && !branch.is(Op::OpBranchConditional))
    return demote(Structuredness::Unstructured);
  const uint32_t outer = role(header).region;
  const uint32_t construct = roles_[header.index].heads = addRegion(isSwitch ? Kind::Switch : Kind::If, outer, &header);
  if (BlockRole* after = claim(module_.block(merge[0]), outer))
    after->merges = construct;

  if (!isSwitch) {
    const uint32_t first = addRegion(Kind::Arm, construct);
    const uint32_t second = addRegion(Kind::Arm, construct);
    follow(header, first, branch[1]);
    if (branch[2] != branch[1] || branch[2] == merge[0])
      follow(header, second, branch[2]);
    return;
  }
  forEachTargetIndex(module_, branch, [&](uint32_t index) {
    const Block& target = module_.block(branch[index]);
    if (isNew(target.id)) {
      claim(target, addRegion(Kind::Case, construct, &target));
    } else if (target.id != merge[0] && regions_[role(target).region].parent != construct) {
      demote(Structuredness::Irregular);
      follow(header, construct, target.id);
    }
  });
}

/// Follows a terminator that has no OpSelectionMerge.
void Constructs::followBare(const Block& block, uint32_t region) {
  const Inst& branch = block.terminator();
  if (branch.is(Op::OpBranch))
    return follow(block, region, branch[0]);
  if (!branch.is(Op::OpBranchConditional)) {
    if (branch.is(Op::OpSwitch) || regions_[region].inContinuing)
      demote(Structuredness::Irregular);
    regions_[region].leaves = 0;
    return forEachTargetIndex(module_, branch, [&](uint32_t index) { follow(block, region, branch[index]); });
  }
  if (branch[1] == branch[2])
    return follow(block, region, branch[1]);

  const auto [exit, other] = isNew(branch[1]) ? std::pair(branch[2], branch[1]) : std::pair(branch[1], branch[2]);
  if (isNew(exit))
    demote(Structuredness::Irregular);
  follow(block, region, exit);
  const uint32_t left = role(module_.block(exit)).merges;
  follow(block, isNew(other) && regions_[left].kind == Kind::If ? addRegion(Kind::Rest, region) : region, other);
}

void Constructs::follow(const Block& source, uint32_t region, Id label) {
  const Block& target = module_.block(label);
  const BlockRole& to = role(target);
  if (to.region == BlockRole::kNowhere) {
    claim(target, region);
    return;
  }
  const Region& from = regions_[region];
  if (to.heads && to.heads == from.loop) {
    ++regions_[from.loop].link;
    if (from.kind == Kind::Loop && (*target.merge())[1] == label)
      demote(&source == &target ? Structuredness::Plain : Structuredness::Valid);
    else if (from.kind != Kind::Continuing)
      demote(Structuredness::Irregular);
  } else if (to.merges) {
    followExit(source, region, to.merges);
  } else if (to.continues) {
    if (to.continues != from.loop || from.inContinuing)
      demote(Structuredness::Unstructured);
    leaveEarly(source, regions_[region], to.continues);
  } else {
    followJoin(region, target);
  }
}

void Constructs::followExit(const Block& source, uint32_t region, uint32_t construct) {
  Region& from = regions_[region];
  if (construct == from.loop) {
    if (from.breakable != from.loop)
      demote(Structuredness::Valid);
    // Only the block with the back edge may leave a continue construct.
    const Inst& branch = source.terminator();
    const Id header = regions_[construct].head->id;
    if (from.inContinuing && !(branch.is(Op::OpBranchConditional) && (branch[1] == header || branch[2] == header)))
      demote(Structuredness::Irregular);
  } else if (construct == from.breakable) {
    leaveEarly(source, from, construct);
  } else if (construct == from.construct) {
    from.reachesMerge = true;
  } else {
    demote(Structuredness::Unstructured);
  }
}

void Constructs::leaveEarly(const Block& source, Region& region, uint32_t construct) {
  region.leaves = std::min(region.leaves, construct);
  if (source.terminator().is(Op::OpBranchConditional) && !source.merge())
    ++region.bareExits;
}

/// Follows a second branch to a block that no merge instruction names.
void Constructs::followJoin(uint32_t region, const Block& target) {
  Region& from = regions_[region];
  const uint32_t joined = role(target).region;
  const Region& to = regions_[joined];
  if (from.construct != to.construct || from.inContinuing != to.inContinuing)
    return demote(Structuredness::Unstructured);
  const bool fallsThrough = from.kind == Kind::Case && to.kind == Kind::Case && to.head == &target && joined != region;
  if (!fallsThrough || (from.link && from.link != joined))
    return demote(Structuredness::Irregular);
  from.link = joined;
  demote(Structuredness::Valid);
}

/// A case may fall only into the one that the OpSwitch lists next, if need be by way of the default.
void Constructs::checkFallthrough(const Region& construct) {
  const Inst& branch = construct.head->terminator();
  llvm::SmallVector<uint32_t, 16> cases;
  forEachTargetIndex(module_, branch, [&](uint32_t index) {
    const BlockRole& target = role(module_.block(branch[index]));
    cases.push_back(target.merges ? 0 : target.region);
  });
  const uint32_t fallback = cases.empty() ? 0 : cases.front();
  const bool fallbackHasLiteral = llvm::is_contained(llvm::drop_begin(cases), fallback);

  llvm::SmallDenseSet<uint32_t, 16> seen;
  llvm::SmallDenseSet<uint32_t, 16> entered;
  for (size_t index = 0; index < cases.size(); ++index) {
    uint32_t next = regions_[cases[index]].link;
    if (next && seen.insert(cases[index]).second && !entered.insert(next).second)
      demote(Structuredness::Irregular);
    if (next == fallback && !fallbackHasLiteral)
      next = regions_[fallback].link;
    const uint32_t listed = index + 1 < cases.size() ? cases[index + 1] : 0;
    if (index > 0 && next && (next == cases[index] || (listed != cases[index] && listed != next)))
      demote(Structuredness::Irregular);
  }
}

bool Constructs::nestsDeeperThan(uint32_t limit) const {
  const uint32_t count = regions_.size();
  if (count <= limit)
    return false;
  struct Totals {
    uint32_t blocks = 0;
    uint32_t depth = 0;
  };
  std::vector<Totals> totals(count);
  for (uint32_t index = count - 1; index > 0; --index)
    totals[regions_[index].parent].blocks += totals[index].blocks += regions_[index].blocks;

  // An arm is printed after its `if`, not inside it, when the other arm never reaches the merge block. If neither does,
  // that is the larger one.
  const auto isPrintedAfter = [&](uint32_t arm) {
    const uint32_t firstArm = regions_[arm].parent + 1;
    const uint32_t other = arm == firstArm ? firstArm + 1 : firstArm;
    return !regions_[other].reachesMerge && (regions_[arm].reachesMerge || totals[arm].blocks > totals[other].blocks);
  };
  for (uint32_t index = 1; index < count; ++index) {
    const Region& region = regions_[index];
    const bool opensBrace = region.kind != Kind::If && !(region.kind == Kind::Arm && isPrintedAfter(index));
    if ((totals[index].depth = totals[region.parent].depth + (opensBrace ? 1 : 0)) > limit)
      return true;
  }
  return false;
}

bool Constructs::exitsNestDeeperThan(uint32_t limit) const {
  if (roles_.size() <= limit)
    return false;
  struct Totals {
    uint32_t leaves = UINT32_MAX;
    uint32_t depth = 0;
  };
  const uint32_t count = regions_.size();
  std::vector<Totals> totals(count);
  for (uint32_t index = count - 1; index > 0; --index) {
    uint32_t& own = totals[index].leaves;
    own = std::min(own, regions_[index].leaves);
    totals[regions_[index].parent].leaves = std::min(totals[regions_[index].parent].leaves, own);
  }
  // The constructs in a region are numbered in the order in which they run.
  for (uint32_t index = 1; index < count; ++index) {
    const Region& region = regions_[index];
    uint32_t& outer = totals[region.parent].depth;
    if ((totals[index].depth = outer + region.bareExits + (region.construct == index ? 1 : 0)) > limit)
      return true;
    if (region.construct == index && totals[index].leaves < index)
      ++outer;
  }
  return false;
}

llvm::Error notStructured(const Function& function) {
  return error(function.def(), "the control flow of this function is not structured").help("run --structurize first");
}

} // namespace weave::ir
