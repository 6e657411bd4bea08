#include "passes/cleanup/remove_dead_code.h"

#include "ir/analysis/entry_points.h"
#include "ir/decorations.h"
#include "ir/extension_ops.h"
#include "ir/operands.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace weave::passes {
namespace {

using namespace ir;

/// Walks each live function backwards, and then the globals, so that almost every use is seen before its definition.
/// The few definitions that turn out to be needed after the walk has passed them go on a work list.
class DeadCode {
public:
  explicit DeadCode(Module& module) : module_(module), states_(module.bound()) {}

  void run(Words needed) {
    for (const Function* function : module_.functions)
      states_[function->id()] = State::Passed;
    markRoots();
    for (const Id id : needed)
      mark(id);
    finishWork();
    for (const InstList* list : {&module_.trailer, &module_.globals})
      for (Inst* inst = list->last(); inst; inst = inst->previous())
        visitGlobal(*inst);
    finishWork();
    sweep();
  }

private:
  enum class State : uint8_t { Unused, Passed, Live };

  void mark(Id id) {
    if (id < states_.size() && std::exchange(states_[id], State::Live) == State::Passed) [[unlikely]]
      revisit(id);
  }
  [[gnu::noinline]] void revisit(Id id) { work_.push_back(id); }

  bool isLive(Id id) const { return id < states_.size() && states_[id] == State::Live; }

  void markOperands(const Inst& inst) {
    mark(inst.type);
    forEachId(module_, inst, [&](Id id) { mark(id); });
    if (inst.is(Op::OpExtInst) && module_.extSet(inst) == ExtSet::Unknown) [[unlikely]]
      markUnknownArguments(inst);
  }

  /// Keeps alive whatever the arguments of an instruction of an unknown set could name, since any of them may be an id.
  [[gnu::noinline]] void markUnknownArguments(const Inst& inst) {
    for (const Id id : inst.operands(2))
      mark(id);
  }

  void markRoots() {
    for (Inst& inst : module_.entryPoints) {
      const EntryPoint entry{inst};
      mark(entry.function());
      for (const Id id : entry.interface())
        if (const auto storage = module_.def(id).as<spv::StorageClass>(0);
            storage == spv::StorageClass::Input || storage == spv::StorageClass::Output)
          mark(id);
    }
    for (const Inst& inst : module_.executionModes)
      markOperands(inst);
    for (const Inst& inst : module_.annotations) {
      if (inst.is(Op::OpDecorateId) || inst.is(kOpMemberDecorateId) || inst.is(Op::OpGroupDecorate) ||
          inst.is(Op::OpGroupMemberDecorate))
        markOperands(inst);
      else if (inst.is(Op::OpDecorate) && isRootDecoration(inst))
        mark(inst[0]);
    }
  }

  static bool isRootDecoration(const Inst& inst) {
    const auto decoration = inst.as<spv::Decoration>(1);
    return decoration == spv::Decoration::SpecId || decoration == spv::Decoration::LinkageAttributes ||
           (decoration == spv::Decoration::BuiltIn && inst.as<spv::BuiltIn>(2) == spv::BuiltIn::WorkgroupSize);
  }

  void finishWork() {
    while (!work_.empty()) {
      const Inst& inst = module_.def(work_.pop_back_val());
      markOperands(inst);
      if (inst.is(Op::OpFunction))
        visit(*inst.function());
      else if (const auto found = waiting_.find(inst.id); found != waiting_.end())
        for (uint32_t at = found->second; at != 0; at = stores_[at].next)
          markOperands(*stores_[at].inst);
    }
  }

  void visit(const Function& function) {
    for (const Inst& parameter : function.parameters())
      mark(parameter.type);
    for (const Block* block : llvm::reverse(function.blocks)) {
      for (Inst* inst = block->last(); inst; inst = inst->previous()) {
        // Labels need no mark.
        if (inst->is(Op::OpBranch) || isMerge(inst->op))
          continue;
        if (inst->id ? isLive(inst->id) : !inst->is(Op::OpStore) || !waits(*inst))
          markOperands(*inst);
        else if (inst->id)
          visitUnused(*inst, hasSideEffects(module_, *inst));
      }
    }
  }

  void visitGlobal(Inst& inst) {
    if (!inst.id)
      passed_.push_back(&inst);
    else if (isLive(inst.id) && !module_.isDebugRecord(inst))
      markOperands(inst);
    else
      visitUnused(inst, false);
  }

  void visitUnused(Inst& inst, bool hasEffects) {
    if (module_.isDebugRecord(inst)) {
      // Records keep nothing alive but the constants that they spell their numbers with.
      mark(inst.type);
      for (const Id id : inst.operands(2))
        if (isConstant(module_.def(id).op))
          mark(id);
    } else if (hasEffects) {
      markOperands(inst);
    } else {
      states_[inst.id] = State::Passed;
      passed_.push_back(&inst);
    }
  }

  /// A store to a local variable counts only once something else needs the variable.
  bool waits(Inst& store) {
    const Inst* pointer = &module_.def(store[0]);
    for (int steps = 0; steps < 8 && isAccessChain(pointer->op); ++steps)
      pointer = &module_.def((*pointer)[0]);
    if (!pointer->is(Op::OpVariable) || isLive(pointer->id) || !pointer->block())
      return false;
    states_[pointer->id] = State::Passed;
    stores_.push_back({&store, pointer->id, std::exchange(waiting_[pointer->id], stores_.size())});
    return true;
  }

  void sweep() {
    for (const Store& store : llvm::drop_begin(stores_))
      if (!isLive(store.variable))
        module_.erase(*store.inst);
    for (Inst* inst : passed_)
      if (!isLive(inst->is(Op::OpTypeForwardPointer) ? (*inst)[0] : inst->id))
        module_.erase(*inst);
    std::erase_if(module_.functions, [&](Function* function) {
      if (isLive(function->id()))
        return false;
      module_.erase(*function);
      return true;
    });
  }

  struct Store {
    Inst* inst;
    Id variable;
    uint32_t next;
  };

  Module& module_;
  std::vector<State> states_;
  llvm::SmallVector<Id, 32> work_;
  llvm::SmallVector<Inst*, 64> passed_;
  /// For each variable, the head of its chain in `stores_`.
  llvm::SmallDenseMap<Id, uint32_t, 16> waiting_;
  llvm::SmallVector<Store, 16> stores_{{nullptr, 0, 0}};
};

} // namespace

llvm::Error removeDeadCode(ir::Module& module) { return removeDeadCodeExcept(module, {}); }

llvm::Error removeDeadCodeExcept(ir::Module& module, ir::Words needed) {
  DeadCode(module).run(needed);
  return llvm::Error::success();
}

} // namespace weave::passes
