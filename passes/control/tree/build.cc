/// Makes the statements of a function from its dominator tree, after Ramsey's "Beyond Relooper" (2022).
///
/// A block with one forward edge into it is written where that edge is. Any other block gets a label, and comes after
/// the statement of its *owner*: its immediate dominator, or the header of the outermost loop that it lies after.
#include "ir/analysis/cfg.h"
#include "ir/operands.h"
#include "passes/control/tree/tree.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace weave::passes::control {
namespace {

using namespace ir;
using Kind = Statement::Kind;

/// Whether it matters to `inst` which other invocations execute it at the same time.
bool isConvergent(const Inst& inst) {
  return inst.is(Op::OpControlBarrier) || inst.is(Op::OpFunctionCall) ||
         isBetween(inst.op, Op::OpGroupNonUniformElect, Op::OpGroupNonUniformQuadSwap) ||
         isBetween(inst.op, Op::OpDPdx, Op::OpFwidthCoarse) || inst.is(Op::OpImageSampleImplicitLod) ||
         inst.is(Op::OpImageSampleDrefImplicitLod);
}

class TreeBuilder {
public:
  TreeBuilder(Tree& tree, Structuredness structuredness)
      : tree_(tree), module_(tree.module), trustMerges_(structuredness != Structuredness::Unstructured),
        isValid_(structuredness <= Structuredness::Valid),
        cfg_(module_, tree.function, trustMerges_ ? Cfg::Edges::Structured : Cfg::Edges::Branches),
        nodes_(tree.function.blocks.size()) {}

  /// Returns a block with an edge that enters a cycle from the side, if there is one.
  const Block* plan() {
    if (const Block* source = classifyEdges())
      return source;
    if (trustMerges_)
      placeByMerges();
    else
      placeByLoops();
    return nullptr;
  }

  void build() {
    Adjacency<Block*>::Pairs pairs;
    for (Block* block : cfg_.reversePostOrder())
      if (const Node& at = node(*block); at.owner && at.forwardEdges)
        pairs.emplace_back(2 * at.owner->index + (at.isAfterLoop ? 1 : 0), block);
    owned_ = {2 * nodes_.size(), pairs};

    node(tree_.function.entry()).spot = {&tree_.body(), tree_.body().children.end()};
    for (Block* block : cfg_.reversePostOrder())
      if (node(*block).spot.sequence)
        add(*block);
    for (const Node& at : nodes_)
      if (at.label)
        at.spot.sequence->children.insert(at.first->at(), *at.label);
    std::erase_if(tree_.function.blocks, [&](Block* block) {
      if (node(*block).spot.sequence)
        return false;
      module_.erase(*block);
      return true;
    });
  }

private:
  struct Spot {
    Statement* sequence = nullptr;
    Statement::List::iterator before;
    /// The block that control runs into from here, if no jump takes it elsewhere.
    const Block* next = nullptr;

    Statement& add(Statement& statement) const { return *sequence->children.insert(before, statement); }
  };

  struct Node {
    uint32_t order = 0;
    /// Counts only blocks that can really be reached.
    uint32_t forwardEdges = 0;
    uint32_t backEdges = 0;
    Block* latch = nullptr;
    bool isLoopHeader = false;
    bool isContinueTarget = false;
    /// Null if the block needs no label.
    Block* owner = nullptr;
    bool isAfterLoop = false;
    bool isLastOwned = false;

    Spot spot;
    /// Its Code, or its Loop if it is a header. An owner makes this in advance.
    Statement* first = nullptr;
    Statement* label = nullptr;
  };

  /// Seldom needed in a valid function, where merge instructions name nearly every owner.
  const Dominators& dominators() const { return dominators_ ? *dominators_ : dominators_.emplace(cfg_); }
  Node& node(const Block& block) { return nodes_[block.index]; }
  bool isBackEdge(const Block& source, const Block& target) { return node(target).order <= node(source).order; }

