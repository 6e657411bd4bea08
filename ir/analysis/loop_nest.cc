#include "ir/analysis/loop_nest.h"

#include "ir/analysis/cfg.h"

namespace weave::ir {

LoopNest::LoopNest(const Module& module, const Function& function) : nodes_(function.blocks.size()) {
  const Cfg cfg(module, function, Cfg::Edges::Structured);
  const Dominators dominators(cfg);
  for (const Block* block : cfg.reversePostOrder()) {
    Block* parent = dominators.immediate(*block);
    if (!parent)
      continue;
    Node& node = nodes_[block->index] = nodes_[parent->index];
    if (const Inst* merge = parent->merge(); merge && merge->is(Op::OpLoopMerge) && (*merge)[0] != block->id) {
      node.loop = parent;
      node.isInContinue |= (*merge)[1] == block->id || (*merge)[1] == parent->id;
    }
  }
}

} // namespace weave::ir
