#include "ir/debug/prune.h"

#include "ir/analysis/cfg.h"
#include "ir/constants.h"
#include "ir/debug/records.h"
#include "ir/operands.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace weave::ir {
namespace {

bool isGlobal(const Module& module, Id id) { return !module.def(id).isErased() && !module.def(id).function(); }

/// Some records can do without what is gone: an array without its length, a struct without a member.
void repairGlobal(Module& module, Inst& record) {
  constexpr uint32_t kFirstMember = kFirstArgument + 9;
  const DebugOp op = debugOp(module, record);
  if (op == DebugOp::TypeComposite && record.size() > kFirstMember) {
    const auto members = record.mutableOperands().subspan(kFirstMember);
    const size_t gone = std::ranges::remove_if(members, [&](Id id) { return !isGlobal(module, id); }).size();
    record.removeOperands(record.size() - gone, gone);
  } else if (op == DebugOp::TypeArray || op == DebugOp::TypeSubrange) {
    for (uint32_t index = kFirstArgument + 1; index < record.size(); ++index) {
      if (!isGlobal(module, record[index])) {
        Inst& zero = module.create(Op::OpConstant, module.typeOf(u32Constant(module, 0)), {0});
        module.globals.insert(&record, zero);
        record.set(index, zero.id);
      }
    }
  }
}

bool isSoundGlobal(const Module& module, const Inst& record) {
  if (debugOp(module, record) == DebugOp::GlobalVariable) {
    const Op variable = module.def(argument(record, 7)).op;
    if (variable != Op::OpVariable && variable != Op::OpExtInst && !isConstant(variable) && !isSpecConstant(variable))
      return false;
  }
  return isGlobal(module, record.type) &&
         llvm::all_of(record.operands(kFirstArgument), [&](Id id) { return isGlobal(module, id); });
}

void pruneFunction(Module& module, const Function& function, std::vector<bool>& seen) {
  const Cfg cfg(module, function);
  const Dominators dominators(cfg);
  const auto isAvailable = [&](Id id, const Block& block) {
    const Inst& def = module.def(id);
    if (def.function() != &function)
      return isGlobal(module, id);
    return !def.block() || (seen[id] && (def.block() == &block || dominators.dominates(*def.block(), block)));
  };
  for (Block* block : function.blocks) {
    gatherPrologue(*block);
    for (Inst& inst : *block) {
      if (module.isDebugRecord(inst)) {
        const Op storage = module.def(argument(inst, 1)).op;
        const bool isDeclare = debugOp(module, inst) == DebugOp::Declare;
        if ((isDeclare && storage != Op::OpVariable && storage != Op::OpFunctionParameter) ||
            !llvm::all_of(inst.operands(kFirstArgument), [&](Id id) { return isAvailable(id, *block); }))
          module.erase(inst);
      }
      seen[inst.id] = true;
    }
  }
}

} // namespace

void gatherPrologue(Block& block) {
  Inst* ordinary = block.firstOrdinary();
  for (Inst* inst = ordinary; inst;) {
    Inst& current = *std::exchange(inst, inst->next());
    if (current.is(Op::OpPhi) || current.is(Op::OpVariable))
      block.insert(ordinary, current);
  }
}

void pruneRecords(Module& module) {
  for (const InstList* list : {&module.globals, &module.trailer}) {
    for (Inst& inst : *list) {
      if (!module.isDebugRecord(inst))
        continue;
      repairGlobal(module, inst);
      if (!isSoundGlobal(module, inst))
        module.erase(inst);
    }
  }
  std::vector<bool> seen(module.bound());
  for (const Function* function : module.functions) {
    bool hasRecords = false;
    function->forEachInst([&](const Inst& inst) { hasRecords |= module.isDebugRecord(inst); });
    if (hasRecords)
      pruneFunction(module, *function, seen);
  }
}

void removeRecords(Module& module) {
  removeExtendedSets(module, isDebugInfoImport);
  for (uint32_t scope = 1; scope < module.locations.scopeCount(); ++scope)
    module.locations[ScopeId{scope}].record = 0;
}

void removeExtendedSets(Module& module, llvm::function_ref<bool(const Inst&)> matches) {
  llvm::SmallDenseSet<Id> sets;
  bool needsExtension = false;
  for (Inst& import : module.imports) {
    if (matches(import)) {
      sets.insert(import.id);
      module.erase(import);
    } else {
      needsExtension |= import.string(0).starts_with("NonSemantic.");
    }
  }
  if (sets.empty())
    return;
  forEachCodeInst(module, [&](Inst& inst) {
    if (inst.is(Op::OpExtInst) && inst[0] < module.bound() && sets.contains(inst[0]))
      module.erase(inst);
  });
  if (!needsExtension)
    module.removeExtension(kNonSemanticExtension);
}

void removeUnusedDebugOperands(Module& module) {
  std::vector<bool> used(module.bound());
  const auto use = [&](Id id) {
    if (id < used.size())
      used[id] = true;
  };
  const auto useOperands = [&](const Inst& inst) {
    // The operands of an unknown set may be ids.
    if (inst.is(Op::OpExtInst))
      llvm::for_each(inst.operands(kFirstArgument), use);
    else
      forEachId(module, inst, use);
  };
  for (const InstList* list : {&module.executionModes, &module.sources, &module.names, &module.annotations})
    llvm::for_each(*list, useOperands);
  forEachLocatedInst(module, [&](const Inst& inst) {
    useOperands(inst);
    use(module.locations[module.locations[inst.loc].span.file].nameId);
  });

  for (Inst& inst : module.sources)
    if (inst.is(Op::OpString) && !used[inst.id])
      module.erase(inst);
  for (Inst& inst : module.globals)
    if (const Inst& type = module.def(inst.type);
        inst.is(Op::OpConstant) && !used[inst.id] && type.is(Op::OpTypeInt) && type[0] == 32 && type[1] == 0)
      module.erase(inst);
  module.forgetInterned();
}

} // namespace weave::ir
