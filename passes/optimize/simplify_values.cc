/// One walk over the blocks, which has seen all forward edges into a block before it comes there. What it decides at
/// one branch thus helps at all that follow. Only what flows round a loop has to wait for another walk.
#include "passes/optimize/simplify_values.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/operands.h"
#include "ir/types.h"
#include "passes/optimize/fold_branches.h"
#include "passes/optimize/instructions.h"
#include "passes/optimize/ranges.h"
#include "passes/optimize/redundant_phis.h"
#include "passes/optimize/selections.h"
#include "passes/optimize/tidy.h"

namespace weave::passes::optimize {
namespace {

using namespace ir;

/// Whether `op` costs nothing to repeat. Such a value is not shared, since it would then need a name.
bool isFree(Op op) {
  return op == Op::OpCompositeExtract || op == Op::OpLoad || op == Op::OpBitcast || op == Op::OpLogicalNot ||
         op == Op::OpVectorShuffle || isAccessChain(op);
}

/// There is nothing to fold in these, and they are most of a shader.
bool isFloatArithmetic(const Inst& inst) {
  return inst.is(Op::OpFMul) || inst.is(Op::OpFAdd) || inst.is(Op::OpFSub) || inst.is(Op::OpFDiv) ||
         isBetween(inst.op, Op::OpVectorTimesScalar, Op::OpDot);
}

class Simplifier {
public:
  Simplifier(Workspace& workspace, Function& function)
      : workspace_(workspace), module_(workspace.module), function_(function), constructs_(module_, function),
        dominators_(function.blocks.size()), facts_(workspace, dominators_), folder_(module_, facts_),
        branches_(module_, function, constructs_, facts_, folder_), entries_(function.blocks.size()) {}

  bool run() {
    for (Block* block : function_.blocks)
      if (dominators_.enter(*block))
        visit(*block);
    if (foldedBranch_)
      removeDeadBlocks(workspace_, function_);
    return mayRepeat_ || (foldedBranch_ && hasWrapper_);
  }

private:
  /// The forward edges into a block.
  struct Entries {
    uint32_t count = 0;
    /// The last of them, and which operand of its source's terminator it is.
    uint32_t operand = 0;
    const Block* source = nullptr;
  };

  void visit(Block& block) {
    if (const Entries& entries = entries_[block.index]; entries.count == 1)
      learn(entries.source->terminator(), entries.operand, block);
    Inst& code = *block.firstOrdinary();
    forEachPhi(block, [&](Inst& phi) { visitPhi(phi, code); });
    for (Inst* inst = block.firstOrdinary(); inst;)
      visitInstruction(*std::exchange(inst, inst->next()));

    foldedBranch_ |= branches_.fold(block);
    // Such a switch goes once the last early exit from it is gone.
    hasWrapper_ |= block.terminator().is(Op::OpSwitch) && block.terminator().size() == 2;
    const Inst& last = block.terminator();
    forEachTargetIndex(module_, last, [&](uint32_t index) {
      const Block& target = module_.block(last[index]);
      if (target.index <= block.index)
        return closeLoop(block, target);
      dominators_.addEdge(block, target);
      entries_[target.index] = {entries_[target.index].count + 1, index, &block};
    });
  }

  void learn(const Inst& branch, uint32_t operand, const Block& target) {
    if (branch.is(Op::OpBranchConditional))
      facts_.assume(branch[0], operand == 1, target);
    else if (branch.is(Op::OpSwitch) && operand > 1 && facts_.isInteger(module_.typeOf(branch[0])))
      facts_.assumeRange(branch[0], {branch[operand - 1], branch[operand - 1]}, target);
  }

  /// The simplest form of `value` on the edge from `source` to `target`.
  Id refine(Id value, const Block& source, const Block& target) {
    value = folder_.skipSelects(workspace_.resolve(value), source);
    if (!module_.def(module_.typeOf(value)).is(Op::OpTypeBool) || !module_.def(value).function())
      return value;
    const Inst& branch = source.terminator();
    if (branch.is(Op::OpBranchConditional) && branch[0] == value && branch[1] != branch[2])
      return boolConstant(module_, branch[1] == target.id);
    const std::optional<bool> known = facts_.decide(value, source);
    return known ? boolConstant(module_, *known) : value;
  }

