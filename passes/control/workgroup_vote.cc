#include "passes/control/workgroup_vote.h"

#include "ir/analysis/entry_points.h"
#include "ir/analysis/fold.h"
#include "ir/analysis/variable_uses.h"
#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"
#include "passes/stages/lower_built_ins.h"
#include "target/layout.h"
#include "target/shader_limits.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace weave::passes::control {
namespace {

using namespace ir;

using target::kMaxWorkgroupBytes;

/// WebGPU counts each workgroup variable as a multiple of this many bytes.
constexpr uint64_t kGranule = 16;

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

Id invocationIndex(Builder& b) {
  const Id word = intType(b.module);
  const Id variable = builtInInput(b.module, spv::BuiltIn::LocalInvocationIndex, word, "local_invocation_index");
  return b.bitcast(word, b.load(variable));
}

/// WGSL gets this as `workgroupUniformLoad`.
Id loadUniformly(Builder& b, Id pointer) {
  const std::array<Id, 3> barrier = workgroupBarrierOperands(b.module);
  b.emit(Op::OpControlBarrier, barrier);
  const Id value = b.load(pointer);
  b.emit(Op::OpControlBarrier, barrier);
  return value;
}

/// A function that runs `reset` in one invocation, for all to see.
Id addClearing(Module& module, Loc loc, llvm::function_ref<Builder(Builder)> reset) {
  const Id none = voidType(module);
  Function& function =
      module.createFunction(module.create(Op::OpFunction, none, {0, functionType(module, none, {})}, loc));
  setName(module, function.id(), "clear_vote");
  Builder start = addBlock(module, function, loc);
  const Id index = invocationIndex(start);
  Builder last = addIf(start, start.compare(Op::OpIEqual, index, start.u32(0)), reset).first;
  last.emit(Op::OpControlBarrier, workgroupBarrierOperands(module));
  last.emit(Op::OpReturn, {});
  return function.id();
}

// Only the winner of the exchange writes the result, because plain stores by several invocations would be a data race.
// An atomic will not do for it: not every WGSL compiler allows `workgroupUniformLoad` of one.
void defineByExchange(Module& module, Function& function, llvm::ArrayRef<Function*> kernels) {
  const Loc loc = function.def().loc;
  const Id zero = u32Constant(module, 0);
  const Id one = u32Constant(module, 1);
  const Id claim = addCell(module, "vote_claim", loc);
  const Id result = addCell(module, "vote_result", loc);
  const Id scope = workgroupBarrierOperands(module)[0];

  Id isFirst = 0;
  auto [middle, voted] = addIf(addBlock(module, function, loc), function.def().next()->id, [&](Builder b) {
    isFirst = b.compare(Op::OpIEqual, b.emit(Op::OpAtomicExchange, intType(module), {claim, scope, zero, one}), zero);
    const auto announce = [&](Builder winner) {
      winner.store(result, one);
      return winner;
    };
    return addIf(b, isFirst, announce).first;
  });
  const Id no = boolConstant(module, false);
  const Id won = middle.emit(Op::OpPhi, boolType(module), {no, function.entry().id, isFirst, voted});
  setName(module, won, "won");
  const Id outcome = loadUniformly(middle, result);
  const auto reset = [&](Builder b) {
    b.store(result, zero);
    b.emit(Op::OpAtomicStore, {claim, scope, zero, zero});
    return b;
  };
  Builder last = addIf(middle, won, reset).first;
  last.emit(Op::OpReturnValue, {last.compare(Op::OpINotEqual, outcome, zero)});

  const Id clear = addClearing(module, loc, reset);
  for (const Function* kernel : kernels)
    Builder(module, kernel->entry(), kernel->entry().firstOrdinary(), loc)
        .emit(Op::OpFunctionCall, voidType(module), {clear});
}

/// The first scalar or vector in `type`, and how many indices lead to it.
std::pair<Id, uint32_t> firstCell(const Module& module, Id type) {
  uint32_t depth = 0;
  for (; type && !isScalar(module, type) && !isVector(module, type); ++depth)
    type = elementType(module, type);
  return {type, depth};
}

void defineByRollCall(Module& module, Function& function, Id variable) {
  const Loc loc = function.def().loc;
  const Id word = intType(module);
  const auto [type, depth] = firstCell(module, pointee(module, module.typeOf(variable)));
  const Id scalar = scalarOf(module, type).id;
  const bool holdsFloats = isFloat(module, type);

  Builder start = addBlock(module, function, loc);
  const Id zero = start.u32(0);
  const Id one = start.u32(1);
  const Id two = start.u32(2);
  const Id cell = start.accessChain(variable, llvm::SmallVector<Id, 4>(depth, zero));
  const Id index = invocationIndex(start);
  const Id mine = start.select(function.def().next()->id, two, one);
  const Id saved = loadUniformly(start, cell);
  setName(module, saved, "saved");

  Builder header = addBlock(module, function, loc);
  Builder body = addBlock(module, function, loc);
  const Id latchId = module.newId();
  const Id exitId = module.newId();
  start.emit(Op::OpBranch, {header.block().id});
  Inst& turn = header.insert(Op::OpPhi, word, {zero, start.block().id, 0, latchId});
  setName(module, turn.id, "turn");
  header.emit(Op::OpLoopMerge, {exitId, latchId, 0});
  header.emit(Op::OpBranch, {body.block().id});

  const Id base = body.binary(Op::OpIMul, turn.id, two);
  const auto give = [&, cellType = type](Builder b) {
    const Id number = b.binary(Op::OpIAdd, base, mine);
    const Id value = holdsFloats ? b.emit(Op::OpConvertUToF, scalar, {number}) : b.bitcast(scalar, number);
    const llvm::SmallVector<Id, 4> components(componentCount(module, cellType), value);
    b.store(cell, cellType == scalar ? value : b.construct(cellType, components));
    return b;
  };
  Builder listen = addIf(body, body.compare(Op::OpIEqual, index, turn.id), give).first;
  const Id held = loadUniformly(listen, cell);
  const Id first = type == scalar ? held : listen.extract(held, {0});
  const Id number = holdsFloats ? listen.emit(Op::OpConvertFToU, word, {first}) : listen.bitcast(word, first);
  const Id answer = listen.binary(Op::OpISub, number, base);
  setName(module, answer, "answer");
  listen.emit(Op::OpBranchConditional, {listen.compare(Op::OpIEqual, answer, one), latchId, exitId});

  Builder latch = addBlock(module, function, loc, latchId);
  turn.set(2, latch.binary(Op::OpIAdd, turn.id, one));
  latch.emit(Op::OpBranch, {header.block().id});

  Builder after = addBlock(module, function, loc, exitId);
  const auto restore = [&](Builder b) {
    b.store(cell, saved);
    return b;
  };
  Builder last = addIf(after, after.compare(Op::OpIEqual, index, zero), restore).first;
  last.emit(Op::OpControlBarrier, workgroupBarrierOperands(module));
  last.emit(Op::OpReturnValue, {last.compare(Op::OpIEqual, answer, two)});
}

/// With each override at its default.
uint64_t countedBytes(const Module& module, const target::Layouts& layouts, const Inst& variable) {
  const Inst& type = module.def(pointee(module, variable.type));
  const bool isOverridable = type.is(Op::OpTypeArray) && !elementCount(module, type.id);
  const uint64_t times =
      isOverridable ? std::min<uint64_t>(defaultValue(module, type[1]).value_or(1), kMaxWorkgroupBytes + 1) : 1;
  return llvm::alignTo(layouts.of(type.id).size * times, kGranule);
}

/// If the vote's own variables are all that would take one of `kernels` past the limit, a variable that each of them
/// uses and that can lend a cell. Otherwise 0.
Id variableToBorrow(const Module& module, llvm::ArrayRef<Function*> kernels) {
  const VariableUses uses(module);
  const target::Layouts layouts(module);
  llvm::MapVector<const Inst*, size_t> users;
  bool isNeeded = false;
  for (const Function* kernel : kernels) {
    uint64_t bytes = 0;
    for (const VariableUse& use : uses.below(*kernel)) {
      if (use.variable->as<spv::StorageClass>(0) != spv::StorageClass::Workgroup)
        continue;
      bytes += countedBytes(module, layouts, *use.variable);
      ++users[use.variable];
    }
    isNeeded |= bytes <= kMaxWorkgroupBytes && bytes + 2 * kGranule > kMaxWorkgroupBytes;
  }
  for (const auto& [variable, count] : users) {
    const Id cell = firstCell(module, pointee(module, variable->type)).first;
    const bool canLend = cell && !isBool(module, cell) && bitWidth(module, cell) == 32 && !uses.of(variable->id).atomic;
    if (isNeeded && canLend && count == kernels.size())
      return variable->id;
  }
  return 0;
}

} // namespace

