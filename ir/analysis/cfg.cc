#include "ir/analysis/cfg.h"

#include "ir/operands.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {

Cfg::Cfg(const Module& module, const Function& function, Edges edges)
    : successors_(function.blocks.size(), 2 * function.blocks.size()), visits_(function.blocks.size()) {
  const size_t count = function.blocks.size();
  for (size_t index = 0; index < count; ++index)
    function.blocks[index]->index = index;

  // Until the search, `parent` holds the last block seen to branch there, plus one.
  for (const Block* block : function.blocks) {
    auto add = [&](Id label) {
      Block& target = module.block(label);
      if (std::exchange(visits_[target.index].parent, block->index + 1) != block->index + 1)
        successors_.add(&target);
    };
    // The search takes successors last to first, so this puts the merge block last in reverse post-order.
    const Inst* merge = edges == Edges::Structured ? block->merge() : nullptr;
    const Id mergeLabel = merge ? (*merge)[0] : 0;
    const Id continueLabel = merge && merge->is(Op::OpLoopMerge) ? (*merge)[1] : 0;
    const Inst& terminator = block->terminator();
    forEachTargetIndex(module, terminator, [&](uint32_t index) {
      if (terminator[index] != mergeLabel && terminator[index] != continueLabel)
        add(terminator[index]);
    });
    if (continueLabel)
      add(continueLabel);
    if (mergeLabel)
      add(mergeLabel);
    successors_.endList();
  }
  predecessors_ = successors_.reversed([](const Block* block) { return block->index; },
                                       [&](size_t index) { return function.blocks[index]; });
  if (count)
    search(function.entry());
}

void Cfg::search(Block& entry) {
  struct Open {
    Block* block;
    /// The successors that are still to be tried.
    Block* const* first;
    Block* const* end;
    uint32_t preorder;
  };
  uint32_t visited = 0;
  const auto open = [&](Block& block, uint32_t parent) {
    visits_[block.index] = {visited, parent};
    const std::span<Block* const> next = successors(block);
    return Open{&block, next.data(), next.data() + next.size(), visited++};
  };
  order_.reserve(visits_.size());
  llvm::SmallVector<Open, 32> stack;
  for (Open top = open(entry, 0);;) {
    if (top.first == top.end) {
      order_.push_back(top.block);
      if (stack.empty())
        break;
      top = stack.pop_back_val();
    } else if (Block& next = **--top.end; !isReachable(next)) {
      stack.push_back(top);
      top = open(next, top.preorder);
    }
  }
  std::reverse(order_.begin(), order_.end());
}

// Lengauer and Tarjan's algorithm with path compression. The simpler iterative one is quadratic on many exits to one
// block, which is what bounds checks look like. Vertices are preorder numbers.
Dominators::Dominators(const Cfg& cfg) : nodes_(cfg.visits_.size()) {
  constexpr uint32_t kNone = UINT32_MAX;
  struct Vertex {
    Block* block;
    uint32_t parent, semi, best, dominator = 0, ancestor = kNone, bucket = kNone, nextInBucket = kNone;
  };
  const uint32_t count = cfg.order_.size();
  if (count == 0)
    return;
  std::vector<Vertex> v(count);
  for (Block* block : cfg.order_) {
    const Cfg::Visit visit = cfg.visits_[block->index];
    v[visit.preorder] = {block, visit.parent, visit.preorder, visit.preorder};
  }

  llvm::SmallVector<uint32_t, 32> path;
  auto eval = [&](uint32_t start) {
    for (uint32_t at = start; v[at].ancestor != kNone && v[v[at].ancestor].ancestor != kNone; at = v[at].ancestor)
      path.push_back(at);
    while (!path.empty()) {
      Vertex& at = v[path.pop_back_val()];
      if (v[v[at.ancestor].best].semi < v[at.best].semi)
        at.best = v[at.ancestor].best;
      at.ancestor = v[at.ancestor].ancestor;
    }
    return v[start].best;
  };
  for (uint32_t w = count - 1; w > 0; --w) {
    v[w].semi = v[w].parent;
    if (const auto predecessors = cfg.predecessors(*v[w].block); predecessors.size() > 1)
      for (const Block* predecessor : predecessors)
        if (cfg.isReachable(*predecessor))
          v[w].semi = std::min(v[w].semi, v[eval(cfg.visits_[predecessor->index].preorder)].semi);
    // Most blocks need no bucket: a parent that is the semidominator is also the dominator.
    if (v[w].semi == v[w].parent)
      v[w].dominator = v[w].parent;
    else
      v[w].nextInBucket = std::exchange(v[v[w].semi].bucket, w);
    v[w].ancestor = v[w].parent;
    for (uint32_t u = std::exchange(v[v[w].parent].bucket, kNone); u != kNone; u = v[u].nextInBucket) {
      const uint32_t best = eval(u);
      v[u].dominator = v[best].semi < v[u].semi ? best : v[w].parent;
    }
  }
  for (uint32_t w = 1; w < count; ++w)
    if (v[w].dominator != v[w].semi)
      v[w].dominator = v[v[w].dominator].dominator;

  auto node = [&](uint32_t w) -> Node& { return nodes_[v[w].block->index]; };
  for (uint32_t w = count - 1; w > 0; --w) {
    node(w).parent = v[v[w].dominator].block;
    node(v[w].dominator).size += ++node(w).size;
  }
  node(0) = {nullptr, 0, count};
  // From here on, `semi` is the next free number in the vertex's range.
  v[0].semi = 1;
  for (uint32_t w = 1; w < count; ++w) {
    node(w).first = v[v[w].dominator].semi;
    v[v[w].dominator].semi += node(w).size;
    v[w].semi = node(w).first + 1;
  }
}

void renamePredecessor(Block& block, Id from, Id to) {
  for (Inst* phi = block.first(); phi && phi->is(Op::OpPhi); phi = phi->next())
    for (uint32_t index = 1; index < phi->size(); index += 2)
      if ((*phi)[index] == from)
        phi->set(index, to);
}

Block& splitBlock(Module& module, Inst& first) {
  const Block& head = *first.block();
  Block& tail = module.createBlock(*head.function());
  for (Inst* inst = &first; inst;)
    tail.append(*std::exchange(inst, inst->next()));
  const Inst& terminator = tail.terminator();
  forEachTargetIndex(module, terminator,
                     [&](uint32_t index) { renamePredecessor(module.block(terminator[index]), head.id, tail.id); });
  return tail;
}

void sortBlocks(const Module& module, Function& function) {
  const Cfg cfg(module, function, Cfg::Edges::Structured);
  std::vector<Block*> blocks(cfg.reversePostOrder().begin(), cfg.reversePostOrder().end());
  llvm::copy_if(function.blocks, std::back_inserter(blocks), [&](const Block* b) { return !cfg.isReachable(*b); });
  function.blocks = std::move(blocks);
}

} // namespace weave::ir
