#pragma once

#include "ir/module.h"

namespace weave::ir {

/// A snapshot of the loops that the merge instructions of a function declare.
class LoopNest {
public:
  LoopNest(const Module& module, const Function& function);

  /// The header of the innermost loop around `block`, or null. A header is not inside its own loop.
  Block* loopAround(const Block& block) const { return nodes_[block.index].loop; }
  bool isInContinueConstruct(const Block& block) const { return nodes_[block.index].isInContinue; }

private:
  struct Node {
    Block* loop = nullptr;
    bool isInContinue = false;
  };
  std::vector<Node> nodes_;
};

} // namespace weave::ir
