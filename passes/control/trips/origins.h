/// Where the scalars of a function come from, whether they travel in composites, phis or Function variables.
#pragma once

#include "ir/analysis/cfg.h"
#include "ir/operands.h"
#include "passes/control/uniformity.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::passes::control {

/// One scalar of the value `id`, or of what the variable `id` holds at the start of the block `label`. An undefined
/// one has no id.
struct Part {
  ir::Id id = 0;
  std::vector<uint32_t> path = {};
  ir::Id label = 0;

  bool operator<(const Part& other) const {
    return std::tie(id, label, path) < std::tie(other.id, other.label, other.path);
  }
};

class Origins {
public:
  Origins(const ir::Module& module, const ir::Function& function, const Uniformity& uniformity);

  /// Follows `part` back to where it is uniform or computed, or to where several paths bring it.
  Part trace(Part part);
  ir::Id typeOf(const Part& part) const;
  /// For a traced part that several paths bring, the block where they join. Otherwise null.
  const ir::Block* joinOf(const Part& part) const;
  /// Whether one of those paths is a loop's back edge.
  bool isCarried(const Part& part) const;
  /// What `part` is when control comes to its join from `source`.
  Part incoming(const Part& part, const ir::Block& source);

  const ir::Block* dominator(const ir::Block& block) const { return dominators_.immediate(block); }
  /// The blocks of a construct lie between its header and its merge block.
  uint32_t order(const ir::Block& block) const { return order_[block.index]; }
  /// The block that branches back to `header`, if there is one.
  const ir::Block* latchOf(const ir::Block& header) const;

  /// Gives each block from `start` up to `end` a value, backward, and returns that of `start`. `leave(block, target)`
  /// gives the value of an edge that goes back or past those blocks, and of a return, for which `target` is null.
  /// `choose(branch, ways)` joins the values of a branch's targets, which for a switch begin with the default.
  template <class Value, class Leave, class Choose>
  Value overPaths(const ir::Block& start, const ir::Block& end, Leave leave, Choose choose) {
    const uint32_t first = order(start);
    std::vector<Value> values(order(end) - first);
    for (uint32_t at = order(end); at-- > first;) {
      const ir::Block& block = *cfg_.reversePostOrder()[at];
      const ir::Inst& branch = block.terminator();
      llvm::SmallVector<Value, 2> ways;
      ir::forEachTargetIndex(module_, branch, [&](uint32_t index) {
        const ir::Block& target = module_.block(branch[index]);
        const uint32_t to = order(target);
        ways.push_back(at < to && to < order(end) ? values[to - first] : leave(block, &target));
      });
      spend(branch.size() + 1);
      values[at - first] = ways.empty() ? leave(block, nullptr) : choose(branch, ways);
    }
    return values.front();
  }

  /// All questions about a function together may take a time that is linear in its size.
  void spend(size_t steps) { steps_ += steps; }
  bool isExhausted() const { return steps_ > allowed_; }

private:
  bool isStored(ir::Id variable, uint32_t first, uint32_t end) const;
  bool isStoredInLoop(ir::Id variable, const ir::Block& header) const;
  Part before(ir::Id variable, std::vector<uint32_t> path, const ir::Inst& inst);
  bool stepInVariable(Part& part);
  bool stepInValue(Part& part);

  const ir::Module& module_;
  const Uniformity& uniformity_;
  const ir::Cfg cfg_;
  const ir::Dominators dominators_;
  std::vector<uint32_t> order_;
  /// The Function variables that are only loaded and stored as a whole, with the order of each block that stores one.
  llvm::DenseMap<ir::Id, std::vector<uint32_t>> stores_;
  size_t steps_ = 0;
  size_t allowed_ = 0;
};

} // namespace weave::passes::control
