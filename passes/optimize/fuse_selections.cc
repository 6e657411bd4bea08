#include "passes/optimize/fuse_selections.h"

#include "ir/analysis/cfg.h"
#include "ir/operands.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

bool isIf(const Block& block) {
  const Inst& branch = block.terminator();
  return branch.is(Op::OpBranchConditional) && branch[1] != branch[2] && block.merge() && !isLoopHeader(block);
}

/// Two `if`s, of which the second is all that the merge block of the first holds beside phis.
struct Pair {
  Block* first = nullptr;
  Block* second = nullptr;
  /// For the true and the false arm of the first: the block that it ends with, and where the second goes then.
  std::array<Block*, 2> ends{};
  std::array<Block*, 2> targets{};
  /// An operand that is a phi of `second`, and the arm that it lies in.
  struct Use {
    Inst* user;
    uint32_t operand;
    uint32_t arm;
  };
  llvm::SmallVector<Use, 4> uses;
  bool isPossible = true;
};

std::pair<Id, bool> withoutNegation(const Module& module, Id condition) {
  const Inst& def = module.def(condition);
  return def.is(Op::OpLogicalNot) ? std::pair(def[0], false) : std::pair(condition, true);
}

std::optional<Pair> pairAt(const Module& module, Block& first) {
  if (!isIf(first))
    return std::nullopt;
  Block& second = module.block((*first.merge())[0]);
  if (!isIf(second))
    return std::nullopt;
  const Inst& branch = second.terminator();
  const auto [condition, holds] = withoutNegation(module, first.terminator()[0]);
  const auto [repeated, holdsAgain] = withoutNegation(module, branch[0]);
  // A negation that only the branch uses goes with it.
  const Inst* start = second.firstOrdinary();
  if (start->id == branch[0] && !holdsAgain)
    start = start->next();
  if (start != second.merge() || repeated != condition)
    return std::nullopt;
  const uint32_t same = holds == holdsAgain ? 1 : 2;
  return Pair{&first, &second, {}, {&module.block(branch[same]), &module.block(branch[3 - same])}, {}};
}

class Fuser {
public:
  Fuser(Module& module, Function& function)
      : module_(module), function_(function), cfg_(module, function), dominators_(cfg_) {}

  bool run(std::vector<Pair>& pairs) {
    llvm::SmallDenseMap<const Block*, Pair*, 4> bySecond;
    for (Pair& pair : pairs)
      if (pair.isPossible = !bySecond.count(pair.first) && findEnds(pair); pair.isPossible)
        bySecond[pair.second] = &pair;
    function_.forEachInst([&](Inst& inst) {
      forEachIdIndex(module_, inst, [&](uint32_t index) {
        if (const Inst& def = module_.def(inst[index]); def.is(Op::OpPhi) || def.is(Op::OpLogicalNot))
          if (Pair* pair = bySecond.lookup(def.block()))
            addUse(*pair, inst, index);
      });
    });
    // This goes in the order of the blocks, so a phi that takes its value from an earlier pair's has been updated.
    std::erase_if(pairs, [](const Pair& pair) { return !pair.isPossible; });
    std::ranges::sort(pairs, {}, [](const Pair& pair) { return pair.second->index; });
    for (const Pair& pair : pairs)
      for (const Pair::Use& use : pair.uses)
        use.user->set(use.operand, incomingValue(module_.def((*use.user)[use.operand]), pair.ends[use.arm]->id));
    for (const Pair& pair : pairs)
      fuse(pair);
    std::erase_if(function_.blocks, [&](const Block* block) { return module_.def(block->id).isErased(); });
    return !pairs.empty();
  }

private:
  /// Whether the edge from `header` to `target` dominates the end of `block`, or is the edge from `block` to `next`.
  bool isInArm(const Block& header, const Block& target, const Block& block, const Block* next) const {
    if (&block == &header)
      return next == &target;
    return cfg_.predecessors(target).size() == 1 && target.id != (*header.merge())[0] &&
           dominators_.dominates(target, block);
  }

  bool findEnds(Pair& pair) const {
    const auto sources = cfg_.predecessors(*pair.second);
    for (Block* source : sources)
      for (const uint32_t arm : {0, 1})
        if ((source == pair.first || source->terminator().is(Op::OpBranch)) &&
            isInArm(*pair.first, module_.block(pair.first->terminator()[1 + arm]), *source, pair.second))
          pair.ends[arm] = source;
    // An exit that many blocks share has long phis, which would be searched once for each pair.
    const auto isOwn = [&](const Block* target) {
      return target->id == (*pair.second->merge())[0] || cfg_.predecessors(*target).size() == 1;
    };
    return sources.size() == 2 && pair.ends[0] && pair.ends[1] && llvm::all_of(pair.targets, isOwn);
  }

  void addUse(Pair& pair, Inst& user, uint32_t operand) const {
    if (!module_.def(user[operand]).is(Op::OpPhi)) {
      pair.isPossible &= &user == &pair.second->terminator();
      return;
    }
    const bool isPhi = user.is(Op::OpPhi);
    const Block& at = isPhi ? module_.block(user[operand + 1]) : *user.block();
    for (const uint32_t arm : {0, 1})
      if (isInArm(*pair.second, *pair.targets[arm], at, isPhi ? user.block() : nullptr))
        return pair.uses.push_back({&user, operand, arm});
    pair.isPossible = false;
  }

  void fuse(const Pair& pair) {
    for (const uint32_t arm : {0, 1}) {
      Inst& branch = pair.ends[arm]->terminator();
      branch.set(pair.ends[arm] == pair.first ? 1 + arm : 0, pair.targets[arm]->id);
      renamePredecessor(*pair.targets[arm], pair.second->id, pair.ends[arm]->id);
    }
    pair.first->merge()->set(0, (*pair.second->merge())[0]);
    module_.erase(*pair.second);
  }

  Module& module_;
  Function& function_;
  const Cfg cfg_;
  const Dominators dominators_;
};

} // namespace

bool fuseSelections(Workspace& workspace, Function& function) {
  std::vector<Pair> pairs;
  for (Block* block : function.blocks)
    if (std::optional<Pair> pair = pairAt(workspace.module, *block))
      pairs.push_back(std::move(*pair));
  return !pairs.empty() && !workspace.mayWait() && Fuser(workspace.module, function).run(pairs);
}

} // namespace weave::passes::optimize