  const Block* classifyEdges() {
    uint32_t order = 0;
    for (const Block* block : cfg_.reversePostOrder())
      node(*block).order = order++;
    std::vector<const Block*> lastSource(nodes_.size());
    for (Block* block : cfg_.reversePostOrder()) {
      if (node(*block).order != 0 && node(*block).forwardEdges == 0)
        continue;
      const Inst& branch = block->terminator();
      bool reducible = true;
      forEachTargetIndex(module_, branch, [&](uint32_t index) {
        const Block& target = module_.block(branch[index]);
        if (std::exchange(lastSource[target.index], block) == block)
          return;
        Node& to = node(target);
        if (!isBackEdge(*block, target)) {
          ++to.forwardEdges;
          return;
        }
        reducible &= isValid_ || isInLoop(*block, target);
        to.isLoopHeader = true;
        to.latch = to.backEdges++ == 0 ? block : nullptr;
      });
      if (!reducible)
        return block;
    }
    return nullptr;
  }

  bool isInLoop(const Block& block, const Block& header) const {
    if (!dominators().dominates(header, block))
      return false;
    const Inst* merge = header.merge();
    return !trustMerges_ ||
           (merge && merge->is(Op::OpLoopMerge) && !dominators().dominates(module_.block((*merge)[0]), block));
  }

  void placeByMerges() {
    for (Block* block : cfg_.reversePostOrder()) {
      if (Node& at = node(*block); at.forwardEdges > 1 && !at.owner)
        at.owner = dominators().immediate(*block);
      const Inst* merge = block->merge();
      if (!merge)
        continue;
      Node& after = node(module_.block((*merge)[0]));
      after.owner = block;
      if (!merge->is(Op::OpLoopMerge))
        continue;
      node(*block).isLoopHeader = after.isAfterLoop = true;
      if ((*merge)[1] != block->id) {
        Node& next = node(module_.block((*merge)[1]));
        next.owner = block;
        next.isContinueTarget = true;
      }
    }
  }

  /// For each block that a loop dominates but does not hold, the header of the outermost such loop.
  std::vector<Block*> findLoopsLeft() {
    const auto order = cfg_.reversePostOrder();
    // Loops are found from the inside out, and each is then collapsed into its header.
    std::vector<uint32_t> collapsed(nodes_.size());
    std::iota(collapsed.begin(), collapsed.end(), 0);
    const auto outermost = [&](const Block& block) -> Block& {
      uint32_t at = block.index;
      while (collapsed[at] != at)
        at = collapsed[at] = collapsed[collapsed[at]];
      return *tree_.function.blocks[at];
    };
    std::vector<Block*> left(nodes_.size());
    const auto settle = [&](const Block& block, const Block* header) {
      if (Block& inner = outermost(*dominators().immediate(block)); &inner != header && node(inner).isLoopHeader)
        left[block.index] = &inner;
    };

    std::vector<const Block*> foundIn(nodes_.size());
    std::vector<const Block*> members;
    for (const Block* header : llvm::reverse(order)) {
      if (!node(*header).isLoopHeader)
        continue;
      members.clear();
      const auto addPredecessors = [&](const Block& block) {
        for (const Block* source : cfg_.predecessors(block))
          if (cfg_.isReachable(*source) && isBackEdge(*source, block) == (&block == header))
            if (const Block& member = outermost(*source); &member != header && !foundIn[member.index]) {
              foundIn[member.index] = header;
              members.push_back(&member);
            }
      };
      addPredecessors(*header);
      for (size_t done = 0; done < members.size();)
        addPredecessors(*members[done++]);
      for (const Block* member : members)
        settle(*member, header);
      for (const Block* member : members)
        collapsed[member->index] = header->index;
      if (Block* latch = node(*header).latch; latch && foundIn[latch->index] == header)
        node(*latch).isContinueTarget = node(*latch).forwardEdges > 1 && !node(*latch).isLoopHeader;
    }
    for (const Block* block : order.subspan(1))
      if (!foundIn[block->index])
        settle(*block, nullptr);
    return left;
  }