std::array<Id, 3> workgroupBarrierOperands(Module& module) {
  using Semantics = spv::MemorySemanticsMask;
  const Id scope = u32Constant(module, word(spv::Scope::Workgroup));
  return {scope, scope, u32Constant(module, word(Semantics::AcquireRelease) | word(Semantics::WorkgroupMemory))};
}

Id declareWorkgroupVote(Module& module, Loc loc) {
  const Id boolean = boolType(module);
  Function& function =
      module.createFunction(module.create(Op::OpFunction, boolean, {0, functionType(module, boolean, {boolean})}, loc));
  Inst& vote = module.create(Op::OpFunctionParameter, boolean, {}, loc);
  function.header.append(vote);
  setName(module, function.id(), "any_invocation");
  setName(module, vote.id, "vote");
  return function.id();
}

void defineWorkgroupVote(Module& module, Id vote, llvm::ArrayRef<Function*> kernels) {
  llvm::DenseSet<Id> voting{vote};
  const CallGraph calls(module);
  for (const Function* function : calls.reachable(kernels))
    if (llvm::any_of(calls.callees(*function), [&](const Function* callee) { return voting.contains(callee->id()); }))
      voting.insert(function->id());
  llvm::SmallVector<Function*, 4> voters;
  for (Function* kernel : kernels)
    if (voting.erase(kernel->id()))
      voters.push_back(kernel);
  if (const Id variable = variableToBorrow(module, voters))
    defineByRollCall(module, module.function(vote), variable);
  else
    defineByExchange(module, module.function(vote), voters);
}

} // namespace weave::passes::control
