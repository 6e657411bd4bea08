#include "passes/cleanup/remove_dead_code.h"

#include "ir/decorations.h"
#include "ir/entry_points.h"
#include "ir/operands.h"

namespace weave::passes {
namespace {

using namespace ir;

/// Marks from the entry points, then sweeps.
class DeadCode {
public:
  explicit DeadCode(Module& module) : module_(module), live_(module.bound()), waiting_(module.bound()) {}

  void run() {
    markRoots();
    while (!work_.empty()) {
      Inst& inst = *work_.back();
      work_.pop_back();
      visit(inst);
    }
    sweep();
  }

private:
  /// A store to a local variable, which counts only once something else needs the variable.
  struct Store {
    Inst* inst;
    uint32_t next;
  };

  void mark(Id id) {
    if (id >= live_.size() || live_[id])
      return;
    live_[id] = true;
    work_.push_back(&module_.def(id));
    for (uint32_t at = waiting_[id]; at != 0; at = stores_[at].next)
      work_.push_back(stores_[at].inst);
  }

  void markOperands(const Inst& inst) {
    forEachId(module_, inst, [&](Id id) { mark(id); });
  }

  void markRoots() {
    live_[0] = true;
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
      if (inst.is(Op::OpDecorateId) || inst.is(Op::OpGroupDecorate) || inst.is(Op::OpGroupMemberDecorate))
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

  void visit(const Inst& inst) {
    mark(inst.type);
    markOperands(inst);
    if (inst.is(Op::OpFunction))
      scan(*inst.function());
  }

  /// The Function variable that `store` writes to, or 0.
  Id localTarget(const Inst& store) const {
    const Inst* pointer = &module_.def(store[0]);
    for (int steps = 0; steps < 8 && isAccessChain(pointer->op); ++steps)
      pointer = &module_.def((*pointer)[0]);
    return pointer->is(Op::OpVariable) && pointer->block() ? pointer->id : 0;
  }

  void scan(const Function& function) {
    for (const Inst& parameter : function.parameters())
      mark(parameter.id);
    for (const Block* block : function.blocks)
      live_[block->id] = true;
    function.forEachInst([&](Inst& inst) {
      if (const Id variable = inst.is(Op::OpStore) ? localTarget(inst) : 0; variable && !live_[variable]) {
        stores_.push_back({&inst, waiting_[variable]});
        waiting_[variable] = stores_.size() - 1;
      } else if (module_.isDebugRecord(inst)) {
        hasRecords_ = true;
      } else if (!inst.id) {
        markOperands(inst);
      } else if (hasSideEffects(module_, inst)) {
        mark(inst.id);
      }
    });
  }

  /// Debug records keep nothing alive but the constants that they spell their numbers with.
  void keepRecordConstants(const Inst& record) {
    live_[record.id] = true;
    mark(record.type);
    for (const Id id : record.operands(2))
      if (isConstant(module_.def(id).op))
        mark(id);
    while (!work_.empty()) {
      const Inst& inst = *work_.back();
      work_.pop_back();
      visit(inst);
    }
  }

  void sweep() {
    const auto keepRecord = [&](const Inst& inst) {
      if (module_.isDebugRecord(inst))
        keepRecordConstants(inst);
    };
    std::erase_if(module_.functions, [&](Function* function) {
      if (live_[function->id()])
        return false;
      module_.erase(*function);
      return true;
    });
    for (const InstList* list : {&module_.globals, &module_.trailer})
      for (const Inst& inst : *list)
        keepRecord(inst);
    if (hasRecords_)
      module_.forEachBodyInst(keepRecord);

    for (uint32_t at = 1; at < stores_.size(); ++at)
      if (!live_[localTarget(*stores_[at].inst)])
        module_.erase(*stores_[at].inst);
    const auto eraseIfDead = [&](Inst& inst) {
      if (!live_[inst.is(Op::OpTypeForwardPointer) ? inst[0] : inst.id])
        module_.erase(inst);
    };
    module_.forEachBodyInst(eraseIfDead);
    for (InstList* list : {&module_.globals, &module_.trailer})
      for (Inst& inst : *list)
        eraseIfDead(inst);
  }

  Module& module_;
  std::vector<uint8_t> live_;
  std::vector<Inst*> work_;
  /// For each variable, the head of its chain in `stores_`.
  std::vector<uint32_t> waiting_;
  std::vector<Store> stores_{{nullptr, 0}};
  bool hasRecords_ = false;
};

} // namespace

llvm::Error removeDeadCode(ir::Module& module) {
  DeadCode(module).run();
  return llvm::Error::success();
}

} // namespace weave::passes
