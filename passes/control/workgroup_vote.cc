#include "passes/control/workgroup_vote.h"

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

namespace weave::passes::control {
namespace {

using namespace ir;

Id addCell(Module& module, std::string_view name, Loc loc) {
  Inst& variable = addGlobalVariable(module, spv::StorageClass::Workgroup, intType(module), loc);
  module.addOperands(variable, {nullConstant(module, intType(module))});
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

} // namespace

std::array<Id, 3> workgroupBarrierOperands(Module& module) {
  using Semantics = spv::MemorySemanticsMask;
  const Id scope = u32Constant(module, word(spv::Scope::Workgroup));
  return {scope, scope, u32Constant(module, word(Semantics::AcquireRelease) | word(Semantics::WorkgroupMemory))};
}

// Only the winner of the exchange writes the result, because plain stores by several invocations would be a data race.
// An atomic will not do for it: not every WGSL compiler allows `workgroupUniformLoad` of one.
Id addWorkgroupVote(Module& module, Loc loc) {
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
  return function.id();
}

} // namespace weave::passes::control
