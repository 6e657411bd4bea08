/// Snapshots of one function's control flow.
#pragma once

#include "ir/analysis/adjacency.h"
#include "ir/module.h"

namespace weave::ir {

class Cfg {
public:
  enum class Edges : uint8_t {
    Branches,
    /// Also from each header to its merge block and continue target, as SPIR-V's structured rules count them.
    Structured,
  };

  /// Renumbers `Block::index`.
  Cfg(const Module& module, const Function& function, Edges edges = Edges::Branches);

  /// Each block once.
  std::span<Block* const> successors(const Block& block) const { return successors_[block.index]; }
  /// Each block once, unreachable ones included.
  std::span<Block* const> predecessors(const Block& block) const { return predecessors_[block.index]; }
  /// The reachable blocks. With structured edges, a construct's blocks come before its continue target and its merge.
  std::span<Block* const> reversePostOrder() const { return order_; }
  bool isReachable(const Block& block) const { return visits_[block.index].preorder != kUnvisited; }

private:
  friend class Dominators;

  static constexpr uint32_t kUnvisited = UINT32_MAX;
  struct Visit {
    uint32_t preorder = kUnvisited;
    /// The preorder number of the parent in the depth-first tree.
    uint32_t parent = 0;
  };

  void search(Block& entry);

  Adjacency<Block*> successors_;
  Adjacency<Block*> predecessors_;
  std::vector<Block*> order_;
  std::vector<Visit> visits_;
};

class Dominators {
public:
  explicit Dominators(const Cfg& cfg);

  /// The immediate dominator. Null for the entry and for an unreachable block.
  Block* immediate(const Block& block) const { return nodes_[block.index].parent; }
  /// A reachable block dominates itself. An unreachable one neither dominates nor is dominated.
  bool dominates(const Block& a, const Block& b) const {
    return nodes_[b.index].first - nodes_[a.index].first < nodes_[a.index].size;
  }

private:
  /// A subtree is a range of numbers.
  struct Node {
    Block* parent = nullptr;
    uint32_t first = UINT32_MAX;
    uint32_t size = 0;
  };

  std::vector<Node> nodes_;
};

/// Makes the phis of `block` name the predecessor `to` where they named `from`.
void renamePredecessor(Block& block, Id from, Id to);

/// Moves `first` and all that follows it to a new block, and updates the successors' phis. The old block is left
/// without a terminator, and the caller puts the new one in `Function::blocks`. An OpLoopMerge moves like anything
/// else, which is wrong for its back edge: give a loop header's code a block of its own first.
Block& splitBlock(Module& module, Inst& first);

/// Puts `Function::blocks` in structured order, with blocks that nothing refers to last.
void sortBlocks(const Module& module, Function& function);

} // namespace weave::ir