  void closeLoop(const Block& latch, const Block& header) {
    forEachPhi(header, [&](Inst& phi) {
      for (uint32_t index = 0; index + 1 < phi.size(); index += 2) {
        if (phi[index + 1] != latch.id)
          continue;
        const Id next = refine(phi[index], latch, header);
        phi.set(index, next);
        const Inst& def = module_.def(next);
        mayRepeat_ |= next == phi.id || (phi.size() == 4 && next == phi[2 - index]) ||
                      (def.is(Op::OpPhi) && next != original_.lookup(phi.id));
      }
    });
  }

  /// `code` is the first instruction after the phis.
  void visitPhi(Inst& phi, Inst& code) {
    const Block& block = *phi.block();
    uint32_t kept = 0;
    Id next = 0;
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2) {
      const Block& source = module_.block(phi[index + 1]);
      if (source.index >= block.index)
        phi.set(kept++, original_[phi.id] = next = workspace_.resolve(phi[index]));
      else if (dominators_.wasEntered(source) && (phi.size() == 2 || branchesTo(module_, source, block)))
        phi.set(kept++, refine(phi[index], source, block));
      else
        continue;
      phi.set(kept++, source.id);
    }
    phi.removeOperands(kept, phi.size() - kept);

    if (isDecorated(module_, phi))
      return;
    if (const Id value = onlyValue(phi))
      return workspace_.replace(phi, value);
    if (!makeSelect(phi, code) && facts_.isInteger(phi.type))
      facts_.define(phi.id, rangeOfPhi(phi, next));
  }

  /// Whether `value` is defined before control can come to `block`.
  bool isDefinedBefore(Id value, const Block& block) const {
    const Block* home = module_.def(value).block();
    return !home || (home != &block && dominators_.dominates(*home, block));
  }

  /// The one value that `phi` gives, apart from undefined ones, or 0.
  Id onlyValue(const Inst& phi) {
    Id found = 0;
    for (uint32_t index = 0; index < phi.size(); index += 2) {
      if (phi[index] == found || phi[index] == phi.id || isUndef(module_, phi[index]))
        continue;
      if (found)
        return 0;
      found = phi[index];
    }
    if (!found)
      return isPointer(module_, phi.type) ? 0 : undef(module_, phi.type);
    return isDefinedBefore(found, *phi.block()) ? found : 0;
  }

  Range rangeOfPhi(const Inst& phi, Id next) {
    std::optional<Range> range;
    for (uint32_t index = 0; index + 1 < phi.size(); index += 2)
      if (const Block& source = module_.block(phi[index + 1]); source.index < phi.block()->index)
        range = hull(facts_.rangeOf(phi[index], source), range.value_or(facts_.rangeOf(phi[index], source)));
    return next ? rangeOfCounter(workspace_, phi, range.value_or(Range()), next) : range.value_or(Range());
  }

  /// Computes a flag or a tag from the condition that chose it. Its tests then become tests of that condition.
  bool makeSelect(Inst& phi, Inst& code) {
    Block& block = *phi.block();
    if (phi.size() != 4 || isLoopHeader(block))
      return false;
    const int constants = (constantValue(module_, phi[0]) ? 1 : 0) + (constantValue(module_, phi[2]) ? 1 : 0);
    const Op type = module_.def(phi.type).op;
    if (type == Op::OpTypeBool ? constants == 0 : type != Op::OpTypeInt || constants != 2)
      return false;
    const std::optional<Decision> first = armOf(constructs_, module_.block(phi[1]), block);
    const std::optional<Decision> second = armOf(constructs_, module_.block(phi[3]), block);
    if (!first || !second || first->holds == second->holds || !isDefinedBefore(phi[0], block) ||
        !isDefinedBefore(phi[2], block))
      return false;
    if (phi.loc == Loc::None)
      phi.loc = module_.def(first->condition).loc;
    block.remove(phi);
    module_.rewrite(phi, Op::OpSelect, {first->condition, phi[first->holds ? 0 : 2], phi[first->holds ? 2 : 0]});
    block.insert(&code, phi);
    return true;
  }

