#include "passes/control/unwind.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/entry_points.h"
#include "ir/analysis/loop_nest.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/control/structurize.h"
#include "passes/support/blocks.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {
namespace {

using namespace ir;

void returnAfterCalls(Module& module, Function& function, llvm::ArrayRef<Inst*> calls, Id flag) {
  // A continue construct may hold no return.
  const LoopNest loops(module, function);
  const bool reshapes =
      llvm::any_of(calls, [&](const Inst* call) { return loops.isInContinueConstruct(*call->block()); });
  for (Inst* call : llvm::reverse(calls)) {
    const Id isSet = Builder::after(module, *call).load(flag);
    returnIf(module, module.def(isSet));
  }
  finishCutting(module, function);
  if (reshapes)
    forgetStructure(module, function);
}

} // namespace

Inst& addReturn(Module& module, Block& block, Loc loc) {
  Builder b(module, block, nullptr, loc);
  const Id type = block.function()->def().type;
  return module.def(type).is(Op::OpTypeVoid) ? b.insert(Op::OpReturn, 0, {})
                                             : b.insert(Op::OpReturnValue, 0, {undef(module, type)});
}

void returnIf(Module& module, Inst& condition) {
  Block& head = cutBefore(module, condition);
  const Id rest = condition.block()->id;
  head.append(condition);
  Block& leave = appendBlock(module, *head.function());
  addReturn(module, leave, condition.loc);
  Builder b(module, head, nullptr, condition.loc);
  b.emit(Op::OpSelectionMerge, {rest, 0});
  b.emit(Op::OpBranchConditional, {condition.id, leave.id, rest});
}

void forgetStructure(Module& module, Function& function) {
  for (const Block* block : function.blocks)
    if (Inst* merge = block->merge())
      module.erase(*merge);
  sortBlocks(module, function);
}

llvm::Error unwindAfter(Module& module, llvm::ArrayRef<Inst*> exits, std::string_view flag) {
  llvm::DenseSet<Id> called;
  module.forEachBodyInst([&](const Inst& inst) {
    if (inst.is(Op::OpFunctionCall))
      called.insert(inst[0]);
  });
  Id variable = 0;
  llvm::DenseSet<Id> ending;
  for (Inst* exit : exits) {
    if (!called.contains(exit->function()->id()))
      continue;
    if (!variable)
      variable = addPrivateFlag(module, flag, exit->loc);
    Builder(module, *exit).store(variable, boolConstant(module, true));
    ending.insert(exit->function()->id());
  }
  if (llvm::Error failure = structurize(module); failure || !variable)
    return failure;
  for (Function* function : CallGraph(module).reachable(module.functions)) {
    llvm::SmallVector<Inst*, 8> calls;
    function->forEachInst([&](Inst& inst) {
      if (inst.is(Op::OpFunctionCall) && ending.contains(inst[0]))
        calls.push_back(&inst);
    });
    if (calls.empty())
      continue;
    ending.insert(function->id());
    returnAfterCalls(module, *function, calls, variable);
  }
  completeInterfaces(module);
  return structurize(module);
}

Id addPrivateFlag(Module& module, std::string_view name, Loc loc) {
  Inst& variable = addGlobalVariable(module, spv::StorageClass::Private, boolType(module), loc);
  module.addOperands(variable, {boolConstant(module, false)});
  setName(module, variable.id, name);
  return variable.id;
}

} // namespace weave::passes::control
