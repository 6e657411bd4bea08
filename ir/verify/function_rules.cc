#include "ir/verify/function_rules.h"

#include "ir/analysis/cfg.h"
#include "ir/debug/prune.h"
#include "ir/debug/records.h"
#include "ir/extension_ops.h"
#include "ir/images.h"
#include "ir/limits.h"
#include "ir/operands.h"
#include "ir/types.h"

#include <llvm/ADT/SmallVector.h>

namespace weave::ir {
namespace {

bool belongsInBlock(Op op) {
  if (op > Op::OpNoLine)
    return op != Op::OpModuleProcessed && op != Op::OpExecutionModeId && op != Op::OpDecorateId &&
           op != Op::OpDecorateString && op != Op::OpMemberDecorateString && op != kOpMemberDecorateId &&
           !isTypeDeclaration(op) && !isBetween(op, kOpConstantCompositeReplicate, kOpSpecConstantCompositeReplicate) &&
           op != kOpConstantDataKHR;
  if (op < Op::OpFunctionCall)
    return op == Op::OpUndef || op == Op::OpExtInst;
  return !isBetween(op, Op::OpDecorate, Op::OpGroupMemberDecorate);
}

class FunctionVerifier {
public:
  FunctionVerifier(const Module& module, const TypeRules& rules, std::vector<Seen>& seen, Function& function,
                   std::vector<const Inst*>& calls)
      : module_(module), rules_(rules), seen_(seen), function_(function), calls_(calls) {}

  llvm::Error run() {
    if (!checkSignature() || !checkEdges() || !checkBlocks())
      return invalid(module_, *culprit_, problem_);
    return checkNesting();
  }

private:
  bool fail(const Inst& inst, const char* problem) {
    culprit_ = &inst;
    problem_ = problem;
    return false;
  }

  bool checkSignature() {
    const Inst& def = function_.def();
    const Inst& type = module_.def(def[1]);
    uint32_t index = 1;
    bool fits = type.is(Op::OpTypeFunction) && rules_.same(type[0], def.type);
    for (const Inst& parameter : function_.parameters()) {
      fits = fits && rules_.same(type[index++], parameter.type);
      seen_[parameter.id] = Seen::Local;
    }
    return (fits && index == type.size()) || fail(def, "does not match its function type");
  }

  bool isTarget(Id label) const {
    const Inst& def = module_.def(label);
    return def.is(Op::OpLabel) && def.function() == &function_ && label != function_.entry().id;
  }

  /// Checks all that building a `Cfg` relies on.
  bool checkEdges() {
    for (const Block* block : function_.blocks) {
      if (block->empty() || !isTerminator(block->terminator().op))
        return fail(function_.def(), "has a block without a terminator");
      const Inst& last = block->terminator();
      if (last.is(Op::OpSwitch) && !checkCases(last))
        return false;
      bool fits = true;
      forEachTargetIndex(module_, last, [&](uint32_t index) { fits &= isTarget(last[index]); });
      if (!fits)
        return fail(last, "goes to what is no block of its function, or to the first one");
      if (const Inst* merge = block->merge(); merge && !fitsMerge(*merge, *block))
        return fail(*merge, "names a block that it cannot have, or precedes the wrong kind of branch");
    }
    return true;
  }

  bool fitsMerge(const Inst& merge, const Block& header) const {
    const Op branch = header.terminator().op;
    if (!isTarget(merge[0]) || merge[0] == header.id)
      return false;
    if (merge.is(Op::OpSelectionMerge))
      return branch == Op::OpBranchConditional || branch == Op::OpSwitch;
    return isTarget(merge[1]) && merge[1] != merge[0] && (branch == Op::OpBranch || branch == Op::OpBranchConditional);
  }

  bool checkCases(const Inst& inst) {
    const Inst& type = module_.def(module_.typeOf(inst[0]));
    const uint32_t words = caseWords(module_, inst);
    if (!type.is(Op::OpTypeInt) || type[0] > 64 || (inst.size() - 2) % (words + 1) != 0)
      return fail(inst, "must have an integer selector, and a literal of its width for each case");
    llvm::SmallVector<uint64_t, 16> literals;
    for (uint32_t at = 2; at < inst.size(); at += words + 1)
      literals.push_back((inst[at] | (words == 2 ? uint64_t{inst[at + 1]} << 32 : 0)) << (64 - type[0]));
    llvm::sort(literals);
    return std::ranges::adjacent_find(literals) == literals.end() || fail(inst, "has two cases with one literal");
  }

  bool analyse() {
    cfg_.emplace(module_, function_);
    dominators_.emplace(*cfg_);
    return llvm::all_of(cfg_->reversePostOrder().subspan(1),
                        [&](const Block* block) { return dominators_->immediate(*block)->index < block->index; });
  }