  // Nothing says which of a loop's exits are `break`s to what follows it and which are arms inside it. The largest goes
  // after the loop, and so does any that is shared or that invocations should come together for.
  void placeByLoops() {
    const auto order = cfg_.reversePostOrder();
    const std::vector<Block*> left = findLoopsLeft();
    struct Subtree {
      /// How many instructions its blocks have.
      size_t size = 0;
      bool isConvergent = false;
      const Block* largestExit = nullptr;
    };
    std::vector<Subtree> subtrees(nodes_.size());
    const auto weight = [&](const Block& block) {
      return std::pair(subtrees[block.index].size, node(block).forwardEdges);
    };
    for (const Block* block : llvm::reverse(order.subspan(1))) {
      Subtree& below = subtrees[block->index];
      for (const Inst& inst : *block) {
        ++below.size;
        below.isConvergent |= isConvergent(inst);
      }
      Subtree& above = subtrees[dominators().immediate(*block)->index];
      above.size += below.size;
      above.isConvergent |= below.isConvergent;
      if (const Block* header = left[block->index])
        if (const Block*& largest = subtrees[header->index].largestExit; !largest || weight(*block) >= weight(*largest))
          largest = block;
    }

    for (Block* block : order) {
      Node& at = node(*block);
      Block* header = left[block->index];
      at.isAfterLoop = header && (at.forwardEdges > 1 || subtrees[block->index].isConvergent ||
                                  subtrees[header->index].largestExit == block);
      if (at.isAfterLoop)
        at.owner = header;
      else if (at.forwardEdges > 1)
        at.owner = dominators().immediate(*block);
    }
  }

  /// Marks the places of the blocks that `owner` has, and returns the spot before them.
  Spot addOwned(const Block& owner, bool afterLoop, Spot spot, Loc loc) {
    const auto blocks = owned_[2 * owner.index + (afterLoop ? 1 : 0)];
    for (const Block* block : llvm::reverse(blocks)) {
      Node& at = node(*block);
      at.spot = spot;
      at.isLastOwned = block == blocks.back();
      at.first = &spot.add(at.isLoopHeader ? tree_.loop(loc) : tree_.make(Kind::Code, loc));
      spot.before = at.first->at();
      spot.next = block;
      if (at.isContinueTarget || !at.isLastOwned)
        labelOf(at);
    }
    return spot;
  }

  /// Labels are put in place last, since statements are still being added before `first`.
  Statement& labelOf(Node& at) {
    if (!at.label) {
      at.label = &tree_.make(Kind::Label, at.first->loc);
      at.label->isGuarded = !at.isLastOwned;
      at.label->isContinueTarget = at.isContinueTarget;
    }
    return *at.label;
  }

  void add(Block& block) {
    Inst* merge = block.merge();
    Inst& branch = block.terminator();
    const Loc loc = locationOf(branch);
    if (merge)
      block.remove(*merge);
    block.remove(branch);

    Node& at = node(block);
    Spot spot = at.spot;
    if (!at.first)
      at.first = &spot.add(at.isLoopHeader ? tree_.loop(loc) : tree_.make(Kind::Code, loc));
    at.first->block = &block;
    at.first->loc = loc;
    if (at.isLoopHeader) {
      addOwned(block, true, spot, loc);
      at.first->inst = merge && merge->is(Op::OpLoopMerge) ? merge : nullptr;
      spot = {&at.first->children.front(), at.first->target->at(), &block};
      spot.add(tree_.make(Kind::Code, loc)).block = &block;
    }
    spot = addOwned(block, false, spot, loc);

    if (branch.is(Op::OpBranch) || (branch.is(Op::OpBranchConditional) && branch[1] == branch[2])) {
      addEdge(block, branch[branch.is(Op::OpBranch) ? 0 : 1], spot, loc);
    } else if (branch.is(Op::OpSwitch) && branch.size() == 2 && !(trustMerges_ && merge)) {
      addEdge(block, branch[1], spot, loc);
    } else if (branch.is(Op::OpBranchConditional) || branch.is(Op::OpSwitch)) {
      Statement& construct = spot.add(branch.is(Op::OpSwitch) ? makeSwitch(block, branch, spot.next, loc)
                                                              : makeIf(block, branch, spot.next, loc));
      construct.block = &block;
      construct.inst = merge && merge->is(Op::OpSelectionMerge) ? merge : nullptr;
    } else {
      spot.add(tree_.instruction(branch)).block = &block;
    }
  }

