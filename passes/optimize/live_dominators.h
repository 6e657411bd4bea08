#pragma once

#include "ir/instruction.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::passes::optimize {

/// A dominator tree that grows while a walk finds out which edges can be taken, and so leaves out the others. Each node
/// has one long link upward, as in Myers's random-access stack (1983), which makes every query logarithmic.
class LiveDominators {
public:
  explicit LiveDominators(size_t blocks) : nodes_(blocks) { nodes_.front().depth = 0; }

  /// Records a forward edge from a block that was entered. All come before `enter(target)`.
  void addEdge(const ir::Block& source, const ir::Block& target) {
    uint32_t& parent = nodes_[target.index].parent;
    parent = parent == kNone ? source.index : commonAncestor(parent, source.index);
  }

  /// Returns whether `block` can be reached.
  bool enter(const ir::Block& block) {
    Node& node = nodes_[block.index];
    if (node.parent == kNone)
      return block.index == 0;
    const Node& parent = nodes_[node.parent];
    const Node& skipped = nodes_[parent.jump];
    node.depth = parent.depth + 1;
    node.jump = parent.depth - skipped.depth == skipped.depth - nodes_[skipped.jump].depth ? skipped.jump : node.parent;
    return true;
  }

  bool wasEntered(const ir::Block& block) const { return nodes_[block.index].depth != kNone; }

  /// `below` must have been entered. A block dominates itself.
  bool dominates(const ir::Block& above, const ir::Block& below) const {
    return wasEntered(above) && ancestorAt(below.index, nodes_[above.index].depth) == above.index;
  }

private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Node {
    uint32_t parent = kNone;
    uint32_t jump = 0;
    uint32_t depth = kNone;
  };

  uint32_t ancestorAt(uint32_t at, uint32_t depth) const {
    while (nodes_[at].depth > depth)
      at = nodes_[nodes_[at].jump].depth >= depth ? nodes_[at].jump : nodes_[at].parent;
    return at;
  }

  uint32_t commonAncestor(uint32_t a, uint32_t b) const {
    a = ancestorAt(a, nodes_[b].depth);
    b = ancestorAt(b, nodes_[a].depth);
    while (a != b) {
      const bool mayJump = nodes_[a].jump != nodes_[b].jump;
      a = mayJump ? nodes_[a].jump : nodes_[a].parent;
      b = mayJump ? nodes_[b].jump : nodes_[b].parent;
    }
    return a;
  }

  llvm::SmallVector<Node, 32> nodes_;
};

} // namespace weave::passes::optimize
