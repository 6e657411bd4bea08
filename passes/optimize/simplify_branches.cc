#include "passes/optimize/simplify_branches.h"

#include "ir/analysis/constructs.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/optimize/instructions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// The most that a selection may hold and still become OpSelect, after which all of it runs every time.
constexpr uint32_t kMaxInstructions = 6;
constexpr uint32_t kMaxBlocks = 24;
constexpr uint32_t kMaxPhis = 4;
constexpr uint32_t kMaxCases = 4;

/// Whether `op` is fast, and defined for all operands.
bool mayAlwaysRun(Op op) {
  return isBetween(op, Op::OpSNegate, Op::OpFMul) || isBetween(op, Op::OpLogicalEqual, Op::OpNot) ||
         isBetween(op, Op::OpVectorShuffle, Op::OpCompositeExtract) ||
         isBetween(op, Op::OpConvertSToF, Op::OpSConvert) || op == Op::OpBitcast;
}

class Brancher {
public:
  Brancher(Workspace& workspace, Function& function)
      : workspace_(workspace), module_(workspace.module), function_(function), constructs_(module_, function),
        nodes_(function.blocks.size()) {}

  bool run() {
    for (Block* block : function_.blocks) {
      const BlockRole& role = constructs_.role(*block);
      node(*block).isNamed = role.merges || role.continues;
      const Inst& last = block->terminator();
      forEachTargetIndex(module_, last, [&](uint32_t index) {
        Node& target = node(module_.block(last[index]));
        target.predecessors += std::exchange(target.predecessor, block) != block ? 1 : 0;
      });
    }
    // Inner selections come first, which may leave the outer ones small enough.
    for (Block* block : llvm::reverse(function_.blocks))
      if (const Inst* merge = block->merge(); merge && merge->is(Op::OpSelectionMerge))
        if (!flatten(*block) && block->terminator().is(Op::OpBranchConditional))
          endEarly(*block);
    joinBlocks();
    return mayRepeat_;
  }

private:
  struct Node {
    uint32_t predecessors = 0;
    Block* predecessor = nullptr;
    /// By a merge instruction.
    bool isNamed = false;
    bool isErased = false;
  };

  Node& node(const Block& block) { return nodes_[block.index]; }
  /// Whether control comes to `block` from one other, and nothing else refers to it.
  bool isPlain(const Block& block) { return node(block).predecessors == 1 && !node(block).isNamed; }

  void erase(Block& block) {
    node(block).isErased = true;
    erased_.push_back(&block);
  }

  /// What a selection's arms hold.
  struct Arms {
    llvm::SmallVector<Block*, 8> blocks;
    llvm::SmallVector<Inst*, kMaxInstructions> instructions;
    /// For each target of the header, the block that its arm ends with.
    llvm::SmallDenseMap<Id, Id, 8> ends;
  };

  bool addArm(Arms& arms, const Block& header, Id target, const Block& merge) {
    const Block* end = &header;
    for (Block* at = &module_.block(target); at != &merge; at = &module_.block(at->terminator()[0])) {
      if (!isPlain(*at) || !at->terminator().is(Op::OpBranch) || arms.blocks.size() == kMaxBlocks)
        return false;
      // A value with a name is a statement of the source, which is to stay where it is.
      for (Inst* inst = at->first(); inst->next(); inst = inst->next()) {
        if (!mayAlwaysRun(inst->op) || arms.instructions.size() == kMaxInstructions ||
            !nameOf(module_, inst->id).empty() || isDecorated(module_, *inst))
          return false;
        arms.instructions.push_back(inst);
      }
      arms.blocks.push_back(at);
      end = at;
    }
    arms.ends[target] = end->id;
    return true;
  }

  bool maySelect(const Block& merge) const {
    uint32_t count = 0;
    // Before SPIR-V 1.4, one condition cannot choose between vectors.
    for (const Inst* phi = merge.first(); phi->is(Op::OpPhi); phi = phi->next())
      if (++count > kMaxPhis || isDecorated(module_, *phi) ||
          !(isScalar(module_, phi->type) || (isVector(module_, phi->type) && module_.version >= version(1, 4))))
        return false;
    return true;
  }

  bool flatten(Block& header) {
    Inst& branch = header.terminator();
    Block& merge = module_.block((*header.merge())[0]);
    if (branch.is(Op::OpSwitch) && (branch.size() > 2 + 2 * kMaxCases || caseWords(module_, branch) != 1))
      return false;
    Arms arms;
    bool fits = true;
    forEachTargetIndex(module_, branch, [&](uint32_t index) {
      fits = fits && (arms.ends.count(branch[index]) || addArm(arms, header, branch[index], merge));
    });
    if (!fits || arms.ends.size() != node(merge).predecessors || !maySelect(merge))
      return false;

    module_.erase(*header.merge());
    for (Inst* inst : arms.instructions)
      header.insert(&branch, *inst);
    forEachPhi(merge, [&](Inst& phi) {
      const Id value = choose(phi, branch, arms);
      workspace_.replace(phi, value);
    });
    module_.rewrite(branch, Op::OpBranch, {merge.id});
    for (Block* block : arms.blocks)
      erase(*block);
    node(merge) = {1, &header};
    return true;
  }

