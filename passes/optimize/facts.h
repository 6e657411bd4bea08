/// What is known of bools and 32-bit integers at a block: from how they are computed, and from the branches on the way.
#pragma once

#include "passes/optimize/live_dominators.h"
#include "passes/optimize/workspace.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::passes::optimize {

class Facts {
public:
  Facts(Workspace& workspace, const LiveDominators& dominators);

  /// Values with one number have the same bits wherever both are defined, and share their facts.
  ir::Id numberOf(ir::Id value) const {
    const ir::Id number = values_.lookup(value).number;
    return number ? number : value;
  }
  void setNumber(ir::Id value, ir::Id number) { values_[value].number = number; }

  /// Whether values of `type` have a range.
  bool isInteger(ir::Id type) const {
    const ir::Inst& def = module_.def(type);
    return def.is(ir::Op::OpTypeInt) && def[0] == 32;
  }
  /// Records the range that `value` has wherever it is defined.
  void define(ir::Id value, Range range) { values_[value].range = range; }
  Range rangeOf(ir::Id value, const ir::Block& at) const;

  /// The value that a scalar bool must have, if there is only one.
  std::optional<bool> decide(ir::Id condition, const ir::Block& at) const { return decide(condition, at, 0); }

  /// Whether the unsigned `value` is known to be no less than `other`.
  bool isAtLeast(ir::Id value, ir::Id other, const ir::Block& at) const;

  /// `assume` and `assumeRange` record what holds in `from` and in all that it dominates.
  void assume(ir::Id condition, bool holds, const ir::Block& from) { assume(condition, holds, from, 0); }
  void assumeRange(ir::Id value, Range range, const ir::Block& from);

private:
  struct Comparison;
  struct Fact {
    const ir::Block* from = nullptr;
    uint32_t older = 0;
    /// For a pair of values, `low` is the set of orders that they may be in.
    Range range;
  };

  const Fact* find(uint32_t newest, const ir::Block& at) const;
  void add(uint32_t& newest, const ir::Block& from, Range range);
  std::optional<Comparison> comparisonOf(const ir::Inst& inst) const;
  Comparison compare(ir::Op op, ir::Id left, ir::Id right) const;
  bool isSuccessor(ir::Id value, ir::Id before, bool isSigned, const ir::Block& at) const;
  uint32_t ordersOf(const Comparison& comparison, const ir::Block& at) const;
  void narrow(ir::Id value, ir::Id other, uint32_t orders, bool isSigned, const ir::Block& from);
  std::optional<bool> decide(ir::Id condition, const ir::Block& at, uint32_t depth) const;
  void assume(ir::Id condition, bool holds, const ir::Block& from, uint32_t depth);

  const ir::Module& module_;
  const LiveDominators& dominators_;
  IdTable<ValueFacts>& values_;
  /// Entry 0 ends each list.
  llvm::SmallVector<Fact, 32> facts_{Fact()};
  /// The newest fact on each pair of numbers that was compared.
  llvm::DenseMap<uint64_t, uint32_t> pairs_;
};

} // namespace weave::passes::optimize