  /// Debug instructions may stand before and among the phis.
  void hoistPhis(Block& block) const {
    Inst* first = block.firstOrdinary();
    for (Inst* next = first; next;) {
      Inst& inst = *std::exchange(next, next->next());
      if (inst.is(Op::OpPhi))
        block.insert(first, inst);
      else if (!inst.is(Op::OpExtInst) || module_.extSet(inst) == ExtSet::Glsl ||
               !isDispensableImport(module_.def(inst[0])))
        return;
    }
  }

  bool checkBlocks() {
    if (function_.blocks.size() > 1 && !analyse()) {
      std::vector<Block*> order(cfg_->reversePostOrder().begin(), cfg_->reversePostOrder().end());
      llvm::copy_if(function_.blocks, std::back_inserter(order),
                    [&](const Block* b) { return !cfg_->isReachable(*b); });
      function_.blocks = std::move(order);
      analyse();
    }
    for (Block* block : function_.blocks) {
      if (block->first()->is(Op::OpExtInst) || block->first()->is(Op::OpPhi))
        hoistPhis(*block);
      const Inst* inst = block->first();
      if (inst->is(Op::OpPhi) && !(inst = checkPhis(*block)))
        return false;
      for (; inst; inst = inst->next())
        if (!checkInstruction(*inst, *block))
          return false;
    }
    if (hasLateVariable_)
      gatherPrologue(function_.entry());
    return true;
  }

  /// A block is inside each header that dominates it, up to that header's merge block.
  llvm::Error checkNesting() const {
    if (function_.blocks.size() <= limits::kControlFlowDepth)
      return llvm::Error::success();
    struct Level {
      /// If the block is a merge block, the header of the construct that it ends.
      const Block* closes = nullptr;
      uint32_t depth = 0;
    };
    std::vector<Level> levels(function_.blocks.size());
    for (const Block* block : cfg_->reversePostOrder()) {
      Level& level = levels[block->index];
      if (level.closes)
        level.depth = levels[level.closes->index].depth;
      else if (const Block* parent = dominators_->immediate(*block))
        level.depth = levels[parent->index].depth + (parent->merge() ? 1 : 0);
      if (const Inst* merge = block->merge()) {
        if (level.depth >= limits::kControlFlowDepth)
          return error(*merge,
                       "control flow nests past the limit of " + llvm::Twine(limits::kControlFlowDepth) + " levels");
        levels[module_.block((*merge)[0]).index].closes = block;
      }
    }
    return llvm::Error::success();
  }

  /// Whether the local `def` may be used at the end of `block`.
  bool reaches(const Inst& def, const Block& block) const {
    return def.list() == &block || reachesFromAfar(def, block);
  }

  [[gnu::noinline]] bool reachesFromAfar(const Inst& def, const Block& block) const {
    if (def.function() != &function_)
      return false;
    return !def.block() || dominators_->dominates(*def.block(), block) || !cfg_->isReachable(block);
  }

  /// Returns the first other instruction, or null on failure.
  const Inst* checkPhis(const Block& block) {
    const std::span<Block* const> predecessors = cfg_ ? cfg_->predecessors(block) : std::span<Block* const>();
    stamps_.resize(function_.blocks.size());
    for (const Block* predecessor : predecessors)
      stamps_[predecessor->index] = stamp_ + 1;
    const Inst* phi = block.first();
    for (; phi->is(Op::OpPhi); phi = phi->next()) {
      // Each phi moves each predecessor's stamp on by one.
      ++stamp_;
      bool fits = &block != &function_.entry() && phi->size() == 2 * predecessors.size();
      for (uint32_t at = 0; fits && at < phi->size(); at += 2) {
        const Inst& label = module_.def((*phi)[at + 1]);
        fits = label.is(Op::OpLabel) && label.function() == &function_ && stamps_[label.block()->index]++ == stamp_;
      }
      if (!fits)
        return fail(*phi, "must name each predecessor of its block once"), nullptr;
      if (!checkIncoming(*phi))
        return nullptr;
      seen_[phi->id] = Seen::Local;
    }
    ++stamp_;
    return phi;
  }

  bool checkIncoming(const Inst& phi) {
    if (!rules_.isType(phi.type))
      return fail(phi, "has a result type that is no type");
    for (uint32_t at = 0; at < phi.size(); at += 2) {
      const Inst& value = module_.def(phi[at]);
      if (!rules_.same(value.type, phi.type) || value.is(Op::OpFunction))
        return fail(phi, "has an operand that is undefined or of the wrong type");
      if (seen_[value.id] != Seen::Global && !reaches(value, module_.block(phi[at + 1])))
        return fail(phi, "has an operand that is not defined on every path to it");
    }
    return true;
  }

  bool isAvailable(Id id, const Block& block) const {
    const Seen seen = id < seen_.size() ? seen_[id] : Seen::No;
    return seen == Seen::Global || (seen == Seen::Local && reaches(module_.def(id), block));
  }

