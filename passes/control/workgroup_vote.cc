#include "passes/control/workgroup_vote.h"

#include "ir/analysis/entry_points.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/stages/lower_built_ins.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace weave::passes::control {
namespace {

using namespace ir;

Id addCell(Module& module, std::string_view name, Loc loc) {
  Inst& variable = addGlobalVariable(module, spv::StorageClass::Workgroup, intType(module), loc);
  setName(module, variable.id, name);
  return variable.id;
}

Builder addBlock(Module& module, Function& function, Loc loc, Id id = 0) {
  return {module, *function.blocks.emplace_back(&module.createBlock(function, id)), nullptr, loc};
}

/// Ends the block of `b` with an `if`, whose body `fill` writes. Returns a builder for what follows, and the last block
/// of the body.
template <class Fill>
std::pair<Builder, Id> addIf(Builder b, Id condition, Fill fill) {
  Function& function = *b.block().function();
  const Id merge = b.module.newId();
  const Builder body = addBlock(b.module, function, b.loc);
  b.emit(Op::OpSelectionMerge, {merge, 0});
  b.emit(Op::OpBranchConditional, {condition, body.block().id, merge});
  Builder last = fill(body);
  last.emit(Op::OpBranch, {merge});
  return {addBlock(b.module, function, b.loc, merge), last.block().id};
}

Id addClearing(Module& module, const WorkgroupVote& vote) {
  const Loc loc = module.def(vote.function).loc;
  const Id none = voidType(module);
  const Id zero = u32Constant(module, 0);
  const std::array<Id, 3> barrier = workgroupBarrierOperands(module);
  const Id index = builtInInput(module, spv::BuiltIn::LocalInvocationIndex, intType(module), "local_invocation_index");
  Function& function =
      module.createFunction(module.create(Op::OpFunction, none, {0, functionType(module, none, {})}, loc));
  setName(module, function.id(), "clear_vote");
  Builder start = addBlock(module, function, loc);
  const auto clear = [&](Builder first) {
    first.store(vote.result, zero);
    first.emit(Op::OpAtomicStore, {vote.claim, barrier[0], zero, zero});
    return first;
  };
  Builder last = addIf(start, start.compare(Op::OpIEqual, start.load(index), zero), clear).first;
  last.emit(Op::OpControlBarrier, barrier);
  last.emit(Op::OpReturn, {});
  return function.id();
}

} // namespace

std::array<Id, 3> workgroupBarrierOperands(Module& module) {
  using Semantics = spv::MemorySemanticsMask;
  const Id scope = u32Constant(module, word(spv::Scope::Workgroup));
  return {scope, scope, u32Constant(module, word(Semantics::AcquireRelease) | word(Semantics::WorkgroupMemory))};
}

// Only the winner of the exchange writes the result, because plain stores by several invocations would be a data race.
// An atomic will not do for it: not every WGSL compiler allows `workgroupUniformLoad` of one.
WorkgroupVote addWorkgroupVote(Module& module, Loc loc) {
  const Id boolean = boolType(module);
  const Id zero = u32Constant(module, 0);
  const Id one = u32Constant(module, 1);
  const Id claim = addCell(module, "vote_claim", loc);
  const Id result = addCell(module, "vote_result", loc);
  const std::array<Id, 3> barrier = workgroupBarrierOperands(module);
  const Id scope = barrier[0];

  Function& function =
      module.createFunction(module.create(Op::OpFunction, boolean, {0, functionType(module, boolean, {boolean})}, loc));
  Inst& vote = module.create(Op::OpFunctionParameter, boolean, {}, loc);
  function.header.append(vote);
  setName(module, function.id(), "any_invocation");
  setName(module, vote.id, "vote");

  Id isFirst = 0;
  auto [middle, voted] = addIf(addBlock(module, function, loc), vote.id, [&](Builder b) {
    isFirst = b.compare(Op::OpIEqual, b.emit(Op::OpAtomicExchange, intType(module), {claim, scope, zero, one}), zero);
    const auto announce = [&](Builder winner) {
      winner.store(result, one);
      return winner;
    };
    return addIf(b, isFirst, announce).first;
  });
  const Id won = middle.emit(Op::OpPhi, boolean, {boolConstant(module, false), function.entry().id, isFirst, voted});
  setName(module, won, "won");
  middle.emit(Op::OpControlBarrier, barrier);
  const Id outcome = middle.load(result);
  middle.emit(Op::OpControlBarrier, barrier);
  const auto reset = [&](Builder winner) {
    winner.store(result, zero);
    winner.emit(Op::OpAtomicStore, {claim, scope, zero, zero});
    return winner;
  };
  Builder last = addIf(middle, won, reset).first;
  last.emit(Op::OpReturnValue, {last.compare(Op::OpINotEqual, outcome, zero)});
  return {function.id(), claim, result};
}

void clearVoteAtStart(Module& module, const WorkgroupVote& vote, llvm::ArrayRef<Function*> kernels) {
  llvm::DenseSet<Id> voting{vote.function};
  const CallGraph calls(module);
  for (const Function* function : calls.reachable(kernels))
    if (llvm::any_of(calls.callees(*function), [&](const Function* callee) { return voting.contains(callee->id()); }))
      voting.insert(function->id());
  const Id clear = addClearing(module, vote);
  for (const Function* kernel : kernels)
    if (voting.erase(kernel->id()))
      Builder(module, kernel->entry(), kernel->entry().firstOrdinary(), module.def(clear).loc)
          .emit(Op::OpFunctionCall, voidType(module), {clear});
}

} // namespace weave::passes::control