  /// Adds what picks the value of `phi`, before `branch`.
  Id choose(const Inst& phi, Inst& branch, const Arms& arms) {
    const auto valueOf = [&](Id target) { return workspace_.resolve(incomingValue(phi, arms.ends.lookup(target))); };
    const Id selector = workspace_.resolve(branch[0]);
    Builder b(module_, branch);
    if (phi.loc != Loc::None || b.loc == Loc::None)
      b.loc = phi.loc != Loc::None ? phi.loc : module_.def(selector).loc;
    mayRepeat_ |= branch.is(Op::OpSwitch) || isBool(module_, phi.type);
    if (branch.is(Op::OpBranchConditional)) {
      const Id yes = valueOf(branch[1]);
      const Id no = valueOf(branch[2]);
      if (isUndef(module_, yes) || isUndef(module_, no))
        return isUndef(module_, yes) ? no : yes;
      return b.emit(Op::OpSelect, phi.type, {selector, yes, no});
    }
    const Id fallback = valueOf(branch[1]);
    Id chosen = fallback;
    for (uint32_t index = 2; index + 1 < branch.size(); index += 2) {
      if (const Id value = valueOf(branch[index + 1]); value != fallback) {
        const Id test = b.compare(Op::OpIEqual, selector, constant(module_, module_.typeOf(selector), branch[index]));
        chosen = b.emit(Op::OpSelect, phi.type, {test, value, chosen});
      }
    }
    return chosen;
  }

  /// Makes the arm that goes on the merge block, if the other leaves.
  void endEarly(Block& header) {
    const Inst& branch = header.terminator();
    Block& merge = module_.block((*header.merge())[0]);
    const Node& after = node(merge);
    // A merge block that only the header reaches, and that only returns, is as good as an arm that leaves.
    const bool onlyReturns =
        after.predecessor == &header && (merge.first()->is(Op::OpReturn) || merge.first()->is(Op::OpReturnValue));
    if (branch[1] == branch[2] || after.predecessors > 1 ||
        (after.predecessor && !onlyReturns && !after.predecessor->terminator().is(Op::OpBranch)))
      return;
    // Where both arms leave, the one that does more goes on.
    const auto rank = [&](uint32_t operand) {
      const Block& arm = module_.block(branch[operand]);
      if (!onlyReturns && constructs_.regions()[constructs_.role(header).heads + operand].reachesMerge)
        return 4;
      return !isPlain(arm) ? 0 : arm.merge() ? 3 : arm.first() != arm.last() ? 2 : 1;
    };
    Block& rest = module_.block(branch[rank(1) >= rank(2) ? 1 : 2]);
    if (!isPlain(rest))
      return;
    header.merge()->set(0, rest.id);
    node(rest).isNamed = true;
    node(merge).isNamed = false;
    if (after.predecessors == 0)
      erase(merge);
  }

  void joinBlocks() {
    for (Block* block : function_.blocks) {
      while (!node(*block).isErased && block->terminator().is(Op::OpBranch) && !block->merge()) {
        Block& next = module_.block(block->terminator()[0]);
        if (!isPlain(next) || !mayJoin(*block, next))
          break;
        forEachPhi(next, [&](Inst& phi) { workspace_.replace(phi, workspace_.resolve(phi[0])); });
        module_.erase(block->terminator());
        while (!next.empty())
          block->append(*next.first());
        node(next).isErased = true;
        // This renames it in the phis that follow.
        workspace_.replace(module_.def(next.id), block->id);
      }
    }
    std::erase_if(function_.blocks, [&](const Block* block) { return node(*block).isErased; });
    for (Block* block : erased_)
      module_.erase(*block);
    for (const Block* block : function_.blocks)
      forEachPhi(*block, [&](Inst& phi) { workspace_.resolveOperands(phi); });
  }

  bool mayJoin(const Block& block, const Block& next) const {
    // A phi with a decoration cannot give way to its operand.
    for (const Inst* phi = next.first(); phi->is(Op::OpPhi); phi = phi->next())
      if (isDecorated(module_, *phi))
        return false;
    return block.index < next.index;
  }

  Workspace& workspace_;
  Module& module_;
  Function& function_;
  const Constructs constructs_;
  llvm::SmallVector<Node, 64> nodes_;
  llvm::SmallVector<Block*, 16> erased_;
  bool mayRepeat_ = false;
};

} // namespace

bool simplifyBranches(Workspace& workspace, Function& function) { return Brancher(workspace, function).run(); }

} // namespace weave::passes::optimize