  /// For an operand that is no value: a callee, an import, or a function or a string that another set refers to.
  [[gnu::cold]] bool mayName(const Inst& inst, uint32_t index) const {
    const Inst& def = module_.def(inst[index]);
    if (inst.is(Op::OpFunctionCall))
      return index == 0 && def.is(Op::OpFunction);
    if (!inst.is(Op::OpExtInst))
      return def.is(Op::OpFunction) && opName(inst.op).starts_with("OpCooperativeMatrix");
    if (index == 0)
      return def.is(Op::OpExtInstImport);
    return module_.extSet(inst) != ExtSet::Glsl && (seen_[def.id] == Seen::Text || def.is(Op::OpFunction));
  }

  bool checkOperands(const Inst& inst, const Block& block) {
    bool fits = true;
    if (isBetween(inst.op, Op::OpLoopMerge, Op::OpSwitch)) {
      fits = inst.op < Op::OpBranchConditional || isAvailable(inst[0], block);
    } else {
      forEachIdIndex(module_, inst,
                     [&](uint32_t index) { fits &= isAvailable(inst[index], block) || mayName(inst, index); });
    }
    return fits || fail(inst, "has an operand that is not defined on every path to it");
  }

  bool checkInstruction(const Inst& inst, const Block& block) {
    if (inst.type && !rules_.isType(inst.type))
      return fail(inst, "has a result type that is no type");
    if (!module_.isDebugRecord(inst)) {
      if (!checkOperands(inst, block))
        return false;
      if (const char* problem = checkMeaning(inst, block))
        return fail(inst, problem);
      seen_[inst.id] = inst.id && !isVoidVariable(module_, inst) ? Seen::Local : Seen::No;
    }
    return true;
  }

  const char* checkMeaning(const Inst& inst, const Block& block) {
    const Id result = function_.def().type;
    switch (inst.op) {
    case Op::OpPhi: return "follows an instruction that is no phi";
    case Op::OpLoopMerge:
    case Op::OpSelectionMerge: return block.merge() == &inst ? nullptr : "must be next to last in its block";
    case Op::OpReturn: return module_.def(result).is(Op::OpTypeVoid) ? nullptr : "must return a value";
    case Op::OpReturnValue: return rules_.hasType(inst[0], result) ? nullptr : "returns a value of the wrong type";
    case Op::OpFunctionCall: return checkCall(inst);
    case Op::OpVariable:
      hasLateVariable_ |= inst.previous() && !inst.previous()->is(Op::OpVariable);
      if (&block != &function_.entry() || inst.as<spv::StorageClass>(0) != spv::StorageClass::Function)
        return "must be a Function variable in the first block";
      return checkVariable(module_, rules_, inst);
    case Op::OpExtInst:
      if (!module_.def(inst[0]).is(Op::OpExtInstImport))
        return "names a set that is not imported";
      return module_.extSet(inst) == ExtSet::Glsl ? rules_.check(inst.op, inst.type, inst.operands()) : nullptr;
    default:
      if (ImageAccess::describes(withoutResidency(inst.op)))
        return rules_.checkImageAccess(inst);
      return belongsInBlock(inst.op) ? rules_.check(inst.op, inst.type, inst.operands()) : "cannot be in a function";
    }
  }

  const char* checkCall(const Inst& call) {
    const Inst& callee = module_.def(call[0]);
    const Inst& type = module_.def(callee[1]);
    bool fits = callee.is(Op::OpFunction) && type.size() == call.size() && rules_.same(type[0], call.type);
    for (uint32_t index = 1; fits && index < call.size(); ++index)
      fits = rules_.hasType(call[index], type[index]);
    calls_.push_back(&call);
    return fits ? nullptr : "does not match the function that it calls";
  }

  const Module& module_;
  const TypeRules& rules_;
  std::vector<Seen>& seen_;
  Function& function_;
  std::vector<const Inst*>& calls_;
  /// Empty for a function of one block, which needs none.
  std::optional<Cfg> cfg_;
  std::optional<Dominators> dominators_;
  std::vector<uint32_t> stamps_;
  uint32_t stamp_ = 0;
  bool hasLateVariable_ = false;
  const Inst* culprit_ = nullptr;
  const char* problem_ = nullptr;
};

} // namespace

bool isVoidVariable(const Module& module, const Inst& inst) {
  return inst.is(Op::OpVariable) && module.def(pointee(module, inst.type)).is(Op::OpTypeVoid);
}

const char* checkVariable(const Module& module, const TypeRules& rules, const Inst& variable) {
  const spv::StorageClass storage = storageClass(module, variable.type);
  if (!isPointer(module, variable.type) || (word(storage) != variable[0] && storage != spv::StorageClass::Generic))
    return "must have a pointer type of its storage class";
  if (module.def(pointee(module, variable.type)).is(Op::OpTypeFunction))
    return "must hold data";
  if (variable.size() > 1 &&
      (module.def(variable[1]).function() || !rules.hasType(variable[1], pointee(module, variable.type))))
    return "must have a global of its type as its initializer";
  return nullptr;
}

llvm::Error verifyFunction(const Module& module, const TypeRules& rules, std::vector<Seen>& seen, Function& function,
                           std::vector<const Inst*>& calls) {
  return FunctionVerifier(module, rules, seen, function, calls).run();
}

} // namespace weave::ir
