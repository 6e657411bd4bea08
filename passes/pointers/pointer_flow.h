#pragma once

#include "passes/pointers/access_paths.h"
#include "passes/support/budget.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>

namespace weave::passes {

/// The places that a reference may have, each once.
using Targets = llvm::ArrayRef<AccessPath>;

/// Finds the targets of each reference in one function that has no bundles.
///
/// A cell is a Function or Private variable that holds references. It has one set of targets for all its elements and
/// all time, and only this function may use it.
class PointerFlow {
public:
  PointerFlow(const ir::Module& module, AccessPaths& paths, Budget& budget)
      : module_(module), paths_(paths), budget_(budget) {}

  /// Says what the callers pass for a parameter. Any other parameter is a root.
  void seed(ir::Id parameter, Targets targets);
  llvm::Error solve(const ir::Function& function);

  /// The targets of an access chain are in the order of those of its base.
  Targets of(ir::Id reference) const { return find(values_, reference); }
  Targets heldBy(ir::Id cell) const { return find(cells_, cell); }

private:
  struct Node {
    llvm::SmallVector<AccessPath, 1> targets;
    /// The nodes that have all these targets too.
    llvm::SmallVector<uint32_t, 2> copies;
    /// The access chains, loads and stores that go through this pointer.
    llvm::SmallVector<const ir::Inst*, 2> users;
  };
  using Index = llvm::DenseMap<ir::Id, uint32_t>;

  Targets find(const Index& index, ir::Id id) const;
  uint32_t nodeIn(Index& index, ir::Id id);
  /// The node of a reference that an instruction uses.
  uint32_t operand(ir::Id reference);
  void constrain(const ir::Inst& inst);
  void add(uint32_t node, AccessPath path);
  void connect(uint32_t from, uint32_t to);
  llvm::Error passThrough(const ir::Inst& user, AccessPath path);

  const ir::Module& module_;
  AccessPaths& paths_;
  Budget& budget_;
  std::deque<Node> nodes_;
  Index values_;
  Index cells_;
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> known_;
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> edges_;
  /// Each target that a node has gained, in order.
  std::vector<std::pair<uint32_t, AccessPath>> news_;
};

/// Whether `inst` loads a reference from a cell, or stores one there.
bool accessesCell(const ir::Module& module, const ir::Inst& inst);

} // namespace weave::passes