  /// rust-gpu gives terminators no location.
  Loc locationOf(const Inst& branch) const {
    if (branch.loc != Loc::None)
      return branch.loc;
    if (branch.is(Op::OpBranchConditional) || branch.is(Op::OpSwitch))
      return module_.def(branch[0]).loc;
    const Inst* last = branch.block()->merge() ? branch.previous()->previous() : branch.previous();
    return last ? last->loc : Loc::None;
  }

  Statement& makeIf(Block& block, const Inst& branch, const Block* next, Loc loc) {
    Statement& construct = tree_.selection(branch[0], loc);
    uint32_t index = 1;
    for (Statement& arm : construct.children)
      addEdge(block, branch[index++], {&arm, arm.children.end(), next}, loc);
    return construct;
  }

  Statement& makeSwitch(Block& block, const Inst& branch, const Block* next, Loc loc) {
    const uint32_t width = caseWords(module_, branch);
    llvm::MapVector<Id, std::vector<uint32_t>> cases;
    for (uint32_t index = 2; index + width < branch.size(); index += width + 1)
      if (branch[index + width] != branch[1])
        llvm::append_range(cases[branch[index + width]], branch.operands(index).take_front(width));
    cases[branch[1]] = {};

    Statement& construct = tree_.make(Kind::Switch, loc);
    construct.value = branch[0];
    for (auto& [label, literals] : cases) {
      Statement& arm = tree_.make(Kind::Sequence);
      const std::span<uint32_t> kept = module_.keepWords(std::move(literals));
      arm.literals = {kept.data(), kept.size()};
      construct.children.push_back(arm);
      addEdge(block, label, {&arm, arm.children.end(), next}, loc);
    }
    return construct;
  }

  void addEdge(Block& source, Id label, Spot spot, Loc loc) {
    const Block& target = module_.block(label);
    Node& to = node(target);
    const bool goesBack = isBackEdge(source, target);
    if (!goesBack && !to.owner)
      to.spot = spot;
    else if (&target != spot.next)
      spot.add(tree_.jump(goesBack ? *to.first->target : labelOf(to), loc)).block = &source;
  }

  Tree& tree_;
  Module& module_;
  const bool trustMerges_;
  const bool isValid_;
  const Cfg cfg_;
  mutable std::optional<Dominators> dominators_;
  std::vector<Node> nodes_;
  /// For each owner, the blocks that follow its terminator, and then those that follow its loop.
  Adjacency<Block*> owned_;
};

/// Turns `if c { rest } else { return }` into `if !c { return } rest`.
void hoistArms(Tree& tree) {
  tree.updateFacts();
  walk(tree.root, [](Statement& statement, Statement& parent) {
    if (!statement.is(Kind::If))
      return;
    const auto rank = [](const Statement& arm) {
      return std::pair(arm.facts.completes, arm.facts.end - arm.facts.position);
    };
    Statement* inner = &statement.children.front();
    Statement* outer = &statement.children.back();
    if (rank(*inner) > rank(*outer))
      std::swap(inner, outer);
    if (!inner->facts.completes)
      parent.children.splice(statement.after(), outer->children);
  });
}

} // namespace

llvm::Error Tree::build(Structuredness structuredness) {
  std::optional<TreeBuilder> builder(std::in_place, *this, structuredness);
  const Block* source = builder->plan();
  if (source && structuredness != Structuredness::Unstructured)
    source = builder.emplace(*this, Structuredness::Unstructured).plan();
  if (source)
    return error(source->terminator(),
                 "irreducible control flow: this branch closes a loop that has more than one entry")
        .help("make every path into the loop go through one block");
  builder->build();
  hoistArms(*this);
  return llvm::Error::success();
}

} // namespace weave::passes::control