  void visitInstruction(Inst& inst) {
    if (isMerge(inst.op) || inst.is(Op::OpBranch))
      return;
    const Block& block = *inst.block();
    forEachIdIndex(module_, inst, [&](uint32_t index) {
      const Id value = workspace_.resolve(inst[index]);
      inst.set(index, module_.def(value).is(Op::OpSelect) ? folder_.skipSelects(value, block) : value);
    });
    if (isFloatArithmetic(inst))
      return sharesFloats_ && !isDecorated(module_, inst) ? number(inst) : void();
    if (!inst.id || !(isPure(module_, inst) || constantSource(module_, inst)) || isDecorated(module_, inst))
      return;
    if (const Id simpler = folder_.fold(inst))
      return workspace_.replace(inst, simpler);
    if (facts_.isInteger(inst.type)) {
      const Range range = rangeOfResult(workspace_, facts_, inst);
      if (range.isSingle())
        return workspace_.replace(inst, constant(module_, inst.type, range.low));
      facts_.define(inst.id, range);
      if (inst.is(Op::OpBitcast) && facts_.isInteger(module_.typeOf(inst[0])))
        return facts_.setNumber(inst.id, facts_.numberOf(inst[0]));
    }
    if (sharesFloats_ || !isFloat(module_, inst.type))
      number(inst);
  }

  /// Operand `index` as it counts for equality. Of a pure instruction, the ids come first, or after two literals.
  uint32_t keyOf(const Inst& inst, uint32_t index) const {
    const OperandLayout layout = shapeOf(inst.op);
    const bool isId = inst.is(Op::OpExtInst) ? index >= 2 : index < layout.endId;
    return isId ? facts_.numberOf(inst[index]) : inst[index];
  }

  bool areEqual(const Inst& a, const Inst& b) const {
    if (a.op != b.op || a.type != b.type || a.size() != b.size())
      return false;
    for (uint32_t index = 0; index < a.size(); ++index)
      if (keyOf(a, index) != keyOf(b, index))
        return false;
    return true;
  }

  /// Whether `home` dominates `block` from outside any loop or switch that `block` is not in. In WGSL, a value from
  /// inside one would have to be a variable.
  bool isInScope(const Block& home, const Block& block) const {
    const BlockRole& role = constructs_.role(home);
    const llvm::ArrayRef<Region> regions = constructs_.regions();
    const uint32_t scope = isLoopHeader(home) ? role.heads : regions[role.region].breakable;
    const Inst* merge = scope ? regions[scope].head->merge() : nullptr;
    return (!merge || block.index < module_.block((*merge)[0]).index) && dominators_.dominates(home, block);
  }

  void number(Inst& inst) {
    constexpr uint64_t kMultiplier = 0x9e37'79b9'7f4a'7c15;
    uint64_t hash = (uint64_t{inst.type} << 16 | word(inst.op)) * kMultiplier;
    for (uint32_t index = 0; index < inst.size(); ++index)
      hash = (hash ^ hash >> 32 ^ keyOf(inst, index)) * kMultiplier;
    // DenseMap keeps the highest keys for itself.
    const Inst*& latest = computed_[static_cast<uint32_t>(hash >> 33)];
    if (latest && areEqual(*latest, inst)) {
      if (!isFree(inst.op) && isInScope(*latest->block(), *inst.block()))
        return workspace_.replace(inst, latest->id);
      facts_.setNumber(inst.id, facts_.numberOf(latest->id));
    }
    latest = &inst;
  }

  Workspace& workspace_;
  Module& module_;
  Function& function_;
  const Constructs constructs_;
  LiveDominators dominators_;
  Facts facts_;
  Folder folder_;
  BranchFolder branches_;
  llvm::SmallVector<Entries, 32> entries_;
  /// The latest instruction with each hash.
  llvm::SmallDenseMap<uint32_t, const Inst*, 128> computed_;
  /// What the back edge gave each loop's phi when the walk came to it.
  IdTable<uint32_t>& original_ = workspace_.scratch;
  /// Later walks seldom find more.
  const bool sharesFloats_ = std::exchange(workspace_.lastSimplified, &function_) != &function_;
  bool foldedBranch_ = false;
  bool hasWrapper_ = false;
  bool mayRepeat_ = false;
};

} // namespace

bool simplifyValues(Workspace& workspace, Function& function) {
  if (llvm::any_of(function.blocks, [](const Block* block) { return isLoopHeader(*block); }))
    replaceRedundantPhis(workspace, function);
  return Simplifier(workspace, function).run();
}

} // namespace weave::passes::optimize
