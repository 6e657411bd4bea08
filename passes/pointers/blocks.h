/// Cutting and copying blocks without breaking the structured rules.
#pragma once

#include "ir/module.h"
#include "passes/pointers/budget.h"

#include <llvm/ADT/DenseMap.h>

namespace weave::passes {

/// A snapshot of the loops that the merge instructions of a function declare.
class LoopNest {
public:
  LoopNest(const ir::Module& module, const ir::Function& function);

  /// The header of the innermost loop around `block`, or null. A header is not inside its own loop.
  ir::Block* loopAround(const ir::Block& block) const { return nodes_[block.index].loop; }
  bool isInContinueConstruct(const ir::Block& block) const { return nodes_[block.index].isInContinue; }

private:
  struct Node {
    ir::Block* loop = nullptr;
    bool isInContinue = false;
  };
  std::vector<Node> nodes_;
};

/// A new empty block, last in `function` until `ir::sortBlocks` puts it in its place.
ir::Block& appendBlock(ir::Module& module, ir::Function& function);

/// Cuts the block of `inst` just before it, so that control flow can go between the halves. Returns the first half,
/// which has no terminator. Cutting a block at several places takes linear time if the last place comes first.
ir::Block& cutBefore(ir::Module& module, ir::Inst& inst);

/// Repairs what cutting can break: sorts the blocks, and repeats each OpSampledImage in the blocks that use it.
void finishCutting(ir::Module& module, ir::Function& function);

using IdMap = llvm::DenseMap<ir::Id, ir::Id>;

/// Appends a copy of the blocks of `from`, with names and decorations, to those of `into`. `ids` says what the
/// parameters become, and receives the new id of everything else.
llvm::Error copyBody(ir::Module& module, const ir::Function& from, ir::Function& into, IdMap& ids, Budget& budget);

/// Whether `inst` is the debug record that ties a function to its source.
bool isFunctionDefinitionRecord(const ir::Module& module, const ir::Inst& inst);

} // namespace weave::passes
