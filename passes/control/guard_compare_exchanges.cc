#include "passes/control/guard_compare_exchanges.h"

#include "ir/analysis/entry_points.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/control/unwind.h"
#include "passes/stages/lower_built_ins.h"
#include "passes/support/blocks.h"
#include "passes/support/entry_functions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes {
namespace {

using namespace ir;

bool isCompareExchange(const Inst& inst) {
  return inst.is(Op::OpAtomicCompareExchange) || inst.is(Op::OpAtomicCompareExchangeWeak);
}

bool discards(const Inst& inst) {
  return inst.is(Op::OpKill) || inst.is(Op::OpTerminateInvocation) || inst.is(Op::OpDemoteToHelperInvocation);
}

void guard(Module& module, Inst& atomic, Id flag) {
  Block& head = cutBefore(module, atomic);
  Block& exchange = appendBlock(module, *head.function());
  const Id rest = atomic.block()->id;
  Builder test(module, head, nullptr, atomic.loc);
  const Id isHelper = test.load(flag);
  test.emit(Op::OpSelectionMerge, {rest, 0});
  test.emit(Op::OpBranchConditional, {isHelper, rest, exchange.id});
  Builder b(module, exchange, nullptr, atomic.loc);
  const Id old = b.emit(atomic.op, atomic.type, atomic.operands());
  b.emit(Op::OpBranch, {rest});
  module.rewrite(atomic, Op::OpPhi, {atomic[5], head.id, old, exchange.id});
}

void findHelpersAtStart(Module& module, Function& shader, Id flag) {
  const Id mask = builtInInput(module, spv::BuiltIn::SampleMask, arrayType(module, intType(module), 1), "sample_mask");
  decorate(module, mask, spv::Decoration::Flat);
  Builder b(module, shader.entry(), shader.entry().firstOrdinary(), module.def(flag).loc);
  const Id covered = b.load(b.accessChain(mask, {b.u32(0)}));
  b.store(flag, b.compare(Op::OpIEqual, covered, constant(module, module.typeOf(covered), 0)));
}

} // namespace

llvm::Error guardCompareExchanges(Module& module) {
  const auto shaders = entryFunctions(module, spv::ExecutionModel::Fragment);
  const CallGraph calls(module);
  const std::vector<Function*> calleesFirst = calls.reachable(shaders);
  llvm::DenseSet<Id> exchanging;
  Id flag = 0;
  for (Function* function : calleesFirst) {
    llvm::SmallVector<Inst*, 4> atomics;
    function->forEachInst([&](Inst& inst) {
      if (isCompareExchange(inst))
        atomics.push_back(&inst);
      if (isCompareExchange(inst) || (inst.is(Op::OpFunctionCall) && exchanging.contains(inst[0])))
        exchanging.insert(function->id());
    });
    if (atomics.empty())
      continue;
    if (!flag)
      flag = control::addPrivateFlag(module, "is_helper", atomics.front()->loc);
    for (Inst* atomic : llvm::reverse(atomics))
      guard(module, *atomic, flag);
    finishCutting(module, *function);
  }
  if (!flag)
    return llvm::Error::success();
  for (const Function* function : calleesFirst)
    function->forEachInst([&](Inst& inst) {
      if (discards(inst))
        Builder(module, inst).store(flag, boolConstant(module, true));
    });
  for (Function* shader : shaders)
    if (exchanging.contains(shader->id()))
      findHelpersAtStart(module, *shader, flag);
  completeInterfaces(module);
  return llvm::Error::success();
}

bool mayCompareExchangeInHelper(const Module& module, const Features& features) {
  return features.hasBetween(Op::OpAtomicCompareExchange, Op::OpAtomicCompareExchangeWeak) &&
         !entryFunctions(module, spv::ExecutionModel::Fragment).empty();
}

} // namespace weave::passes
